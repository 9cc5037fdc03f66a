//! Declares the verbs, the node type and the functions that a runtime offers.

use std::fmt::Write;

use crate::lua::fields::{Collection, Form, KIND, Schema, Type, TypeIndex};
use crate::lua::script::Shared;

/// The server does not let a class inherit its operators.
const OPERATORS: &str = "\
---@operator add: tree.Vector
---@operator sub: tree.Vector
---@operator mul: tree.Vector
---@operator div: tree.Vector
---@operator unm: tree.Vector";

/// `root` is the class that the global `root` gets.
pub(crate) fn write<T: 'static>(shared: &Shared<T>, prefabs: &[String], root: &str) -> String {
    let Shared { schema, node, .. } = shared;
    let node = *node;
    let prefabs: String = prefabs.iter().flat_map(|name| ["|".to_owned(), quoted(name)]).collect();
    let mut text = include_str!("verbs.d.lua")
        .replace("$ROOT", root)
        .replace("$NODE", &class(schema, node))
        .replace("$PREFABS", &format!("function{prefabs}"));
    text += &include_str!("vectors.d.lua").replace("--$OPERATORS", OPERATORS);
    #[cfg(feature = "glam")]
    if schema.transforms::<T>(shared.value_type).is_some() {
        text += &include_str!("spatial.d.lua").replace("$NODE", &class(schema, node));
    }
    for (index, ty) in schema.types() {
        if index == node || matches!(ty.form, Form::Record | Form::Vector) && !ty.is_plain_enum() {
            // Writing to a `String` cannot fail.
            let _ = write_class(&mut text, schema, index, ty);
        }
    }
    text
}

/// Returns the declaration of a global function. The classes of its schema are not written.
pub(crate) fn function(
    schema: &Schema,
    name: &str,
    parameters: &[TypeIndex],
    result: TypeIndex,
) -> String {
    let arguments = parameters
        .iter()
        .zip(1..)
        .map(|(&ty, at)| format!("arg{at}: {}", loose_annotation(schema, ty)));
    let (arguments, result) =
        (arguments.collect::<Vec<_>>().join(", "), as_result(&loose_annotation(schema, result)));
    let global = Some(key(name))
        .filter(|key| key == name)
        .unwrap_or_else(|| format!("_G[{}]", quoted(name)));
    format!("\n---@type fun({arguments}): {result}\n{global} = nil\n")
}

/// A `NodeId` may be given as either of these.
const REFERENCE_OR_PATH: &str = "tree.Reference|tree.Path";

/// Narrows an annotation to what Rust hands back.
fn as_result(annotation: &str) -> String {
    annotation.replace(REFERENCE_OR_PATH, "tree.Reference")
}

/// Like [`annotation`], without the names of classes.
fn loose_annotation(schema: &Schema, index: TypeIndex) -> String {
    let ty = &schema[index];
    match &ty.form {
        Form::Wrapper(wrapper) if wrapper.is_optional => {
            loose_annotation(schema, wrapper.inner) + "|nil"
        }
        Form::Wrapper(wrapper) => loose_annotation(schema, wrapper.inner),
        Form::Collection(collection) => {
            items(collection, &loose_annotation(schema, collection.item))
        }
        Form::Record | Form::Vector if ty.vector_kind.is_some() => {
            "tree.Vector|number[]".to_owned()
        }
        Form::Record | Form::Vector if !ty.is_plain_enum() => "any".to_owned(),
        _ => annotation(schema, index),
    }
}

/// Returns a unique class name, because two Rust types may have the same name.
fn class(schema: &Schema, index: TypeIndex) -> String {
    let name = &schema[index].name;
    let earlier = schema.types().take_while(|&(other, _)| other != index);
    match (earlier.filter(|(_, ty)| ty.name == *name).count(), &schema[index].form) {
        (_, Form::Leaf(_) | Form::Path | Form::Reference | Form::Data) => "Node".to_owned(),
        (0, _) => name.clone(),
        (count, _) => format!("{name}_{}", count + 1),
    }
}

/// Returns `name` as a Lua string on one line.
fn quoted(name: &str) -> String {
    let escaped = |character| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if char::is_ascii_control(&character) => format!("\\{:03}", u32::from(character)),
        _ => character.to_string(),
    };
    format!("\"{}\"", name.chars().map(escaped).collect::<String>())
}

fn kinds(ty: &Type) -> String {
    let names = ty.variants.iter().map(|variant| quoted(&variant.name));
    names.collect::<Vec<_>>().join("|")
}

/// Returns the Lua type of a field. The server uses one type for reading and writing. So a struct
/// is a union of the class that a read returns and the table that may be written.
fn annotation(schema: &Schema, index: TypeIndex) -> String {
    let ty = &schema[index];
    match &ty.form {
        Form::Leaf(_) | Form::Path | Form::Data => ty.name.clone(),
        Form::Reference => REFERENCE_OR_PATH.to_owned(),
        Form::Collection(collection) => items(collection, &annotation(schema, collection.item)),
        Form::Wrapper(wrapper) if wrapper.is_optional => annotation(schema, wrapper.inner) + "|nil",
        Form::Wrapper(wrapper) => annotation(schema, wrapper.inner),
        _ if ty.is_plain_enum() => kinds(ty),
        _ if ty.variants.is_empty() => format!("{0}|{0}.Table", class(schema, index)),
        _ => format!("{0}|{0}.Table|{1}", class(schema, index), kinds(ty)),
    }
}

fn items(collection: &Collection, item: &str) -> String {
    match (collection.is_list, item.contains('|')) {
        (true, true) => format!("({item})[]"),
        (true, false) => format!("{item}[]"),
        (false, _) => format!("table<string, {item}>"),
    }
}

pub(crate) fn key(name: &str) -> String {
    match name.chars().next() {
        _ if name.parse::<u32>().is_ok_and(|number| number.to_string() == name) => {
            format!("[{name}]")
        }
        Some('0'..='9') | None => format!("[{}]", quoted(name)),
        _ if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => name.to_owned(),
        _ => format!("[{}]", quoted(name)),
    }
}

fn write_class(
    text: &mut String,
    schema: &Schema,
    index: TypeIndex,
    ty: &Type,
) -> std::fmt::Result {
    let (class, mut table) = (class(schema, index), Vec::new());
    if ty.vector_kind.is_some() {
        writeln!(text, "\n---@class (exact) {class}: tree.Vector\n{OPERATORS}")?;
    } else {
        writeln!(text, "\n---@class (exact) {class}")?;
    }
    let own_keys = || ty.fields.iter().map(|it| it.key).chain(ty.methods.iter().map(|it| it.key));
    for (name, signature) in
        [("copy", format!("): {class}")), ("equals", ", other: any): boolean".to_owned())]
    {
        if own_keys().all(|key| schema.keys[key] != name) {
            writeln!(text, "---@field {name} fun(self: {class}{signature}")?;
        }
    }
    if !ty.variants.is_empty() {
        writeln!(text, "---@field {KIND} {}", kinds(ty))?;
        table.push(format!("{KIND}: {}", kinds(ty)));
    }
    for (at, field) in ty.fields.iter().enumerate() {
        if ty.fields[..at].iter().any(|earlier| earlier.key == field.key) {
            continue;
        }
        let twins = ty.fields.iter().filter(|twin| twin.key == field.key);
        let mut types: Vec<_> = twins.map(|twin| annotation(schema, twin.ty)).collect();
        types.dedup();
        let (name, types) = (key(&schema.keys[field.key]), types.join("|"));
        let access = if field.is_read_only { " (read-only)" } else { "" };
        writeln!(text, "{}", format!("---@field {name} {types}{access} {}", field.doc).trim_end())?;
        table.push(format!("{name}: {types}"));
    }
    for method in &ty.methods {
        write!(text, "---@field {} fun(self: {class}", key(&schema.keys[method.key]))?;
        for (&argument, number) in method.arguments.iter().zip(1..) {
            write!(text, ", arg{number}: {}", annotation(schema, argument))?;
        }
        writeln!(text, "): {}", as_result(&annotation(schema, method.result)))?;
    }
    let list = match (&ty.form, ty.fields.first()) {
        (Form::Vector, Some(item)) => format!("|{}[]", annotation(schema, item.ty)),
        _ => String::new(),
    };
    let value = if ty.vector_kind.is_some() { "|tree.Vector" } else { "" };
    writeln!(text, "\n---@alias {class}.Table {{ {} }}{list}{value}", table.join(", "))
}
