//! The one error type, and the kinds that callers match on.

use std::error::Error as StdError;
use std::fmt;
use std::panic::Location;
use std::sync::Arc;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

type Source = dyn StdError + Send + Sync;

/// What went wrong, for code that handles some failures and not others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No node is at that path, or the node is detached.
    NotFound,
    /// The scope already has a node of that name.
    DuplicateName,
    /// The text is not a path.
    InvalidPath,
    /// A name is empty or longer than 65,535 bytes.
    InvalidName,
    /// The block has created no anonymous node for `with` to open, or that node has been deleted.
    NoAnonymousNode,
    /// The root cannot be deleted or moved.
    Root,
    /// A node cannot move into its own subtree.
    Cycle,
    /// A block is running on the node or below it, or the node is outside the scope that a prefab
    /// or an `anonymous` block may reach. Asking for two mutable references to one value also gives
    /// this.
    Locked,
    /// The id's node has been deleted.
    StaleId,
    /// A stated limit was reached.
    Limit,
    /// A Lua script failed for a reason of its own.
    Script,
    /// Anything else. [`source`](StdError::source) gives the cause, where there is one.
    Other,
}

/// A failed operation: its [kind](Self::kind), and a message that says where and why.
///
/// Printed with `{:#}`, the error of a Lua script also lists the calls that led to it.
///
/// ```
/// use tree_core::{ErrorKind, Tree, scene};
///
/// let tree: Tree<()> = scene!({ create(hero) })?;
/// let error = tree.find("heor").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::NotFound);
/// assert!(error.to_string().ends_with("no node `heor` under `root`; did you mean `hero`?"));
/// # Ok::<(), tree_core::Error>(())
/// ```
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    /// The Rust call that failed. `None` if the message starts with another location, such as a
    /// script's line.
    caller: Option<&'static Location<'static>>,
    message: String,
    /// The end of the message, which takes work that is done only if it is printed.
    ending: Option<Arc<dyn fmt::Display + Send + Sync>>,
    /// The calls in a script that led to it, each on a new line.
    calls: String,
    source: Option<Arc<Source>>,
}

impl Error {
    #[cold]
    #[track_caller]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            caller: Some(Location::caller()),
            message: message.into(),
            ending: None,
            calls: String::new(),
            source: None,
        }))
    }

    /// Blames the caller, for an error from a closure, which `#[track_caller]` does not see through.
    #[cold]
    #[track_caller]
    pub(crate) fn at_caller(mut self) -> Self {
        self.0.caller = Some(Location::caller());
        self
    }

    /// Wraps an error or a message of your own, so that it can fail a build.
    ///
    /// The result has the kind [`Other`](ErrorKind::Other), and `error` as its source. If `error`
    /// is already an `Error` of this crate, it is returned unchanged.
    ///
    /// ```
    /// use tree_core::{Error, Tree};
    ///
    /// let mut tree = Tree::<u8>::new();
    /// let built = tree.build(|b| b.create("many".parse().map_err(Error::other)?));
    /// assert!(built.unwrap_err().to_string().contains("invalid digit"));
    /// ```
    #[track_caller]
    pub fn other(error: impl Into<Box<dyn StdError + Send + Sync>>) -> Self {
        match error.into().downcast::<Self>() {
            Ok(ours) => *ours,
            Err(foreign) => Self::new(ErrorKind::Other, foreign.to_string()).caused_by(foreign),
        }
    }

    /// Returns the kind of failure.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Returns the message without the location of the Rust call, for those who use your program.
    ///
    /// ```
    /// let error = tree_core::Tree::with_root(0).find("hero").unwrap_err();
    /// assert_eq!(error.message(), "no node `hero` under `root`");
    /// ```
    #[must_use]
    pub fn message(&self) -> String {
        self.0.to_string()
    }

    pub(crate) fn ending_with(mut self, ending: impl fmt::Display + Send + Sync + 'static) -> Self {
        self.0.ending = Some(Arc::new(ending));
        self
    }

    /// Adds the location of the `mount` to an error about a name that clashed inside its prefab.
    #[cold]
    #[track_caller]
    pub(crate) fn in_mount(mut self) -> Self {
        const ADVICE: &str = "; if that one is not the prefab's own, put \
                              `anonymous({ … })` around the mount at ";
        let (message, mount) = (&mut self.0.message, Location::caller().to_string());
        if self.0.kind == ErrorKind::DuplicateName {
            match message.split_once(ADVICE) {
                None => message.extend([ADVICE, &mount]),
                Some((_, mounts)) if !mounts.contains(&mount) => {
                    message.extend([" or at ", &mount]);
                }
                Some(_) => {}
            }
        }
        self
    }

    pub(crate) fn with_advice(mut self, advice: &str) -> Self {
        (self.0.message, self.0.ending) = (format!("{}; {advice}", self.0), None);
        self
    }

    pub(crate) fn caused_by(mut self, source: impl Into<Box<Source>>) -> Self {
        self.0.source = Some(source.into().into());
        self
    }

    #[cfg(any(feature = "lua-host", feature = "gltf"))]
    #[track_caller]
    pub(crate) fn of_file(problem: tree_shared::Problem) -> Self {
        use tree_shared::ProblemKind;
        match problem.kind {
            ProblemKind::Limit => Self::new(ErrorKind::Limit, problem.why),
            ProblemKind::Cycle => Self::new(ErrorKind::Cycle, problem.why),
            ProblemKind::NotFound => Self::new(ErrorKind::NotFound, problem.why),
            ProblemKind::Unreadable(cause) => {
                Self::new(ErrorKind::Other, problem.why).caused_by(cause)
            }
            ProblemKind::Malformed => Self::new(ErrorKind::Other, problem.why),
        }
    }

    /// Starts the message with a location in a user's file instead of the Rust call, unless it has
    /// such a location already.
    #[cfg(any(feature = "lua-host", feature = "gltf"))]
    pub(crate) fn at(mut self, place: &str) -> Self {
        if self.0.caller.take().is_some() {
            self.0.message = format!("{place}: {}", self.0.message);
        }
        self
    }

    /// Moves the current location into the message, so that another location can go in front. One in
    /// the caller's own file would tell the user nothing, and is dropped.
    #[cfg(feature = "lua-host")]
    #[track_caller]
    pub(crate) fn inside(mut self, what: &str) -> Self {
        let own_file = Location::caller().file();
        self.0.caller.take_if(|it| it.file() == own_file);
        (self.0.message, self.0.ending) = (format!("in {what}: {self}"), None);
        self.0.caller = Some(Location::caller());
        self
    }

    /// Says which calls in a script led to the error, unless it knows that already.
    #[cfg(feature = "lua-host")]
    pub(crate) fn after_calls(mut self, calls: impl FnOnce() -> String) -> Self {
        if self.0.calls.is_empty() {
            self.0.calls = calls();
        }
        self
    }

    /// Puts the calls in a coroutine before those that resumed it.
    #[cfg(feature = "lua")]
    pub(crate) fn inside_calls(mut self, calls: &str) -> Self {
        self.0.calls.insert_str(0, calls);
        self
    }

    #[cfg(feature = "lua")]
    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    #[cfg(feature = "lua-host")]
    pub(crate) fn duplicate(&self) -> Self {
        Self(self.0.clone())
    }
}

impl fmt::Display for Details {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.ending.iter().try_for_each(|ending| ending.fmt(f))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(caller) = self.0.caller {
            write!(f, "{caller}: ")?;
        }
        write!(f, "{}", self.0)?;
        if f.alternate() { f.write_str(&self.0.calls) } else { Ok(()) }
    }
}

// `unwrap` and a failing `main` print `Debug`, so it has to read as well as `Display`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self:#}", self.0.kind)
    }
}

impl StdError for Error {
    fn source(&self) -> Option<&(dyn StdError + 'static)> {
        Some(self.0.source.as_deref()?)
    }
}
