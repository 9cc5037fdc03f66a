//! Writing one part of a vector back to the place that it was read from.

use mlua::{Lua, Value};

use super::handles::Handle;
use super::places::{Use, replaced};
use super::session::{NodeValue, Session, Shared};
use super::subjects::Subject;
use super::views::Owner;
use super::writing::{READ_ONLY, mismatch, refusal};
use crate::error::{Error, ErrorKind};
use crate::lua::data::{Content, Data, Number};
use crate::lua::failure::{CallbackError, Outcome};
use crate::lua::fields::{Form, ONE_PART_OF_A_ROTATION, cast, finite};
use crate::lua::values::{VectorKind, expected};

impl<T: NodeValue> Shared<T> {
    /// Writes one number of a vector that was read from a place, and returns it as it was stored. `at`
    /// counts from 0.
    pub(super) fn write_part(
        &self,
        link: Handle,
        at: usize,
        new: Value,
        lua: &Lua,
    ) -> Outcome<Value> {
        let (name, owner) = (VectorKind::PARTS[at], Owner::View(link));
        finite(&new).map_err(|why| refusal(name, why))?;
        self.with(|session| {
            let subject = Self::linked(session, link)?;
            let ty = &self.schema[subject.ty];
            if subject.is_read_only || ty.fields.get(at).is_some_and(|field| field.is_read_only) {
                return Err(mismatch(name, READ_ONLY));
            } else if matches!(ty.form, Form::Data) {
                return self.write_part_of_data(session, owner, at, &new);
            } else if ty.normalize.is_some() {
                return Err(mismatch(name, ONE_PART_OF_A_ROTATION));
            }
            let missing = || CallbackError::script(self.schema.no_such(ty, None, name));
            let field = ty.fields.get(at).ok_or_else(missing)?;
            let part = self.schema.project(self.value(session, owner, Use::Write)?, field.at);
            let (Form::Leaf(leaf), Some(part)) = (&self.schema[field.ty].form, part) else {
                return Err(replaced());
            };
            (leaf.set)(part, new, lua).map_err(|why| refusal(name, why))?;
            Ok((leaf.get)(part, lua)?)
        })
    }

    #[expect(clippy::cast_precision_loss, reason = "as in Lua")]
    fn write_part_of_data(
        &self,
        session: &mut Session<T>,
        owner: Owner,
        at: usize,
        new: &Value,
    ) -> Outcome<Value> {
        let name = VectorKind::PARTS[at];
        let number = new.as_number().or(new.as_i64().map(|number| number as f64));
        let number = number
            .map_or_else(|| expected("a number", new), Ok)
            .map_err(|why| refusal(name, why))?;
        let Content::Vector(kind, mut parts) = self.data(session, owner)?.0.clone() else {
            return Err(replaced());
        };
        if kind == VectorKind::Quat {
            return Err(mismatch(name, ONE_PART_OF_A_ROTATION));
        } else if at >= kind.len() {
            return Err(mismatch(name, &format!("a `{}` has no such part", kind.name())));
        }
        parts[at] = Number::new(number);
        let keys = self.data_keys(&session.views, owner);
        cast::<Data>(self.value(session, owner, Use::Write)?)
            .put(&keys, Data(Content::Vector(kind, parts)));
        Ok(Value::Number(number))
    }

    /// Returns the place that a vector was read from, as long as the vector may write there.
    #[inline]
    pub(super) fn linked(session: &Session<T>, link: Handle) -> Outcome<Subject> {
        let view = session.views.open.get(&link).filter(|view| session.views.is_current(view));
        let view = view.ok_or_else(|| {
            let message = "this vector no longer belongs to the field that it was read from, because \
                           that was assigned or its block has ended; to change the vector, take a `:copy()`";
            Error::new(ErrorKind::Locked, message)
        })?;
        let (ty, depth, is_read_only) = (view.ty, view.depth, view.is_read_only);
        Ok(Subject { owner: Owner::View(link), ty, depth, is_read_only })
    }
}
