//! Functions from Rust that scripts call, and that can read the tree.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use mlua::{Function, Lua, MaybeSend, MultiValue};

use super::session::{NodeValue, Shared};
use crate::error::Result;
use crate::id::NodeId;
use crate::lua::failure::no_panic;
use crate::lua::fields::{Intake, LuaNode, Outlet, Returned, Schema, TypeIndex, unbox};
use crate::path::{AsPath, Path};
use crate::storage::Store;
use crate::tree::Tree;

/// The script that has called a [host function](crate::lua::Runtime::register_function), with its tree.
///
/// A script's `root` may be any node, so follow its paths with [`find`](Self::find) and make new ones
/// with [`path_of`](Self::path_of). [`Runtime::register_function`](crate::lua::Runtime::register_function)
/// has an example.
pub struct Caller<T>(Tree<T>);

impl<T> Caller<T> {
    /// Returns the whole tree, with what the script has changed so far.
    #[must_use]
    pub fn tree(&self) -> &Tree<T> {
        &self.0
    }

    /// Follows `path` as a verb would at the place of the call.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// # use tree_core::{Path, lua::{Caller, Runtime}};
    /// let (mut tree, mut lua) = (tree_core::scene!({ create(hero = 7, { create(hand) }) })?, Runtime::new()?);
    /// lua.register_function("hp", |caller: &Caller<u32>, path: Path| {
    ///     caller.find(path).map(|id| caller.tree()[id])
    /// })?;
    /// lua.run(&mut tree, "a.lua", "assert(hp(root.hero) == 7)")?;
    /// # }
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Builder::find`](crate::Builder::find).
    #[track_caller]
    pub fn find(&self, path: impl AsPath) -> Result<NodeId> {
        self.0.open_builder().find(path)
    }

    /// Returns the path to `id` from the script's `root`, or `None` if the node is anonymous or out of
    /// the script's reach.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// # use tree_core::{Path, lua::{Caller, Runtime}};
    /// let (mut tree, mut lua) = (tree_core::scene!({ create(hero = 7, { create(hand) }) })?, Runtime::new()?);
    /// let hand = tree.find("hero.hand")?;
    /// lua.register_function("slot", move |caller: &Caller<u32>| caller.path_of(hand))?;
    /// lua.run(&mut tree, "a.lua", "assert(slot() == root.hero.hand)")?;
    /// # }
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn path_of(&self, id: NodeId) -> Option<Path> {
        self.0.open_builder().path_to(self.0.store().key(id).ok()?)
    }
}

impl<T> fmt::Debug for Caller<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Caller").field(self.0.open_builder()).finish()
    }
}

/// A function that [`Runtime::register_function`](crate::lua::Runtime::register_function) can offer to scripts.
///
/// It takes a `&Caller<T>`, and then what a [`Method`](crate::lua::Method) takes. It returns what a method
/// does. `Signature` only tells the cases apart. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "this cannot be registered as a function for a tree of `{T}`",
    note = "write the type of each parameter: `|caller: &Caller<{T}>, from: Path| …`",
    note = "after the caller, it takes up to six owned arguments that implement `LuaNode`"
)]
pub trait HostFn<T, Signature>: sealed::HostFn<T, Signature> {}

#[diagnostic::do_not_recommend]
impl<T, Signature, F: sealed::HostFn<T, Signature>> HostFn<T, Signature> for F {}

mod sealed {
    use super::{Any, Caller, MaybeSend, Result, Schema, TypeIndex};

    pub trait HostFn<T, Signature>: MaybeSend + 'static {
        /// Returns the types of the parameters and of the result.
        fn signature(schema: &mut Schema) -> (Vec<TypeIndex>, TypeIndex);
        fn call(&self, caller: &Caller<T>, arguments: Vec<Box<dyn Any>>) -> Result<Box<dyn Any>>;
    }
}

macro_rules! host_functions {
    ($($first:ident $($rest:ident)*)?) => {
        host_functions!(@one $($first $($rest)*)?);
        $(host_functions!($($rest)*);)?
    };
    (@one $($argument:ident)*) => {
        #[allow(unused_mut, unused_variables, reason = "there may be no argument")]
        impl<T, Host, R, M, $($argument: LuaNode),*> sealed::HostFn<T, (R, M, $($argument),*)> for Host
        where
            Host: Fn(&Caller<T>, $($argument),*) -> R + MaybeSend + 'static,
            R: Returned<M>,
        {
            fn signature(schema: &mut Schema) -> (Vec<TypeIndex>, TypeIndex) {
                (vec![$(schema.add::<$argument>()),*], schema.add::<R::Value>())
            }

            fn call(&self, caller: &Caller<T>, arguments: Vec<Box<dyn Any>>) -> Result<Box<dyn Any>> {
                let mut arguments = arguments.into_iter();
                let result = self(caller, $(unbox::<$argument>(arguments.next().expect("one for each type"))),*);
                Ok(Box::new(result.into_result()?))
            }
        }
    };
}

host_functions!(A B C D E F);

/// Returns the Lua function that calls `function`, and what `declare` makes of its signature.
pub(crate) fn wrap<T: NodeValue, Signature, Host: HostFn<T, Signature>>(
    shared: &Arc<Shared<T>>,
    lua: &Lua,
    name: &str,
    function: Host,
    declare: fn(&Schema, &str, &[TypeIndex], TypeIndex) -> String,
) -> mlua::Result<(Function, String)> {
    let what = format!("`{name}`");
    let (schema, (parameters, result)) =
        Schema::of(Host::signature).map_err(mlua::Error::runtime)?;
    let declaration = declare(&schema, name, &parameters, result);
    let function = shared.function(lua, move |shared, lua, given: MultiValue| {
        shared.watchdog.check_time(lua)?;
        let arguments =
            schema.arguments(&what, &parameters, given, Intake::for_call(shared, false, lua))?;
        let (mut value, outlet) = shared.with(|session| {
            let mut caller = Caller(Tree::from_store(Store::empty()));
            caller.0.swap_builder(&mut session.builder);
            let result = no_panic(|| what.clone(), || function.call(&caller, arguments));
            caller.0.swap_builder(&mut session.builder);
            let value = shared.or_stop(result, lua)?.map_err(|error| error.inside(&what))?;
            Ok((value, Outlet { is_result: true, ..shared.outlet(&session.builder, lua) }))
        })?;
        Ok(schema.export(result, &mut *value, outlet)?)
    })?;
    Ok((function, declaration))
}
