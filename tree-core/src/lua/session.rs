//! The state that a runtime shares with the functions that it has given to Lua.
//!
//! Those functions live as long as Lua does, so they cannot borrow a builder. A run moves the
//! builder in here, and back when it ends. No lock is held while a script's block runs.

use std::sync::{Arc, Mutex, MutexGuard, TryLockError};

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, MaybeSend};

use super::fault::{CallbackError, Outcome};
use super::handles::Handles;
use super::limits::{Allowance, Limits};
use super::node::{Accessor, Form, Schema, TypeIndex};
use super::thrown::Catcher;
use super::watchdog::{Watchdog, lock};
use crate::builder::{Builder, Holder};
use crate::error::{Error, ErrorKind, Result};
use crate::finally::Finally;
use crate::storage::Store;

pub(super) struct Shared<T> {
    pub(super) schema: Schema,
    /// The type `T`.
    pub(super) value_type: TypeIndex,
    /// The type of `self`: that of `T`, or of the field that it stands for.
    pub(super) node: TypeIndex,
    /// The steps from a `T` to its `self`.
    pub(super) node_path: Vec<Accessor>,
    pub(super) watchdog: Arc<Watchdog>,
    pub(super) catcher: Arc<Catcher>,
    session: Mutex<Option<Session<T>>>,
}

/// One run or call.
pub(super) struct Session<T> {
    pub(super) builder: Builder<T>,
    pub(super) handles: Handles,
    pub(super) nodes: Allowance,
    pub(super) name_bytes: Allowance,
    pub(super) text_bytes: Allowance,
    /// How many blocks were open when it began.
    pub(super) base: usize,
    pub(super) max_depth: usize,
}

impl<T> Shared<T> {
    pub(super) fn new(mut schema: Schema, value_type: TypeIndex, catcher: Catcher) -> Self {
        for name in super::views::METHODS {
            schema.key(name);
        }
        let (mut node, mut node_path) = (value_type, Vec::new());
        while let Form::Wrapper(wrapper) = &schema[node].form
            && !wrapper.is_optional
        {
            node_path.push(wrapper.at);
            node = wrapper.inner;
        }
        #[allow(clippy::arc_with_non_send_sync, reason = "it is `Send` with `mlua`'s `send`")]
        let catcher = Arc::new(catcher);
        Self {
            schema,
            value_type,
            node,
            node_path,
            watchdog: Arc::default(),
            catcher,
            session: Mutex::new(None),
        }
    }

    /// Lets Lua's functions have `builder` while `run` runs.
    #[track_caller]
    pub(super) fn lend<R>(
        &self,
        builder: &mut Builder<T>,
        limits: &Limits,
        run: impl FnOnce() -> Result<R>,
    ) -> Result<R> {
        match self.try_lock() {
            Some(mut idle) if idle.is_none() => {
                *idle = Some(Session {
                    base: builder.depth(),
                    builder: std::mem::replace(builder, Builder::new(Store::empty())),
                    handles: Handles::default(),
                    nodes: Allowance::new(limits.nodes, "nodes"),
                    name_bytes: Allowance::new(limits.name_bytes, "bytes of names"),
                    text_bytes: Allowance::new(limits.text_bytes, "bytes of text"),
                    max_depth: limits.depth,
                });
            }
            _ => {
                return Err(Error::new(
                    ErrorKind::Locked,
                    "this runtime is running a script already",
                ));
            }
        }
        self.watchdog.set_running(true);
        let _back = Finally::new(builder, |builder| {
            self.watchdog.set_running(false);
            if let Some(session) = lock(&self.session).take() {
                *builder = session.builder;
            }
        });
        run()
    }

    #[inline]
    fn try_lock(&self) -> Option<MutexGuard<'_, Option<Session<T>>>> {
        match self.session.try_lock() {
            Ok(guard) => Some(guard),
            Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }

    /// Passes `f` the current run.
    #[inline]
    pub(super) fn with<R>(&self, f: impl FnOnce(&mut Session<T>) -> Outcome<R>) -> Outcome<R> {
        self.watchdog.check()?;
        let why = match self.try_lock().as_deref_mut() {
            Some(Some(session)) => return f(session),
            Some(None) => "no script is running on a tree; start one with `Runtime::run` or `call`",
            None => "the tree is locked while a Rust method, function or prefab runs",
        };
        Err(Error::new(ErrorKind::Locked, why).into())
    }

    /// Turns a failure into one that ends the run, and that no `pcall` can catch.
    #[inline]
    pub(super) fn or_stop<R>(&self, result: Result<R>, lua: &Lua) -> Outcome<R> {
        result.map_err(|error| self.watchdog.stop(error, lua))
    }
}

impl<T> Holder for &Shared<T> {
    type Value = T;

    #[inline]
    fn with_builder(&mut self, f: impl FnOnce(&mut Builder<T>)) {
        if let Some(Some(session)) = self.try_lock().as_deref_mut() {
            // A `drop` may panic in `f`, and no handle may outlive its block.
            let mut session = Finally::new(session, |it| it.handles.close_to(it.builder.depth()));
            f(&mut session.builder);
        }
    }
}

impl<T: MaybeSend + 'static> Shared<T> {
    /// Returns a Lua function whose errors get the location of the script that called it.
    pub(super) fn function<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
        self: &Arc<Self>,
        lua: &Lua,
        f: impl Fn(&Self, &Lua, A) -> Outcome<R> + MaybeSend + 'static,
    ) -> mlua::Result<Function> {
        lua.create_function(self.callback(f))
    }

    /// Returns what [`function`](Self::function) gives to Lua.
    pub(super) fn callback<A, R, F: Fn(&Self, &Lua, A) -> Outcome<R>>(
        self: &Arc<Self>,
        f: F,
    ) -> impl Fn(&Lua, A) -> mlua::Result<R> + use<T, A, R, F> {
        let shared = Arc::clone(self);
        move |lua, arguments| {
            f(&shared, lua, arguments).map_err(|fault: CallbackError| fault.raise(lua))
        }
    }
}
