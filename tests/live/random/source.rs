//! Random sources, and random edits of them.

use std::cell::Cell;
use std::collections::BTreeMap;

use fastrand::Rng;
use tree_core::editor::{Editor, Position};
use tree_core::live::{MapIds, Merge};
use tree_core::{Builder, NodeId, Result, Tree};

thread_local! {
    /// How many more clones, comparisons or drops succeed before one panics.
    pub(super) static UNTIL_PANIC: Cell<Option<usize>> = const { Cell::new(None) };
    pub(super) static PANICKED_IN_DROP: Cell<bool> = const { Cell::new(false) };
}

/// A field whose `clone`, `==` and `drop` can be made to panic.
#[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Fragile;

fn may_panic(is_drop: bool) {
    let left = UNTIL_PANIC.get();
    UNTIL_PANIC.set(left.and_then(|left| left.checked_sub(1)));
    if left == Some(0) && !std::thread::panicking() {
        PANICKED_IN_DROP.set(is_drop);
        std::panic::resume_unwind(Box::new(()));
    }
}

impl Clone for Fragile {
    fn clone(&self) -> Self {
        may_panic(false);
        Self
    }
}

impl PartialEq for Fragile {
    fn eq(&self, _: &Self) -> bool {
        may_panic(false);
        true
    }
}

impl Drop for Fragile {
    fn drop(&mut self) {
        may_panic(true);
    }
}

#[derive(Clone, Debug, Default, PartialEq, MapIds, Merge, serde::Serialize, serde::Deserialize)]
pub(super) struct Value {
    #[merge(whole)]
    #[map_ids(skip)]
    fragile: Fragile,
    pub(super) numbers: (u8, u8),
    pub(super) target: Option<NodeId>,
}

impl Value {
    fn random(rng: &mut Rng, target: NodeId) -> Self {
        let target = (rng.u8(..5) == 0).then_some(target);
        Self { fragile: Fragile, numbers: (rng.u8(..3), rng.u8(..3)), target }
    }
}

/// Makes one random change to a source or to the game's tree. One that is refused changes nothing.
pub(super) fn edit(rng: &mut Rng, editor: &mut Editor<'_, Value>, is_game: bool) {
    edit_below(rng, editor, editor.root(), is_game);
}

/// Like [`edit`], and leaves all but the nodes below `top` where they are.
pub(super) fn edit_below(
    rng: &mut Rng,
    editor: &mut Editor<'_, Value>,
    top: NodeId,
    is_game: bool,
) {
    let ids: Vec<_> = editor.descendants(top).chain([top]).collect();
    let [id, other] = [(); 2].map(|()| *rng.choice(&ids).unwrap());
    if top != editor.root() && [id, other].contains(&top) {
        return;
    }
    let name = rng.choice(["a", "b", "c", "d", "e", "f"]).unwrap();
    let to = rng
        .choice([Position::FirstIn(other), Position::LastIn(other), Position::After(other)])
        .unwrap();
    let detached = editor.detached().next().filter(|_| top == editor.root());
    let value = Value::random(rng, id);
    let _ = match (rng.u8(if ids.len() > 30 { 5 } else { 0 }..16), detached) {
        (0..3, _) => editor.create(to, value).map(drop),
        (3..6, _) => editor.create_named(to, name, value).map(drop),
        (6, _) => editor.delete(id),
        (7..10, _) => editor.move_to(id, to),
        (10, _) => editor.rename(id, name),
        (11, _) => editor.unname(id),
        (12, _) if is_game => editor.detach(id),
        (13, Some(top)) => editor.restore_at(top, to),
        (14, _) => {
            editor[id].target = Some(other);
            Ok(())
        }
        _ => {
            editor[id].numbers.0 = rng.u8(..5);
            Ok(())
        }
    };
}

/// Builds `source` as a prefab would, and returns the id that each of its nodes got.
pub(super) fn build(
    source: &Tree<Value>,
    b: &mut Builder<Value>,
) -> Result<BTreeMap<NodeId, NodeId>> {
    let mut ids = BTreeMap::from([(source.root(), b.id())]);
    for id in source.descendants(source.root()) {
        let created = b.with(ids[&source.parent(id).unwrap()], |b| match source.name(id) {
            Some(name) => b.create_named(name, Value::default()),
            None => b.create(Value::default()),
        })?;
        ids.insert(id, created);
    }
    for (&id, &created) in &ids {
        b.with(created, |b| {
            b.value_mut().numbers = source[id].numbers;
            b.value_mut().target = source[id].target.and_then(|target| ids.get(&target).copied());
            Ok(())
        })?;
    }
    Ok(ids)
}
