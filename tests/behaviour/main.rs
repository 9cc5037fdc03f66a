//! What users can rely on, one module for each concept.

mod blocks;
mod checker;
mod engine;
mod errors;
mod hygiene;
mod locks;
mod paths;
mod prefabs;
mod scale;
mod shapes;
mod transactions;
mod verbs;
