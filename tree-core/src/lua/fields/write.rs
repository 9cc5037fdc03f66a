//! The second step of copying from Lua: changes a Rust value by what `transfer.rs` has checked.

use std::any::Any;

use super::rejection::Rejection;
use super::schema::{Form, Schema, Type, TypeIndex};

/// A checked value on its way into Rust.
pub(crate) enum Write {
    Whole(Box<dyn Any>),
    Wrapped(Box<Write>),
    Parts { variant: Option<usize>, fields: Vec<(usize, Write)> },
}

impl Schema {
    /// Writes over `target`. Fields that the Lua value did not mention keep their values.
    pub(crate) fn write(
        &self,
        index: TypeIndex,
        target: &mut dyn Any,
        write: Write,
    ) -> Result<(), Rejection> {
        let write = self.settle(index, target, write)?;
        self.apply(index, target, write);
        Ok(())
    }

    /// Builds each value that will replace a whole part of `target`. This is the last step that can
    /// fail.
    pub(crate) fn settle(
        &self,
        index: TypeIndex,
        target: &mut dyn Any,
        write: Write,
    ) -> Result<Write, Rejection> {
        let ty = &self[index];
        match (write, &ty.form) {
            (Write::Wrapped(inner), Form::Wrapper(wrapper)) => match self
                .project(target, wrapper.at)
            {
                Some(part) => Ok(Write::Wrapped(self.settle(wrapper.inner, part, *inner)?.into())),
                None => self.make(index, Write::Wrapped(inner)).map(Write::Whole),
            },
            (Write::Parts { variant, fields }, _) if variant == ty.variant_of(target) => {
                let mut settled = Vec::new();
                for (at, write) in fields {
                    if let Some(part) = self.project(target, ty.fields[at].at) {
                        settled.push((at, self.settle(ty.fields[at].ty, part, write)?));
                    }
                }
                Ok(Write::Parts { variant, fields: settled })
            }
            (write, _) => self.make(index, write).map(Write::Whole),
        }
    }

    pub(crate) fn apply(&self, index: TypeIndex, target: &mut dyn Any, settled: Write) {
        let ty = &self[index];
        let mut apply_to = |at, index, write| {
            if let Some(part) = self.project(target, at) {
                self.apply(index, part, write);
            }
        };
        match (settled, &ty.form) {
            (Write::Whole(value), _) => (ty.assign)(target, value),
            (Write::Wrapped(inner), Form::Wrapper(wrapper)) => {
                apply_to(wrapper.at, wrapper.inner, *inner);
            }
            (Write::Wrapped(_), _) => unreachable!("only a wrapper's value is wrapped"),
            (Write::Parts { fields, .. }, _) => {
                for (at, write) in fields {
                    apply_to(ty.fields[at].at, ty.fields[at].ty, write);
                }
            }
        }
    }

    pub(crate) fn make(&self, index: TypeIndex, write: Write) -> Result<Box<dyn Any>, Rejection> {
        let ty = &self[index];
        match (write, &ty.form) {
            (Write::Whole(value), _) => Ok(value),
            (Write::Wrapped(inner), Form::Wrapper(wrapper)) => {
                Ok((wrapper.wrap)(self.make(wrapper.inner, *inner)?))
            }
            (Write::Wrapped(_), _) => unreachable!("only a wrapper's value is wrapped"),
            (Write::Parts { variant, fields }, _) => {
                let mut value =
                    variant.map_or_else(|| blank(ty), |at| Ok((ty.variants[at].make)()))?;
                for (at, write) in fields {
                    if let Some(part) = self.project(&mut *value, ty.fields[at].at) {
                        self.write(ty.fields[at].ty, part, write)?;
                    }
                }
                Ok(value)
            }
        }
    }
}

pub(crate) fn blank(ty: &Type) -> Result<Box<dyn Any>, Rejection> {
    let why =
        || format!("Lua cannot make a `{}`, because it is generic or has no `Default`", ty.name);
    ty.blank.as_ref().map(|make| make()).ok_or_else(|| Rejection::Mismatch(why()))
}
