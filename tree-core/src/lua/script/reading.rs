//! Reading the fields and items of a node.

use std::any::Any;

use mlua::{LightUserData, Lua, Table, Value};

use super::handles::Handle;
use super::places::{Use, replaced};
use super::session::{NodeValue, Session, Shared};
use super::subjects::Subject;
use super::views::View;
use crate::lua::data::{Atom, Data};
use crate::lua::failure::{CallbackError, Outcome};
use crate::lua::fields::{Field, Form, KIND, MemberId, Seen, Step, TypeIndex, atom_of, key_name};
use crate::lua::values::{Vector, Vectors};

/// What `access.lua` makes a value of. It starts with `true` and any plain value, or with 0 and the
/// handle of a table of a `Data`, or with a vector's tag, numbers and link.
pub(super) type Reading = (Value, Value, Value, Value, Value, Option<LightUserData>);

#[inline]
pub(super) fn plain(value: Value) -> Reading {
    (Value::Boolean(true), value, Value::Nil, Value::Nil, Value::Nil, None)
}

impl<T: NodeValue> Shared<T> {
    /// Returns the field of `value` whose name is `key`. Returns `None` if `key` is the `kind` of an enum.
    #[inline(always)]
    pub(super) fn field(
        &self,
        ty: TypeIndex,
        value: &mut dyn Any,
        key: MemberId,
    ) -> Outcome<Option<&Field>> {
        let ty = &self.schema[ty];
        let variant = ty.variant_of(value);
        if let Some(field) = ty.fields_of(variant).find(|field| field.key == key) {
            return Ok(Some(field));
        }
        match &self.schema.keys[key] {
            name if variant.is_some() && name == KIND => Ok(None),
            name if ty.method(key).is_some() => {
                Err(CallbackError::script(format!("cannot set `{name}`: it is a method")))
            }
            name => Err(CallbackError::script(self.schema.no_such(ty, variant, name))),
        }
    }

    #[inline]
    pub(super) fn read_field(
        &self,
        session: &mut Session<T>,
        subject: Subject,
        key: MemberId,
        lua: &Lua,
    ) -> Outcome<Reading> {
        let outlet = self.outlet(&session.builder, lua);
        let value = self.value(session, subject.owner, Use::Read)?;
        let field = match self.field(subject.ty, value, key) {
            Ok(Some(field)) => field,
            Ok(None) => return Ok(plain(self.schema[subject.ty].kind_of(value, lua)?)),
            Err(_) if self.is_past_the_end(subject, self.schema.keys[key].parse().ok()) => {
                return Ok(plain(Value::Nil));
            }
            Err(fault) => return Err(fault),
        };
        let Some(part) = self.schema.project(value, field.at) else { return Ok(plain(Value::Nil)) };
        match self.schema.look(field.ty, part, outlet)? {
            Seen::Plain(value) => Ok(plain(value)),
            seen => {
                let subject =
                    Subject { is_read_only: subject.is_read_only || field.is_read_only, ..subject };
                self.show(session, subject, (Step::Field(field.at), field.ty), seen, lua)
            }
        }
    }

    /// Returns whether `index` is one past the end of an array. `ipairs` reads that item, and must
    /// get `nil`.
    fn is_past_the_end(&self, subject: Subject, index: Option<usize>) -> bool {
        index.is_some()
            && index == self.schema.item_count(&self.schema[subject.ty]).map(|it| it + 1)
    }

    /// Reads a key that is the name of no field or method.
    pub(super) fn read_other(
        &self,
        session: &mut Session<T>,
        subject: Subject,
        key: &Value,
        lua: &Lua,
    ) -> Outcome<Reading> {
        if !self.schema[subject.ty].has_items() {
            let is_end = self.is_past_the_end(subject, key.as_usize());
            return is_end
                .then(|| plain(Value::Nil))
                .ok_or_else(|| self.no_such_key(session, subject, key));
        }
        // A key that could not be stored is in no table.
        let key = match atom_of(key).ok().flatten() {
            Some(Atom::Path(path)) => {
                session.builder.path_to_store(*path).ok().map(|it| Atom::Path(it.into()))
            }
            other => other,
        };
        let Some(key) = key else { return Ok(plain(Value::Nil)) };
        let key = self.known_key(session, subject, key.into_key(), lua)?;
        self.read_item(session, subject, key, lua)
    }

    /// Returns `key` as the table has it. A script with another `root` may have stored the same path.
    pub(super) fn known_key(
        &self,
        session: &mut Session<T>,
        subject: Subject,
        key: Atom,
        lua: &Lua,
    ) -> Outcome<Atom> {
        let (Atom::Path(path), Form::Data) = (&key, &self.schema[subject.ty].form) else {
            return Ok(key);
        };
        let table = self.table(session, subject)?.clone();
        for spelling in session.builder.spellings(path).map(|it| Atom::Path(it.into())) {
            self.watchdog.check_time(lua)?;
            if table.entry(&spelling).is_some() {
                return Ok(spelling);
            }
        }
        Ok(key)
    }

    #[cold]
    pub(super) fn no_such_key(
        &self,
        session: &mut Session<T>,
        subject: Subject,
        key: &Value,
    ) -> CallbackError {
        let ty = &self.schema[subject.ty];
        match self.value(session, subject.owner, Use::Read) {
            Ok(value) => {
                CallbackError::script(self.schema.no_such(ty, ty.variant_of(value), &key_name(key)))
            }
            Err(fault) => fault,
        }
    }

    pub(super) fn read_item(
        &self,
        session: &mut Session<T>,
        subject: Subject,
        key: Atom,
        lua: &Lua,
    ) -> Outcome<Reading> {
        let outlet = self.outlet(&session.builder, lua);
        let (declared, seen) = if let Form::Collection(collection) = &self.schema[subject.ty].form {
            let item = (collection.get)(self.value(session, subject.owner, Use::Read)?, &key);
            (collection.item, item.map(|item| self.schema.look(collection.item, item, outlet)))
        } else {
            (
                subject.ty,
                self.table(session, subject)?.entry(&key).map(|it| outlet.look_at_data(it)),
            )
        };
        let seen = seen.transpose()?.unwrap_or(Seen::Plain(Value::Nil));
        self.show(session, subject, (Step::Item(key), declared), seen, lua)
    }

    /// Returns the table of a `Data` that `subject` is.
    pub(super) fn table<'a>(
        &self,
        session: &'a mut Session<T>,
        subject: Subject,
    ) -> Outcome<&'a Data> {
        Some(self.data(session, subject.owner)?).filter(|data| data.is_table()).ok_or_else(replaced)
    }

    /// Hands a script what has been seen in a part of `subject`.
    fn show(
        &self,
        session: &mut Session<T>,
        subject: Subject,
        (step, declared): (Step, TypeIndex),
        seen: Seen,
        lua: &Lua,
    ) -> Outcome<Reading> {
        let (Subject { owner, depth, is_read_only, .. }, ty) =
            (subject, self.schema.innermost(declared));
        let share = |session: &mut Session<T>, is_link| {
            let view = View {
                home: Some((owner, step)),
                declared,
                ty,
                depth,
                is_read_only,
                is_link,
                since: 0,
            };
            self.or_stop(session.views.share(view), lua).map(Handle::to_lua)
        };
        Ok(match seen {
            Seen::Plain(value) => plain(value),
            Seen::Path(path) => plain(
                self.values
                    .path_value(&session.builder.path_as_seen(&path).unwrap_or(path), lua)?,
            ),
            Seen::Group => plain(Value::LightUserData(share(session, false)?)),
            Seen::Table => {
                let handle = Value::LightUserData(share(session, false)?);
                (Value::Integer(0), handle, Value::Nil, Value::Nil, Value::Nil, None)
            }
            Seen::Vector(Vector { kind, parts: [x, y, z, w] }) => {
                let is_single = self.schema[ty].vector_kind.is_some() && self.schema[ty].is_single;
                let tag = Value::Integer(Vectors::tag(kind, is_single).into());
                (tag, x, y, z, w, Some(share(session, true)?))
            }
        })
    }

    /// Returns what `#` does.
    pub(super) fn length(
        &self,
        session: &mut Session<T>,
        subject: Subject,
        lua: &Lua,
    ) -> Outcome<Value> {
        let ty = &self.schema[subject.ty];
        let length = match &ty.form {
            Form::Data => return Ok(lua.pack(self.table(session, subject)?.border())?),
            Form::Collection(map) if !map.is_list => 0,
            Form::Collection(list) => (list.len)(self.value(session, subject.owner, Use::Read)?),
            _ => self.schema.item_count(ty).ok_or_else(|| {
                CallbackError::script(format!("`{}` is not a list, so it has no length", ty.name))
            })?,
        };
        Ok(lua.pack(length)?)
    }

    /// Returns the keys that `pairs` goes through after `previous`, or `None` for a list. A table or a
    /// map need not have `previous` any more.
    pub(super) fn keys(
        &self,
        session: &mut Session<T>,
        subject: Subject,
        previous: &Value,
        lua: &Lua,
    ) -> Outcome<Option<Table>> {
        self.watchdog.check_time(lua)?;
        let (ty, outlet) = (&self.schema[subject.ty], self.outlet(&session.builder, lua));
        let previous = atom_of(previous)?.map(Atom::into_key);
        let mut keys: Vec<Atom> = match &ty.form {
            Form::Data => self.table(session, subject)?.entries().map(|it| it.0.clone()).collect(),
            Form::Collection(list) if list.is_list => return Ok(None),
            Form::Collection(map) => (map.keys)(self.value(session, subject.owner, Use::Read)?),
            _ => {
                let variant = ty.variant_of(self.value(session, subject.owner, Use::Read)?);
                let fields = ty.fields_of(variant).map(|field| self.schema.atom(field.key));
                variant.map(|_| Atom::Text(KIND.into())).into_iter().chain(fields).collect()
            }
        };
        let start = if ty.has_items() {
            for key in &mut keys {
                if let Atom::Path(path) = key {
                    self.watchdog.check_time(lua)?;
                    session.builder.key_as_seen(path).into_iter().for_each(|it| **path = it);
                }
            }
            keys.sort();
            keys.partition_point(|key| Some(key) <= previous.as_ref())
        } else {
            let after = |previous| keys.iter().position(|key| *key == previous).map(|at| at + 1);
            previous
                .map_or(Some(0), after)
                .ok_or_else(|| CallbackError::script("invalid key to 'next'"))?
        };
        let list = lua.create_table()?;
        keys[start..].iter().try_for_each(|key| list.raw_push(outlet.atom(key)?))?;
        Ok(Some(list))
    }

    /// Returns the first of those keys for a table of a `Data`, if that takes no look at the others.
    pub(super) fn first_key(
        &self,
        session: &mut Session<T>,
        subject: Subject,
        lua: &Lua,
    ) -> Outcome<Option<Value>> {
        let outlet = self.outlet(&session.builder, lua);
        let first = self.table(session, subject)?.entries().next().map(|it| it.0);
        Ok(first
            .filter(|key| !matches!(key, Atom::Path(_)))
            .map(|key| outlet.atom(key))
            .transpose()?)
    }
}
