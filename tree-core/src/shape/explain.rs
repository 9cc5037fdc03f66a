//! Writes the error for a name that a shape lacks. It runs at compile time.

use tree_shared::Nearest;

use super::text::Text;
use super::walk::{Cursor, Walk};

/// How many entries the search for a name further down looks at, and how deep.
const MAX_SEARCHED: usize = 2000;
const MAX_DEPTH: usize = 24;

const MAX_LISTED: usize = 8;

impl Walk {
    pub(super) const fn explain(&self, wanted: &str, scope: &str, dotted: &str) -> Text {
        let mut text = Text::EMPTY;
        text.push(&["no node `", wanted, "` under `", scope, "`"]);
        let mut nearest = Nearest::to(wanted);
        let mut at = 0;
        while let Some(name) = self.name(at) {
            nearest.consider(name);
            at += 1;
        }
        let start = text.len;
        text.push(&["; did you mean `"]);
        if self.has(dotted) {
            text.push_name(dotted, true);
            text.push(&["`?"]);
        } else if !nearest.is_exact() && self.spell_way_to(wanted, &mut text) {
            text.push(&["`?"]);
        } else if let Some(name) = nearest.best() {
            text.push_name(name, true);
            text.push(&["`?"]);
            // The misspelling may be there, and not in the path.
            if let Some(origin) = self.origin_of(name) {
                text.push(&["\nnote: `", name, "` is defined at ", origin]);
            }
        } else {
            text.len = start;
            self.list_names(&mut text);
        }
        text.push(&["\nhelp: if other code makes it, write `[\"", wanted, "\"]`, or declare it: "]);
        text.push(&["in a `#[shape]`, or with `create(name as Shape)`"]);
        text
    }

    /// Returns one of the names in this scope. They may repeat.
    pub(crate) const fn name(&self, mut number: usize) -> Option<&'static str> {
        let mut at = 0;
        while let Some(cursor) = self.cursor(at) {
            let mut names = cursor.entry().names;
            while let [(_, name, index), rest @ ..] = names {
                if cursor.at(*index).exists() {
                    if number == 0 {
                        return Some(name);
                    }
                    number -= 1;
                }
                names = rest;
            }
            at += 1;
        }
        None
    }

    const fn origin_of(&self, name: &str) -> Option<&'static str> {
        let mut at = 0;
        while let Some(cursor) = self.cursor(at) {
            if let Some(index) = cursor.entry().find(name)
                && !cursor.at(index).entry().origin.is_empty()
            {
                return Some(cursor.at(index).entry().origin);
            }
            at += 1;
        }
        None
    }

    const fn list_names(&self, text: &mut Text) {
        let mut at = 0;
        while let Some(name) = self.name(at) {
            if at == MAX_LISTED {
                return text.push(&[", …"]);
            }
            text.push(&[if at == 0 { "\nnote: the names there are `" } else { ", `" }]);
            text.push_name(name, true);
            text.push(&["`"]);
            at += 1;
        }
        if self.census().has_computed {
            text.push(&["\nnote: computed names there are reached with brackets, as in `[id]`"]);
        } else if at == 0 {
            text.push(&["\nnote: the shape has no names there"]);
        }
    }

    /// Adds the path to a node of this name further down, and returns whether there is one.
    const fn spell_way_to(&self, wanted: &str, text: &mut Text) -> bool {
        let (mut at, mut left) = (0, MAX_SEARCHED);
        while let Some(cursor) = self.cursor(at) {
            if search(cursor, wanted, text, (0, 0), &mut left) {
                return true;
            }
            at += 1;
        }
        false
    }
}

/// `names` is how many names `text` has so far, and `depth` how deep the recursion is.
const fn search(
    cursor: Cursor,
    wanted: &str,
    text: &mut Text,
    (names, depth): (usize, usize),
    left: &mut usize,
) -> bool {
    if *left == 0 || depth == MAX_DEPTH {
        return false;
    }
    *left -= 1;
    let (entry, start) = (cursor.entry(), text.len);
    if let Some(index) = entry.find(wanted)
        && cursor.at(index).exists()
    {
        text.push_name(wanted, names == 0);
        return true;
    }
    let mut children = entry.names;
    while let [(_, name, index), rest @ ..] = children {
        text.push_name(name, names == 0);
        if search(cursor.at(*index), wanted, text, (names + 1, depth + 1), left) {
            return true;
        }
        (text.len, children) = (start, rest);
    }
    let mut mounts = entry.mounts;
    while let [mount, rest @ ..] = mounts
        && names > 0
    {
        if let Some(table) = mount.table
            && search(Cursor::top(table), wanted, text, (names, depth + 1), left)
        {
            return true;
        }
        mounts = rest;
    }
    false
}
