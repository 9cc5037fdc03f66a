//! Reading a struct whose fields depend on its first one, the format's version.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, Deserializer, SeqAccess};

/// A saved struct. Its own `Deserialize` reads any version from a format with field names.
pub(crate) trait Versioned<'de>: Deserialize<'de> {
    const NAME: &'static str;
    /// What its errors call it.
    const WHAT: &'static str;
    const LATEST: u32;
    /// The fields of all versions.
    const FIELDS: &'static [&'static str];

    /// Reads the fields that follow `version` in a format without field names.
    fn in_order<A: SeqAccess<'de>>(version: u32, fields: &mut A) -> Result<Self, A::Error>;
}

pub(crate) fn read<'de, V: Versioned<'de>, D: Deserializer<'de>>(from: D) -> Result<V, D::Error> {
    from.deserialize_struct(V::NAME, V::FIELDS, Visitor(PhantomData))
}

/// Refuses a version that this release does not know.
pub(crate) fn check<E: de::Error>(version: u32, what: &str, latest: u32) -> Result<u32, E> {
    match version {
        0 => {
            Err(E::custom(format_args!("this is not a saved {what}: there is no format version 0")))
        }
        newer if newer > latest => Err(E::custom(format_args!(
            "the {what} was saved in format version {newer}, and this release reads up to version \
             {latest}; update `tree-core`"
        ))),
        version => Ok(version),
    }
}

/// Reads the next field, which is called `name`.
pub(crate) fn next<'de, X: Deserialize<'de>, A: SeqAccess<'de>>(
    fields: &mut A,
    name: &'static str,
) -> Result<X, A::Error> {
    fields.next_element()?.ok_or_else(|| de::Error::missing_field(name))
}

struct Visitor<V>(PhantomData<V>);

impl<'de, V: Versioned<'de>> de::Visitor<'de> for Visitor<V> {
    type Value = V;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a saved {}", V::WHAT)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<V, A::Error> {
        V::in_order(check(next(&mut fields, "version")?, V::WHAT, V::LATEST)?, &mut fields)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, fields: A) -> Result<V, A::Error> {
        V::deserialize(de::value::MapAccessDeserializer::new(fields))
    }
}
