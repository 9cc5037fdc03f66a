//! The top level of the JSON, with each list split into entries that are not yet parsed.
//!
//! So a mistake can name its entry, and one in a part that is never read, such as an animation,
//! does not keep the hierarchy from loading.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{DeserializeOwned, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::Fault;
use crate::error::ErrorKind;
use crate::message;

const MAX_ENTRIES: usize = 2_000_000;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Document<'a> {
    pub(super) scene: Value,
    #[serde(borrow)]
    pub(super) scenes: List<'a>,
    #[serde(borrow)]
    pub(super) nodes: List<'a>,
    #[serde(borrow)]
    pub(super) meshes: List<'a>,
    #[serde(borrow)]
    pub(super) accessors: List<'a>,
    #[serde(borrow)]
    pub(super) skins: List<'a>,
    #[serde(borrow)]
    pub(super) cameras: List<'a>,
}

/// What says which version of glTF the rest is in.
#[derive(Deserialize)]
pub(super) struct Preamble {
    pub(super) asset: Option<Asset>,
}

#[derive(Deserialize)]
pub(super) struct Asset {
    pub(super) version: Option<Value>,
}

/// Unlike `gltf_json::Scene`, it may be empty.
#[derive(Deserialize)]
pub(super) struct Scene {
    pub(super) name: Option<String>,
    #[serde(default)]
    pub(super) nodes: Vec<usize>,
}

#[derive(Deserialize)]
struct Named {
    name: Option<String>,
}

#[derive(Default)]
pub(super) struct List<'a> {
    entries: Vec<&'a RawValue>,
    is_too_long: bool,
}

impl Document<'_> {
    pub(super) fn check_lengths(&self) -> Result<(), Fault> {
        let lists = [
            ("scenes", &self.scenes),
            ("nodes", &self.nodes),
            ("meshes", &self.meshes),
            ("accessors", &self.accessors),
            ("skins", &self.skins),
            ("cameras", &self.cameras),
        ];
        lists.iter().find(|(_, list)| list.is_too_long).map_or(Ok(()), |(name, _)| {
            let why = format!("it has more {name} than the limit of {MAX_ENTRIES}");
            Err(Fault { kind: ErrorKind::Limit, why })
        })
    }
}

impl List<'_> {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    /// "node 3 `Shared`", for an entry that exists.
    pub(super) fn label(&self, noun: &str, index: usize) -> String {
        let name = serde_json::from_str(self.entries[index].get()).ok();
        format!("{noun} {index}{}", message::aside(name.and_then(|Named { name }| name).as_deref()))
    }

    /// Parses an entry that exists.
    pub(super) fn parse<E: DeserializeOwned>(&self, noun: &str, index: usize) -> Result<E, Fault> {
        Ok(self.parse_with_extras(noun, index)?.0)
    }

    /// Also gives the entry's `extras`, as they are written.
    pub(super) fn parse_with_extras<E: DeserializeOwned>(
        &self,
        noun: &str,
        index: usize,
    ) -> Result<(E, Option<&RawValue>), Fault> {
        let text = self.entries[index].get();
        let why = match text.starts_with('{').then(|| parse_core(text)) {
            Some(Ok(entry)) => return Ok(entry),
            Some(Err(error)) => error.to_string(),
            None => "it is not an object".to_owned(),
        };
        // The line and column would count from the start of the entry.
        let why = why.rsplit_once(" at line ").map_or(&*why, |(why, _)| why);
        Err(format!("{} is malformed: {why}", self.label(noun, index)).into())
    }

    /// Fails unless there is an entry `index`, which `owner` has as its `role`.
    pub(super) fn check(
        &self,
        index: usize,
        role: &str,
        owner: impl FnOnce() -> String,
    ) -> Result<usize, Fault> {
        let range = match self.len() {
            len if index < len => return Ok(index),
            0 => "the file has none".to_owned(),
            len => format!("the last is {}", len - 1),
        };
        Err(format!("{} lists {role} {index}, which is out of range: {range}", owner()).into())
    }
}

/// Parses an object without its extras and extensions, which may hold anything. The extras come back
/// unparsed.
fn parse_core<E: DeserializeOwned>(text: &str) -> serde_json::Result<(E, Option<&RawValue>)> {
    let mut properties: BTreeMap<String, &RawValue> = serde_json::from_str(text)?;
    let extras = properties.remove("extras");
    properties.remove("extensions");
    let mut core = serde_json::Map::new();
    for (key, value) in properties {
        core.insert(key, serde_json::from_str(value.get())?);
    }
    Ok((parse_value(core.into())?, extras))
}

pub(super) fn parse_value<E: DeserializeOwned>(mut value: Value) -> serde_json::Result<E> {
    respell_numbers(&mut value);
    serde_json::from_value(value)
}

/// Makes each number an integer if and only if it can be an index. glTF lets an integer be written as
/// `1.0`, which `gltf_json` would refuse, and it would cut a larger one down to 32 bits.
#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "checked to fit")]
fn respell_numbers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(respell_numbers),
        Value::Object(properties) => properties.values_mut().for_each(respell_numbers),
        _ => {
            if let Some(number) = value.as_f64().filter(|number| number.is_sign_positive()) {
                let is_index = number.fract() == 0.0 && number <= u32::MAX.into();
                *value = if is_index { (number as u32).into() } else { number.into() };
            }
        }
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for List<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for List<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while self.len() < MAX_ENTRIES {
            let Some(entry) = entries.next_element()? else { return Ok(self) };
            self.entries.push(entry);
        }
        while entries.next_element::<IgnoredAny>()?.is_some() {
            self.is_too_long = true;
        }
        Ok(self)
    }
}
