//! What a script can do with a path value, and the globals `root` and `here`.

use std::sync::Arc;

use mlua::{AnyUserData, Lua, UserDataFields, Value};

use super::session::{NodeValue, Shared};
use crate::lua::failure::{CallbackError, Outcome};
use crate::lua::fields::{KIND, key_name};
use crate::lua::values::{PathArgument, PathValue, describe_value, name_of, owned_path};
use crate::name::Name;
use crate::path::{Path, Start};

pub(super) fn install<T: NodeValue>(shared: &Arc<Shared<T>>, lua: &Lua) -> mlua::Result<()> {
    let index = shared.function(lua, |shared, lua, (path, key): (Value, Value)| {
        // `ipairs` asks for no metamethod, but it is written in C and starts with the key 1.
        if key.as_i64() == Some(1)
            && lua.inspect_stack(1, |it| it.source().what == "C") == Some(true)
        {
            return Err(not_a_list(&path));
        }
        let (longer, name) = shared.join(&path, &key, lua)?;
        if key.is_string() && shared.is_member(&name) {
            shared.check_member(&path, &longer, &name)?;
        }
        Ok(longer)
    })?;
    let call = shared.function(lua, |shared, lua, (path, name): (Value, Value)| {
        if name.as_userdata().is_some_and(AnyUserData::is::<PathValue>) {
            let owner = print(&name);
            let message =
                format!("`{owner}` is a path, and has no methods; call them on `ref({owner})`");
            return Err(CallbackError::script(message));
        }
        Ok(shared.join(&path, &name, lua)?.0)
    })?;
    let assign = shared.function(lua, |_, _, (path, key): (Value, Value)| {
        let (path, key) = (print(&path), key_name(&key));
        let message = format!(
            "`{path}` is a path, not a node; to set a field, write `ref({path}).{key} = …`"
        );
        Err::<(), _>(CallbackError::script(message))
    })?;
    let iterate = shared.function(lua, |_, _, path: Value| Err::<(), _>(not_a_list(&path)))?;
    let to_string = shared.function(lua, |_, _, path: Value| Ok(print(&path)))?;
    // A path in a `:copy()` keeps the root that it was stored with, so it may be another value.
    let are_equal = shared.function(lua, |shared, _, (a, b): (Value, Value)| {
        let has_start = |it: &Value| it.as_userdata()?.borrow_scoped(PathValue::has_start).ok();
        let (Some(first), Some(second)) = (has_start(&a), has_start(&b)) else { return Ok(false) };
        // Luau asks even if both are the same value.
        Ok(a == b || (first || second) && shared.as_seen(&a)? == shared.as_seen(&b)?)
    })?;
    lua.register_userdata_type::<PathValue>(|registry| {
        let events = [
            ("__index", index),
            ("__call", call),
            ("__newindex", assign),
            ("__tostring", to_string),
        ];
        let lists =
            ["__pairs", "__ipairs", "__iter", "__len"].map(|event| (event, iterate.clone()));
        for (event, function) in events.into_iter().chain(lists).chain([("__eq", are_equal)]) {
            registry.add_meta_field(event, function);
        }
        ["__name", "__type"].into_iter().for_each(|event| registry.add_meta_field(event, "path"));
    })?;
    lua.globals().set("root", shared.values.path_value(&Path::root(), lua)?)?;
    lua.globals().set("here", shared.values.path_value(&Path::default(), lua)?)
}

fn print(path: &Value) -> String {
    owned_path(path).map_or_else(|_| describe_value(path), |path| path.to_string())
}

#[cold]
fn not_a_list(path: &Value) -> CallbackError {
    CallbackError::script(format!(
        "`{}` is a path, and a script cannot list a node's children; keep a list as you create \
             them, as in `table.insert(list, ref(self))`",
        print(path)
    ))
}

impl<T: NodeValue> Shared<T> {
    fn as_seen(&self, path: &Value) -> Outcome<(Start, Path)> {
        let path = owned_path(path)?;
        let path =
            self.with(|it| Ok(it.builder.path_as_seen(&path))).ok().flatten().unwrap_or(path);
        Ok((path.start(), path))
    }

    #[inline]
    fn join(&self, path: &Value, key: &Value, lua: &Lua) -> Outcome<(Value, Name)> {
        let (Some(data), Some(name)) = (path.as_userdata(), name_of(key)?) else {
            let (path, got) = (print(path), describe_value(key));
            return Err(CallbackError::script(format!(
                "expected a name after `{path}`, got {got}"
            )));
        };
        Ok((self.values.paths.join(&*data.borrow::<PathValue>()?, &name, lua)?, name))
    }

    #[inline]
    fn is_member(&self, name: &Name) -> bool {
        let (ty, name) = (&self.schema[self.node], name.as_str());
        let keys = ty.fields.iter().map(|it| it.key).chain(ty.methods.iter().map(|it| it.key));
        let mut names =
            keys.map(|key| &*self.schema.keys[key]).chain(ty.variants.first().map(|_| KIND));
        names.any(|member| member == name) && name.parse::<u32>().is_err()
    }

    /// Refuses a key that reads like a field of the node at `path`, unless there is a node at `longer`.
    fn check_member(&self, path: &Value, longer: &Value, name: &Name) -> Outcome<()> {
        let is_first = path
            .as_userdata()
            .is_some_and(|it| it.borrow_scoped(PathValue::has_no_names).unwrap_or(true));
        let longer = PathArgument::read(longer)?;
        if is_first
            || self.with(|it| Ok(longer.is_some_and(|at| it.builder.exists(at)))).unwrap_or(false)
        {
            return Ok(());
        }
        let (path, name) = (print(path), name.as_str());
        Err(CallbackError::script(format!(
            "`{path}` is a path, and has no fields; to use `{name}` of that node, write \
             `ref({path}).{name}`, and for a child of that name, write `{path}(\"{name}\")`"
        )))
    }
}
