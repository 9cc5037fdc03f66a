//! Writing the fields of a node.

use std::any::Any;
use std::fmt::Display;

use mlua::{Lua, Value};

use super::handles::Handle;
use super::places::{Use, replaced};
use super::session::{NodeValue, Session, Shared};
use super::subjects::{Receiver, Subject};
use super::views::{Owner, Place};
use crate::lua::failure::{CallbackError, Outcome};
use crate::lua::fields::{
    Field, Form, Intake, MemberId, ONE_PART_OF_A_ROTATION, Rejection, Step, Type, Write, cast,
    finite, text_len,
};
use crate::lua::values::Vector;

#[cold]
pub(super) fn refusal(name: impl Display, why: impl Into<Rejection>) -> CallbackError {
    why.into().blame(format_args!("cannot set `{name}`"))
}

#[cold]
pub(super) fn mismatch(name: impl Display, why: &str) -> CallbackError {
    refusal(name, Rejection::Mismatch(why.to_owned()))
}

pub(super) const READ_ONLY: &str = "it is read-only";

impl<T: NodeValue> Shared<T> {
    #[inline(always)]
    pub(super) fn write_member(
        &self,
        this: Receiver,
        key: MemberId,
        new: Value,
        lua: &Lua,
    ) -> Outcome<()> {
        let mut new = Some(new);
        self.with(|session| self.write_simple(session, this, key, &mut new, lua))?;
        new.map_or(Ok(()), |new| self.write_composite(this, key, new, lua))
    }

    /// Takes `new` and writes it, if that runs no Lua code and displaces no group.
    #[inline(always)]
    fn write_simple(
        &self,
        session: &mut Session<T>,
        this: Receiver,
        key: MemberId,
        new: &mut Option<Value>,
        lua: &Lua,
    ) -> Outcome<()> {
        let subject = self.subject(session, this)?;
        let owner = &self.schema[subject.ty];
        let field = owner.fields.iter().find(|it| it.key == key && it.variant.is_none());
        let is_plain = !subject.is_read_only && owner.normalize.is_none();
        let Some(field) = field.filter(|it| is_plain && !it.is_read_only) else { return Ok(()) };
        let (ty, name) = (&self.schema[field.ty], || &self.schema.keys[key]);
        if !matches!(ty.form, Form::Leaf(_)) && ty.vector_kind.is_none() {
            return Ok(());
        }
        let part = self.schema.project(self.value(session, subject.owner, Use::Write)?, field.at);
        let part = part.ok_or_else(replaced)?;
        if let Form::Leaf(leaf) = &ty.form
            && let Some(new) = new.take()
        {
            let (len, checked) =
                (text_len(&new), if leaf.is_float { finite(&new) } else { Ok(()) });
            checked
                .and_then(|()| (leaf.set)(part, new, lua))
                .map_err(|why| refusal(name(), why))?;
            return if len == 0 { Ok(()) } else { self.spend(session, len, lua) };
        }
        if let Some(vector) = new
            && self.write_single_vector(ty, part, vector)?
        {
            *new = None;
            return self.vacate(session, &(subject.owner, Step::Field(field.at)), None, lua);
        }
        Ok(())
    }

    #[inline(never)]
    fn write_composite(&self, this: Receiver, key: MemberId, new: Value, lua: &Lua) -> Outcome<()> {
        let (subject, name) =
            (self.with(|session| Ok(self.subject(session, this)?))?, &self.schema.keys[key]);
        if self.schema[subject.ty].has_items() {
            return self.write_item(subject, &self.schema.lua_key(key, lua)?, new, lua);
        }
        let field = self.with(|session| {
            self.field(subject.ty, self.value(session, subject.owner, Use::Read)?, key)
        })?;
        if subject.is_read_only || field.is_some_and(|field| field.is_read_only) {
            return Err(mismatch(name, READ_ONLY));
        } else if self.schema[subject.ty].normalize.is_some() {
            return Err(mismatch(name, ONE_PART_OF_A_ROTATION));
        }
        match field {
            Some(field) => self.write_field(subject, field, new, lua),
            None => self.write_kind(subject, new, lua),
        }
    }

    /// The short way for what a game writes most: a vector value to a field of `f32`s. Returns `false`,
    /// and writes nothing, in any other case.
    #[inline]
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_precision_loss,
        reason = "they are `f32`s"
    )]
    fn write_single_vector(
        &self,
        ty: &Type,
        target: &mut dyn Any,
        new: &Value,
    ) -> mlua::Result<bool> {
        if ty.vector_kind.is_none() || !ty.is_single || ty.normalize.is_some() {
            return Ok(false);
        }
        let Some(Vector { kind, parts }) = self.values.vectors.read(new)? else { return Ok(false) };
        let numbers = parts.map(|part| match part {
            Value::Number(number) => number as f32,
            Value::Integer(number) => number as f32,
            _ => f32::NAN,
        });
        let fits =
            ty.vector_kind == Some(kind) && numbers[..kind.len()].iter().all(|it| it.is_finite());
        for (field, number) in ty.fields.iter().zip(numbers).filter(|_| fits) {
            self.schema.project(target, field.at).into_iter().for_each(|it| *cast(it) = number);
        }
        Ok(fits)
    }

    fn write_field(&self, subject: Subject, field: &Field, new: Value, lua: &Lua) -> Outcome<()> {
        let (name, place) = (&self.schema.keys[field.key], (subject.owner, Step::Field(field.at)));
        let Some(source) = self.source_of(&new, &place, name)? else { return Ok(()) };
        // Reading a table may run its `__index`, which may use `self` and the verbs.
        let write = self.schema.prepare(field.ty, new, Intake::for_node(self, lua));
        let write = write.map_err(|why| refusal(name, why))?;
        self.with(|session| {
            let last_copy = session.views.last_copy.take();
            let part =
                self.schema.project(self.value(session, subject.owner, Use::Write)?, field.at);
            let write = self.schema.settle(field.ty, part.ok_or_else(replaced)?, write);
            let write = write.map_err(|why| refusal(name, why))?;
            self.vacate(session, &place, last_copy, lua)?;
            let part =
                self.schema.project(self.value(session, subject.owner, Use::Write)?, field.at);
            self.schema.apply(field.ty, part.ok_or_else(replaced)?, write);
            source
                .into_iter()
                .for_each(|it| self.note_copy(&mut session.views, it, place.clone(), field.ty));
            Ok(())
        })
    }

    /// Returns the view that `new` is, if it is one. Returns `None` if that is the view of `place`, so
    /// that there is nothing to write.
    #[expect(clippy::option_option, reason = "both are as described")]
    pub(super) fn source_of(
        &self,
        new: &Value,
        place: &Place,
        name: impl Display,
    ) -> Outcome<Option<Option<Handle>>> {
        let Some(Receiver::Handle(handle)) = self.receiver(new) else { return Ok(Some(None)) };
        self.with(|session| {
            let Some(view) = session.views.open.get(&handle).filter(|view| !view.is_link) else {
                return Ok(Some(None));
            };
            if let Owner::View(owner) = place.0
                && let Some(own) = session.views.open.get(&owner)
                && own.ty == view.ty
                && (owner == handle || session.views.owners(own).any(|it| it.0 == handle))
            {
                return Err(mismatch(name, "a table cannot contain itself; store a `:copy()`"));
            }
            Ok((view.home.as_ref() != Some(place)).then_some(Some(handle)))
        })
    }

    fn write_kind(&self, subject: Subject, new: Value, lua: &Lua) -> Outcome<()> {
        let refused = |why| refusal("kind", why);
        let write =
            self.schema.prepare(subject.ty, new, Intake::for_node(self, lua)).map_err(refused)?;
        self.with(|session| {
            let value = self.value(session, subject.owner, Use::Write)?;
            let write = self.schema.settle(subject.ty, value, write).map_err(refused)?;
            if matches!(write, Write::Whole(_)) {
                for field in &self.schema[subject.ty].fields {
                    self.vacate(session, &(subject.owner, Step::Field(field.at)), None, lua)?;
                }
            }
            self.schema.apply(subject.ty, self.value(session, subject.owner, Use::Write)?, write);
            Ok(())
        })
    }
}
