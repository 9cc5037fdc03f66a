//! A tree in forms that are easy to compare.

use tree_core::{NodeId, Tree};

/// The tree's structure on one line, such as `hero(_(left_hand)) npc`. It also checks the storage.
#[must_use]
pub fn layout<T>(tree: &Tree<T>) -> String {
    fn below<T>(tree: &Tree<T>, id: NodeId) -> String {
        let child = |child| match (tree.name(child).unwrap_or("_"), below(tree, child)) {
            (name, inner) if inner.is_empty() => name.to_owned(),
            (name, inner) => format!("{name}({inner})"),
        };
        tree.children(id).map(child).collect::<Vec<_>>().join(" ")
    }
    tree_core::__private::verify(tree);
    below(tree, tree.root())
}

/// The values below the root, depth first.
#[must_use]
pub fn values<T: Clone>(tree: &Tree<T>) -> Vec<T> {
    tree.descendants(tree.root()).map(|id| tree[id].clone()).collect()
}
