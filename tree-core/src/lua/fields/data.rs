//! Copies a Lua value into a [`Data`].

use mlua::{Table, Value};

use super::builtin::text;
use super::intake::{Intake, each_entry, finite, not_a_proxy, text_len};
use super::rejection::Rejection;
use super::schema::{cast, unbox};
use super::write::Write;
use crate::error::Error;
use crate::lua::data::{Atom, Content, Data, ENTRY_SIZE, Number, Oversize};
use crate::lua::failure::CallbackError;
use crate::lua::values::{PathValue, Reference, Vector, expected, large_integer, owned_path};

/// Returns the atom that `value` is, if it is one. A path in it does not remember its root yet.
pub(crate) fn atom_of(value: &Value) -> mlua::Result<Option<Atom>> {
    Ok(Some(match *value {
        Value::Boolean(flag) => Atom::Boolean(flag),
        #[allow(clippy::useless_conversion, reason = "it is an `i32` on some backends")]
        Value::Integer(number) => Atom::Integer(number.into()),
        Value::Number(number) => Atom::Number(Number::new(number)),
        Value::String(_) => Atom::Text((*text(value)?).into()),
        Value::UserData(ref data) if data.is::<PathValue>() => {
            Atom::Path(owned_path(value)?.into())
        }
        _ => {
            let large = large_integer(value).and_then(|number| {
                number.try_into().map(Atom::Integer).or(number.try_into().map(Atom::Unsigned)).ok()
            });
            return Ok(large.or_else(|| Reference::read(value).map(Atom::Reference)));
        }
    }))
}

impl Intake<'_> {
    pub(crate) fn data(self, value: Value) -> Result<Data, Rejection> {
        Reader { intake: self.for_item(), around: Vec::new(), size: 0 }.read(value)
    }

    /// Reads the key of a new entry of a `Data`.
    pub(crate) fn data_key(self, key: &Value) -> Result<Atom, Rejection> {
        let wanted = "text, a number, a boolean, a reference or a path as a key";
        Ok(self.atom(key)?.map_or_else(|| expected(wanted, key), Ok)?.into_key())
    }

    fn atom(self, value: &Value) -> Result<Option<Atom>, Rejection> {
        finite(value)?;
        self.source.charge(text_len(value), self.lua)?;
        Ok(match atom_of(value)? {
            Some(Atom::Path(_)) => Some(Atom::Path(self.path(value)?.into())),
            other => other,
        })
    }
}

struct Reader<'a> {
    intake: Intake<'a>,
    /// The tables that the current value is in, outermost first.
    around: Vec<Table>,
    /// Of all that has been read.
    size: usize,
}

impl Reader<'_> {
    fn read(&mut self, value: Value) -> Result<Data, Rejection> {
        let Intake { source, lua, .. } = self.intake;
        if let Some(atom) = self.intake.atom(&value)? {
            return self.count(atom.size(), 0).map(|()| Data(Content::Atom(atom)));
        } else if let Some(Vector { kind, parts }) = source.values().vectors.read(&value)? {
            let mut numbers = [Number::default(); 4];
            for (number, part) in numbers.iter_mut().zip(parts).take(kind.len()) {
                finite(&part)?;
                *number = Number::new(lua.unpack(part)?);
            }
            return Ok(Data(Content::Vector(kind, numbers.into())));
        } else if self.intake.is_view(&value)? {
            return self.view(&value);
        }
        match value {
            Value::Nil => Ok(Data::NIL),
            Value::Table(table) => self.table(&table),
            other => Ok(expected("plain data, which can be saved", &other)?),
        }
    }

    fn view(&mut self, view: &Value) -> Result<Data, Rejection> {
        let Intake { source, lua, .. } = self.intake;
        if source.is_node(view)? {
            let why = "a `self` cannot be stored; store `ref(self)` or `self:copy()`";
            return Err(Rejection::Mismatch(why.to_owned()));
        }
        let share = |value: &mut dyn std::any::Any| {
            let data = value.is::<Data>().then(|| cast::<Data>(value))?;
            Some(Ok((Write::Whole(Box::new(data.clone())), data.size())))
        };
        let Some(Write::Whole(data)) = source.copy_view(view, &share, lua)? else {
            return self.read(source.export_view(view, lua)?);
        };
        let data: Data = unbox(data);
        self.count(data.size(), data.depth()).map(|()| data)
    }

    fn table(&mut self, table: &Table) -> Result<Data, Rejection> {
        if self.around.contains(table) {
            return Err(Rejection::Mismatch(
                "a table that contains itself cannot be stored".into(),
            ));
        }
        not_a_proxy(table)?;
        self.count(0, 1)?;
        self.around.push(table.clone());
        let mut data = Data::default();
        each_entry(table, |key, value| {
            let key = self.intake.data_key(&key)?;
            self.intake.source.charge(ENTRY_SIZE, self.intake.lua)?;
            self.count(ENTRY_SIZE + key.size(), 0)?;
            let value = self.read(value).map_err(|why| why.inside(format_args!("[{key:?}]")))?;
            data.put(&[key], value);
            Ok(())
        })?;
        self.around.pop();
        Ok(data)
    }

    /// Adds a value of this size, in which `depth` tables are inside one another.
    fn count(&mut self, size: usize, depth: usize) -> Result<(), Rejection> {
        self.size += size;
        let checked = Oversize::check(self.size, (self.around.len() + depth).saturating_sub(1));
        checked.map_err(|oversize| CallbackError::from(Error::from(oversize)).into())
    }
}
