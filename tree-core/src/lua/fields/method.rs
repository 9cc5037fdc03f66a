//! Turns a Rust function into a method that scripts can call.

use std::any::Any;
use std::error::Error as StdError;

use super::description::{Description, LuaNode};
use super::schema::{Erased, MemberId, Schema, cast, unbox};
use crate::error::{Error, Result};

/// A function that scripts can call as a method of `S`.
///
/// It takes `&S` or `&mut S`, and then up to six arguments that are [`LuaNode`]s. It returns
/// nothing, a `LuaNode`, or a `Result` of one of those. An error is raised in the
/// script. `Signature` is inferred. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "this cannot be a method of `{S}` in Lua",
    note = "a method takes `&self` or `&mut self`, and up to six owned arguments: `String`, not `&str`",
    note = "its arguments and its result, which may be a `Result`, implement `LuaNode`"
)]
pub trait Method<S, Signature>: sealed::Method<S, Signature> {}

#[diagnostic::do_not_recommend]
impl<S, Signature, F: sealed::Method<S, Signature>> Method<S, Signature> for F {}

impl<S: 'static> Description<'_, S> {
    /// Adds a method, which scripts call as `self:name(…)`.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// # use tree_core::lua::{Description, LuaNode};
    /// struct Orc { hp: u32 }
    /// impl LuaNode for Orc {
    ///     fn describe(this: &mut Description<'_, Self>) {
    ///         this.method("heal", |orc: &mut Self, amount: u32| orc.hp += amount);
    ///     }
    /// }
    /// # }
    /// ```
    pub fn method<Signature>(
        &mut self,
        name: &str,
        method: impl Method<S, Signature>,
    ) -> &mut Self {
        let key = self.schema.key(name);
        self.ty.methods.push(method.erase(key, self.schema));
        self
    }
}

#[allow(missing_debug_implementations, reason = "users cannot name these")]
mod sealed {
    use super::{Erased, LuaNode, MemberId, Result, Schema};

    pub trait Method<S, Signature> {
        fn erase(self, key: MemberId, schema: &mut Schema) -> Erased;
    }

    pub trait Returned<Marker> {
        type Value: LuaNode;

        fn into_result(self) -> Result<Self::Value>;
    }

    pub struct Shared;
    pub struct Exclusive;
    pub struct Plain;
    pub struct Fallible<Marker>(Marker);
}

pub(crate) use sealed::Returned;
use sealed::{Exclusive, Fallible, Plain, Shared};

impl<R: LuaNode> Returned<Plain> for R {
    type Value = R;

    fn into_result(self) -> Result<R> {
        Ok(self)
    }
}

impl<M, R: Returned<M>, E: Into<Box<dyn StdError + Send + Sync>>> Returned<Fallible<M>>
    for Result<R, E>
{
    type Value = R::Value;

    fn into_result(self) -> Result<R::Value> {
        self.map_err(Error::other)?.into_result()
    }
}

macro_rules! methods {
    ($($first:ident $($rest:ident)*)?) => {
        methods!(@one Shared, &S, false, $($first $($rest)*)?);
        methods!(@one Exclusive, &mut S, true, $($first $($rest)*)?);
        $(methods!($($rest)*);)?
    };
    (@one $marker:ty, $receiver:ty, $changes:literal, $($argument:ident)*) => {
        impl<S, Function, R, M, $($argument: LuaNode),*>
            sealed::Method<S, ($marker, R, M, $($argument),*)> for Function
        where
            S: 'static,
            Function: Fn($receiver, $($argument),*) -> R + Send + Sync + 'static,
            R: Returned<M>,
        {
            fn erase(self, key: MemberId, schema: &mut Schema) -> Erased {
                #[allow(unused_mut, unused_variables, reason = "there may be no argument")]
                let call = move |this: &mut dyn Any, arguments: Vec<Box<dyn Any>>| {
                    let mut arguments = arguments.into_iter();
                    let outcome = self(
                        cast::<S>(this),
                        $(unbox::<$argument>(arguments.next().expect("one for each type"))),*
                    );
                    Ok(Box::new(outcome.into_result()?) as Box<dyn Any>)
                };
                Erased {
                    key,
                    arguments: vec![$(schema.add::<$argument>()),*],
                    result: schema.add::<R::Value>(),
                    changes: $changes,
                    call: Box::new(call),
                }
            }
        }
    };
}

methods!(A B C D E F);
