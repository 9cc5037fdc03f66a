//! Writes a shape as classes for the Lua language server, one for each of its scopes.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt::Write;

use super::definitions::key;
use crate::shape::table::Table;
use crate::shape::walk::{Cursor, Walk};

/// Further scopes are plain path values.
const MAX_CLASSES: usize = 10_000;

/// Returns the class of the shape's top, and the text that declares it and the classes below it.
pub(super) fn write(table: &'static Table, shape: &str) -> (String, String) {
    let mut classes = Classes { shape, known: BTreeMap::new(), pending: VecDeque::new() };
    let mut top = Box::new(Walk::new());
    top.add_shape(table);
    let (top, mut text) = (classes.class_of(top, "root"), String::new());
    while let Some((class, walk)) = classes.pending.pop_front() {
        // Writing to a `String` cannot fail.
        let _ = writeln!(text, "\n---@class (exact) {class}: tree.ShapedPath");
        let names: BTreeSet<_> = (0..).map_while(|number| walk.name(number)).collect();
        let has_computed = walk.census().has_computed;
        for name in names.into_iter().map(Some).chain(has_computed.then_some(None)) {
            let mut child = walk.clone();
            child.descend(name);
            let class = classes.class_of(child, name.unwrap_or("item"));
            text += &name.map_or_else(
                || any_key(&class),
                |name| format!("---@field {} {class}\n", key(name)),
            );
        }
        if !has_computed && !walk.is_complete() {
            text += &any_key("tree.PathValue");
        }
    }
    (top, text)
}

/// The server does not follow a key whose type is a union.
fn any_key(class: &str) -> String {
    format!("---@field [string] {class}\n---@field [integer] {class}\n")
}

struct Classes<'a> {
    shape: &'a str,
    /// By the entries that a walk stands on, so that a recursive shape has few classes.
    known: BTreeMap<(BTreeSet<u64>, bool), String>,
    pending: VecDeque<(String, Box<Walk>)>,
}

impl Classes<'_> {
    fn class_of(&mut self, walk: Box<Walk>, name: &str) -> String {
        let entries = (0..).map_while(|at| walk.cursor(at)).map(Cursor::key);
        let (id, number) = ((entries.collect(), walk.is_complete()), self.known.len());
        if number >= MAX_CLASSES && !self.known.contains_key(&id) {
            return "tree.PathValue".to_owned();
        }
        let class = self.known.entry(id).or_insert_with(|| {
            let word = |text: &str| text.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            let class = format!("tree.{}.{}_{number}", word(self.shape), word(name));
            self.pending.push_back((class.clone(), walk));
            class
        });
        class.clone()
    }
}
