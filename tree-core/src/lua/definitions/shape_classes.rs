//! Writes a shape as classes for the Lua language server, one for each of its scopes.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt::Write;

use super::classes::key;
use crate::shape::table::Table;
use crate::shape::walk::{Cursor, Walk};

/// Further scopes are plain path values.
const MAX_CLASSES: usize = 10_000;

/// Returns the class of the shape's top, and the text that declares it and the classes below it.
pub(crate) fn write(table: &'static Table, shape: &str) -> (String, String) {
    let mut classes = Classes { shape, known: BTreeMap::new(), pending: VecDeque::new() };
    let mut top = Box::new(Walk::new());
    top.add_shape(table);
    let (top, mut text) = (classes.class_of(top, "root"), String::new());
    while let Some((class, walk)) = classes.pending.pop_front() {
        let mut class_below = |name: Option<&'static str>| {
            let mut child = walk.clone();
            child.descend(name);
            classes.class_of(child, name.unwrap_or("item"))
        };
        let names: BTreeSet<_> = (0..).map_while(|number| walk.name(number)).collect();
        let mut fields = String::new();
        for name in names {
            // Writing to a `String` cannot fail.
            let _ = writeln!(fields, "---@field {} {}", key(name), class_below(Some(name)));
        }
        let other_keys = if walk.census().has_computed {
            Some(class_below(None))
        } else {
            (!walk.is_complete()).then(|| "tree.PathValue".to_owned())
        };
        let _ = match other_keys {
            // The server follows some keys only through a field, and others only through a parent.
            Some(other) => write!(
                text,
                "\n---@class (exact) {class}: tree.ShapedPath, {{ [string|integer]: {other} }}\n\
                 {fields}---@field [string] {other}\n---@field [integer] {other}\n"
            ),
            None => write!(text, "\n---@class (exact) {class}: tree.ShapedPath\n{fields}"),
        };
    }
    (top, text)
}

struct Classes<'a> {
    shape: &'a str,
    /// The classes so far, by the entries that their walk holds. So a recursive shape has few
    /// classes.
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
