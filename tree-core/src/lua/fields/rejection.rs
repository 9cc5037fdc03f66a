//! The error of a Lua value that does not fit a Rust one.

use std::fmt::Display;

use crate::lua::failure::CallbackError;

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

impl From<CallbackError> for Rejection {
    fn from(fault: CallbackError) -> Self {
        Self::CallbackError(fault)
    }
}

impl Rejection {
    /// Says in which part of a value the mismatch is.
    #[cold]
    pub(crate) fn inside(self, part: impl Display) -> Self {
        match self {
            Self::Mismatch(why) => Self::Mismatch(format!("in `{part}`: {why}")),
            fault @ Self::CallbackError(_) => fault,
        }
    }

    #[cold]
    pub(crate) fn blame(self, what: impl Display) -> CallbackError {
        match self {
            Self::Mismatch(why) => CallbackError::script(format!("{what}: {why}")),
            Self::CallbackError(fault) => fault,
        }
    }
}
