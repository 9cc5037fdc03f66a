//! Prints a tree as indented text.

use std::fmt::{self, Write};

use crate::id::{NodeId, SlabKey};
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
    ///
    /// ```
    /// let tree = tree_core::scene!({ create(hero = 9, { create(hand = 2) }); create(rock) })?;
    /// assert_eq!(tree.outline().subtree(tree.find("hero")?).to_string(), "hero\n└─ hand");
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn subtree(self, id: NodeId) -> Self {
        Self { top: id, ..self }
    }

    /// Shows at most `count` children of each node, and counts the rest.
    ///
    /// ```
    /// let tree = tree_core::scene!({ create(hero = 9, { create(hand = 2) }); create(rock) })?;
    /// assert!(tree.outline().max_children(1).to_string().ends_with("└─ … 1 more"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn max_children(self, count: usize) -> Self {
        Self { max_children: count, ..self }
    }

    /// Shows at most `depth` levels below the top.
    ///
    /// ```
    /// let tree = tree_core::scene!({ create(hero = 9, { create(hand = 2) }); create(rock) })?;
    /// assert!(!tree.outline().max_depth(1).to_string().contains("hand"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn max_depth(self, depth: usize) -> Self {
        Self { max_depth: depth, ..self }
    }

    /// Writes the result of `label` after each node's name.
    ///
    /// ```
    /// let tree = tree_core::scene!({ create(hero = 9, { create(hand = 2) }); create(rock) })?;
    /// assert!(tree.outline().labels(|_, hp| hp).to_string().contains("hero 9"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn labels<L: fmt::Display>(self, label: impl Fn(NodeId, &'a T) -> L + 'a) -> Self {
        Self { label: Some(Box::new(move |id, value| label(id, value).to_string())), ..self }
    }

    fn write_node(&self, f: &mut fmt::Formatter<'_>, key: SlabKey) -> fmt::Result {
        let store = self.tree.store();
        match store.name(key).map(|name| Path::default().join(name)) {
            Some(Ok(path)) if path.names().eq(["_"]) => f.write_str(r#"["_"]"#)?,
            Some(Ok(path)) => write!(f, "{path}")?,
            _ if key == SlabKey::ROOT => f.write_str("root")?,
            _ => f.write_char('_')?,
        }
        match self.label.as_ref().map(|label| label(store.id(key), store.value(key))) {
            Some(label) if !label.is_empty() => write!(f, " {label}"),
            _ => Ok(()),
        }
    }
}

/// One level of the outline that is being printed.
struct Level {
    next: Option<SlabKey>,
    shown: usize,
}

impl<T> fmt::Display for Outline<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let store = self.tree.store();
        let Ok(top) = store.key(self.top) else { return Ok(()) };
        self.write_node(f, top)?;
        let mut levels = vec![Level { next: store.first_child(top), shown: 0 }];
        while let Some(mut level) = levels.pop() {
            let Some(key) = level.next.filter(|_| levels.len() < self.max_depth) else { continue };
            f.write_char('\n')?;
            for outer in levels.iter().take(MAX_INDENT) {
                f.write_str(if outer.next.is_some() { "│  " } else { "   " })?;
            }
            if levels.len() > MAX_INDENT {
                write!(f, "({}) ", levels.len() + 1)?;
            }
            if level.shown == self.max_children {
                let rest = std::iter::successors(Some(key), |&key| store.next_sibling(key));
                write!(f, "└─ … {} more", rest.count())?;
                continue;
            }
            level = Level { next: store.next_sibling(key), shown: level.shown + 1 };
            f.write_str(if level.next.is_some() { "├─ " } else { "└─ " })?;
            self.write_node(f, key)?;
            levels.extend([level, Level { next: store.first_child(key), shown: 0 }]);
        }
        Ok(())
    }
}

impl<T> fmt::Debug for Outline<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
