//! Reads the numbers of a `Transform` or an `Aabb`, including those that JSON has written as `null`.
//!
//! JSON has no infinity and no NaN, and `serde_json` writes `null` for both.

use std::fmt;

use glam::{Quat, Vec3};
use serde::de::{self, Deserialize, Deserializer};

/// `None` for a `null`.
struct Number(Option<f32>);

#[derive(serde::Deserialize)]
#[serde(rename = "Vec3")]
struct Three(Number, Number, Number);

#[derive(serde::Deserialize)]
#[serde(rename = "Quat")]
struct Four(Number, Number, Number, Number);

fn three<'de, D: Deserializer<'de>>(deserializer: D, for_null: f32) -> Result<Vec3, D::Error> {
    let Three(x, y, z) = Three::deserialize(deserializer)?;
    Ok(Vec3::from_array([x, y, z].map(|number| number.0.unwrap_or(for_null))))
}

pub(super) fn vector<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec3, D::Error> {
    three(deserializer, f32::NAN)
}

/// A box that has lost a bound is unbounded on that side, so that it hides nothing.
pub(super) fn low_corner<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec3, D::Error> {
    three(deserializer, f32::NEG_INFINITY)
}

pub(super) fn high_corner<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec3, D::Error> {
    three(deserializer, f32::INFINITY)
}

pub(super) fn rotation<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Quat, D::Error> {
    let Four(x, y, z, w) = Four::deserialize(deserializer)?;
    Ok(Quat::from_array([x, y, z, w].map(|number| number.0.unwrap_or(f32::NAN))))
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(NumberVisitor).map(Self)
        } else {
            f32::deserialize(deserializer).map(|number| Self(Some(number)))
        }
    }
}

struct NumberVisitor;

#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_precision_loss,
    reason = "as for any `f32`"
)]
impl<'de> de::Visitor<'de> for NumberVisitor {
    type Value = Option<f32>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Some(number as f32))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Some(number as f32))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Some(number as f32))
    }

    /// A format with no types of its own, such as XML, gives a number as its text.
    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        text.parse().map(Some).map_err(|_| E::invalid_type(de::Unexpected::Str(text), &self))
    }

    /// `serde_json` with `arbitrary_precision` gives that text as the only entry of a map.
    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        match map.next_entry::<de::IgnoredAny, String>() {
            Ok(Some((_, text))) => self.visit_str(&text),
            _ => Err(de::Error::invalid_type(de::Unexpected::Map, &self)),
        }
    }
}
