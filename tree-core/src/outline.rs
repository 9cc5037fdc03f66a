//! Prints a tree as indented text.

use std::fmt::{self, Write};

use crate::id::{NodeId, Slot};
use crate::path::Path;
use crate::tree::Tree;

/// Deeper nodes show their depth as a number, so that the text grows linearly with the tree.
const MAX_INDENT: usize = 64;

type Labeller<'a, T> = Box<dyn Fn(NodeId, &'a T) -> String + 'a>;

/// A tree as indented text, from [`Tree::outline`].
#[must_use = "an outline does nothing until it is printed"]
pub struct Outline<'a, T> {
    tree: &'a Tree<T>,
    top: NodeId,
    max_children: usize,
    max_depth: usize,
    label: Option<Labeller<'a, T>>,
}

impl<T> Tree<T> {
    /// Returns the tree as text, with one node on each line and `_` for an anonymous node.
    ///
    /// ```
    /// let tree = tree_core::scene!({
    ///     create(hero = "knight", { create(_ = "cape") });
    ///     create(horse = "grey");
    /// })?;
    /// let outline = tree.outline().labels(|_, mesh| *mesh);
    /// assert_eq!(outline.to_string(), "root\n├─ hero knight\n│  └─ _ cape\n└─ horse grey");
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn outline(&self) -> Outline<'_, T> {
        Outline {
            tree: self,
            top: self.root(),
            max_children: usize::MAX,
            max_depth: usize::MAX,
            label: None,
        }
    }
}

impl<'a, T> Outline<'a, T> {
    /// Shows only the subtree of `id`, or nothing if the id is stale.
    pub fn subtree(self, id: NodeId) -> Self {
        Self { top: id, ..self }
    }

    /// Shows at most `count` children of each node, and counts the rest.
    pub fn max_children(self, count: usize) -> Self {
        Self { max_children: count, ..self }
    }

    /// Shows at most `depth` levels below the top.
    pub fn max_depth(self, depth: usize) -> Self {
        Self { max_depth: depth, ..self }
    }

    /// Writes the result of `label` after each node's name.
    pub fn labels<L: fmt::Display>(self, label: impl Fn(NodeId, &'a T) -> L + 'a) -> Self {
        Self { label: Some(Box::new(move |id, value| label(id, value).to_string())), ..self }
    }

    fn write_node(&self, f: &mut fmt::Formatter<'_>, slot: Slot) -> fmt::Result {
        let store = self.tree.store();
        match store.name(slot).map(|name| Path::default().join(name)) {
            Some(Ok(path)) if path.names().eq(["_"]) => f.write_str(r#"["_"]"#)?,
            Some(Ok(path)) => write!(f, "{path}")?,
            _ if slot == Slot::ROOT => f.write_str("root")?,
            _ => f.write_char('_')?,
        }
        match self.label.as_ref().map(|label| label(store.id(slot), store.value(slot))) {
            Some(label) if !label.is_empty() => write!(f, " {label}"),
            _ => Ok(()),
        }
    }
}

/// One level of the outline that is being printed.
struct Level {
    next: Option<Slot>,
    shown: usize,
}

impl<T> fmt::Display for Outline<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let store = self.tree.store();
        let Ok(top) = store.slot(self.top) else { return Ok(()) };
        self.write_node(f, top)?;
        let mut levels = vec![Level { next: store.first_child(top), shown: 0 }];
        while let Some(mut level) = levels.pop() {
            let Some(slot) = level.next.filter(|_| levels.len() < self.max_depth) else { continue };
            f.write_char('\n')?;
            for outer in levels.iter().take(MAX_INDENT) {
                f.write_str(if outer.next.is_some() { "│  " } else { "   " })?;
            }
            if levels.len() > MAX_INDENT {
                write!(f, "({}) ", levels.len() + 1)?;
            }
            if level.shown == self.max_children {
                let rest = std::iter::successors(Some(slot), |&slot| store.next_sibling(slot));
                write!(f, "└─ … {} more", rest.count())?;
                continue;
            }
            level = Level { next: store.next_sibling(slot), shown: level.shown + 1 };
            f.write_str(if level.next.is_some() { "├─ " } else { "└─ " })?;
            self.write_node(f, slot)?;
            levels.extend([level, Level { next: store.first_child(slot), shown: 0 }]);
        }
        Ok(())
    }
}

impl<T> fmt::Debug for Outline<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
