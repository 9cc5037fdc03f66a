//! Undo and redo. The manual's page on them has the rules.

use crate::storage::Direction;
use crate::tree::Tree;

impl<T> Tree<T> {
    /// Starts to keep a history of up to `limit` steps, for [`undo`](Self::undo) and
    /// [`redo`](Self::redo). If the history is on already, this only changes its limit.
    ///
    /// Every change between [`begin_step`](Self::begin_step) and [`end_step`](Self::end_step)
    /// belongs to that step, whatever code makes it. A clone or a saved copy has no history.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(gate = "shut"); create(guard = "awake") })?;
    /// let guard = tree.find("guard")?;
    /// tree.start_history(100);
    ///
    /// tree.begin_step("Storm the gate");
    /// tree_core::scene!(tree, { delete(guard) })?;
    /// tree["gate"] = "open";
    /// tree.end_step();
    ///
    /// assert!(tree.undo());
    /// assert_eq!((tree["gate"], tree[guard]), ("shut", "awake"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn start_history(&mut self, limit: usize)
    where
        T: Clone + PartialEq,
    {
        self.store_mut().start_history(limit);
    }

    /// Drops the history with all its steps. The tree stays as it is, also if a step is open.
    ///
    /// ```
    /// let mut tree = tree_core::Tree::with_root(1);
    /// tree.start_history(100);
    /// tree.begin_step("Count");
    /// tree["root"] += 1;
    /// tree.stop_history();
    /// assert!(!tree.undo() && tree["root"] == 2);
    /// ```
    pub fn stop_history(&mut self) {
        self.store_mut().stop_history();
    }

    /// Opens a step, after ending one that is open. It may stay open for many frames.
    ///
    /// ```
    /// let mut tree = tree_core::Tree::with_root(0);
    /// tree.start_history(100);
    /// tree.begin_step("Drag");
    /// for _frame in 0..300 {
    ///     tree["root"] += 1;
    /// }
    /// assert!(tree.undo() && tree["root"] == 0);
    /// ```
    ///
    /// # Panics
    ///
    /// If the history is off, since the step could never be undone.
    #[track_caller]
    pub fn begin_step(&mut self, label: impl AsRef<str>) {
        let is_on = self.store_mut().begin_step(label.as_ref());
        assert!(is_on, "cannot begin a step: the history is off; call `start_history` first");
    }

    /// Returns the label of the open step, if there is one. A drag can thus go on in the step that
    /// it began.
    ///
    /// ```
    /// let mut tree = tree_core::Tree::with_root(0);
    /// tree.start_history(100);
    /// tree.begin_step("Drag");
    /// assert_eq!(tree.open_step(), Some("Drag"));
    /// tree.end_step();
    /// assert_eq!(tree.open_step(), None);
    /// ```
    #[must_use]
    pub fn open_step(&self) -> Option<&str> {
        self.store().open_label()
    }

    /// Ends the open step, if there is one. If it has changed anything, it is kept and the steps to
    /// redo are dropped. A value that is equal to what it was is no change.
    ///
    /// ```
    /// let mut tree = tree_core::Tree::with_root(7);
    /// tree.start_history(100);
    /// tree.begin_step("Inspect");
    /// tree["root"] = 7;
    /// tree.end_step();
    /// assert_eq!(tree.undo_labels().count(), 0);
    /// ```
    pub fn end_step(&mut self) {
        self.store_mut().end_step();
    }

    /// Takes back all that the open step has changed, and ends it. The steps to redo stay. Does
    /// nothing if no step is open.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(hero = 100) })?;
    /// tree.start_history(100);
    /// tree.begin_step("Play");
    /// tree_core::scene!(tree, { delete(hero) })?;
    /// tree.cancel_step();
    /// assert_eq!(tree["hero"], 100);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn cancel_step(&mut self) {
        self.store_mut().cancel_step();
    }

    /// Takes back the latest step, after ending one that is open. Returns whether there was one.
    ///
    /// The nodes come back with the ids that they had. [`start_history`](Self::start_history) has
    /// an example.
    pub fn undo(&mut self) -> bool {
        self.store_mut().travel(Direction::Undo)
    }

    /// Makes the step that was undone last again, after ending one that is open. Returns whether
    /// there was one.
    ///
    /// ```
    /// let mut tree = tree_core::Tree::new();
    /// tree.start_history(100);
    /// tree.begin_step("Plant");
    /// let oak = tree.build(|b| b.create("oak"))?;
    /// assert!(tree.undo() && !tree.contains(oak));
    /// assert!(tree.redo() && tree[oak] == "oak");
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn redo(&mut self) -> bool {
        self.store_mut().travel(Direction::Redo)
    }

    /// Returns the labels of the steps that can be undone, nearest first. An open step is not yet
    /// among them.
    ///
    /// ```
    /// let mut tree = tree_core::Tree::with_root(0);
    /// tree.start_history(100);
    /// for label in ["One", "Two", "Three"] {
    ///     tree.begin_step(label);
    ///     tree["root"] += 1;
    /// }
    /// tree.undo();
    /// assert!(tree.undo_labels().eq(["Two", "One"]) && tree.redo_labels().eq(["Three"]));
    /// ```
    pub fn undo_labels(&self) -> impl Iterator<Item = &str> {
        self.store().labels(Direction::Undo)
    }

    /// Returns the labels of the steps that can be redone, nearest first.
    /// [`undo_labels`](Self::undo_labels) has an example.
    pub fn redo_labels(&self) -> impl Iterator<Item = &str> {
        self.store().labels(Direction::Redo)
    }
}
