//! The type itself, and its limits.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result};
use crate::id::NodeId;
use crate::lua::values::VectorKind;
use crate::path::Path;

/// How deep tables may nest.
const MAX_DEPTH: usize = 64;

/// The most that one `Data` may hold, counted as by [`Data::size`].
const MAX_SIZE: usize = 64 << 20;

/// What one entry of a table counts for, besides its text.
pub(crate) const ENTRY_SIZE: usize = 64;

/// A field for whatever plain data a script wants to keep in a node: `nil`, booleans, numbers, text,
/// vectors, references, paths and tables of those. The default is an empty table.
///
/// It is rolled back, undone, copied, reloaded and saved with its node. A reload merges it key by key.
/// A clone shares its tables with the original until one of the two is written to.
///
/// ```
/// # #[cfg(feature = "lua")] {
/// use tree_core::lua::{Data, LuaNode, Runtime};
///
/// #[derive(Clone, Default, LuaNode)]
/// struct Node {
///     data: Data,
/// }
///
/// let mut tree = tree_core::Tree::<Node>::new();
/// Runtime::new()?.run(&mut tree, "quest.lua", r#"
///     create("hero", function(self)
///       self.data.quest = { stage = 2 }
///       self.data.quest.stage = 3
///     end)
/// "#)?;
/// let stage = tree["hero"].data.get("quest").and_then(|quest| quest.get("stage"));
/// assert_eq!(stage.and_then(Data::as_i64), Some(3));
/// # }
/// # Ok::<(), tree_core::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Data(pub(crate) Content);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Content {
    Nil,
    Atom(Atom),
    /// The parts that the kind lacks are zero.
    Vector(VectorKind, Box<[Number; 4]>),
    Table(Arc<Entries>),
}

/// A value that can be a key.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Atom {
    Integer(i64),
    /// Only one that is too large for an `i64`.
    Unsigned(u64),
    Number(Number),
    Text(Box<str>),
    Boolean(bool),
    Reference(NodeId),
    Path(Box<Path>),
}

/// The bits of an `f64`, so that it can be a key.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Number(u64);

impl Number {
    pub(crate) fn new(number: f64) -> Self {
        // Adding zero turns -0.0 into 0.0.
        Self((number + 0.0).to_bits())
    }

    pub(crate) fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Entries {
    /// No value is `nil`.
    map: BTreeMap<Atom, Data>,
    size: usize,
}

/// Which limit a `Data` would pass.
#[derive(Clone, Copy)]
pub(crate) enum Oversize {
    Depth,
    Size,
}

impl Oversize {
    /// Fails unless a `Data` may have this size, and a table with `depth` others around it.
    pub(crate) fn check(size: usize, depth: usize) -> Result<(), Self> {
        match (size > MAX_SIZE, depth >= MAX_DEPTH) {
            (_, true) => Err(Self::Depth),
            (true, _) => Err(Self::Size),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Oversize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Depth => write!(f, "the tables of a `Data` may nest at most {MAX_DEPTH} deep"),
            Self::Size => write!(
                f,
                "a `Data` may hold at most {MAX_SIZE} bytes, where each entry counts for {ENTRY_SIZE}"
            ),
        }
    }
}

impl From<Oversize> for Error {
    #[track_caller]
    fn from(oversize: Oversize) -> Self {
        Self::new(ErrorKind::Limit, oversize.to_string())
    }
}

impl Atom {
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Path(path) => path.size(),
            _ => 0,
        }
    }

    /// Returns the key that a value stands for. As in Lua, `1.0` is the key `1`.
    #[expect(clippy::cast_possible_truncation, reason = "checked to be whole and small")]
    pub(crate) fn into_key(self) -> Self {
        match self {
            Self::Number(it) if it.get().fract() == 0.0 && it.get().abs() < 2_f64.powi(63) => {
                Self::Integer(it.get() as i64)
            }
            other => other,
        }
    }
}

impl Data {
    /// The value `nil`.
    pub const NIL: Self = Self(Content::Nil);

    /// Returns the value under `key`, if this is a table that has one.
    #[must_use]
    pub fn get(&self, key: impl Into<Self>) -> Option<&Self> {
        let Content::Atom(key) = key.into().0 else { return None };
        self.entry(&key.into_key())
    }

    /// Puts `value` under `key`, or removes that entry if `value` is [`NIL`](Self::NIL). If this is no
    /// table, it first becomes an empty one.
    ///
    /// ```
    /// use tree_core::lua::Data;
    ///
    /// let mut data = Data::default();
    /// data.set("gold", 30)?;
    /// assert_eq!(data.get("gold"), Some(&Data::from(30)));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Limit`](ErrorKind::Limit) if it would be [too deep or too large](crate::manual::limits#lua),
    /// and [`Other`](ErrorKind::Other) if `key` is `nil`, a vector or a table, or for a number that is
    /// not finite, which JSON could not save.
    #[track_caller]
    pub fn set(&mut self, key: impl Into<Self>, value: impl Into<Self>) -> Result<()> {
        let Content::Atom(key) = key.into().0 else {
            return Err(Error::new(ErrorKind::Other, "`nil`, a vector or a table cannot be a key"));
        };
        let (keys, value) = ([key.into_key()], value.into());
        let is_endless = |atom: &Atom| matches!(atom, Atom::Number(it) if !it.get().is_finite());
        if keys.iter().chain(value.atom()).any(is_endless) {
            return Err(Error::new(ErrorKind::Other, "a number in a `Data` must be finite"));
        }
        self.check_room(&keys, &value)?;
        self.put(&keys, value);
        Ok(())
    }

    /// Returns the keys and values of a table, sorted by key. Any other value has none.
    pub fn iter(&self) -> impl Iterator<Item = (Self, &Self)> {
        self.entries().map(|(key, value)| (Self(Content::Atom(key.clone())), value))
    }

    /// Returns the value, if it is `true` or `false`.
    #[must_use]
    pub fn as_bool(&self) -> Option<bool> {
        if let Atom::Boolean(flag) = self.atom()? { Some(*flag) } else { None }
    }

    /// Returns the value, if it is a whole number that fits.
    #[must_use]
    pub fn as_i64(&self) -> Option<i64> {
        if let Atom::Integer(number) = self.atom()?.clone().into_key() {
            Some(number)
        } else {
            None
        }
    }

    /// Returns the value, if it is a number.
    #[must_use]
    #[expect(clippy::cast_precision_loss, reason = "as in Lua")]
    pub fn as_f64(&self) -> Option<f64> {
        match *self.atom()? {
            Atom::Integer(number) => Some(number as f64),
            Atom::Unsigned(number) => Some(number as f64),
            Atom::Number(number) => Some(number.get()),
            _ => None,
        }
    }

    /// Returns the value, if it is text.
    #[must_use]
    pub fn as_str(&self) -> Option<&str> {
        if let Atom::Text(text) = self.atom()? { Some(text) } else { None }
    }

    /// Returns the node's id, if the value is a reference.
    #[must_use]
    pub fn as_id(&self) -> Option<NodeId> {
        if let Atom::Reference(id) = self.atom()? { Some(*id) } else { None }
    }

    /// Returns the value, if it is a path.
    #[must_use]
    pub fn as_path(&self) -> Option<&Path> {
        if let Atom::Path(path) = self.atom()? { Some(path) } else { None }
    }

    /// Returns the two, three or four numbers of a vector.
    #[must_use]
    pub fn as_vector(&self) -> Option<Vec<f64>> {
        let Content::Vector(kind, parts) = &self.0 else { return None };
        Some(parts[..kind.len()].iter().map(|part| part.get()).collect())
    }

    fn atom(&self) -> Option<&Atom> {
        if let Content::Atom(atom) = &self.0 { Some(atom) } else { None }
    }

    pub(crate) fn is_table(&self) -> bool {
        matches!(self.0, Content::Table(_))
    }

    pub(crate) fn entry(&self, key: &Atom) -> Option<&Self> {
        if let Content::Table(table) = &self.0 { table.map.get(key) } else { None }
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&Atom, &Self)> {
        let table = if let Content::Table(table) = &self.0 { Some(&table.map) } else { None };
        table.into_iter().flatten()
    }

    /// Returns what `keys` lead to, from table to table.
    pub(crate) fn at(&self, keys: &[Atom]) -> Option<&Self> {
        keys.iter().try_fold(self, Self::entry)
    }

    /// Returns what Lua's `#` does: a number `n` that is a key, or 0, where `n + 1` is none.
    pub(crate) fn border(&self) -> i64 {
        let (has, mut low, mut high) = (|key| self.entry(&Atom::Integer(key)).is_some(), 0, 1);
        while high < 1 << 40 && has(high) {
            (low, high) = (high, 2 * high);
        }
        while high - low > 1 {
            let middle = i64::midpoint(low, high);
            (low, high) = if has(middle) { (middle, high) } else { (low, middle) };
        }
        low
    }

    /// Returns the bytes of its text, and [`ENTRY_SIZE`] for each entry of each table.
    pub(crate) fn size(&self) -> usize {
        match &self.0 {
            Content::Atom(atom) => atom.size(),
            Content::Table(table) => table.size,
            Content::Nil | Content::Vector(..) => 0,
        }
    }

    fn size_under(&self, key: &Atom) -> usize {
        if matches!(self.0, Content::Nil) { 0 } else { ENTRY_SIZE + key.size() + self.size() }
    }

    /// Returns how many tables are inside one another.
    pub(crate) fn depth(&self) -> usize {
        usize::from(self.is_table()) + self.entries().map(|it| it.1.depth()).max().unwrap_or(0)
    }

    /// Fails if `value` would pass a limit at `keys`, which must not be empty.
    pub(crate) fn check_room(&self, keys: &[Atom], value: &Self) -> Result<(), Oversize> {
        let key = &keys[keys.len() - 1];
        let old = self.at(keys).map_or(0, |old| old.size_under(key));
        Oversize::check(self.size() - old + value.size_under(key), keys.len() + value.depth() - 1)
    }

    /// Puts `value` at `keys`, whatever the limits.
    pub(crate) fn put(&mut self, keys: &[Atom], value: Self) {
        let [key, rest @ ..] = keys else { return *self = value };
        if !self.is_table() {
            *self = Self::default();
        }
        let Content::Table(table) = &mut self.0 else { return };
        let table = Arc::make_mut(table);
        let item = table.map.entry(key.clone()).or_insert(Self::NIL);
        table.size -= item.size_under(key);
        item.put(rest, value);
        table.size += item.size_under(key);
        if matches!(item.0, Content::Nil) {
            table.map.remove(key);
        }
    }
}

impl Default for Data {
    fn default() -> Self {
        // One for all, so that a node which keeps nothing allocates nothing.
        static EMPTY: std::sync::LazyLock<Arc<Entries>> = std::sync::LazyLock::new(Arc::default);
        Self(Content::Table(Arc::clone(&EMPTY)))
    }
}

macro_rules! conversions {
    ($($ty:ty: |$it:ident| $atom:expr;)*) => {$(
        impl From<$ty> for Data {
            fn from($it: $ty) -> Self {
                Self(Content::Atom($atom))
            }
        }
    )*};
}

conversions! {
    bool: |flag| Atom::Boolean(flag);
    i32: |number| Atom::Integer(number.into());
    i64: |number| Atom::Integer(number);
    f64: |number| Atom::Number(Number::new(number));
    &str: |text| Atom::Text(text.into());
    String: |text| Atom::Text(text.into());
    NodeId: |id| Atom::Reference(id);
    Path: |path| Atom::Path(path.into());
}

impl fmt::Debug for Atom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(number) => number.fmt(f),
            Self::Unsigned(number) => number.fmt(f),
            Self::Number(number) => number.get().fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Boolean(flag) => flag.fmt(f),
            Self::Reference(id) => id.fmt(f),
            Self::Path(path) => path.fmt(f),
        }
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Content::Nil => f.write_str("nil"),
            Content::Atom(atom) => atom.fmt(f),
            Content::Vector(kind, parts) => {
                let mut tuple = f.debug_tuple(kind.name());
                parts[..kind.len()]
                    .iter()
                    .fold(&mut tuple, |it, part| it.field(&part.get()))
                    .finish()
            }
            Content::Table(_) => f.debug_map().entries(self.entries()).finish(),
        }
    }
}
