//! Copies a part of a node to another place of the same type, without a way through Lua's tables.

use std::any::Any;

use mlua::Value;

use super::intake::{Intake, Purpose};
use super::rejection::Rejection;
use super::schema::{Form, Schema, TypeIndex};
use super::write::{Write, blank};

impl Schema {
    /// Returns what to write for `view`, if that is of the type `index`.
    pub(super) fn copy_view(
        &self,
        index: TypeIndex,
        view: &Value,
        intake: Intake<'_>,
    ) -> Result<Option<Write>, Rejection> {
        let copy = |value: &mut dyn Any| {
            let is_it = (*value).type_id() == self[index].id;
            is_it.then(|| Ok((self.copy(index, value, intake)?, self.held_bytes(index, value))))
        };
        intake.source.copy_view(view, &copy, intake.lua)
    }

    fn copy(
        &self,
        index: TypeIndex,
        value: &mut dyn Any,
        intake: Intake<'_>,
    ) -> Result<Write, Rejection> {
        let (ty, lua) = (&self[index], intake.lua);
        match (&ty.form, self.cloner(index)) {
            (_, Some(clone)) => return Ok(Write::Whole(clone(value))),
            (Form::Leaf(leaf), _) => {
                return Ok(Write::Whole((leaf.make)((leaf.get)(value, lua)?, lua)?));
            }
            (Form::Wrapper(wrapper), _) => {
                return Ok(match self.project(value, wrapper.at) {
                    Some(inner) => Write::Wrapped(self.copy(wrapper.inner, inner, intake)?.into()),
                    None => Write::Whole(blank(ty)?),
                });
            }
            _ => {}
        }
        let (variant, mut fields) = (ty.variant_of(value), Vec::new());
        for (at, field) in ty.fields.iter().enumerate() {
            let Some(part) = self.project(value, field.at) else { continue };
            if !field.is_read_only {
                let copy = self.copy(field.ty, part, intake);
                fields.push((at, copy.map_err(|why| why.inside(&self.keys[field.key]))?));
            } else if intake.purpose != Purpose::Node {
                // An argument is a new value. It keeps the default only if Lua cannot make the field.
                fields.extend(self.copy(field.ty, part, intake).ok().map(|copy| (at, copy)));
            }
        }
        Ok(Write::Parts { variant, fields })
    }

    /// Returns the bytes that `value` holds besides its own size, as far as scripts can see them.
    pub(crate) fn held_bytes(&self, index: TypeIndex, value: &mut dyn Any) -> usize {
        let ty = &self[index];
        let mut inside = |ty, at| self.project(value, at).map_or(0, |it| self.held_bytes(ty, it));
        match &ty.form {
            Form::Wrapper(wrapper) => inside(wrapper.inner, wrapper.at),
            Form::Record | Form::Vector => ty.fields.iter().map(|it| inside(it.ty, it.at)).sum(),
            Form::Collection(collection) => {
                let (keys, item) = ((collection.keys)(value), collection.item);
                let mut held =
                    |key| (collection.get)(value, key).map(|it| self.held_bytes(item, it));
                keys.iter()
                    .map(|key| self.item_size(item) + key.size() + held(key).unwrap_or(0))
                    .sum()
            }
            _ => ty.held_bytes.map_or(0, |held| held(value)),
        }
    }

    /// Returns what an item of a list or a map counts for.
    pub(crate) fn item_size(&self, item: TypeIndex) -> usize {
        self[item].size.max(8)
    }
}
