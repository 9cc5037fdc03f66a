//! The guard that a `scene!` body runs against.
//!
//! The blocks of a body expand inline, and `break` or `continue` may jump out of them. So no call
//! closes a block. Instead each verb passes its own depth, and any deeper block is closed at that
//! point.
//!
//! A verb returns `true` if it failed, and the guard keeps the error. A `Result` and a `?` for each
//! verb would take the compiler much longer.

use std::marker::PhantomData;

use crate::builder::{Builder, Guard, Prefab};
use crate::error::{Error, Result};
use crate::id::NodeId;
use crate::message;
use crate::name::AsName;
use crate::path::AsPath;
use crate::tree::Tree;

/// A placeholder for the tree that a `scene!` is about to make, so that its `T` can be inferred
/// first.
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

/// `Clone`, with an error message for the block that needs it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `Clone`, so a failed `scene!` could not put this value back",
    label = "this is a `&mut` to the value of an existing node",
    note = "to change the value here, add `#[derive(Clone)]` to the node type",
    note = "to only read it, give the parameter a `&` type, as in `|node: &Node|`",
    note = "a write outside the `scene!`, as in `tree[path] = …`, needs no `Clone`"
)]
pub trait Restorable: Clone {}

#[diagnostic::do_not_recommend]
impl<T: Clone> Restorable for T {}

/// A running body. Dropping it unfinished rolls back the transaction that it began.
pub struct Scene<'a, T> {
    builder: Guard<&'a mut Builder<T>>,
    has_transaction: bool,
    /// The builder's frame for the body's top level.
    top: usize,
    created: Option<NodeId>,
    error: Option<Error>,
}

impl<'a, T> Scene<'a, T> {
    /// Starts a body that runs in a transaction of its own.
    #[inline]
    #[track_caller]
    pub fn begin(builder: &'a mut Builder<T>) -> Self {
        let (top, mut builder) = (builder.depth(), builder.guard());
        let error = builder.begin().err();
        Self { builder, has_transaction: true, top, created: None, error }
    }

    /// Starts a body that runs in the builder's current block, with no transaction of its own.
    #[inline]
    pub(super) fn within(builder: &'a mut Builder<T>) -> Self {
        let top = builder.depth() - 1;
        Self { builder: builder.guard(), has_transaction: false, top, created: None, error: None }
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
        if self.has_transaction {
            self.builder.commit();
        }
        Ok(())
    }

    #[inline]
    fn at(&mut self, depth: usize) -> &mut Builder<T> {
        self.builder.close_to(self.top + depth + 1);
        &mut self.builder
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
        let created = self.created();
        self.builder.open_new(created);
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

    /// Moves a node without changing its place in the world: `move_keeping_world(PATH, PARENT)`.
    #[cfg(feature = "glam")]
    #[track_caller]
    pub fn move_keeping_world(
        &mut self,
        depth: usize,
        path: impl AsPath,
        parent: impl AsPath,
    ) -> bool
    where
        T: crate::spatial::Spatial + Restorable,
    {
        let result = self.at(depth).move_keeping_world(path, parent);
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

    /// Returns whether there is a node at a path: `exists(PATH)`.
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

    /// Returns the value of a node that `with(PATH, …)` has opened, after saving it for a rollback.
    #[inline]
    pub fn value_to_save(&mut self, depth: usize) -> &mut T
    where
        T: Restorable,
    {
        let key = self.builder.key_at(self.top + depth);
        self.builder.store_mut().saved_value_mut(key)
    }

    /// Returns a value that is new or has been saved.
    #[inline]
    pub fn value(&mut self, depth: usize) -> &mut T {
        let key = self.builder.key_at(self.top + depth);
        self.builder.store_mut().value_mut(key)
    }

    /// Returns the value for a block parameter that is declared as a `&T`. It notes no write.
    #[inline]
    pub fn value_to_read(&mut self, depth: usize) -> &T {
        self.builder.store().value(self.builder.key_at(self.top + depth))
    }

    /// Returns the values of several open blocks. Fails if two of the blocks are on one node.
    #[inline]
    #[track_caller]
    pub fn values<const N: usize>(
        &mut self,
        depths: [usize; N],
        is_written: [bool; N],
    ) -> Option<[&mut T; N]> {
        let keys = depths.map(|depth| self.builder.key_at(self.top + depth));
        let why = "two open blocks use it at once; use one block's name for it";
        if self.keep(message::unless_repeated(self.builder.store(), &keys, why)) {
            return None;
        }
        Some(self.builder.store_mut().values_mut(keys, is_written))
    }
}
