//! A [`Data`] is saved as one flat list, so that no format's own limit on nesting can make it unloadable.
//!
//! A table is a token with its number of entries, followed by each key and its value.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::value::{Atom, Content, Data, ENTRY_SIZE, Number, Oversize};
use crate::id::NodeId;
use crate::lua::values::VectorKind;
use crate::path::Path;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Token<'a> {
    Nil,
    Table(u64),
    Integer(i64),
    Unsigned(u64),
    Number(f64),
    Text(Cow<'a, str>),
    Boolean(bool),
    Reference(NodeId),
    Path(Cow<'a, Path>),
    Vec2([f64; 2]),
    Vec3([f64; 3]),
    Vec4([f64; 4]),
    Quat([f64; 4]),
}

fn token(atom: &Atom) -> Token<'_> {
    match atom {
        Atom::Integer(number) => Token::Integer(*number),
        Atom::Unsigned(number) => Token::Unsigned(*number),
        Atom::Number(number) => Token::Number(number.get()),
        Atom::Text(text) => Token::Text(Cow::Borrowed(text)),
        Atom::Boolean(flag) => Token::Boolean(*flag),
        Atom::Reference(id) => Token::Reference(*id),
        Atom::Path(path) => Token::Path(Cow::Borrowed(path)),
    }
}

fn flatten<'a>(data: &'a Data, tokens: &mut Vec<Token<'a>>) {
    tokens.push(match &data.0 {
        Content::Nil => Token::Nil,
        Content::Atom(atom) => token(atom),
        Content::Table(_) => Token::Table(data.entries().count() as u64),
        Content::Vector(kind, parts) => match (kind, parts.map(Number::get)) {
            (VectorKind::Vec2, [x, y, ..]) => Token::Vec2([x, y]),
            (VectorKind::Vec3, [x, y, z, _]) => Token::Vec3([x, y, z]),
            (VectorKind::Vec4, parts) => Token::Vec4(parts),
            (VectorKind::Quat, parts) => Token::Quat(parts),
        },
    });
    for (key, value) in data.entries() {
        tokens.push(token(key));
        flatten(value, tokens);
    }
}

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tokens = Vec::new();
        flatten(self, &mut tokens);
        tokens.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Reader { size: 0 })
    }
}

struct Reader {
    /// Of all that has been read.
    size: usize,
}

impl Reader {
    fn next<'de, A: de::SeqAccess<'de>>(
        &mut self,
        tokens: &mut A,
        depth: usize,
    ) -> Result<Data, A::Error> {
        let vector = |kind, parts: [f64; 4]| Content::Vector(kind, parts.map(Number::new).into());
        let token =
            tokens.next_element()?.ok_or_else(|| de::Error::custom("a `Data` ends early"))?;
        let data = match token {
            Token::Table(len) => return self.table(len, tokens, depth),
            Token::Nil => Data::NIL,
            Token::Integer(number) => number.into(),
            Token::Unsigned(number) => {
                Data(Content::Atom(number.try_into().map_or(Atom::Unsigned(number), Atom::Integer)))
            }
            Token::Number(number) => number.into(),
            Token::Text(text) => text.into_owned().into(),
            Token::Boolean(flag) => flag.into(),
            Token::Reference(id) => id.into(),
            Token::Path(path) => path.into_owned().into(),
            Token::Vec2([x, y]) => Data(vector(VectorKind::Vec2, [x, y, 0.0, 0.0])),
            Token::Vec3([x, y, z]) => Data(vector(VectorKind::Vec3, [x, y, z, 0.0])),
            Token::Vec4(parts) => Data(vector(VectorKind::Vec4, parts)),
            Token::Quat(parts) => Data(vector(VectorKind::Quat, parts)),
        };
        self.size += data.size();
        Oversize::check(self.size, 0).map(|()| data).map_err(de::Error::custom)
    }

    fn table<'de, A: de::SeqAccess<'de>>(
        &mut self,
        len: u64,
        tokens: &mut A,
        depth: usize,
    ) -> Result<Data, A::Error> {
        let entries = usize::try_from(len).unwrap_or(usize::MAX).saturating_mul(ENTRY_SIZE);
        self.size = self.size.saturating_add(entries);
        Oversize::check(self.size, depth).map_err(de::Error::custom)?;
        let mut table = Data::default();
        for _ in 0..len {
            let Content::Atom(key) = self.next(tokens, depth + 1)?.0 else {
                return Err(de::Error::custom("a key in a `Data` is `nil`, a vector or a table"));
            };
            let key = key.into_key();
            if table.entry(&key).is_some() {
                return Err(de::Error::custom(format_args!(
                    "a table in a `Data` has {key:?} twice"
                )));
            }
            table.put(&[key], self.next(tokens, depth + 1)?);
        }
        Ok(table)
    }
}

impl<'de> de::Visitor<'de> for Reader {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the list that a `Data` is saved as")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut tokens: A) -> Result<Data, A::Error> {
        let data = self.next(&mut tokens, 0)?;
        match tokens.next_element::<Token<'_>>()? {
            Some(_) => Err(de::Error::custom("a `Data` goes on after its end")),
            None => Ok(data),
        }
    }
}
