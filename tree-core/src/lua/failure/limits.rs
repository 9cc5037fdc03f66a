//! What one run may use.

use std::time::Duration;

use crate::error::{Error, ErrorKind};

/// What one run, call or resume of a script may use. Past a limit it fails with
/// [`Limit`](ErrorKind::Limit), which `pcall` cannot catch.
///
/// ```
/// # #[cfg(feature = "lua")] {
/// use tree_core::lua::Runtime;
/// use tree_core::{ErrorKind, Tree};
///
/// let mut lua = Runtime::<()>::new()?;
/// lua.limits_mut().instructions = 100_000;
/// let error = lua.run(&mut Tree::new(), "mod.lua", "while true do end").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Limit);
/// # }
/// # Ok::<(), tree_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The number of Lua instructions, which is checked in steps of 1,000. The default is 500
    /// million. Only in the sandbox.
    pub instructions: u64,
    /// Time by the clock. The default is 5 seconds, and `Duration::MAX` is no limit. Only in the sandbox.
    ///
    /// A run ends a little after its time is up. [The manual](crate::manual::lua_embedding#time) says
    /// how much.
    pub time: Duration,
    /// The bytes by which Lua's heap may grow in one run. The default is 256 MiB. The whole heap,
    /// with what earlier runs have kept, may reach four times this limit. Only in the sandbox.
    pub memory: usize,
    /// Nodes created, whether or not they are deleted again: 4 million.
    pub nodes: usize,
    /// Bytes in the names of those nodes: 128 MiB.
    pub name_bytes: usize,
    /// Bytes of text, lists, maps and [`Data`](crate::lua::Data) that are written to fields or passed to
    /// Rust: 256 MiB.
    pub text_bytes: usize,
    /// Blocks and mounts inside one another: 64. They are also limited to 1 MiB of the thread's
    /// stack.
    pub depth: usize,
}

impl Limits {
    /// No limits, for scripts that you trust. They run faster, since nothing counts instructions.
    pub const NONE: Self = Self {
        instructions: u64::MAX,
        time: Duration::MAX,
        memory: usize::MAX,
        nodes: usize::MAX,
        name_bytes: usize::MAX,
        text_bytes: usize::MAX,
        depth: usize::MAX,
    };
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            instructions: 500_000_000,
            time: Duration::from_secs(5),
            memory: 256 << 20,
            nodes: 4_000_000,
            name_bytes: 128 << 20,
            text_bytes: 256 << 20,
            depth: 64,
        }
    }
}

/// What is left of one limit.
pub(crate) struct Allowance {
    limit: usize,
    left: usize,
    unit: &'static str,
}

impl Allowance {
    pub(crate) fn new(limit: usize, unit: &'static str) -> Self {
        Self { limit, left: limit, unit }
    }

    #[inline]
    pub(crate) fn spend(&mut self, amount: usize) -> Result<(), Error> {
        self.left = self.left.checked_sub(amount).ok_or_else(|| exceeded(self.limit, self.unit))?;
        Ok(())
    }
}

#[cold]
pub(crate) fn exceeded(limit: impl std::fmt::Display, unit: &str) -> Error {
    Error::new(ErrorKind::Limit, format!("the script has passed its limit of {limit} {unit}"))
}
