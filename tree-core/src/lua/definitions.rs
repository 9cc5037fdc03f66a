//! Writes the definition file that the Lua language server reads.

use std::fmt::Write;

use super::node::{Form, KIND, Schema, Type, TypeIndex};

/// `root` is the class of that path value.
pub(super) fn write(schema: &Schema, node: TypeIndex, prefabs: &[String], root: &str) -> String {
    let prefabs: String = prefabs.iter().flat_map(|name| ["|".to_owned(), quoted(name)]).collect();
    let mut text = include_str!("verbs.d.lua")
        .replace("$ROOT", root)
        .replace("$NODE", &class(schema, node))
        .replace("$PREFABS", &format!("function{prefabs}"));
    for (index, ty) in schema.types() {
        if index == node || matches!(ty.form, Form::Record | Form::Vector) && !ty.is_plain_enum() {
            // Writing to a `String` cannot fail.
            let _ = write_class(&mut text, schema, index, ty);
        }
    }
    text
}

/// Two Rust types may have one name, and their classes may not.
fn class(schema: &Schema, index: TypeIndex) -> String {
    let name = &schema[index].name;
    let earlier = schema.types().take_while(|&(other, _)| other != index);
    match (earlier.filter(|(_, ty)| ty.name == *name).count(), &schema[index].form) {
        (_, Form::Leaf(_)) => "Node".to_owned(),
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

/// The type of a field. The server has one for both reading and writing, so a record's is either
/// the class that a read gives or the table that may be written.
fn annotation(schema: &Schema, index: TypeIndex) -> String {
    let ty = &schema[index];
    match &ty.form {
        Form::Leaf(_) => ty.name.clone(),
        Form::Wrapper(wrapper) if wrapper.is_optional => annotation(schema, wrapper.inner) + "|nil",
        Form::Wrapper(wrapper) => annotation(schema, wrapper.inner),
        _ if ty.is_plain_enum() => kinds(ty),
        _ if ty.variants.is_empty() => format!("{0}|{0}.Table", class(schema, index)),
        _ => format!("{0}|{0}.Table|{1}", class(schema, index), kinds(ty)),
    }
}

pub(super) fn key(name: &str) -> String {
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
    writeln!(text, "\n---@class (exact) {class}")?;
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
        writeln!(text, "): {}", annotation(schema, method.result))?;
    }
    let list = match (&ty.form, ty.fields.first()) {
        (Form::Vector, Some(item)) => format!("|{}[]", annotation(schema, item.ty)),
        _ => String::new(),
    };
    writeln!(text, "\n---@alias {class}.Table {{ {} }}{list}", table.join(", "))
}
