//! Arithmetic on boxes, with no math crate, which the macros would have to compile.

use std::array::from_fn;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: [f32; 3],
    pub max: [f32; 3],
}

impl Bounds {
    pub(super) const fn point(point: [f32; 3]) -> Self {
        Self { min: point, max: point }
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            min: from_fn(|axis| self.min[axis].min(other.min[axis])),
            max: from_fn(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    /// Returns the box around every sum of a point in this box and one in `other`.
    pub(super) fn plus(self, other: Self) -> Option<Self> {
        Self {
            min: from_fn(|axis| self.min[axis] + other.min[axis]),
            max: from_fn(|axis| self.max[axis] + other.max[axis]),
        }
        .if_finite()
    }

    /// Like [`plus`](Self::plus), for products along each axis.
    pub(super) fn times(self, other: Self) -> Option<Self> {
        let product = |a: [f32; 3], b: [f32; 3]| Self::point(from_fn(|axis| a[axis] * b[axis]));
        let row = |own| product(own, other.min).union(product(own, other.max));
        row(self.min).union(row(self.max)).if_finite()
    }

    /// Returns a box around this one in any rotation about the origin.
    pub(super) fn in_any_rotation(self) -> Option<Self> {
        let [x, y, z] = from_fn(|axis| self.min[axis].abs().max(self.max[axis].abs()));
        let radius = x.hypot(y).hypot(z);
        Self { min: [-radius; 3], max: [radius; 3] }.if_finite()
    }

    fn if_finite(self) -> Option<Self> {
        self.min.iter().chain(&self.max).all(|it| it.is_finite()).then_some(self)
    }
}
