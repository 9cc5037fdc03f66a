//! The error of a Lua value that does not fit a Rust one.

use std::fmt::Display;

use crate::lua::fault::CallbackError;

/// Why a value was refused.
pub(crate) enum Rejection {
    Mismatch(String),
    CallbackError(CallbackError),
}

impl From<mlua::Error> for Rejection {
    fn from(error: mlua::Error) -> Self {
        match error {
            mlua::Error::RuntimeError(message) => Self::Mismatch(message),
            mlua::Error::MemoryError(_) => Self::CallbackError(error.into()),
            other => Self::Mismatch(other.to_string()),
        }
    }
}

impl Rejection {
    #[cold]
    pub(crate) fn blame(self, what: impl Display) -> CallbackError {
        match self {
            Self::Mismatch(why) => CallbackError::script(format!("{what}: {why}")),
            Self::CallbackError(fault) => fault,
        }
    }
}
