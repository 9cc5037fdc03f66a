//! Finds the Rust value behind a view, and lets a view keep its contents when its place is overwritten.

use std::any::Any;

use hashbrown::HashMap;
use mlua::Lua;

use super::handles::Handle;
use super::session::{NodeValue, Session, Shared};
use super::views::{Owner, Place, View, Views, locked};
use crate::builder::Builder;
use crate::id::NodeId;
use crate::lua::data::{Atom, Data};
use crate::lua::failure::{CallbackError, Outcome};
use crate::lua::fields::{Form, Kept, Step, TypeIndex, cast};
use crate::message;

/// What a view that has a value of its own counts for, besides that value.
const VIEW_SIZE: usize = 128;

/// Why a value is lent. It is a `&mut` also for a read, because the accessors of a `LuaNode` need one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Read,
    Write,
}

#[cold]
pub(super) fn replaced() -> CallbackError {
    CallbackError::script("this part of a node has been replaced since it was read")
}

#[inline(always)]
fn node_value<T: NodeValue>(
    builder: &mut Builder<T>,
    id: NodeId,
    how: Use,
) -> Outcome<&mut dyn Any> {
    let store = builder.store_mut();
    let key = store.key(id).map_err(|absence| message::absent(id, absence))?;
    Ok(if how == Use::Write { store.saved_value_mut(key) } else { store.value_mut_unnoted(key) })
}

impl<T: NodeValue> Shared<T> {
    /// Returns the value of `owner`, without its wrappers. For a part of a `Data` it is the whole.
    #[inline(always)]
    pub(super) fn value<'a>(
        &self,
        session: &'a mut Session<T>,
        owner: Owner,
        how: Use,
    ) -> Outcome<&'a mut dyn Any> {
        let Session { builder, views: Views { open, own_values, last_copy, .. }, .. } = session;
        if how == Use::Write {
            *last_copy = None;
        }
        Ok(self.unwrapped((builder, own_values), open, owner, how)?.1)
    }

    #[inline(always)]
    fn unwrapped<'a>(
        &self,
        roots: Roots<'a, T>,
        open: &HashMap<Handle, View>,
        owner: Owner,
        how: Use,
    ) -> Outcome<(TypeIndex, &'a mut dyn Any)> {
        let (declared, ty, value) = match owner {
            Owner::Node(id) => (self.value_type, self.node, node_value(roots.0, id, how)?),
            Owner::View(handle) => self.wrapped(roots, open, handle, how)?,
        };
        Ok((ty, self.schema.unwrap(declared, value, ty).ok_or_else(replaced)?))
    }

    /// Returns the two types of a view, and its value as its home has it.
    fn wrapped<'a>(
        &self,
        roots: Roots<'a, T>,
        open: &HashMap<Handle, View>,
        handle: Handle,
        how: Use,
    ) -> Outcome<(TypeIndex, TypeIndex, &'a mut dyn Any)> {
        let view = open.get(&handle).ok_or_else(locked)?;
        let value = match &view.home {
            Some((owner, step)) => {
                let (ty, value) = self.unwrapped(roots, open, *owner, how)?;
                self.schema.step(ty, value, step)
            }
            None => roots.1.get_mut(&handle).map(|value| &mut **value as &mut dyn Any),
        };
        Ok((view.declared, view.ty, value.ok_or_else(replaced)?))
    }

    /// Returns the keys that lead to `owner` from the top of its `Data`.
    pub(super) fn data_keys(&self, views: &Views, owner: Owner) -> Vec<Atom> {
        let (mut keys, mut next) = (Vec::new(), owner);
        while let Owner::View(handle) = next
            && let Some(View { home: Some((above, Step::Item(key))), .. }) = views.open.get(&handle)
            && matches!(self.schema[self.type_of(views, *above)].form, Form::Data)
        {
            keys.push(key.clone());
            next = *above;
        }
        keys.reverse();
        keys
    }

    fn type_of(&self, views: &Views, owner: Owner) -> TypeIndex {
        let Owner::View(handle) = owner else { return self.node };
        views.open.get(&handle).map_or(self.node, |view| view.ty)
    }

    /// Returns the part of a `Data` that `owner` is.
    pub(super) fn data<'a>(&self, session: &'a mut Session<T>, owner: Owner) -> Outcome<&'a Data> {
        let keys = self.data_keys(&session.views, owner);
        cast::<Data>(self.value(session, owner, Use::Read)?).at(&keys).ok_or_else(replaced)
    }

    /// Passes `f` the value of `owner` with its type, first as its home has it and then without its
    /// wrappers, until `f` returns something.
    pub(super) fn inspect<R>(
        &self,
        session: &mut Session<T>,
        owner: Owner,
        mut f: impl FnMut(TypeIndex, &mut dyn Any) -> Option<R>,
    ) -> Outcome<Option<R>> {
        let ty = self.type_of(&session.views, owner);
        if matches!(self.schema[ty].form, Form::Data) {
            return Ok(f(ty, &mut self.data(session, owner)?.clone()));
        }
        let Session { builder, views: Views { open, own_values, .. }, .. } = session;
        let (declared, value) = match owner {
            Owner::Node(id) => (self.value_type, node_value(builder, id, Use::Read)?),
            Owner::View(handle) => {
                let (declared, _, value) =
                    self.wrapped((builder, own_values), open, handle, Use::Read)?;
                (declared, value)
            }
        };
        if let Some(result) = f(declared, value) {
            return Ok(Some(result));
        }
        Ok(f(ty, self.schema.unwrap(declared, value, ty).ok_or_else(replaced)?))
    }

    /// Gets `place` ready to be overwritten. `last_copy` is what [`Views::last_copy`] was before this
    /// write began.
    #[inline]
    pub(super) fn vacate(
        &self,
        session: &mut Session<T>,
        place: &Place,
        last_copy: Option<(Handle, Place)>,
        lua: &Lua,
    ) -> Outcome<()> {
        let views = &mut session.views;
        let Some(handle) = views.at(place) else { return Ok(()) };
        if views.get(handle)?.is_link {
            views.remove(handle);
            return Ok(());
        }
        // The two writes together are a move, as in `table.remove` or a swap. The view goes along.
        if let Some((_, to)) = last_copy.filter(|it| it.0 == handle && views.at(&it.1).is_none()) {
            let declared = views.get(handle)?.declared;
            views.move_to(handle, Some(to), declared);
            return Ok(());
        }
        match self.home_apart(session, Owner::View(handle), lua) {
            Ok(home) => Self::settle_in(&mut session.views, handle, home),
            // A rollback or a method has taken its value away already.
            Err(_) => session.views.remove(handle),
        }
        self.watchdog.check()
    }

    /// Clones the value of `owner`, or else that of the nearest owner above it that can be cloned.
    fn home_apart(&self, session: &mut Session<T>, owner: Owner, lua: &Lua) -> Outcome<Apart> {
        let schema = &self.schema;
        let cloned = self.inspect(session, owner, |ty, value| {
            let clone = schema.cloner(ty)?(value);
            Some((ty, clone, schema[ty].size + schema.held_bytes(ty, value)))
        })?;
        if let Some((ty, clone, size)) = cloned {
            return self.spend(session, VIEW_SIZE + size, lua).map(|()| Apart::Value(ty, clone));
        }
        let Owner::View(handle) = owner else { return Err(replaced()) };
        let view = session.views.get(handle)?.clone();
        let (above, step) = view.home.clone().ok_or_else(replaced)?;
        let (home, ty) =
            (self.home_apart(session, above, lua)?, self.type_of(&session.views, above));
        let twin = self.or_stop(session.views.add(View { home: None, ty, ..view }), lua)?;
        Self::settle_in(&mut session.views, twin, home);
        Ok(Apart::Inside(view.declared, (Owner::View(twin), step)))
    }

    fn settle_in(views: &mut Views, handle: Handle, home: Apart) {
        match home {
            Apart::Inside(declared, place) => views.move_to(handle, Some(place), declared),
            Apart::Value(declared, value) => {
                views.move_to(handle, None, declared);
                views.own_values.insert(handle, value);
            }
        }
    }

    /// Notes that the view `source` has been copied to `place`, whose type is `declared`.
    pub(super) fn note_copy(
        &self,
        views: &mut Views,
        source: Handle,
        place: Place,
        declared: TypeIndex,
    ) {
        let Some(view) = views.open.get(&source) else { return };
        if view.is_link || view.is_read_only || view.ty != self.schema.innermost(declared) {
            return;
        }
        if view.home.is_none() || views.owners(view).any(|(_, it)| it.home.is_none()) {
            // It was in no node, so from now on it is what the node has there.
            views.move_to(source, Some(place), declared);
        } else if view.declared == declared {
            views.last_copy = Some((source, place));
        }
    }
}

/// Where the value of any view is.
type Roots<'a, T> = (&'a mut Builder<T>, &'a mut HashMap<Handle, Box<dyn Kept>>);

/// The home of a view that is in no node, with its type.
enum Apart {
    Value(TypeIndex, Box<dyn Kept>),
    Inside(TypeIndex, Place),
}
