//! What a Lua value that has fields stands for: a `self`, a reference or a view.

use mlua::{Lua, Table, Value};

use super::handles::Handle;
use super::session::{NodeValue, Session, Shared};
use super::views::Owner;
use crate::error::{Error, ErrorKind, Result};
use crate::id::{NodeId, SlabKey};
use crate::lua::failure::{CallbackError, Outcome};
use crate::lua::fields::{Copier, Rejection, Source, TypeIndex, Write};
use crate::lua::values::{Finder, PathArgument, Reference, Values};
use crate::message;
use crate::path::Path;

/// Such a value, as Lua has handed it over.
#[derive(Clone, Copy)]
pub(super) enum Receiver {
    Handle(Handle),
    Reference(NodeId),
}

#[derive(Clone, Copy)]
pub(super) struct Subject {
    pub(super) owner: Owner,
    pub(super) ty: TypeIndex,
    /// The depth of the block at whose end its parts expire.
    pub(super) depth: usize,
    pub(super) is_read_only: bool,
}

impl<T: NodeValue> Shared<T> {
    #[inline(always)]
    pub(super) fn receiver(&self, value: &Value) -> Option<Receiver> {
        match value {
            Value::LightUserData(handle) => Handle::of(*handle).map(Receiver::Handle),
            Value::Table(table) => {
                Handle::of(self.values.vectors.link(table)?).map(Receiver::Handle)
            }
            _ => Reference::read(value).map(Receiver::Reference),
        }
    }

    #[inline(always)]
    pub(super) fn subject(&self, session: &Session<T>, receiver: Receiver) -> Result<Subject> {
        let (depth, id) = match receiver {
            Receiver::Reference(id) => (session.builder.depth() - 1, session.builder.find(id)?),
            Receiver::Handle(handle) => match session.views.block(handle) {
                Some(block) => block,
                None => {
                    let view = session.views.get(handle)?;
                    let (ty, depth, is_read_only) = (view.ty, view.depth, view.is_read_only);
                    return Ok(Subject { owner: Owner::View(handle), ty, depth, is_read_only });
                }
            },
        };
        Ok(Subject { owner: Owner::Node(id), ty: self.node, depth, is_read_only: false })
    }

    /// Passes `f` the run, and what `value` stands for.
    pub(super) fn with_subject<R>(
        &self,
        value: &Value,
        f: impl FnOnce(&mut Session<T>, Subject) -> Outcome<R>,
    ) -> Outcome<R> {
        let foreign = || CallbackError::script("this light userdata is not a `self`");
        let receiver = self.receiver(value).ok_or_else(foreign)?;
        self.with(|session| f(session, self.subject(session, receiver)?))
    }

    /// Fails for an anonymous node. Only the host can hand a script a reference to one.
    pub(super) fn check_named(&self, id: NodeId) -> Outcome<()> {
        self.with(|session| {
            let store = session.builder.store();
            if id.key == SlabKey::ROOT || store.name(id.key).is_some() {
                return Ok(());
            }
            let why = "it is anonymous; give it a name";
            Err(message::cannot(store, ErrorKind::Script, "make a reference to", id.key, why)
                .into())
        })
    }

    /// Returns the node within reach that a `self`, a reference or a path stands for.
    pub(super) fn locate(&self, value: &Value) -> Outcome<Option<NodeId>> {
        if value.is_light_userdata() {
            let node = |owner| if let Owner::Node(id) = owner { Some(id) } else { None };
            return self.with_subject(value, |_, subject| Ok(node(subject.owner)));
        }
        let Some(path) = PathArgument::read(value)? else { return Ok(None) };
        self.with(|session| Ok(Some(session.builder.find(path)?)))
    }
}

impl<T: NodeValue> Finder for Shared<T> {
    fn node(&self, value: &Value) -> Outcome<Option<NodeId>> {
        if let Some(id) = Reference::read(value) {
            return Ok(Some(id));
        }
        // A number is a name to the verbs, but here it may be meant as an id.
        let is_number = value.is_integer() || value.is_number();
        let Some(id) = (if is_number { None } else { self.locate(value)? }) else {
            return Ok(None);
        };
        self.check_named(id).map(|()| Some(id))
    }
}

impl<T: NodeValue> Source for Shared<T> {
    fn values(&self) -> &Values {
        &self.values
    }

    fn copy_view(
        &self,
        view: &Value,
        copy: Copier<'_>,
        lua: &Lua,
    ) -> Result<Option<Write>, Rejection> {
        let copied = self.with_subject(view, |session, subject| {
            self.inspect(session, subject.owner, |_, value| copy(value))
        })?;
        let Some((write, size)) = copied.transpose()? else { return Ok(None) };
        self.charge(size, lua)?;
        Ok(Some(write))
    }

    fn export_view(&self, view: &Value, lua: &Lua) -> Outcome<Value> {
        self.watchdog.check_time(lua)?;
        self.with_subject(view, |session, subject| {
            let outlet = self.outlet(&session.builder, lua);
            let copy = self
                .inspect(session, subject.owner, |ty, it| Some(self.schema.export(ty, it, outlet)));
            Ok(copy?.transpose()?.unwrap_or_default())
        })
    }

    fn is_node(&self, view: &Value) -> Outcome<bool> {
        self.with_subject(view, |_, subject| Ok(matches!(subject.owner, Owner::Node(_))))
    }

    fn check_id(&self, id: NodeId) -> Outcome<()> {
        self.with(|session| {
            // The build of a `Live` cannot see the game's nodes, and may still store their ids.
            if session.builder.store().is_kept(id) || session.builder.apart.is_some() {
                return Ok(());
            }
            session.builder.find(id).map(drop).map_err(Error::into)
        })
    }

    fn path_to_store(&self, path: Path) -> Outcome<Path> {
        self.with(|session| Ok(session.builder.path_to_store(path)?))
    }

    fn index(&self, table: &Table, key: Value, lua: &Lua) -> Outcome<Value> {
        self.watchdog.check_stack()?;
        Ok(self.catcher.index(lua, table, key)?)
    }

    #[inline]
    fn charge(&self, len: usize, lua: &Lua) -> Outcome<()> {
        if len == 0 {
            return Ok(());
        }
        self.watchdog.check_time(lua)?;
        self.with(|session| self.spend(session, len, lua))
    }
}
