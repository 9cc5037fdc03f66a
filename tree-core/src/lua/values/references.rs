//! References, which are how a [`NodeId`] crosses. One node has one reference.
//!
//! A `Live` or a template runs its script in a tree of its own. A reference to a node there remembers
//! that build, and leads afterwards to wherever the build says.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use mlua::{AnyUserData, Lua, Table, Value};

use super::weak::weak_table;
use crate::builder::BuildApart;
use crate::id::NodeId;
use crate::lua::failure::lock;
use crate::storage::SOURCE_GENERATIONS;

#[derive(Clone)]
pub(crate) struct Reference {
    id: NodeId,
    build: Option<Arc<BuildApart>>,
}

impl Reference {
    /// Returns the id that `value` stands for, if it is a reference.
    #[inline]
    pub(crate) fn read(value: &Value) -> Option<NodeId> {
        value.as_userdata()?.borrow_scoped(Self::id).ok()
    }

    #[inline]
    pub(super) fn id(&self) -> NodeId {
        let ended = self.build.as_ref().filter(|build| build.has_ended());
        ended.map_or(self.id, |build| build.game_id(self.id))
    }

    /// Returns text that only references to the same node of the same tree have.
    pub(super) fn identity(&self) -> String {
        format!("{:?}{}", self.build.as_ref().map(Arc::as_ptr), self.id)
    }
}

pub(crate) struct References {
    /// The references that scripts hold, by id.
    in_use: Table,
    builds: Mutex<Builds>,
    /// Whether `builds` has anything in it.
    has_builds: AtomicBool,
}

#[derive(Default)]
struct Builds {
    /// The build that the running script is part of.
    current: Option<Arc<BuildApart>>,
    /// The builds that have references, each with its own table of them.
    unsettled: Vec<(Arc<BuildApart>, Table)>,
}

/// Returns `id` as a table's key. Most backends have no number for a high generation.
#[expect(clippy::cast_precision_loss, reason = "it is tested to be exact")]
fn key(id: NodeId, lua: &Lua) -> mlua::Result<Value> {
    match id.to_bits() {
        bits if bits < 1 << 53 => Ok(Value::Number(bits as f64)),
        bits => lua.create_string(bits.to_le_bytes()).map(Value::String),
    }
}

impl References {
    pub(super) fn new(lua: &Lua) -> mlua::Result<Self> {
        Ok(Self {
            in_use: weak_table(lua, "v")?,
            builds: Mutex::default(),
            has_builds: false.into(),
        })
    }

    /// Says which build the scripts that run from now on are part of.
    #[inline]
    pub(crate) fn set_build(&self, build: Option<&Arc<BuildApart>>) {
        if build.is_some() || self.has_builds.load(Relaxed) {
            let mut builds = lock(&self.builds);
            builds.current = build.cloned();
            self.has_builds.store(build.is_some() || !builds.unsettled.is_empty(), Relaxed);
        }
    }

    pub(super) fn to(&self, id: NodeId) -> Reference {
        let is_apart = SOURCE_GENERATIONS.contains(&id.generation);
        Reference { id, build: is_apart.then(|| lock(&self.builds).current.clone()).flatten() }
    }

    /// Returns the one Lua value for `id`.
    pub(crate) fn value(&self, id: NodeId, lua: &Lua) -> mlua::Result<Value> {
        let reference = self.to(id);
        let settled =
            self.has_builds.load(Relaxed).then(|| self.settle(reference.build.as_ref(), lua));
        let of_build = settled.transpose()?.flatten();
        let (in_use, key) = (of_build.as_ref().unwrap_or(&self.in_use), key(id, lua)?);
        let known: Value = in_use.raw_get(&key)?;
        if !known.is_nil() {
            return Ok(known);
        }
        let new = lua.create_any_userdata(reference)?;
        in_use.raw_set(key, &new).map(|()| Value::UserData(new))
    }

    /// Makes the references of each build that has ended those of the game's nodes. Returns the table
    /// of `build`.
    fn settle(&self, build: Option<&Arc<BuildApart>>, lua: &Lua) -> mlua::Result<Option<Table>> {
        // Lua may run a finalizer at any allocation, so the lock is not held across one.
        let next_ended = || {
            let unsettled = &mut lock(&self.builds).unsettled;
            unsettled.iter().position(|(it, _)| it.has_ended()).map(|at| unsettled.remove(at))
        };
        while let Some((ended, table)) = next_ended() {
            table.for_each(|_: Value, value: AnyUserData| {
                let id = value.borrow_mut_scoped(|it: &mut Reference| {
                    *it = Reference { id: ended.game_id(it.id), build: None };
                    it.id
                })?;
                self.in_use.raw_set(key(id, lua)?, value)
            })?;
        }
        let Some(build) = build else { return Ok(None) };
        let is_it = |entry: &&(_, _)| Arc::ptr_eq(&entry.0, build);
        if let Some((_, table)) = lock(&self.builds).unsettled.iter().find(is_it) {
            return Ok(Some(table.clone()));
        }
        let table = weak_table(lua, "v")?;
        lock(&self.builds).unsettled.push((Arc::clone(build), table.clone()));
        Ok(Some(table))
    }
}
