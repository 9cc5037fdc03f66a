//! Reloading through a `Live`, and the copy and paste that shares its `MapIds`.

mod derives;
mod files;
mod matching;
mod paste;
mod random;
mod saving;
mod sketch;
mod structure;
mod templates;
