//! What scene code can run on.

use super::frames::Builder;

/// What a script can run on: a [`Tree`] or an [`Editor`], at the root, or a [`Builder`], at its
/// current node. As in a mount, that node is the script's `root`. The trait is sealed.
///
/// [`Tree`]: crate::Tree
/// [`Editor`]: crate::editor::Editor
pub trait Target<T>: sealed::Sealed {
    /// `scene!` calls this as a method, so that references and smart pointers work as targets.
    #[doc(hidden)]
    fn __builder(&mut self) -> &mut Builder<T>;
}

pub(crate) mod sealed {
    pub trait Sealed {}
}

impl<T> sealed::Sealed for Builder<T> {}

impl<T> Target<T> for Builder<T> {
    #[inline]
    fn __builder(&mut self) -> &mut Self {
        self
    }
}
