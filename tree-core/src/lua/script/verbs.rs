//! The verbs as Lua's globals. Each reads its arguments and calls the [`Builder`].
//!
//! A block runs inside the Rust function of its verb. So it cannot yield, and it is always closed.
//! A verb whose time grows with the tree or with its path reads the clock first.
//!
//! [`Builder`]: crate::Builder

use std::sync::Arc;

use mlua::{Function, LightUserData, Lua, MultiValue, Table, Value};

use super::arguments::{self, no_more, wrong};
use super::handles::Handle;
use super::session::{NodeValue, Session, Shared};
use crate::builder::Guard;
use crate::error::Result;
use crate::lua::failure::{Outcome, Watchdog, exceeded};
use crate::lua::fields::{Intake, Rejection};
use crate::lua::values::PathArgument;
use crate::path::Sealed;

/// Sets the globals, and returns the table in which `mount` looks for prefabs from Rust.
pub(crate) fn install<T: NodeValue>(
    shared: &Arc<Shared<T>>,
    lua: &Lua,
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
    verbs!(true: "create" => create(), "with" => open(), "mount" => mount(prefabs), "anonymous" => anonymous());
    verbs!(false: "clear" => clear(), "delete" => delete(), "move" => move_to(), "exists" => exists());
    Ok(prefabs)
}

impl<T> Session<T> {
    /// Returns how many blocks are open, or an error if there is no room for one more.
    #[inline]
    fn depth_with_room(&self, watchdog: &Watchdog) -> Result<usize> {
        let depth = self.builder.depth();
        if depth - self.base >= self.allowances.depth {
            return Err(exceeded(self.allowances.depth, "blocks inside one another"));
        }
        watchdog.check_stack()?;
        Ok(depth)
    }
}

#[allow(clippy::needless_pass_by_value, reason = "Lua hands its arguments over")]
impl<T: NodeValue> Shared<T> {
    /// Returns the `self` of the block that has just been opened inside `depth` others.
    #[inline]
    fn lend_self(
        &self,
        session: &mut Session<T>,
        depth: usize,
        lua: &Lua,
    ) -> Outcome<LightUserData> {
        let handle = session.views.open_block(depth, session.builder.id());
        self.or_stop(handle.map(Handle::to_lua), lua)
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

    fn create(&self, lua: &Lua, arguments: MultiValue) -> Outcome<()> {
        let Some((block, (depth, this))) = self.add_node(lua, arguments)? else {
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
        mut arguments: MultiValue,
    ) -> Outcome<Option<(Function, (usize, LightUserData))>> {
        // The arguments are counted, so that a name that is `nil` by mistake makes no anonymous node.
        let name = match arguments.front() {
            None | Some(Value::Function(_) | Value::Table(_)) => None,
            Some(_) => arguments.pop_front().map(|name| arguments::name(&name)).transpose()?,
        };
        let values =
            arguments.front().is_some_and(Value::is_table).then(|| arguments.pop_front()).flatten();
        let block =
            arguments.pop_front().map(|block| arguments::block("create", block)).transpose()?;
        arguments.iter().try_for_each(|extra| no_more("create", extra))?;
        let value =
            values.map_or_else(|| Ok(T::default()), |values| self.first_value(lua, values))?;
        let opened = self.with(|session| {
            let depth =
                block.is_some().then(|| session.depth_with_room(&self.watchdog)).transpose();
            let depth = self.or_stop(depth, lua)?;
            self.or_stop(session.allowances.nodes.spend(1), lua)?;
            let id = match name {
                Some(name) => {
                    self.or_stop(session.allowances.name_bytes.spend(name.as_str().len()), lua)?;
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
        (first, second, extra): (Value, Value, Value),
    ) -> Outcome<MultiValue> {
        let (path, block, extra) = match first {
            Value::Function(block) => (None, block, second),
            path => {
                (Some(arguments::path("with", &path)?), arguments::block("with", second)?, extra)
            }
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
            session.views.begin_mount(depth);
            Ok(depth)
        })?;
        let transaction = Guard::new(self, depth);
        self.catcher.call::<()>(lua, &prefab, arguments)?;
        self.with(|session| {
            session.views.commit_mount();
            Ok(())
        })?;
        transaction.commit();
        Ok(())
    }

    fn clear(&self, lua: &Lua, arguments: (Value, Value)) -> Outcome<()> {
        let path = self.only_path("clear", arguments, lua)?;
        self.with(|session| Ok(session.builder.clear(path)?))
    }

    fn delete(&self, lua: &Lua, arguments: (Value, Value)) -> Outcome<()> {
        let path = self.only_path("delete", arguments, lua)?;
        self.with(|session| Ok(session.builder.delete(path)?))
    }

    fn move_to(&self, lua: &Lua, arguments: (Value, Value, Value)) -> Outcome<()> {
        let (path, parent) = self.move_arguments("move", arguments, lua)?;
        self.with(|session| Ok(session.builder.move_to(path, parent)?))
    }

    fn exists(&self, lua: &Lua, arguments: (Value, Value)) -> Outcome<bool> {
        // A target that was never set is no node.
        if arguments.0.is_nil() && arguments.1.is_nil() {
            return Ok(false);
        }
        let path = self.only_path("exists", arguments, lua)?;
        self.with(|session| Ok(session.builder.exists(path)))
    }
}
