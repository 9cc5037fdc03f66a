//! The names and paths that an expansion passes to the verbs.

use std::ops::Deref;

use crate::id::NodeId;
use crate::name::{AsName, Integer, Name, NameRef};
use crate::path::{AsPath, Route, Sealed, Steps};

#[inline]
pub const fn text(name: &str) -> NameRef<'_> {
    NameRef::text(name)
}

#[inline]
pub fn name<N: AsName + ?Sized>(name: &N) -> NameRef<'_> {
    name.as_name()
}

/// A path as `scene!` was given it. `bare` has a bit for each name that is a bare word.
#[inline]
pub fn path<'a>(absolute: bool, names: &'a [NameRef<'a>], bare: u32) -> Route<'a> {
    Route { bare, ..Steps::Borrowed { absolute, names }.into() }
}

impl Sealed for Route<'_> {
    #[inline]
    fn route(&self) -> Route<'_> {
        *self
    }
}

/// A value of any type, for code that is dead or comes with a compile error.
pub fn unknown<T>() -> T {
    unreachable!("this code is only type-checked")
}

/// A computed name in `path!`. For an integer, method lookup finds the inherent `name`, which
/// borrows nothing. So `let path = path!(npc[id + 1]);` outlives its temporary. For any other type
/// it finds the method through `Deref`.
pub struct Computed<'a, N: ?Sized>(&'a N, NameRef<'a>);

#[inline]
pub fn computed<N: AsName + ?Sized>(name: &N) -> Computed<'_, N> {
    Computed(name, name.as_name())
}

impl<N: Integer> Computed<'_, N> {
    #[inline]
    pub fn __name(&self) -> NameRef<'static> {
        self.0.name()
    }
}

impl<'a, N: ?Sized> Deref for Computed<'a, N> {
    type Target = NameRef<'a>;

    #[inline]
    fn deref(&self) -> &NameRef<'a> {
        &self.1
    }
}

impl NameRef<'_> {
    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub fn __name(&self) -> Self {
        *self
    }
}

/// A copy of a name that was read from a block's value, whose borrow must end before the verb runs.
pub struct HeldName(Result<Name, String>);

impl HeldName {
    #[inline]
    pub fn new<N: AsName + ?Sized>(name: &N) -> Self {
        let name = name.as_name();
        Self(name.to_name().ok_or_else(|| name.to_string()))
    }
}

impl AsName for HeldName {
    #[inline]
    fn as_name(&self) -> NameRef<'_> {
        self.0.as_ref().map_or_else(AsName::as_name, AsName::as_name)
    }
}

/// Like [`HeldName`], for a path value.
pub struct HeldPath {
    start: Option<NodeId>,
    steps: HeldSteps,
}

enum HeldSteps {
    Text(String),
    Names { absolute: bool, names: Vec<String> },
}

impl HeldPath {
    pub fn new(path: impl AsPath) -> Self {
        let Route { start, steps, .. } = path.route();
        let steps = match steps {
            Steps::Text(text) => HeldSteps::Text(text.to_owned()),
            Steps::Owned { absolute, names } => {
                HeldSteps::Names { absolute, names: names.to_vec() }
            }
            Steps::Borrowed { absolute, names } => {
                HeldSteps::Names { absolute, names: names.iter().map(NameRef::to_string).collect() }
            }
        };
        Self { start, steps }
    }
}

impl Sealed for HeldPath {
    fn route(&self) -> Route<'_> {
        let steps = match &self.steps {
            HeldSteps::Text(text) => Steps::Text(text),
            HeldSteps::Names { absolute, names } => Steps::Owned { absolute: *absolute, names },
        };
        Route { start: self.start, ..steps.into() }
    }
}
