//! The guard that a `scene!` body runs against.
//!
//! The blocks of a body expand inline, and `break` or `continue` may jump out of them. So nothing
//! closes a block: each verb says how deep it stands, and whatever is deeper is closed then.
//!
//! A verb returns `true` if it failed, and the guard keeps the error. A `Result` and a `?` for each
//! verb would take the compiler much longer.

use std::marker::PhantomData;

use crate::builder::{Builder, Prefab};
use crate::editor::Editor;
use crate::error::{Error, ErrorKind, Result};
use crate::id::NodeId;
use crate::message;
use crate::name::AsName;
use crate::path::AsPath;
use crate::tree::Tree;

/// What `scene!` can edit. It is called as a method, so that references and smart pointers work.
pub trait Target<T> {
    fn __begin_scene(&mut self) -> Scene<'_, T>;
}

impl<T> Target<T> for Tree<T> {
    #[inline]
    fn __begin_scene(&mut self) -> Scene<'_, T> {
        self.at_rest().__begin_scene()
    }
}

impl<T> Target<T> for Editor<'_, T> {
    #[inline]
    fn __begin_scene(&mut self) -> Scene<'_, T> {
        self.builder().__begin_scene()
    }
}

impl<T> Target<T> for Builder<T> {
    #[inline]
    #[track_caller]
    fn __begin_scene(&mut self) -> Scene<'_, T> {
        let outside = self.depth();
        let error = self.begin().err();
        Scene { builder: self, outside, top: outside, created: None, error }
    }
}

/// Stands for the tree that a `scene!` is about to make, so that its `T` can be inferred first.
pub struct NewTree<T>(PhantomData<T>);

impl<T> NewTree<T> {
    pub const EMPTY: Self = Self(PhantomData);

    pub fn expected(self) -> Result<Tree<T>> {
        super::unknown()
    }

    #[inline]
    pub fn with_root(self, value: T) -> Tree<T> {
        Tree::with_root(value)
    }
}

/// A running body. Dropping it unfinished rolls back the transaction that it began.
pub struct Scene<'a, T> {
    builder: &'a mut Builder<T>,
    /// How many blocks were open before it.
    outside: usize,
    /// The builder's frame for the body's top level.
    top: usize,
    created: Option<NodeId>,
    error: Option<Error>,
}

impl<'a, T> Scene<'a, T> {
    /// A body that runs in the builder's current block, with no transaction of its own.
    #[inline]
    pub(super) fn within(builder: &'a mut Builder<T>) -> Self {
        let outside = builder.depth();
        Self { builder, outside, top: outside - 1, created: None, error: None }
    }

    #[inline]
    pub fn failed(&self) -> bool {
        self.error.is_some()
    }

    #[inline]
    pub fn finish(mut self) -> Result<()> {
        if let Some(error) = self.error.take() {
            return Err(error);
        }
        if self.top == self.outside {
            self.builder.commit(self.outside);
        }
        Ok(())
    }

    #[inline]
    fn at(&mut self, depth: usize) -> &mut Builder<T> {
        self.builder.close_to(self.top + depth + 1);
        self.builder
    }

    #[inline]
    fn keep(&mut self, result: Result<()>) -> bool {
        result.map_err(|error| self.error = Some(error)).is_err()
    }

    /// Adds a child to the current node: `create(name = value, BLOCK)`. Each part is optional.
    #[inline]
    #[track_caller]
    pub fn create(&mut self, depth: usize, value: T) -> bool {
        let result = self.at(depth).create(value).map(|id| self.created = Some(id));
        self.keep(result)
    }

    /// Adds a named child to the current node: `create(name = value, BLOCK)`.
    #[inline]
    #[track_caller]
    pub fn create_named(&mut self, depth: usize, name: impl AsName, value: T) -> bool {
        let result = self.at(depth).create_named(name, value).map(|id| self.created = Some(id));
        self.keep(result)
    }

    #[inline]
    pub fn created(&self) -> NodeId {
        self.created.expect("follows a `create`")
    }

    #[inline]
    pub fn open_created(&mut self) {
        self.builder.open_new(self.created());
    }

    /// Opens a node for one block: `with(PATH, BLOCK)`.
    #[inline]
    #[track_caller]
    pub fn with(&mut self, depth: usize, path: impl AsPath) -> bool {
        let result = self.at(depth).open(path.route());
        self.keep(result)
    }

    /// Opens the anonymous node that this block created last: `with(BLOCK)`.
    #[inline]
    #[track_caller]
    pub fn with_last(&mut self, depth: usize) -> bool {
        let result = self.at(depth).open_last();
        self.keep(result)
    }

    /// Runs a block in a fresh scope, and then drops its names: `anonymous({ … })`.
    #[inline]
    pub fn anonymous(&mut self, depth: usize) {
        self.at(depth).open_anonymous();
    }

    /// Deletes all children of a node: `clear(PATH)`.
    #[inline]
    #[track_caller]
    pub fn clear(&mut self, depth: usize, path: impl AsPath) -> bool {
        let result = self.at(depth).clear(path);
        self.keep(result)
    }

    /// Deletes a node with its subtree: `delete(PATH)`.
    #[inline]
    #[track_caller]
    pub fn delete(&mut self, depth: usize, path: impl AsPath) -> bool {
        let result = self.at(depth).delete(path);
        self.keep(result)
    }

    /// Makes a node the last child of another: `move_to(PATH, PARENT)`.
    #[inline]
    #[track_caller]
    pub fn move_to(&mut self, depth: usize, path: impl AsPath, parent: impl AsPath) -> bool {
        let result = self.at(depth).move_to(path, parent);
        self.keep(result)
    }

    /// Runs a prefab at the current node: `mount(prefab)`.
    #[inline]
    #[track_caller]
    pub fn mount(&mut self, depth: usize, prefab: impl Prefab<T>) -> bool {
        let result = self.at(depth).mount(prefab);
        self.keep(result)
    }

    /// Runs a closure as a prefab at the current node: `mount(|builder| …)`.
    #[inline]
    #[track_caller]
    pub fn mount_closure(
        &mut self,
        depth: usize,
        prefab: impl FnOnce(&mut Builder<T>) -> Result<()>,
    ) -> bool {
        self.mount(depth, prefab)
    }

    /// Whether there is a node at a path: `exists(PATH)`.
    #[inline]
    pub fn exists(&mut self, depth: usize, path: impl AsPath) -> bool {
        self.at(depth).exists(path)
    }

    /// Returns the id of the node whose block has just been opened.
    #[inline]
    pub fn id(&self) -> NodeId {
        self.builder.id()
    }

    /// Ends the borrow of a block's value, so that it cannot leave the block.
    #[inline]
    pub fn end_of_block(&mut self) {}

    #[inline]
    pub fn value(&mut self, depth: usize) -> &mut T {
        let slot = self.builder.slot_at(self.top + depth);
        self.builder.store.value_mut(slot)
    }

    /// The values of several open blocks, which fails if two of them are on one node.
    #[inline]
    #[track_caller]
    pub fn values<const N: usize>(&mut self, depths: [usize; N]) -> Option<[&mut T; N]> {
        let slots = depths.map(|depth| self.builder.slot_at(self.top + depth));
        if let Some(at) = (1..N).find(|&at| slots[..at].contains(&slots[at])) {
            let why = "two open blocks use it at once; use one block's name for it";
            let store = &self.builder.store;
            self.error = Some(message::cannot(
                store,
                ErrorKind::Locked,
                "lend the value of",
                slots[at],
                why,
            ));
            return None;
        }
        self.builder.store.values_mut(slots)
    }
}

impl<T> Drop for Scene<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.builder.close_to(self.outside);
    }
}
