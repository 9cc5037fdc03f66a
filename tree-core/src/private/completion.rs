//! The types by which an editor completes a path. The compiler never sees the code that uses them.
//!
//! For an editor, each node of a shape is a struct with a field for each name. It dereferences to
//! the shapes that are mounted on it, one after another, and a computed name is an index.

use super::unknown;

pub fn fields<S>() -> &'static S {
    unknown()
}

/// Returns the fields of a node that the body mounts one more prefab on.
pub fn over<S: Prefixed>(_: &S::Tail) -> &S {
    unknown()
}

/// The top of a shape, which goes in front of the shape `Tail`.
pub trait Prefixed {
    type Tail;
}

/// One `mount` in a prefab. `Over` is its shape in front of `Tail`, or just `Tail` if it has none.
pub trait Mounted {
    type Over<Tail>;
}
