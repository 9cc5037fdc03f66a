//! Reading and writing the fields of `self`, and calling its methods.

use std::any::Any;
use std::sync::Arc;

use mlua::{Function, LightUserData, Lua, MaybeSend, MultiValue, Table, Value};

use super::fault::{CallbackError, OWN_CHUNK, Outcome, no_panic};
use super::handles::{Handles, View};
use super::node::{Field, Form, Intake, KIND, MemberId, Purpose, Rejection, Source, text_len};
use super::paths::PathValues;
use super::session::Shared;
use super::{vectors, views};
use crate::builder::Builder;

pub(super) fn install<T: Clone + MaybeSend + 'static>(
    shared: &Arc<Shared<T>>,
    lua: &Lua,
    paths: &PathValues,
) -> mlua::Result<()> {
    let vectors = vectors::install(shared, lua)?;
    let built_ins = views::install(shared, lua, paths, &vectors.methods)?;
    let (getters, setters) = (lua.create_table()?, lua.create_table()?);
    for key in 0..shared.schema.keys.len() {
        let method = shared.function(lua, move |shared, lua, (this, arguments): (Value, _)| {
            shared.call(lua, key, &this, arguments)
        })?;
        let built_in: Option<Function> = built_ins.raw_get(shared.schema.keys[key].as_str())?;
        let get = shared.function(lua, move |shared, lua, this| {
            let value = ours(this, || shared.get(lua, key, this, (&method, built_in.as_ref())))?;
            Ok((value.is_some(), value))
        })?;
        let set = shared.function(lua, move |shared, lua, (this, value)| {
            Ok(ours(this, || shared.set(lua, key, this, value))?.is_some())
        })?;
        getters.raw_set(shared.schema.lua_key(key, lua)?, get)?;
        setters.raw_set(shared.schema.lua_key(key, lua)?, set)?;
    }
    let missing = shared.function(lua, |shared, _, (this, key, is_write): (_, Value, bool)| {
        Ok(ours(this, || shared.missing(this, &key, is_write))?.is_some())
    })?;
    let length = shared.function(lua, |shared, _, this| ours(this, || shared.length(this)))?;
    let is_ours =
        lua.create_function(|_, it: Value| Ok(it.as_light_userdata().map(Handles::is_handle)))?;
    let host = lua.type_metatable::<LightUserData>();
    let chunk = lua.load(include_str!("access.lua")).set_name(OWN_CHUNK);
    let meta: Table = chunk.call((
        getters,
        setters,
        missing,
        length,
        is_ours,
        vectors.operators,
        vectors.parts,
        host,
    ))?;
    lua.set_type_metatable::<LightUserData>(Some(meta));
    Ok(())
}

#[inline]
fn ours<R>(this: LightUserData, f: impl FnOnce() -> Outcome<R>) -> Outcome<Option<R>> {
    Handles::is_handle(this).then(f).transpose()
}

impl<T: 'static> Shared<T> {
    /// Returns the part of a node's value that `view` stands for, to read. It is a `&mut` only
    /// because the accessors of a [`LuaNode`](super::LuaNode) need one.
    #[inline]
    pub(super) fn value<'a>(
        &self,
        builder: &'a mut Builder<T>,
        view: &View,
    ) -> Outcome<&'a mut dyn Any> {
        self.part(builder.store_mut().value_mut_unnoted(view.key), view)
    }

    #[inline]
    fn part<'a>(&self, node: &'a mut dyn Any, view: &View) -> Outcome<&'a mut dyn Any> {
        let part = view.path.iter().try_fold(node, |value, &at| self.schema.project(value, at));
        part.ok_or_else(|| {
            CallbackError::script("this part of `self` has been replaced since it was read")
        })
    }

    /// Returns the field of `value` whose name is `key`. Returns `None` if `key` is the `kind` of
    /// an enum.
    #[inline]
    fn field(&self, view: &View, value: &mut dyn Any, key: MemberId) -> Outcome<Option<&Field>> {
        let (ty, name) = (&self.schema[view.ty], &self.schema.keys[key]);
        let variant = ty.variant_of(value);
        match ty.fields_of(variant).find(|field| field.key == key) {
            Some(field) => Ok(Some(field)),
            None if variant.is_some() && name == KIND => Ok(None),
            None if ty.methods.iter().any(|method| method.key == key) => {
                Err(CallbackError::script(format!("cannot set `{name}`: it is a method")))
            }
            None => Err(CallbackError::script(self.schema.no_such(ty, variant, name))),
        }
    }

    fn missing(&self, this: LightUserData, key: &Value, is_write: bool) -> Outcome<()> {
        self.with(|session| {
            let view = session.handles.get(this)?;
            let value = self.value(&mut session.builder, view)?;
            if !is_write && self.is_past_the_end(view, key.as_usize()) {
                return Ok(());
            }
            Err(CallbackError::script(self.schema.no_such_key(&self.schema[view.ty], value, key)))
        })
    }

    /// Returns whether `index` is one past the end of an array. `ipairs` reads that item, and must
    /// get `nil`.
    fn is_past_the_end(&self, view: &View, index: Option<usize>) -> bool {
        index.is_some()
            && index == self.schema.item_count(&self.schema[view.ty]).map(|count| count + 1)
    }

    fn length(&self, this: LightUserData) -> Outcome<usize> {
        self.with(|session| {
            let ty = &self.schema[session.handles.get(this)?.ty];
            let why = || {
                CallbackError::script(format!("`{}` is not an array, so it has no items", ty.name))
            };
            self.schema.item_count(ty).ok_or_else(why)
        })
    }

    fn get(
        &self,
        lua: &Lua,
        key: MemberId,
        this: LightUserData,
        (method, built_in): (&Function, Option<&Function>),
    ) -> Outcome<Value> {
        self.with(|session| {
            let (schema, view) = (&self.schema, session.handles.get(this)?);
            let owner = &schema[view.ty];
            if owner.methods.iter().any(|method| method.key == key) {
                return Ok(Value::Function(method.clone()));
            }
            if let Some(built_in) = built_in.filter(|_| self.has_built_in(view, key)) {
                return Ok(Value::Function(built_in.clone()));
            }
            let mut value = self.value(&mut session.builder, view)?;
            let field = match self.field(view, value, key) {
                Ok(Some(field)) => field,
                Ok(None) => {
                    return Ok(
                        lua.pack(owner.variant_of(value).map(|at| &*owner.variants[at].name))?
                    );
                }
                Err(_) if self.is_past_the_end(view, schema.keys[key].parse().ok()) => {
                    return Ok(Value::Nil);
                }
                Err(fault) => return Err(fault),
            };
            let (mut at, mut ty, mut path) = (field.at, field.ty, Vec::new());
            loop {
                let Some(part) = schema.project(value, at) else { return Ok(Value::Nil) };
                if matches!(schema[ty].form, Form::Leaf(_)) || schema[ty].is_plain_enum() {
                    return Ok(schema.export(ty, part, Purpose::Show, lua)?);
                }
                path.push(at);
                let Form::Wrapper(wrapper) = &schema[ty].form else { break };
                (value, at, ty) = (part, wrapper.at, wrapper.inner);
            }
            path.splice(..0, view.path.iter().copied());
            let is_read_only = view.is_read_only || field.is_read_only;
            let part = View { path, ty, is_read_only, ..*view };
            Ok(Value::LightUserData(self.or_stop(session.handles.share(part), lua)?))
        })
    }
}

impl<T: Clone + 'static> Shared<T> {
    /// Like [`value`](Self::value), and saves the value for a rollback.
    #[inline]
    fn value_mut<'a>(&self, builder: &'a mut Builder<T>, view: &View) -> Outcome<&'a mut dyn Any> {
        self.part(builder.store_mut().saved_value_mut(view.key), view)
    }

    #[inline]
    fn set(&self, lua: &Lua, key: MemberId, this: LightUserData, new: Value) -> Outcome<()> {
        let refused =
            |why: Rejection| why.blame(format_args!("cannot set `{}`", self.schema.keys[key]));
        let composite = self.with(|session| {
            let view = session.handles.get(this)?;
            let value = self.value_mut(&mut session.builder, view)?;
            let field = self.field(view, value, key)?;
            if view.is_read_only || field.is_some_and(|field| field.is_read_only) {
                return Err(refused(Rejection::Mismatch("it is read-only".to_owned())));
            }
            let ty = field.map_or(view.ty, |field| field.ty);
            if let Form::Leaf(leaf) = &self.schema[ty].form
                && let Some(set) = &leaf.set
                && let Some(part) = field.and_then(|field| self.schema.project(value, field.at))
            {
                self.or_stop(session.text_bytes.spend(text_len(&new)), lua)?;
                return set(part, new, lua).map(|()| None).map_err(|error| refused(error.into()));
            }
            Ok(Some((field, ty, new)))
        })?;
        let Some((field, ty, new)) = composite else { return Ok(()) };
        // Reading a table may run its `__index`, which may use `self` and the verbs.
        let write = self.schema.prepare(ty, new, Intake::for_node(self, lua)).map_err(refused)?;
        self.with(|session| {
            let value = self.value_mut(&mut session.builder, session.handles.get(this)?)?;
            let part = match field {
                Some(field) => self.schema.project(value, field.at),
                None => Some(value),
            };
            part.map_or(Ok(()), |part| self.schema.write(ty, part, write).map_err(refused))
        })
    }

    fn call(&self, lua: &Lua, key: MemberId, this: &Value, given: MultiValue) -> Outcome<Value> {
        let (schema, name) = (&self.schema, &self.schema.keys[key]);
        let with_a_colon =
            || CallbackError::script(format!("call a method with a colon: `self:{name}(…)`"));
        let this = this.as_light_userdata().ok_or_else(with_a_colon)?;
        let view = self.with(|session| Ok(session.handles.get(this)?.clone()))?;
        let method = schema[view.ty].methods.iter().find(|method| method.key == key);
        let method = method.ok_or_else(with_a_colon)?;
        if method.changes && view.is_read_only {
            return Err(CallbackError::script(format!(
                "cannot call `{name}` on a read-only field"
            )));
        }
        self.watchdog.check_time(lua)?;
        let callee = format_args!("`{name}`");
        let arguments = schema.arguments(&callee, &method.arguments, given, self, lua)?;
        self.with(|session| {
            let lend = if method.changes { Self::value_mut } else { Self::value };
            let value = lend(self, &mut session.builder, &view)?;
            let result =
                no_panic(|| format!("the method `{name}`"), || (method.call)(value, arguments));
            let mut result = self.or_stop(result, lua)??;
            Ok(schema.export(method.result, &mut *result, Purpose::Show, lua)?)
        })
    }
}

impl<T: 'static> Source for Shared<T> {
    fn copy_of(&self, handle: LightUserData, lua: &Lua) -> Result<Value, Rejection> {
        self.export(lua, handle, Purpose::Copy).map_err(Rejection::CallbackError)
    }

    fn check_stack(&self) -> Result<(), Rejection> {
        self.watchdog.check_stack().map_err(|error| Rejection::CallbackError(error.into()))
    }

    #[inline]
    fn charge(&self, len: usize, lua: &Lua) -> Result<(), Rejection> {
        if len == 0 {
            return Ok(());
        }
        self.with(|session| self.or_stop(session.text_bytes.spend(len), lua))
            .map_err(Rejection::CallbackError)
    }
}
