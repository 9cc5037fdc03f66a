//! The state of one `apply`, which its steps share.

use super::matching::Matching;
use super::report::Report;
use super::source::{At, Source};
use crate::editor::Editor;

pub(super) struct Reload<'a, 'tree, T> {
    pub(super) editor: &'a mut Editor<'tree, T>,
    pub(super) old: &'a Source<T>,
    pub(super) new: &'a mut Source<T>,
    pub(super) matching: &'a Matching,
    pub(super) report: Report,
    /// New nodes that have a provisional name, because their real name belongs to a node that this
    /// `apply` may still remove.
    pub(super) to_rename: Vec<At>,
}
