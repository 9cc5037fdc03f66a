//! One node of a saved tree. It is read by hand, so that an error in its value can name it.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer};

use crate::id::NodeId;

#[derive(serde::Serialize)]
#[serde(rename = "Node")]
pub(super) struct SavedNode<Text, Value> {
    pub(super) id: NodeId,
    pub(super) parent: Option<NodeId>,
    pub(super) name: Option<Text>,
    pub(super) value: Value,
}

const FIELDS: &[&str] = &["id", "parent", "name", "value"];

#[derive(serde::Deserialize, Clone, Copy)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Field {
    Id,
    Parent,
    Name,
    Value,
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for SavedNode<String, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Node", FIELDS, NodeVisitor(PhantomData))
    }
}

struct NodeVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for NodeVisitor<T> {
    type Value = SavedNode<String, T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a node, with its `id`, `parent`, `name` and `value`")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let short = |len| de::Error::invalid_length(len, &self);
        let id = fields.next_element()?.ok_or_else(|| short(0))?;
        let parent = fields.next_element()?.ok_or_else(|| short(1))?;
        let name: Option<String> = fields.next_element()?.ok_or_else(|| short(2))?;
        let value = ValueOf { id: Some(id), name: name.as_deref(), value: self.0 };
        let value = fields.next_element_seed(value)?.ok_or_else(|| short(3))?;
        Ok(SavedNode { id, parent, name, value })
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let (mut id, mut parent, mut name, mut value) = (None, None, None::<String>, None);
        let mut is_read = [false; FIELDS.len()];
        while let Some(field) = fields.next_key::<Field>()? {
            if std::mem::replace(&mut is_read[field as usize], true) {
                return Err(de::Error::duplicate_field(FIELDS[field as usize]));
            }
            match field {
                Field::Id => id = Some(fields.next_value()?),
                Field::Parent => parent = fields.next_value()?,
                Field::Name => name = fields.next_value()?,
                Field::Value => {
                    let seed = ValueOf { id, name: name.as_deref(), value: self.0 };
                    value = Some(fields.next_value_seed(seed)?);
                }
            }
        }
        let id = id.ok_or_else(|| de::Error::missing_field("id"))?;
        let value = match value {
            Some(value) => value,
            None => ValueOf { id: Some(id), name: name.as_deref(), value: self.0 }
                .deserialize(Missing(PhantomData))?,
        };
        Ok(SavedNode { id, parent, name, value })
    }
}

/// The value of a node, with as much as has been read about that node.
struct ValueOf<'a, T> {
    id: Option<NodeId>,
    name: Option<&'a str>,
    value: PhantomData<T>,
}

impl<'de, T: Deserialize<'de>> DeserializeSeed<'de> for ValueOf<'_, T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        // Some binary formats drop the text of a custom error, so wrapping the error would lose its
        // cause.
        let keeps_text = deserializer.is_human_readable();
        T::deserialize(deserializer).map_err(|error| match self.id {
            Some(id) if keeps_text && !is_end_of_file(&error) => {
                let name = tree_shared::name_suffix(self.name);
                de::Error::custom(format_args!("in the value of node {id}{name}: {error}"))
            }
            _ => error,
        })
    }
}

/// Returns whether `error` says that the input was cut short. A caller can ask the format's error
/// for that, unless it is wrapped. `serde` has no way to ask any format, so this goes by the text.
fn is_end_of_file(error: &impl fmt::Display) -> bool {
    let text = error.to_string();
    ["EOF while", "Unexpected end of"].iter().any(|words| text.starts_with(words))
}

/// A value that is left out, which only an `Option` can be. TOML writes `None` that way.
struct Missing<E>(PhantomData<E>);

impl<'de, E: de::Error> Deserializer<'de> for Missing<E> {
    type Error = E;

    fn deserialize_any<V: de::Visitor<'de>>(self, _: V) -> Result<V::Value, E> {
        Err(E::missing_field("value"))
    }

    fn deserialize_option<V: de::Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        visitor.visit_none()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
