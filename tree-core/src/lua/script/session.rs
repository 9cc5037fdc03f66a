//! The state that a runtime shares with the functions that it has given to Lua.
//!
//! Those functions live as long as Lua does, so they cannot borrow a builder. A run moves the
//! builder in here, and back when it ends. No lock is held while a script's block runs.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, MaybeSend};

use super::thrown::Catcher;
use super::views::Views;
use crate::builder::{Builder, Holder};
use crate::error::{Error, ErrorKind, Result};
use crate::lua::failure::{Allowance, CallbackError, Limits, Outcome, Watchdog, lock};
use crate::lua::fields::{Form, Outlet, Schema, TypeIndex};
use crate::lua::values::Values;
use crate::storage::Store;

/// What a runtime needs of a node's type, once that has described itself.
pub(crate) trait NodeValue: Clone + Default + MaybeSend + 'static {}

impl<T: Clone + Default + MaybeSend + 'static> NodeValue for T {}

/// The names of the built-in methods. A type's own field or method of such a name hides it.
pub(super) const BUILT_IN_METHODS: [&str; 5] =
    ["copy", "equals", "world_position", "set_world_position", "look_at"];

pub(crate) struct Shared<T> {
    pub(crate) schema: Schema,
    /// The type `T`.
    pub(crate) value_type: TypeIndex,
    /// The type of `self`: that of `T`, or of the field that it stands for.
    pub(crate) node: TypeIndex,
    pub(crate) values: Arc<Values>,
    pub(crate) watchdog: Arc<Watchdog>,
    pub(crate) catcher: Arc<Catcher>,
    /// It is set at each use of the tree, so that the sandbox can tell which modules build something.
    pub(crate) has_used_tree: Arc<AtomicBool>,
    session: Mutex<Session<T>>,
}

/// One run or call.
pub(super) struct Session<T> {
    /// It has no open block between runs.
    pub(super) builder: Builder<T>,
    pub(super) views: Views,
    pub(super) allowances: Allowances,
    /// How many blocks were open when the run began.
    pub(super) base: usize,
}

pub(super) struct Allowances {
    pub(super) nodes: Allowance,
    pub(super) name_bytes: Allowance,
    pub(super) text_bytes: Allowance,
    pub(super) depth: usize,
}

impl From<&Limits> for Allowances {
    fn from(limits: &Limits) -> Self {
        Self {
            nodes: Allowance::new(limits.nodes, "nodes"),
            name_bytes: Allowance::new(limits.name_bytes, "bytes of names"),
            text_bytes: Allowance::new(limits.text_bytes, "bytes of text"),
            depth: limits.depth,
        }
    }
}

impl<T: NodeValue> Shared<T> {
    #[allow(clippy::arc_with_non_send_sync, reason = "it is `Send` with `mlua`'s `send`")]
    pub(crate) fn new(
        mut schema: Schema,
        value_type: TypeIndex,
        lua: &Lua,
    ) -> mlua::Result<Arc<Self>> {
        for name in BUILT_IN_METHODS {
            schema.key(name);
        }
        schema.allow_clones::<T>();
        let mut node = value_type;
        while let Form::Wrapper(wrapper) = &schema[node].form
            && !wrapper.is_optional
        {
            node = wrapper.inner;
        }
        Ok(Arc::new(Self {
            schema,
            value_type,
            node,
            values: Values::install(lua)?,
            watchdog: Arc::default(),
            catcher: Arc::new(Catcher::new(lua)?),
            has_used_tree: Arc::default(),
            session: Mutex::new(Session {
                builder: Builder::new(Store::empty()),
                views: Views::default(),
                allowances: (&Limits::NONE).into(),
                base: 0,
            }),
        }))
    }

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

impl<T> Shared<T> {
    /// Lets Lua's functions have `builder`, which has a transaction open, while `run` runs.
    #[track_caller]
    pub(crate) fn lend<R>(
        &self,
        builder: &mut Builder<T>,
        limits: &Limits,
        run: impl FnOnce() -> Result<R>,
    ) -> Result<R> {
        let Some(mut session) = self.try_lock().filter(|session| session.builder.depth() == 0)
        else {
            return Err(Error::new(ErrorKind::Locked, "this runtime is running a script already"));
        };
        self.values.references.set_build(builder.apart.as_ref());
        (session.base, session.allowances) = (builder.depth(), limits.into());
        std::mem::swap(&mut session.builder, builder);
        drop(session);
        self.watchdog.set_running(true);
        let _back = scopeguard::guard(builder, |builder| {
            self.watchdog.set_running(false);
            self.values.references.set_build(None);
            let mut session = lock(&self.session);
            std::mem::swap(&mut session.builder, builder);
            session.views.clear();
        });
        run()
    }

    #[inline]
    fn try_lock(&self) -> Option<MutexGuard<'_, Session<T>>> {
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
        self.has_used_tree.store(true, Relaxed);
        let why = match self.try_lock() {
            Some(mut session) if session.builder.depth() > 0 => return f(&mut session),
            Some(_) => "no script is running on a tree; start one with `Runtime::run` or `call`",
            None => "the tree is locked while a Rust method, function or prefab runs",
        };
        Err(Error::new(ErrorKind::Locked, why).into())
    }

    /// Turns a failure into one that ends the run, and that no `pcall` can catch.
    #[inline]
    pub(super) fn or_stop<R>(&self, result: Result<R>, lua: &Lua) -> Outcome<R> {
        result.map_err(|error| self.watchdog.stop(error, lua))
    }

    /// Counts bytes that a run has put outside Lua's heap.
    #[inline]
    pub(super) fn spend(&self, session: &mut Session<T>, bytes: usize, lua: &Lua) -> Outcome<()> {
        self.or_stop(session.allowances.text_bytes.spend(bytes), lua)
    }

    /// Returns what makes Lua values of the parts of a node, for a script that runs on `builder`.
    #[inline]
    pub(super) fn outlet<'a>(&'a self, builder: &Builder<T>, lua: &'a Lua) -> Outlet<'a> {
        Outlet { lua, values: &self.values, root: builder.root_id(), is_result: false }
    }
}

impl<T> Holder for &Shared<T> {
    type Value = T;

    #[inline]
    fn with_builder(&mut self, f: impl FnOnce(&mut Builder<T>)) {
        if let Some(session) = self.try_lock().as_deref_mut() {
            // A `drop` may panic in `f`, and no handle may outlive its block.
            let mut session =
                scopeguard::guard(session, |it| it.views.close_to(it.builder.depth()));
            f(&mut session.builder);
        }
    }
}
