//! What users can rely on, one module for each concept.

mod blocks;
mod checker;
mod editor;
mod engine;
mod errors;
mod fragments;
mod frames;
mod history;
mod hygiene;
mod locks;
mod other_macros;
mod parameters;
mod paths;
mod prefabs;
mod record;
mod saving;
mod scale;
mod spatial;
mod transactions;
mod verbs;
mod whole_tree;
