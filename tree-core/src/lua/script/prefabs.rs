//! Prefabs from Rust that scripts mount by name.

use std::any::Any;
use std::sync::Arc;

use mlua::{Function, Lua, MaybeSend, MultiValue, Table};

use super::session::{NodeValue, Shared};
use crate::builder::{Builder, Prefab};
use crate::error::Result;
use crate::lua::failure::{CallbackError, Outcome, no_panic};
use crate::lua::fields::{Intake, LuaNode, Schema, TypeIndex, unbox};
use crate::lua::values::near_function;

/// A function that [`Runtime::register`](crate::lua::Runtime::register) can offer to scripts.
///
/// It takes up to six arguments that are [`LuaNode`]s, and returns a [`Prefab`]. So a `#[prefab]`
/// function is one. `Signature` is inferred. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "this cannot be registered as a prefab for a tree of `{T}`",
    note = "pass a function that gives a prefab, such as `Torch` and not `Torch(3)`",
    note = "it takes up to six owned arguments that implement `LuaNode`: `String`, not `&str`"
)]
pub trait PrefabFn<T, Signature>: sealed::PrefabFn<T, Signature> {}

#[diagnostic::do_not_recommend]
impl<T, Signature, F: sealed::PrefabFn<T, Signature>> PrefabFn<T, Signature> for F {}

mod sealed {
    use super::{Any, Builder, MaybeSend, Result, Schema, TypeIndex};

    pub trait PrefabFn<T, Signature>: MaybeSend + 'static {
        fn parameters(schema: &mut Schema) -> Vec<TypeIndex>;
        fn mount(&self, arguments: Vec<Box<dyn Any>>, builder: &mut Builder<T>) -> Result<()>;
    }
}

macro_rules! prefab_functions {
    ($($first:ident $($rest:ident)*)?) => {
        prefab_functions!(@one $($first $($rest)*)?);
        $(prefab_functions!($($rest)*);)?
    };
    (@one $($argument:ident)*) => {
        #[allow(unused_mut, unused_variables, reason = "there may be no argument")]
        impl<T, Make, P, $($argument: LuaNode),*> sealed::PrefabFn<T, (P, $($argument),*)> for Make
        where
            Make: Fn($($argument),*) -> P + MaybeSend + 'static,
            P: Prefab<T>,
        {
            fn parameters(schema: &mut Schema) -> Vec<TypeIndex> {
                vec![$(schema.add::<$argument>()),*]
            }

            fn mount(&self, arguments: Vec<Box<dyn Any>>, builder: &mut Builder<T>) -> Result<()> {
                let mut arguments = arguments.into_iter();
                self($(unbox::<$argument>(arguments.next().expect("one for each type"))),*)
                    .mount_into(builder)
            }
        }
    };
}

prefab_functions!(A B C D E F);

/// Returns the Lua function that mounts the result of `make`. Fails if a parameter cannot be shown
/// to Lua.
pub(crate) fn wrap<T: NodeValue, Signature, Make: PrefabFn<T, Signature>>(
    shared: &Arc<Shared<T>>,
    lua: &Lua,
    name: &str,
    make: Make,
) -> mlua::Result<Function> {
    let what = format!("the prefab \"{name}\"");
    let (schema, parameters) = Schema::of(Make::parameters).map_err(mlua::Error::runtime)?;
    shared.function(lua, move |shared, lua, given: MultiValue| {
        let arguments =
            schema.arguments(&what, &parameters, given, Intake::for_call(shared, true, lua))?;
        shared.with(|session| {
            session.views.last_copy = None;
            let before = session.builder.store().len();
            let mounted = no_panic(|| what.clone(), || make.mount(arguments, &mut session.builder));
            shared.or_stop(mounted, lua)?.map_err(|error| error.inside(&what))?;
            let created = session.builder.store().len().saturating_sub(before);
            shared.or_stop(session.allowances.nodes.spend(created), lua)
        })
    })
}

pub(crate) fn find(prefabs: &Table, name: &mlua::LuaString) -> Outcome<Function> {
    prefabs.raw_get::<Option<Function>>(name)?.ok_or_else(|| {
        let name: String = name.to_string_lossy().chars().take(80).collect();
        let hint = near_function(prefabs, &name);
        CallbackError::script(format!("the game has no prefab named \"{name}\"{hint}"))
    })
}
