//! The types from which rust-analyzer completes a path. The compiler never sees the code that uses
//! them.
//!
//! For rust-analyzer, each node of a shape is a struct with a field for each name. The struct
//! dereferences to the shapes that are mounted on that node, one after another. A computed name is
//! an index.

use super::unknown;

pub fn fields<S>() -> &'static S {
    unknown()
}

/// Returns the fields of a node after the body has mounted one more prefab on it.
pub fn over<S: Prefixed>(_: &S::Tail) -> &S {
    unknown()
}

/// The top node of a shape, chained in front of the shape `Tail`.
pub trait Prefixed {
    type Tail;
}

/// One `mount` in a prefab. `Over` is its shape in front of `Tail`, or just `Tail` if it has none.
pub trait Mounted {
    type Over<Tail>;
}
