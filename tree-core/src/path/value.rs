//! The values that can be passed where a path is expected, and the one form they all reduce to.

use std::borrow::Cow;

use super::{Path, PathRef, Segments, Start};
use crate::error::Result;
use crate::id::NodeId;
use crate::name::NameRef;

/// A value that leads to a node.
///
/// | Value | Example |
/// | --- | --- |
/// | text | `"npc[17].left_hand"` |
/// | [`PathRef`] | `path!(npc[id].left_hand)` |
/// | [`Path`] | `tree.path_of(id)?` |
/// | [`NodeId`] | `id` |
/// | a path to a node below another | `(id, "left_hand")` |
///
/// An absolute path after an id still starts at the root. So if the id's node has a child named
/// `root`, the text `"root"` could mean either, and fails with
/// [`InvalidPath`](crate::ErrorKind::InvalidPath). Write `["root"]` for the child. The same goes
/// for `self`.
///
/// A reference to one of these is a path too. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a path",
    label = "expected text, a `Path`, a `path!(…)`, a `NodeId` or `(id, path)`"
)]
pub trait AsPath: sealed::Sealed {}

impl<P: sealed::Sealed + ?Sized> AsPath for P {}

mod sealed {
    use super::{NameRef, NodeId};

    #[diagnostic::on_unimplemented(
        message = "`{Self}` is not a path",
        label = "expected text, a `Path`, a `path!(…)`, a `NodeId` or `(id, path)`"
    )]
    pub trait Sealed {
        fn route(&self) -> Route<'_>;
    }

    /// Where to start, and which names to follow from there.
    #[derive(Clone, Copy, Debug)]
    pub struct Route<'a> {
        pub(crate) start: Option<NodeId>,
        pub(crate) steps: Steps<'a>,
        /// Bit `n` is set if name `n` was written as a bare word in `scene!`.
        pub(crate) bare: u32,
    }

    impl Route<'_> {
        /// Returns the id, if the route is an id with no names after it.
        #[inline(always)]
        pub(crate) fn as_id(&self) -> Option<NodeId> {
            self.start
                .filter(|_| matches!(self.steps, Steps::Borrowed { absolute: false, names: [] }))
        }

        pub(crate) fn is_bare(&self, at: usize) -> bool {
            at < 32 && self.bare >> at & 1 == 1
        }
    }

    #[derive(Clone, Copy, Debug)]
    pub(crate) enum Steps<'a> {
        Text(&'a str),
        Borrowed { absolute: bool, names: &'a [NameRef<'a>] },
        Owned { absolute: bool, names: &'a [String] },
    }
}

pub(crate) use sealed::{Route, Sealed, Steps};

impl Steps<'_> {
    #[inline]
    pub(crate) fn is_absolute(self) -> bool {
        match self {
            Steps::Text(text) => Segments::new(text).0,
            Steps::Borrowed { absolute, .. } | Steps::Owned { absolute, .. } => absolute,
        }
    }

    #[track_caller]
    pub(crate) fn to_path(self) -> Result<Path> {
        match self {
            Steps::Text(text) => Path::from_text(text),
            Steps::Borrowed { absolute, names } => Path::from_names(absolute, names),
            Steps::Owned { absolute, names } => Path::from_names(absolute, names),
        }
    }
}

impl<'a> From<Steps<'a>> for Route<'a> {
    #[inline]
    fn from(steps: Steps<'a>) -> Self {
        Self { start: None, steps, bare: 0 }
    }
}

macro_rules! text_is_a_path {
    ($($text:ty),*) => {$(
        impl Sealed for $text {
            #[inline]
            fn route(&self) -> Route<'_> {
                Steps::Text(self).into()
            }
        }
    )*};
}

text_is_a_path!(str, String, Box<str>, Cow<'_, str>);

impl Sealed for Path {
    #[inline]
    fn route(&self) -> Route<'_> {
        let steps = Steps::Owned { absolute: self.start == Start::Root, names: &self.names };
        Route {
            start: if let Start::Node(id) = self.start { Some(id) } else { None },
            ..steps.into()
        }
    }
}

impl Sealed for PathRef<'_> {
    #[inline]
    fn route(&self) -> Route<'_> {
        Steps::Borrowed { absolute: self.__absolute, names: self.__names }.into()
    }
}

impl Sealed for NodeId {
    #[inline]
    fn route(&self) -> Route<'_> {
        Route { start: Some(*self), ..Steps::Borrowed { absolute: false, names: &[] }.into() }
    }
}

impl<P: AsPath> Sealed for (NodeId, P) {
    #[inline]
    fn route(&self) -> Route<'_> {
        let route = self.1.route();
        Route { start: route.start.or(Some(self.0)), ..route }
    }
}

impl<P: AsPath + ?Sized> Sealed for &P {
    #[inline]
    fn route(&self) -> Route<'_> {
        P::route(self)
    }
}

impl<P: AsPath + ?Sized> Sealed for &mut P {
    #[inline]
    fn route(&self) -> Route<'_> {
        P::route(self)
    }
}
