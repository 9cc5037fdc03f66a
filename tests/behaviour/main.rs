//! What users can rely on, one module for each concept.

mod blocks;
mod engine;
mod errors;
mod hygiene;
mod locks;
mod paths;
mod prefabs;
mod scale;
mod transactions;
mod verbs;
