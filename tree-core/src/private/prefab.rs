//! What a `#[prefab]` function returns.

use super::Scene;
use crate::builder::{Builder, Prefab};
use crate::error::{Error, Result};

/// The error type of a prefab's body. Unlike [`Error`], it can take any other error through `?`,
/// because it is not an error type itself.
pub struct Failure(Error);

impl<E: Into<Box<dyn std::error::Error + Send + Sync>>> From<E> for Failure {
    #[track_caller]
    fn from(error: E) -> Self {
        Self(Error::other(error))
    }
}

#[inline]
pub fn prefab<T, F>(body: F) -> Body<F>
where
    F: FnOnce(&mut Scene<'_, T>) -> Result<(), Failure>,
{
    Body(body)
}

pub struct Body<F>(F);

#[diagnostic::do_not_recommend]
impl<T, F: FnOnce(&mut Scene<'_, T>) -> Result<(), Failure>> Prefab<T> for Body<F> {
    #[inline]
    fn mount_into(self, builder: &mut Builder<T>) -> Result<()> {
        let mut scene = Scene::within(builder);
        self.0(&mut scene).map_err(|failure| failure.0)?;
        scene.finish()
    }
}

/// Tells the compiler the signature of a closure that is about to be mounted.
#[inline]
pub fn closure<T, F: FnOnce(&mut Builder<T>) -> Result<()>>(closure: F) -> F {
    closure
}

/// What a prefab with a wrong signature returns, so that its uses add no further errors.
pub struct Unknown;

#[diagnostic::do_not_recommend]
impl<T> Prefab<T> for Unknown {
    fn mount_into(self, _: &mut Builder<T>) -> Result<()> {
        unreachable!("it comes with a compile error")
    }
}
