//! Vector values, and how a view of a vector field takes part in their arithmetic.

use std::sync::Arc;

use mlua::{Function, Lua, MaybeSend, Table, Value};

use super::fault::{CallbackError, OWN_CHUNK, Outcome};
use super::globals::offer;
use super::handles::Handles;
use super::node::{Form, Metatables};
use super::session::Shared;

/// What `vectors.lua` offers to views.
pub(super) struct ViewSupport {
    pub(super) methods: Table,
    pub(super) operators: Table,
    /// Returns the kind and the numbers of a view of a vector, and nothing for any other value.
    pub(super) parts: Function,
}

pub(super) fn install<T: MaybeSend + 'static>(
    shared: &Arc<Shared<T>>,
    lua: &Lua,
) -> mlua::Result<ViewSupport> {
    let parts = shared.function(lua, |shared, lua, value| shared.vector_parts(lua, &value))?;
    let host = lua.create_table_from([
        ("view_parts", parts.clone()),
        (
            "describe",
            lua.create_function(|_, (kind, x, y, z, w): (String, _, _, _, _)| {
                Ok(describe(&kind, [x, y, z, w]))
            })?,
        ),
        (
            "metamethod",
            lua.create_function(|_, (value, event): (Value, String)| {
                Ok(metamethod(&value, &event))
            })?,
        ),
        (
            "fail",
            lua.create_function(|lua, why: String| {
                Err::<(), _>(CallbackError::script(why).raise(lua))
            })?,
        ),
    ])?;
    let module: Table = lua.load(include_str!("vectors.lua")).set_name(OWN_CHUNK).call(host)?;
    module
        .raw_get::<Table>("constructors")?
        .for_each(|name: String, make| offer(lua, &name, make))?;
    lua.set_app_data(Metatables {
        vectors: module.raw_get("metatables")?,
        copy: lua.create_table()?,
        to_value: module.raw_get("copy")?,
    });
    Ok(ViewSupport {
        methods: module.raw_get("methods")?,
        operators: module.raw_get("operators")?,
        parts,
    })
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

fn metamethod(value: &Value, event: &str) -> Option<Function> {
    match value {
        Value::Table(table) => table.metatable()?.raw_get(event).ok(),
        Value::UserData(data) => data.metatable().ok()?.get(event).ok(),
        _ => None,
    }
}

type Parts = (Option<&'static str>, Value, Value, Value, Value);

impl<T: 'static> Shared<T> {
    fn vector_parts(&self, lua: &Lua, value: &Value) -> Outcome<Parts> {
        let (mut kind, mut numbers) = (None, [const { Value::Integer(1) }; 4]);
        if let Some(handle) = value.as_light_userdata().filter(|&it| Handles::is_handle(it)) {
            self.with(|session| {
                let view = session.handles.get(handle)?;
                let (ty, vector) = (&self.schema[view.ty], self.value(&mut session.builder, view)?);
                kind = ty.vector_kind;
                for (number, field) in numbers.iter_mut().zip(&ty.fields).filter(|_| kind.is_some())
                {
                    if let (Form::Leaf(leaf), Some(part)) =
                        (&self.schema[field.ty].form, self.schema.project(vector, field.at))
                    {
                        *number = (leaf.get)(part, lua)?;
                    }
                }
                Ok(())
            })?;
        }
        let [x, y, z, w] = numbers;
        Ok((kind, x, y, z, w))
    }
}
