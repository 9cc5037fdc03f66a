//! The verbs as Lua's globals. Each reads its arguments and calls the [`Builder`].
//!
//! A block runs inside the Rust function of its verb. So it cannot yield, and it is always closed.
//! A verb whose time grows with the tree or with its path reads the clock first.
//!
//! [`Builder`]: crate::Builder

use std::sync::Arc;

use mlua::{Function, LightUserData, Lua, MaybeSend, MultiValue, Table, Value};

use super::arguments::{self, PathArgument, no_more, wrong};
use super::fault::Outcome;
use super::handles::View;
use super::limits::exceeded;
use super::node::{Intake, Rejection};
use super::paths::PathValues;
use super::session::{Session, Shared};
use super::watchdog::Watchdog;
use crate::builder::Guard;
use crate::error::Result;
use crate::path::Sealed;

/// Sets the globals, and returns the table in which `mount` looks for prefabs from Rust.
pub(super) fn install<T: Default + MaybeSend + 'static>(
    shared: &Arc<Shared<T>>,
    lua: &Lua,
    paths: &PathValues,
    is_sandboxed: bool,
) -> mlua::Result<Table> {
    let (globals, prefabs) = (lua.globals(), lua.create_table()?);
    macro_rules! verbs {
        ($has_block:literal: $($name:literal => $method:ident($($context:ident)?)),*) => {$(
            let verb = shared.callback({
                $(let $context = $context.clone();)?
                move |shared: &Shared<T>, lua: &Lua, arguments| shared.$method(lua, $(&$context,)? arguments)
            });
            let is_wrapped = $has_block && !is_sandboxed;
            let verb = if is_wrapped { shared.catcher.raising(lua, verb) } else { lua.create_function(verb) };
            globals.set($name, verb?)?;
        )*};
    }
    verbs!(true: "create" => create(paths), "with" => open(paths), "mount" => mount(prefabs), "anonymous" => anonymous());
    verbs!(false: "clear" => clear(paths), "delete" => delete(paths), "move" => move_to(paths), "exists" => exists(paths));
    Ok(prefabs)
}

impl<T> Session<T> {
    /// Returns how many blocks are open, or an error if there is no room for one more.
    #[inline]
    fn depth_with_room(&self, watchdog: &Watchdog) -> Result<usize> {
        let depth = self.builder.depth();
        if depth - self.base >= self.max_depth {
            return Err(exceeded(self.max_depth, "blocks inside one another"));
        }
        watchdog.check_stack()?;
        Ok(depth)
    }
}

#[allow(clippy::needless_pass_by_value, reason = "Lua hands its arguments over")]
impl<T: Default + 'static> Shared<T> {
    /// Returns the `self` of the block that has just been opened inside `depth` others.
    #[inline]
    fn lend_self(
        &self,
        session: &mut Session<T>,
        depth: usize,
        lua: &Lua,
    ) -> Outcome<LightUserData> {
        let key = session.builder.key_at(depth);
        let view =
            View { depth, key, path: self.node_path.clone(), ty: self.node, is_read_only: false };
        self.or_stop(session.handles.open(view), lua)
    }

    /// Returns the default value, with the fields of the table `values` written over it.
    fn first_value(&self, lua: &Lua, values: Value) -> Outcome<T> {
        let refused = |why: Rejection| why.blame("cannot `create` a node with these values");
        let intake = Intake::for_node(self, lua);
        let write = self.schema.prepare(self.value_type, values, intake).map_err(refused)?;
        let mut value = T::default();
        self.schema.write(self.value_type, &mut value, write).map_err(refused)?;
        Ok(value)
    }

    fn create(&self, lua: &Lua, paths: &PathValues, arguments: MultiValue) -> Outcome<()> {
        let Some((block, (depth, this))) = self.add_node(lua, paths, arguments)? else {
            return Ok(());
        };
        let _open = Guard::new(self, depth);
        Ok(self.catcher.call(lua, &block, this)?)
    }

    /// Does everything for `create` except running its block. It is a separate function so that its
    /// stack frame is gone while the block runs.
    #[inline]
    fn add_node(
        &self,
        lua: &Lua,
        paths: &PathValues,
        mut arguments: MultiValue,
    ) -> Outcome<Option<(Function, (usize, LightUserData))>> {
        // The arguments are counted, so that a name that is `nil` by mistake makes no anonymous node.
        let name = match arguments.front() {
            None | Some(Value::Function(_)) => None,
            Some(Value::Table(table)) if !paths.is_path(table)? => None,
            Some(_) => arguments.pop_front().map(|name| paths.name(&name)).transpose()?,
        };
        let values = match arguments.front() {
            Some(Value::Table(table)) if !paths.is_path(table)? => arguments.pop_front(),
            _ => None,
        };
        let block =
            arguments.pop_front().map(|block| arguments::block("create", block)).transpose()?;
        arguments.iter().try_for_each(|extra| no_more("create", extra))?;
        let value =
            values.map_or_else(|| Ok(T::default()), |values| self.first_value(lua, values))?;
        let opened = self.with(|session| {
            let depth =
                block.is_some().then(|| session.depth_with_room(&self.watchdog)).transpose();
            let depth = self.or_stop(depth, lua)?;
            self.or_stop(session.nodes.spend(1), lua)?;
            let id = match name {
                Some(name) => {
                    self.or_stop(session.name_bytes.spend(name.as_str().len()), lua)?;
                    session.builder.insert(Some(name), value)?
                }
                None => session.builder.create(value)?,
            };
            let Some(depth) = depth else { return Ok(None) };
            session.builder.open_new(id);
            Ok(Some((depth, self.lend_self(session, depth, lua)?)))
        })?;
        Ok(block.zip(opened))
    }

    fn open(
        &self,
        lua: &Lua,
        paths: &PathValues,
        (first, second, extra): (Value, Value, Value),
    ) -> Outcome<MultiValue> {
        let (path, block, extra) = match first {
            Value::Function(block) => (None, block, second),
            path => (Some(paths.path("with", &path)?), arguments::block("with", second)?, extra),
        };
        no_more("with", &extra)?;
        if path.as_ref().is_some_and(PathArgument::is_long) {
            self.watchdog.check_time(lua)?;
        }
        let (depth, this) = self.with(|session| {
            let depth = self.or_stop(session.depth_with_room(&self.watchdog), lua)?;
            match &path {
                Some(path) => session.builder.open(path.route())?,
                None => session.builder.open_last()?,
            }
            Ok((depth, self.lend_self(session, depth, lua)?))
        })?;
        let _open = Guard::new(self, depth);
        Ok(self.catcher.call(lua, &block, this)?)
    }

    fn anonymous(&self, lua: &Lua, (block, extra): (Value, Value)) -> Outcome<MultiValue> {
        let block = arguments::block("anonymous", block)?;
        no_more("anonymous", &extra)?;
        self.watchdog.check_time(lua)?;
        let depth = self.with(|session| {
            let depth = self.or_stop(session.depth_with_room(&self.watchdog), lua)?;
            session.builder.open_anonymous();
            Ok(depth)
        })?;
        let _open = Guard::new(self, depth);
        Ok(self.catcher.call(lua, &block, ())?)
    }

    fn mount(
        &self,
        lua: &Lua,
        prefabs: &Table,
        (prefab, arguments): (Value, MultiValue),
    ) -> Outcome<()> {
        let prefab = match prefab {
            Value::Function(prefab) => prefab,
            Value::String(name) => super::prefabs::find(prefabs, &name)?,
            other => return Err(wrong("mount", "a function or the name of a prefab", &other)),
        };
        self.watchdog.check_time(lua)?;
        let depth = self.with(|session| {
            let depth = self.or_stop(session.depth_with_room(&self.watchdog), lua)?;
            self.or_stop(session.builder.begin(), lua)?;
            Ok(depth)
        })?;
        let transaction = Guard::new(self, depth);
        self.catcher.call::<()>(lua, &prefab, arguments)?;
        self.watchdog.check()?;
        transaction.commit();
        Ok(())
    }

    fn clear(&self, lua: &Lua, paths: &PathValues, (path, extra): (Value, Value)) -> Outcome<()> {
        let path = paths.path("clear", &path)?;
        no_more("clear", &extra)?;
        self.watchdog.check_time(lua)?;
        self.with(|session| Ok(session.builder.clear(path)?))
    }

    fn delete(&self, lua: &Lua, paths: &PathValues, (path, extra): (Value, Value)) -> Outcome<()> {
        let path = paths.path("delete", &path)?;
        no_more("delete", &extra)?;
        self.watchdog.check_time(lua)?;
        self.with(|session| Ok(session.builder.delete(path)?))
    }

    fn move_to(
        &self,
        lua: &Lua,
        paths: &PathValues,
        (path, parent, extra): (Value, Value, Value),
    ) -> Outcome<()> {
        let (path, parent) = (paths.path("move", &path)?, paths.path("move", &parent)?);
        no_more("move", &extra)?;
        self.watchdog.check_time(lua)?;
        self.with(|session| Ok(session.builder.move_to(path, parent)?))
    }

    fn exists(
        &self,
        lua: &Lua,
        paths: &PathValues,
        (path, extra): (Value, Value),
    ) -> Outcome<bool> {
        let path = paths.path("exists", &path)?;
        no_more("exists", &extra)?;
        self.watchdog.check_time(lua)?;
        self.with(|session| Ok(session.builder.exists(path)))
    }
}
