//! The top level of the JSON, with each list split into entries that are not yet parsed.
//!
//! So a mistake can name its entry, and one in a part that is never read, such as an animation,
//! does not keep the hierarchy from loading.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::name_suffix;
use crate::{Problem, ProblemKind};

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
    pub(super) fn check_lengths(&self) -> Result<(), Problem> {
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
            Err(Problem { kind: ProblemKind::Limit, why })
        })
    }
}

impl<'a> List<'a> {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    /// "node 3 `Shared`", for an entry that exists.
    pub(super) fn label(&self, noun: &str, index: usize) -> String {
        let name = serde_json::from_str(self.entries[index].get()).ok();
        format!("{noun} {index}{}", name_suffix(name.and_then(|Named { name }| name).as_deref()))
    }

    /// Parses an entry that exists.
    pub(super) fn parse<E: Deserialize<'a>>(&self, noun: &str, index: usize) -> Result<E, Problem> {
        let text = self.entries[index].get();
        let why = match text.starts_with('{').then(|| parse_object(text)) {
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
    ) -> Result<usize, Problem> {
        let range = match self.len() {
            len if index < len => return Ok(index),
            0 => "the file has none".to_owned(),
            len => format!("the last is {}", len - 1),
        };
        Err(format!("{} lists {role} {index}, which is out of range: {range}", owner()).into())
    }
}

/// Of two properties with one name, the last one counts.
fn parse_object<'a, E: Deserialize<'a>>(text: &'a str) -> serde_json::Result<E> {
    let properties: BTreeMap<String, &RawValue> = serde_json::from_str(text)?;
    E::deserialize(serde::de::value::MapDeserializer::new(properties.into_iter()))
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
