//! The properties that are read from the entries of a file's lists. Any other is ignored.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer};
use serde_json::value::RawValue;

#[derive(Deserialize)]
pub(super) struct Node<'a> {
    pub(super) name: Option<String>,
    pub(super) children: Option<Vec<Index>>,
    pub(super) matrix: Option<[f64; 16]>,
    pub(super) translation: Option<[f64; 3]>,
    pub(super) rotation: Option<[f64; 4]>,
    pub(super) scale: Option<[f64; 3]>,
    pub(super) mesh: Option<Index>,
    pub(super) skin: Option<Index>,
    pub(super) camera: Option<Index>,
    #[serde(borrow, default, deserialize_with = "present")]
    pub(super) extras: Option<&'a RawValue>,
}

/// Keeps a `null` as it is written.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<&'de RawValue>, D::Error> {
    Deserialize::deserialize(deserializer).map(Some)
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    pub(super) primitives: Vec<Primitive>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub(super) attributes: Attributes,
}

#[derive(Deserialize)]
pub(super) struct Attributes {
    #[serde(rename = "POSITION")]
    pub(super) position: Option<Index>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub(super) component_type: Option<Index>,
    #[serde(default)]
    pub(super) normalized: bool,
    pub(super) min: Option<serde_json::Value>,
    pub(super) max: Option<serde_json::Value>,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    pub(super) name: Option<String>,
    #[serde(default)]
    pub(super) nodes: Vec<Index>,
}

#[derive(Deserialize)]
pub(super) struct Skin {
    #[serde(default)]
    pub(super) joints: Vec<Index>,
}

/// A whole number of 32 bits, which glTF allows to be written as `1.0`.
#[derive(Clone, Copy)]
pub(super) struct Index(pub(super) usize);

impl<'de> Deserialize<'de> for Index {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_f64(IndexVisitor)
    }
}

struct IndexVisitor;

impl de::Visitor<'_> for IndexVisitor {
    type Value = Index;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an index")
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Index, E> {
        let index = u32::try_from(number)
            .map_err(|_| E::invalid_value(de::Unexpected::Unsigned(number), &self));
        Ok(Index(index? as usize))
    }

    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "checked to be whole"
    )]
    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Index, E> {
        if number.fract() == 0.0 && number >= 0.0 {
            self.visit_u64(number as u64)
        } else {
            Err(E::invalid_type(de::Unexpected::Float(number), &self))
        }
    }
}
