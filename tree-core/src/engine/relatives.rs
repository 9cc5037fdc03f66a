//! Iterators over the ids of a node's relatives. They follow links, and allocate nothing.

use std::fmt;
use std::iter::FusedIterator;

use crate::id::{NodeId, SlabKey};
use crate::storage::{Preorder, Store};
use crate::tree::Tree;

impl<T> Tree<T> {
    /// Returns the direct children of `id`, in order. A stale id has none.
    ///
    /// ```
    /// let tree = tree_core::scene!({ create(hero = 1, { create(hand = 2) }) })?;
    /// let (hero, hand) = (tree.find("hero")?, tree.find("hero.hand")?);
    /// assert!(tree.children(hero).eq([hand]));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn children(&self, id: NodeId) -> Children<'_, T> {
        let store = self.store();
        let ends = self.live(id).and_then(|key| store.first_child(key).zip(store.last_child(key)));
        Children { store, state: ends }
    }

    /// Returns the parent of `id`, then its parent, and so on up to the root. A stale id has none.
    ///
    /// ```
    /// let tree = tree_core::scene!({ create(hero = 1, { create(hand = 2) }) })?;
    /// let (hero, hand) = (tree.find("hero")?, tree.find("hero.hand")?);
    /// assert!(tree.ancestors(hand).eq([hero, tree.root()]));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn ancestors(&self, id: NodeId) -> Ancestors<'_, T> {
        Ancestors { store: self.store(), state: self.live(id) }
    }

    /// Returns every node below `id`, depth first, each before its children. A stale id has none.
    ///
    /// ```
    /// let tree = tree_core::scene!({
    ///     create(_ = 'a', { create(_ = 'b') });
    ///     create(_ = 'c');
    /// })?;
    /// let letters: String = tree.descendants(tree.root()).map(|id| tree[id]).collect();
    /// assert_eq!(letters, "abc");
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn descendants(&self, id: NodeId) -> Descendants<'_, T> {
        let store = self.store();
        Descendants { store, state: self.live(id).map(|key| Preorder::below(store, key)) }
    }
}

macro_rules! id_iterator {
    ($(#[$doc:meta])* $name:ident, $state:ty) => {
        $(#[$doc])*
        #[must_use = "iterators do nothing until they are consumed"]
        pub struct $name<'a, T> {
            store: &'a Store<T>,
            state: Option<$state>,
        }

        impl<T> Clone for $name<'_, T> {
            fn clone(&self) -> Self {
                Self { ..*self }
            }
        }

        impl<T> fmt::Debug for $name<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_list().entries(self.clone()).finish()
            }
        }

        impl<T> FusedIterator for $name<'_, T> {}
    };
}

id_iterator!(
    /// The iterator of [`Tree::children`].
    Children, (SlabKey, SlabKey)
);
id_iterator!(
    /// The iterator of [`Tree::ancestors`].
    Ancestors, SlabKey
);
id_iterator!(
    /// The iterator of [`Tree::descendants`].
    Descendants, Preorder
);

impl<T> Iterator for Children<'_, T> {
    type Item = NodeId;

    #[inline]
    fn next(&mut self) -> Option<NodeId> {
        let (first, last) = self.state.take()?;
        if first != last {
            self.state = self.store.next_sibling(first).zip(Some(last));
        }
        Some(self.store.id(first))
    }
}

impl<T> DoubleEndedIterator for Children<'_, T> {
    #[inline]
    fn next_back(&mut self) -> Option<NodeId> {
        let (first, last) = self.state.take()?;
        if first != last {
            self.state = Some(first).zip(self.store.prev_sibling(last));
        }
        Some(self.store.id(last))
    }
}

impl<T> Iterator for Ancestors<'_, T> {
    type Item = NodeId;

    #[inline]
    fn next(&mut self) -> Option<NodeId> {
        self.state = self.store.parent(self.state?);
        Some(self.store.id(self.state?))
    }
}

impl<T> Iterator for Descendants<'_, T> {
    type Item = NodeId;

    #[inline]
    fn next(&mut self) -> Option<NodeId> {
        Some(self.store.id(self.state.as_mut()?.next(self.store)?))
    }
}
