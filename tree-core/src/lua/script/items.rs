//! Writing the items of lists, maps and `Data`.

use std::fmt;

use mlua::{Lua, Value};

use super::places::Use;
use super::session::{NodeValue, Session, Shared};
use super::subjects::{Receiver, Subject};
use super::views::Place;
use super::writing::{READ_ONLY, mismatch, refusal};
use crate::error::Error;
use crate::lua::data::{Atom, Data, ENTRY_SIZE};
use crate::lua::failure::Outcome;
use crate::lua::fields::{Collection, Form, Intake, Rejection, Step, atom_of, cast, key_name};
use crate::lua::values::expected;

const GAP: &str = "a list can have no gap; take an item out with `table.remove`, or assign `{}`";

impl<T: NodeValue> Shared<T> {
    /// Writes to a key that is the name of no field or method.
    pub(super) fn write_other(
        &self,
        this: Receiver,
        key: &Value,
        new: Value,
        lua: &Lua,
    ) -> Outcome<()> {
        let subject = self.with(|session| match self.subject(session, this)? {
            subject if self.schema[subject.ty].has_items() => Ok(subject),
            subject => Err(self.no_such_key(session, subject, key)),
        })?;
        self.write_item(subject, key, new, lua)
    }

    pub(super) fn write_item(
        &self,
        subject: Subject,
        key: &Value,
        new: Value,
        lua: &Lua,
    ) -> Outcome<()> {
        let (intake, name) = (Intake::for_node(self, lua), Shown(key));
        if subject.is_read_only {
            return Err(mismatch(name, READ_ONLY));
        }
        let collection =
            if let Form::Collection(it) = &self.schema[subject.ty].form { Some(it) } else { None };
        let atom = match collection {
            None => intake.data_key(key),
            Some(collection) => item_key(collection, key).map_err(Rejection::from),
        };
        let mut atom = atom.map_err(|why| refusal(name, why))?;
        if matches!(atom, Atom::Path(_)) {
            atom = self.with(|session| self.known_key(session, subject, atom, lua))?;
        }
        let place = (subject.owner, Step::Item(atom.clone()));
        let Some(source) = self.source_of(&new, &place, name)? else { return Ok(()) };
        let declared = collection.map_or(subject.ty, |it| it.item);
        match collection {
            Some(collection) => self.write_to_collection(collection, &place, &atom, new, lua),
            None => self.write_to_data(subject, &place, atom, new, lua),
        }
        .map_err(|why| refusal(name, why))?;
        let Some(source) = source else { return Ok(()) };
        self.with(|session| {
            self.note_copy(&mut session.views, source, place, declared);
            Ok(())
        })
    }

    fn write_to_collection(
        &self,
        collection: &Collection,
        place: &Place,
        key: &Atom,
        new: Value,
        lua: &Lua,
    ) -> Result<(), Rejection> {
        let len = |session: &mut Session<T>| {
            Ok((collection.len)(self.value(session, place.0, Use::Read)?))
        };
        let number =
            if let Atom::Integer(number) = *key { usize::try_from(number).unwrap_or(0) } else { 0 };
        let is_removal =
            new.is_nil() && (!collection.is_list || number == 0 || number >= self.with(len)?);
        let is_gap = new.is_nil() && !is_removal;
        let item = || self.schema.new_item(collection, key, new, Intake::for_node(self, lua));
        let item = (!is_removal).then(item).transpose().map_err(|why| match why {
            Rejection::Mismatch(_) if is_gap => Rejection::Mismatch(GAP.to_owned()),
            other => other,
        })?;
        self.with(|session| {
            let len = len(session)?;
            if collection.is_list && !(1..=len + usize::from(item.is_some())).contains(&number) {
                let why = format!("the list has {len} items, and can have no gap");
                return Ok(if item.is_some() { Err(Rejection::Mismatch(why)) } else { Ok(()) });
            }
            let last_copy = session.views.last_copy.take();
            self.vacate(session, place, last_copy, lua)?;
            (collection.set)(self.value(session, place.0, Use::Write)?, key, item);
            Ok(Ok(()))
        })?
    }

    fn write_to_data(
        &self,
        subject: Subject,
        place: &Place,
        key: Atom,
        new: Value,
        lua: &Lua,
    ) -> Result<(), Rejection> {
        let new = Intake::for_node(self, lua).data(new)?;
        Ok(self.with(|session| {
            if self.table(session, subject)?.entry(&key).is_none() {
                self.spend(session, ENTRY_SIZE, lua)?;
            }
            let mut keys = self.data_keys(&session.views, subject.owner);
            keys.push(key);
            let whole = cast::<Data>(self.value(session, subject.owner, Use::Read)?);
            whole.check_room(&keys, &new).map_err(Error::from)?;
            let last_copy = session.views.last_copy.take();
            self.vacate(session, place, last_copy, lua)?;
            cast::<Data>(self.value(session, subject.owner, Use::Write)?).put(&keys, new);
            Ok(())
        })?)
    }
}

fn item_key(collection: &Collection, key: &Value) -> mlua::Result<Atom> {
    match (atom_of(key)?.map(Atom::into_key), collection.is_list) {
        (Some(key @ Atom::Integer(_)), true) | (Some(key @ Atom::Text(_)), false) => Ok(key),
        (_, true) => expected("a whole number as the key of a list", key),
        (_, false) => expected("text as the key of a map", key),
    }
}

/// A key, as a message shows it.
#[derive(Clone, Copy)]
struct Shown<'a>(&'a Value);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&key_name(self.0))
    }
}
