//! Paths: the owned and the borrowed form, their text, and the values that can stand for one.

mod text;
mod value;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

pub(crate) use text::Segments;
#[cfg(feature = "lua-host")]
pub(crate) use text::push_name;
pub use value::AsPath;
pub(crate) use value::{Route, Sealed, Steps};

use crate::error::{Error, Result};
use crate::id::NodeId;
use crate::map_ids::MapIds;
use crate::name::{AsName, NameRef};

/// An owned path: a list of names that starts at the root or in the current node's scope.
///
/// Printing a path and parsing the text gives the same path back.
///
/// | Text | Means |
/// | --- | --- |
/// | `hero.left_hand` | `left_hand` in the scope of `hero` |
/// | `root.npc` | starts at the root, and not in the current scope |
/// | `npc[17]`, `npc.17` | an integer name |
/// | `rig["hand.r"]` | any name; the escapes are `\"`, `\\`, `\n`, `\r`, `\t` and `\u{…}` |
/// | `["root"]` | a child that is named `root` |
/// | `self` | the current node |
///
/// ```
/// use tree_core::Path;
///
/// let path = "root.npc.17".parse::<Path>()?.join("hand.r")?;
/// assert_eq!(path.to_string(), r#"root.npc[17]["hand.r"]"#);
/// assert_eq!(path.names().collect::<Vec<_>>(), ["npc", "17", "hand.r"]);
/// # Ok::<(), tree_core::Error>(())
/// ```
///
/// A path that a Lua script has stored in a node also remembers which node was the script's `root`,
/// and starts there wherever it is used. Unless that is the tree's root, it prints with the node's
/// id, as in `[#3v1].gate`.
#[derive(Clone, Default)]
pub struct Path {
    start: Start,
    /// Every name is valid.
    names: Vec<String>,
}

/// Where a path starts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Start {
    #[default]
    Here,
    /// The root of whoever follows the path.
    Root,
    Node(NodeId),
}

impl Start {
    /// Returns what a path is compared and printed with. Only a prefab can tell the tree's root from
    /// `root`.
    fn outwardly(self) -> Self {
        if self == Self::Node(NodeId::ROOT) { Self::Root } else { self }
    }
}

impl Path {
    /// Returns the path `root`. `Path::default()` is the path `self`.
    ///
    /// ```
    /// use tree_core::Path;
    /// assert_eq!(Path::root().to_string(), "root");
    /// ```
    #[must_use]
    pub const fn root() -> Self {
        Self::from_root(Vec::new())
    }

    pub(crate) const fn from_root(names: Vec<String>) -> Self {
        Self { start: Start::Root, names }
    }

    /// Returns the same names with another start.
    pub(crate) fn starting_at(self, start: Start) -> Self {
        Self { start, ..self }
    }

    #[cfg(feature = "lua-host")]
    pub(crate) fn start(&self) -> Start {
        self.start
    }

    /// Returns the bytes that its names take.
    #[cfg(feature = "lua-host")]
    pub(crate) fn size(&self) -> usize {
        self.names().map(|name| name.len() + size_of::<String>()).sum()
    }

    pub(crate) fn name(&self, at: usize) -> &str {
        &self.names[at]
    }

    fn empty(absolute: bool) -> Self {
        if absolute { Self::root() } else { Self::default() }
    }

    /// Parses the text of a path that does not start with an id.
    #[track_caller]
    fn from_text(text: &str) -> Result<Self> {
        let (absolute, segments) = Segments::new(text);
        let mut path = Self::empty(absolute);
        for segment in segments {
            match segment {
                Ok(name) => path = path.join(name)?,
                Err(mistake) => return Err(mistake.in_path(text)),
            }
        }
        Ok(path)
    }

    /// Returns the path's text, with the id of its start even if that is the tree's root.
    #[cfg(feature = "serde")]
    pub(crate) fn exact_text(&self) -> String {
        text::print(self.start, self.names())
    }

    fn compared(&self) -> (Start, &[String]) {
        (self.start.outwardly(), &self.names)
    }

    #[track_caller]
    pub(crate) fn from_names(absolute: bool, names: &[impl AsName]) -> Result<Self> {
        let mut path = Self::empty(absolute);
        for name in names {
            path = path.join(name)?;
        }
        Ok(path)
    }

    /// Returns this path with one more name at its end. The name is not parsed.
    ///
    /// ```
    /// use tree_core::Path;
    /// assert_eq!(Path::root().join("npc")?.join(17)?, "root.npc[17]".parse()?);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`InvalidName`](crate::ErrorKind::InvalidName) if the name is empty or too long.
    #[track_caller]
    pub fn join(mut self, name: impl AsName) -> Result<Self> {
        let name = name.as_name();
        if name.with_name_key(|_| ()).is_none() {
            return Err(name.invalid());
        }
        self.names.push(name.to_string());
        Ok(self)
    }

    /// Returns whether the path starts at a root, and not at the current node.
    #[must_use]
    pub fn is_absolute(&self) -> bool {
        self.start != Start::Here
    }

    /// Returns the names, outermost first.
    ///
    /// ```
    /// use tree_core::Path;
    /// let path: Path = "root.npc[17]".parse()?;
    /// assert!(path.names().eq(["npc", "17"]));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.names.iter().map(String::as_str)
    }
}

impl FromStr for Path {
    type Err = Error;

    #[track_caller]
    fn from_str(text: &str) -> Result<Self> {
        let with_id = text.strip_prefix("[#").and_then(|_| text[1..].split_once(']'));
        match with_id.and_then(|(id, rest)| Some((NodeId::parse(id)?, rest))) {
            Some((id, rest)) if rest.is_empty() || rest.starts_with(['.', '[']) => {
                Ok(Self::from_text(&format!("root{rest}"))?.starting_at(Start::Node(id)))
            }
            _ => Self::from_text(text),
        }
    }
}

impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        self.compared() == other.compared()
    }
}

impl Eq for Path {}

impl PartialOrd for Path {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Path {
    fn cmp(&self, other: &Self) -> Ordering {
        self.compared().cmp(&other.compared())
    }
}

impl Hash for Path {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.compared().hash(state);
    }
}

impl MapIds for Path {
    #[inline]
    fn map_ids(&mut self, map: &mut dyn FnMut(NodeId) -> NodeId) {
        if let Start::Node(id) = &mut self.start {
            *id = map(*id);
        }
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&text::print(self.start.outwardly(), self.names()))
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A path that borrows its names, as [`path!`](crate::path!) makes it.
///
/// It needs no allocation and no parsing. Use [`to_path`](Self::to_path) to keep one that has
/// computed names.
#[derive(Clone, Copy)]
pub struct PathRef<'a> {
    // The macro writes a struct literal, because Rust then extends the lifetime of temporaries in a
    // `let`.
    #[doc(hidden)]
    pub __absolute: bool,
    #[doc(hidden)]
    pub __names: &'a [NameRef<'a>],
}

impl PathRef<'_> {
    /// Returns an owned copy of the path.
    ///
    /// ```
    /// use tree_core::Path;
    /// let id = 17;
    /// let kept: Path = tree_core::path!(npc[id]).to_path()?;
    /// assert_eq!(kept.to_string(), "npc[17]");
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`InvalidName`](crate::ErrorKind::InvalidName) if a computed name is empty or too long.
    #[track_caller]
    pub fn to_path(self) -> Result<Path> {
        Path::from_names(self.__absolute, self.__names)
    }

    fn spelt(self) -> (bool, Vec<String>) {
        (self.__absolute, self.__names.iter().map(NameRef::to_string).collect())
    }
}

impl PartialEq for PathRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.spelt() == other.spelt()
    }
}

impl Eq for PathRef<'_> {}

impl Hash for PathRef<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.spelt().hash(state);
    }
}

impl fmt::Display for PathRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (absolute, names) = self.spelt();
        f.pad(&text::print(Path::empty(absolute).start, names.iter().map(String::as_str)))
    }
}

impl fmt::Debug for PathRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
