//! Runs a prefab in a tree of its own, and turns that tree into a source.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashMap;

use super::merge::{Merge, walk};
use super::parts::Task;
use crate::builder::{BuildApart, Builder, Prefab};
use crate::error::{Error, ErrorKind, Result};
use crate::id::NodeId;
use crate::map_ids::MapIds;
use crate::storage::{At, Prints, SOURCE_GENERATIONS, Source, Store, TOP, own_id};

thread_local! {
    /// How many builds are under way. A prefab may make a template, and pass it one of its own ids.
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

/// Returns the generations for a build inside `depth` others. They are neither those of the others
/// nor that of an [`own_id`], so an id of an outer build passes through unchanged.
fn generations_at(depth: u32) -> Range<u32> {
    let start = SOURCE_GENERATIONS.start + ((depth % 255 + 1) << 20);
    start..start + (1 << 20)
}

/// The ids that a prefab got from its builder.
#[derive(Clone, Default)]
pub(super) struct BuilderIds {
    /// By key, the number of the node in the source.
    numbers: Vec<At>,
    /// By number, the id that the node had.
    ids: Vec<NodeId>,
    generations: Range<u32>,
}

/// A build whose ids a script may have kept. They go stale when this is dropped, unless they have been
/// [handed over](Self::hand_over).
#[derive(Default)]
pub(super) struct Unsettled(Arc<BuildApart>);

impl Unsettled {
    /// Lets the ids that were kept lead to `game_ids`.
    pub(super) fn hand_over(self, own: &BuilderIds, game_ids: &[NodeId]) {
        if Arc::strong_count(&self.0) > 1 {
            self.0.end(own.ids.iter().copied().zip(game_ids.iter().copied()));
        }
    }
}

impl Drop for Unsettled {
    fn drop(&mut self) {
        self.0.end(std::iter::empty());
    }
}

impl BuilderIds {
    /// Returns the source's [`own_id`] for one of these ids, and any other id as it is.
    #[inline]
    pub(super) fn own_id(&self, id: NodeId) -> NodeId {
        if !self.generations.contains(&id.generation) {
            return id;
        }
        let at = self.numbers.get(id.key.index()).filter(|&&at| self.ids[at as usize] == id);
        at.map_or(id.to_nowhere(), |&at| own_id(at))
    }
}

/// Runs `prefab` on a node that holds `start`.
#[track_caller]
pub(super) fn build<T: Merge + MapIds>(
    template: Option<String>,
    start: T,
    prefab: impl Prefab<T>,
) -> Result<(Source<T>, BuilderIds, Unsettled)> {
    let depth = DEPTH.replace(DEPTH.get() + 1);
    let generations = generations_at(depth);
    let _depth = scopeguard::guard(depth, |depth| DEPTH.set(depth));
    let mut scratch = Builder::new(Store::with_generation(generations.start, start.clone()));
    let unsettled = Unsettled::default();
    scratch.apart = Some(Arc::clone(&unsettled.0));
    // A closure for `transact` would hide the caller's line from the prefab's errors.
    let mut builder = scratch.guard();
    builder.begin()?;
    prefab.mount_into(&mut builder).map_err(explain)?;
    builder.commit();

    let store = scratch.into_store();
    let mut ids = vec![NodeId::NOWHERE; store.len()];
    let by_key: Vec<_> = store.iter().map(|(id, _)| id).collect();
    let (mut source, numbers) = store.into_source(template, start, Prints::Of(prints_of));
    by_key.into_iter().for_each(|id| ids[numbers[id.key.index()] as usize] = id);
    let ids = BuilderIds { numbers, ids, generations };
    replace_ids(&mut source, |id| ids.own_id(id));
    Ok((source, ids, unsettled))
}

/// Replaces each id in the source's values, and notes which values have any.
pub(super) fn replace_ids<T: MapIds>(source: &mut Source<T>, map: impl Fn(NodeId) -> NodeId) {
    let content = &mut source.content;
    for (value, has_ids) in content.values.0.iter_mut().zip(&mut content.may_hold_ids.0) {
        *has_ids = false;
        value.map_ids(&mut |id| {
            *has_ids = true;
            map(id)
        });
    }
}

/// Gives a source whose values hold the ids of a game's nodes its own ids in their place.
pub(super) fn replace_game_ids<T: MapIds>(source: &mut Source<T>, ids: &[NodeId]) {
    let numbers: HashMap<_, _> = ids.iter().zip(TOP..).collect();
    replace_ids(source, |id| numbers.get(&id).map_or(id, |&at| own_id(at)));
}

/// Returns the prints of the parts of `value`, sorted.
fn prints_of<T: Merge>(value: &T) -> Vec<u32> {
    let mut prints = Vec::new();
    walk(Task::Prints(&mut prints), &mut value.clone(), value);
    prints.sort_unstable();
    prints
}

fn explain(error: Error) -> Error {
    match error.kind() {
        ErrorKind::StaleId => error.with_advice(
            "the prefab of a `Live` or a `Template` is built apart from the game's tree, so it can \
             store the id of a node there but cannot open it",
        ),
        _ => error,
    }
}
