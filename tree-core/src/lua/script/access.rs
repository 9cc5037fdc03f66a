//! Gives `self`, references and views their fields and methods. `access.lua` is the other half.

use std::sync::Arc;

use mlua::{Function, LightUserData, Lua, MaybeSend, Table, UserDataFields, Value};

use super::handles::Handle;
use super::reading::{Reading, plain};
use super::session::{NodeValue, Session, Shared};
use super::subjects::{Receiver, Subject};
use super::views::Owner;
use crate::lua::failure::{OWN_CHUNK, Outcome};
use crate::lua::fields::MemberId;
use crate::lua::values::Reference;
use crate::message;

/// Returns the functions with which the sandbox lets tables stand in for parts of nodes.
pub(super) fn install<T: NodeValue>(
    shared: &Arc<Shared<T>>,
    lua: &Lua,
    built_ins: &Table,
    is_sandboxed: bool,
) -> mlua::Result<Table> {
    let (getters, setters, self_setters) =
        (lua.create_table()?, lua.create_table()?, lua.create_table()?);
    let own_methods: Table = shared.values.vectors.module.raw_get("own_methods")?;
    for key in 0..shared.schema.keys.len() {
        let method = shared.function(lua, move |shared, lua, (this, arguments): (Value, _)| {
            shared.call(key, &this, arguments, lua)
        })?;
        let name = shared.schema.lua_key(key, lua)?;
        if shared.schema.types().any(|(_, ty)| ty.vector_kind.is_some() && ty.method(key).is_some())
        {
            let is_built_in = shared.values.vectors.has_method(&name)?;
            own_methods.raw_set(
                &name,
                method_of_vector(shared, lua, (key, is_built_in), method.clone())?,
            )?;
        }
        let methods = (method, built_ins.raw_get(&name)?);
        let get = reader(shared, lua, move |shared, session, subject, (), lua| {
            shared.read_member(session, subject, key, &methods, lua)
        })?;
        let set = shared.function(lua, move |shared, lua, (this, value): (Value, Value)| {
            let Some(this) = shared.receiver(&this) else { return Ok(false) };
            shared.write_member(this, key, value, lua).map(|()| true)
        })?;
        // Building a scene is mostly these writes, and an argument of a known type is quicker to take.
        let set_on_self = shared.function(lua, move |shared, lua, (this, value)| {
            let Some(this) = Handle::of(this) else { return Ok(false) };
            shared.write_member(Receiver::Handle(this), key, value, lua).map(|()| true)
        })?;
        getters.raw_set(&name, get)?;
        self_setters.raw_set(&name, set_on_self)?;
        setters.raw_set(name, set)?;
    }
    let host = lua.create_table_from([("getters", getters), ("setters", setters)])?;
    host.raw_set("self_setters", self_setters)?;
    host.raw_set("vectors", &shared.values.vectors.module)?;
    host.raw_set("metatable", lua.type_metatable::<LightUserData>())?;
    host.raw_set("has_stand_ins", is_sandboxed)?;
    add_functions(shared, lua, &host)?;
    let (meta, for_references, stand_ins): (Table, Table, Table) =
        lua.load(include_str!("access.lua")).set_name(OWN_CHUNK).call(host)?;
    lua.set_type_metatable::<LightUserData>(Some(meta));
    let events: Vec<(String, Value)> = for_references.pairs().collect::<mlua::Result<_>>()?;
    lua.register_userdata_type::<Reference>(|registry| {
        events.into_iter().for_each(|(event, value)| registry.add_meta_field(event, value));
    })?;
    Ok(stand_ins)
}

/// Returns a Lua function that gives nothing but `nil` for a host's own light userdata.
fn reader<T: NodeValue, A: mlua::FromLuaMulti + 'static>(
    shared: &Arc<Shared<T>>,
    lua: &Lua,
    read: impl Fn(&Shared<T>, &mut Session<T>, Subject, A, &Lua) -> Outcome<Reading>
    + MaybeSend
    + 'static,
) -> mlua::Result<Function> {
    shared.function(lua, move |shared, lua, (this, arguments): (Value, A)| {
        let Some(this) = shared.receiver(&this) else { return Ok(Reading::default()) };
        shared.with(|session| read(shared, session, shared.subject(session, this)?, arguments, lua))
    })
}

/// Returns a Lua function that finds the method `key` of the field that a vector was read from.
fn method_of_vector<T: NodeValue>(
    shared: &Arc<Shared<T>>,
    lua: &Lua,
    (key, is_built_in): (MemberId, bool),
    method: Function,
) -> mlua::Result<Function> {
    shared.function(lua, move |shared, _, link: LightUserData| {
        let ty =
            Handle::of(link).map(|link| shared.with(|session| Ok(session.views.get(link)?.ty)));
        // Once the link is gone, a call of the method is what explains that.
        let has_it = ty
            .and_then(Result::ok)
            .map_or(!is_built_in, |ty| shared.schema[ty].method(key).is_some());
        Ok(has_it.then(|| method.clone()))
    })
}

fn add_functions<T: NodeValue>(
    shared: &Arc<Shared<T>>,
    lua: &Lua,
    host: &Table,
) -> mlua::Result<()> {
    let get_other = reader(shared, lua, |shared, session, subject, key: Value, lua| {
        shared.read_other(session, subject, &key, lua)
    });
    let set_other =
        shared.function(lua, |shared, lua, (this, value, key): (Value, Value, Value)| {
            let Some(this) = shared.receiver(&this) else { return Ok(false) };
            shared.write_other(this, &key, value, lua).map(|()| true)
        });
    let set_part = shared.function(lua, |shared, lua, (link, at, value): (Value, usize, Value)| {
        let Some(Receiver::Handle(link)) = shared.receiver(&link) else { return Ok(Value::Nil) };
        shared.write_part(link, at % 4, value, lua)
    });
    let length = shared.function(lua, |shared, lua, this: Value| {
        shared.with_subject(&this, |session, subject| shared.length(session, subject, lua))
    });
    let keys = shared.function(lua, |shared, lua, (this, last): (Value, Value)| {
        shared.with_subject(&this, |session, subject| shared.keys(session, subject, &last, lua))
    });
    let first_key = shared.function(lua, |shared, lua, this: Value| {
        shared.with_subject(&this, |session, subject| shared.first_key(session, subject, lua))
    });
    let is_ours =
        shared.function(lua, |shared, _, this: Value| Ok(shared.receiver(&this).is_some()));
    let are_equal = shared.function(lua, |_, _, (a, b): (Value, Value)| {
        let [a, b] = [a, b].map(|it| Reference::read(&it));
        Ok(a.is_some() && a == b)
    });
    let describe = shared.function(lua, |shared, _, this: Value| Ok(shared.describe(&this)));
    [
        ("get_other", get_other),
        ("set_other", set_other),
        ("set_part", set_part),
        ("length", length),
        ("keys", keys),
        ("first_key", first_key),
        ("is_ours", is_ours),
        ("are_equal", are_equal),
        ("describe", describe),
    ]
    .into_iter()
    .try_for_each(|(name, function)| host.raw_set(name, function?))
}

impl<T: NodeValue> Shared<T> {
    /// `methods` are the function that calls the method `key`, and the built-in method of that name.
    #[inline]
    fn read_member(
        &self,
        session: &mut Session<T>,
        subject: Subject,
        key: MemberId,
        (method, built_in): &(Function, Option<Function>),
        lua: &Lua,
    ) -> Outcome<Reading> {
        let ty = &self.schema[subject.ty];
        let built_in = built_in.as_ref().filter(|_| {
            let is_for_all = matches!(&*self.schema.keys[key], "copy" | "equals");
            (is_for_all || matches!(subject.owner, Owner::Node(_))) && !ty.has_member(key)
        });
        if ty.has_items() {
            let item = self.read_item(session, subject, self.schema.atom(key), lua)?;
            let built_in = built_in.filter(|_| item.1.is_nil());
            return Ok(built_in.map_or(item, |it| plain(Value::Function(it.clone()))));
        }
        match built_in.or(ty.method(key).map(|_| method)) {
            Some(function) => Ok(plain(Value::Function(function.clone()))),
            None => self.read_field(session, subject, key, lua),
        }
    }

    /// Returns what `tostring` gives for a reference. That must not fail, even if its node is gone.
    fn describe(&self, reference: &Value) -> Option<String> {
        let id = Reference::read(reference)?;
        let path = self.with(|session| {
            let key = session.builder.store().key(id).map_err(|why| message::absent(id, why))?;
            Ok(session.builder.path_to(key))
        });
        Some(
            path.ok().flatten().map_or_else(|| format!("ref({id})"), |path| format!("ref({path})")),
        )
    }
}
