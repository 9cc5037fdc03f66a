//! Vector values. `vectors.lua` makes them and does their arithmetic.

use mlua::{Function, LightUserData, Lua, LuaString, Table, Value};

use super::globals::offer;
use crate::lua::failure::{CallbackError, OWN_CHUNK};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum VectorKind {
    Vec2,
    Vec3,
    Vec4,
    Quat,
}

impl VectorKind {
    const ALL: [Self; 4] = [Self::Vec2, Self::Vec3, Self::Vec4, Self::Quat];

    /// The names of the parts, of which a kind has the first [`len`](Self::len).
    pub(crate) const PARTS: [&str; 4] = ["x", "y", "z", "w"];

    pub(crate) fn len(self) -> usize {
        (self as usize + 2).min(4)
    }

    pub(crate) fn name(self) -> &'static str {
        ["vec2", "vec3", "vec4", "quat"][self as usize]
    }
}

/// The contents of a vector value. The parts that its kind lacks are `nil`.
pub(crate) struct Vector {
    pub(crate) kind: VectorKind,
    pub(crate) parts: [Value; 4],
}

pub(crate) struct Vectors {
    /// What `vectors.lua` has returned.
    pub(crate) module: Table,
    /// The metatables of the vectors that scripts make, by kind.
    plain: Vec<Table>,
    /// The address of each metatable, its kind, and whether its vectors were read from a field.
    known: Vec<(usize, VectorKind, bool)>,
    /// The keys of the parts: in a plain vector, and in one that was read from a field.
    keys: [Vec<LuaString>; 2],
    /// The key under which a table that stands in for a part of a node has that part's handle.
    link: Table,
    /// Turns Luau's `vector` into a vector value.
    from_native: Function,
}

impl Vectors {
    pub(super) fn install(lua: &Lua) -> mlua::Result<Self> {
        let host = lua.create_table()?;
        let print =
            |_: &Lua, (kind, x, y, z, w): (String, _, _, _, _)| Ok(describe(&kind, [x, y, z, w]));
        let fail = |lua: &Lua, why: String| Err::<(), _>(CallbackError::script(why).raise(lua));
        let find = |lua: &Lua, (value, event): (Value, String)| Ok(metamethod(&value, &event, lua));
        host.raw_set("describe", lua.create_function(print)?)?;
        host.raw_set("fail", lua.create_function(fail)?)?;
        host.raw_set("metamethod", lua.create_function(find)?)?;
        host.raw_set("to_single", lua.create_function(|_, number: f32| Ok(number))?)?;
        let module: Table = lua.load(include_str!("vectors.lua")).set_name(OWN_CHUNK).call(host)?;

        let [constructors, metatables, read] = ["constructors", "metatables", "read_metatables"]
            .map(|name| module.raw_get::<Table>(name));
        let (constructors, metatables, read) = (constructors?, metatables?, read?);
        let (mut plain, mut known) = (Vec::new(), Vec::new());
        for kind in VectorKind::ALL {
            offer(lua, kind.name(), constructors.raw_get(kind.name())?)?;
            let own: Table = metatables.raw_get(kind.name())?;
            let mut add =
                |table: &Table, is_read| known.push((table.to_pointer().addr(), kind, is_read));
            add(&own, false);
            add(&own.raw_get("__metatable")?, false);
            for is_single in [false, true] {
                add(&read.raw_get(Self::tag(kind, is_single))?, true);
            }
            plain.push(own);
        }
        let keys = |prefix| -> mlua::Result<_> {
            VectorKind::PARTS
                .iter()
                .map(|part| lua.create_string(format!("{prefix}{part}")))
                .collect()
        };
        let (link, from_native) = (module.raw_get("link")?, module.raw_get("copy")?);
        Ok(Self { module, plain, known, keys: [keys("")?, keys("_")?], link, from_native })
    }

    /// Returns the number by which `vectors.lua` knows a kind of field. `is_single` is for `f32`s.
    #[inline]
    pub(crate) fn tag(kind: VectorKind, is_single: bool) -> u8 {
        1 + kind as u8 + 4 * u8::from(is_single)
    }

    /// Returns the contents of `value`, if it is a vector value or Luau's `vector`.
    #[inline]
    pub(crate) fn read(&self, value: &Value) -> mlua::Result<Option<Vector>> {
        let Value::Table(table) = value else {
            // `mlua` can name that type only on Luau.
            let is_native = value.type_name() == "vector";
            return if is_native { self.read(&self.from_native.call(value)?) } else { Ok(None) };
        };
        let Some(address) = table.metatable().map(|it| it.to_pointer().addr()) else {
            return Ok(None);
        };
        let Some(&(_, kind, is_read)) = self.known.iter().find(|it| it.0 == address) else {
            return Ok(None);
        };
        let mut parts = [const { Value::Nil }; 4];
        for (part, key) in parts[..kind.len()].iter_mut().zip(&self.keys[usize::from(is_read)]) {
            *part = table.raw_get(key)?;
        }
        Ok(Some(Vector { kind, parts }))
    }

    /// Returns whether every vector has a method of this name.
    pub(crate) fn has_method(&self, name: &Value) -> mlua::Result<bool> {
        self.plain[0].raw_get::<Table>("__index")?.raw_get(name)
    }

    /// Returns a plain vector value.
    pub(crate) fn value(&self, vector: Vector, lua: &Lua) -> mlua::Result<Value> {
        let table = lua.create_table_with_capacity(0, vector.kind.len())?;
        table.set_metatable(Some(self.plain[vector.kind as usize].clone()))?;
        self.fill(&table, vector, false).map(|()| Value::Table(table))
    }

    /// Gives a vector that was read from a field the numbers that the field has now.
    pub(crate) fn refresh(&self, table: &Table, vector: Vector) -> mlua::Result<()> {
        self.fill(table, vector, true)
    }

    fn fill(
        &self,
        table: &Table,
        Vector { kind, parts }: Vector,
        is_read: bool,
    ) -> mlua::Result<()> {
        let mut entries = self.keys[usize::from(is_read)].iter().zip(parts).take(kind.len());
        entries.try_for_each(|(key, part)| table.raw_set(key, part))
    }

    /// Returns the handle of the part of a node that `table` stands in for, if it does.
    #[inline]
    pub(crate) fn link(&self, table: &Table) -> Option<LightUserData> {
        table
            .has_metatable()
            .then(|| table.raw_get::<Value>(&self.link).ok()?.as_light_userdata())?
    }
}

/// Returns text such as `vec3(1, 0.1, 3)`. A number that came from an `f32` is printed as one.
#[expect(clippy::cast_possible_truncation, clippy::float_cmp, reason = "it is tested to be exact")]
fn describe(kind: &str, numbers: [f64; 4]) -> String {
    let print = |&number: &f64| {
        let is_short = f64::from(number as f32) == number && number.fract() != 0.0;
        if is_short { (number as f32).to_string() } else { number.to_string() }
    };
    let count = if kind == "vec2" { 2 } else { 4 - usize::from(kind == "vec3") };
    format!("{kind}({})", numbers[..count].iter().map(print).collect::<Vec<_>>().join(", "))
}

fn metamethod(value: &Value, event: &str, lua: &Lua) -> Option<Function> {
    match value {
        Value::Table(table) => table.metatable()?.raw_get(event).ok(),
        Value::LightUserData(_) => lua.type_metatable::<LightUserData>()?.raw_get(event).ok(),
        Value::UserData(data) => data.metatable().ok()?.get(event).ok(),
        _ => None,
    }
}
