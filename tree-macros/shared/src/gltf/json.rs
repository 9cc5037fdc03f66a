//! JSON that is parsed only as far as it is used, so that no other part of it can be an error.
//!
//! It avoids `serde_json::Value`, whose rules change with the features that other crates turn on.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// The most items that are kept of one array, and the most properties of one object.
pub(super) const MAX_ITEMS: usize = 2_000_000;

/// A value that may be absent.
#[derive(Clone, Copy, Default)]
pub(super) struct Json<'a>(Option<&'a RawValue>);

#[derive(Default)]
pub(super) struct Object<'a>(Vec<(PropertyName<'a>, &'a RawValue)>);

/// It is read as bytes, because text would refuse half of a surrogate pair.
#[derive(Deserialize)]
struct PropertyName<'a>(#[serde(borrow)] Cow<'a, [u8]>);

#[derive(Default)]
pub(super) struct Array<'a> {
    items: Vec<&'a RawValue>,
    pub(super) is_too_long: bool,
}

impl<'a> Json<'a> {
    pub(super) fn text(self) -> Option<&'a str> {
        self.0.map(RawValue::get)
    }

    /// Returns `None` for an absent value or a `null`, and an error for a value of another type.
    pub(super) fn parse<V: Deserialize<'a>>(self) -> Result<Option<V>, String> {
        let Some(text) = self.text() else { return Ok(None) };
        serde_json::from_str(text).map_err(|error| {
            // The line and column would count from the start of this value.
            let why = error.to_string();
            why.rsplit_once(" at line ").map_or(&*why, |(why, _)| why).to_owned()
        })
    }

    /// Like [`parse`](Self::parse), but a bad value counts as absent.
    pub(super) fn get<V: Deserialize<'a>>(self) -> Option<V> {
        serde_json::from_str(self.text()?).ok()
    }

    pub(super) fn index(self) -> Option<usize> {
        self.get().map(|Index(index)| index)
    }

    pub(super) fn number(self) -> Option<f32> {
        finite([self.get()?]).map(|[number]| number)
    }

    pub(super) fn numbers<const N: usize>(self) -> Option<[f32; N]>
    where
        [f64; N]: Deserialize<'a>,
    {
        finite(self.get()?)
    }

    /// Returns `None` for an empty list too.
    pub(super) fn number_list(self) -> Option<Vec<f32>> {
        self.array()
            .iter()
            .map(Self::number)
            .collect::<Option<Vec<_>>>()
            .filter(|it| !it.is_empty())
    }

    /// Returns an empty object for any other value.
    pub(super) fn object(self) -> Object<'a> {
        self.get().unwrap_or_default()
    }

    /// Returns an empty array for any other value.
    pub(super) fn array(self) -> Array<'a> {
        self.get().unwrap_or_default()
    }
}

impl<'a> Object<'a> {
    /// Parses `json`, and splits the properties that `arrays` names in the same pass.
    pub(super) fn with_arrays(
        json: &'a str,
        arrays: &mut [(&str, Array<'a>)],
    ) -> serde_json::Result<Self> {
        let mut parser = serde_json::Deserializer::from_str(json);
        let object = parser.deserialize_map(ObjectVisitor { arrays })?;
        parser.end().map(|()| object)
    }

    /// Of two properties with one name, the last one counts.
    pub(super) fn at(&self, name: &str) -> Json<'a> {
        Json(self.0.iter().rfind(|(own, _)| *own.0 == *name.as_bytes()).map(|&(_, value)| value))
    }
}

impl<'a> Array<'a> {
    pub(super) fn len(&self) -> usize {
        self.items.len()
    }

    pub(super) fn at(&self, index: usize) -> Json<'a> {
        Json(self.items.get(index).copied())
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = Json<'a>> {
        self.items.iter().map(|&item| Json(Some(item)))
    }
}

/// Returns the numbers in single precision, unless one is too large for that.
#[expect(clippy::cast_possible_truncation, reason = "checked afterwards")]
pub(super) fn finite<const N: usize>(numbers: [f64; N]) -> Option<[f32; N]> {
    Some(numbers.map(|number| number as f32))
        .filter(|numbers| numbers.iter().all(|it| it.is_finite()))
}

impl<'de: 'a, 'a> Deserialize<'de> for Object<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ObjectVisitor { arrays: &mut [] })
    }
}

struct ObjectVisitor<'a, 'b, 'c> {
    arrays: &'b mut [(&'c str, Array<'a>)],
}

impl<'de: 'a, 'a> Visitor<'de> for ObjectVisitor<'a, '_, '_> {
    type Value = Object<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Object<'a>, A::Error> {
        let mut properties = Vec::with_capacity(8);
        while let Some(name) = map.next_key::<PropertyName<'a>>()? {
            match self.arrays.iter_mut().find(|(own, _)| *own.as_bytes() == *name.0) {
                Some((_, array)) => *array = map.next_value()?,
                None if properties.len() < MAX_ITEMS => properties.push((name, map.next_value()?)),
                None => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(Object(properties))
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Array<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Array<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while self.len() < MAX_ITEMS {
            let Some(item) = items.next_element()? else { return Ok(self) };
            self.items.push(item);
        }
        while items.next_element::<IgnoredAny>()?.is_some() {
            self.is_too_long = true;
        }
        Ok(self)
    }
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

impl Visitor<'_> for IndexVisitor {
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
