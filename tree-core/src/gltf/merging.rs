//! How the types that a node may keep of a model take part in a reload: each whole.

use std::fmt::Write;

use super::{Camera, Instance, Light, LightKind, Projection, Skinned};
use crate::live::Merge;
use crate::live::printer::Printer;
use crate::map_ids::holds_no_ids;

macro_rules! whole {
    ($($ty:ty),*) => {$(
        impl Merge for $ty {
            fn is_same(&self, other: &Self) -> bool {
                self == other
            }

            fn __print(&self, printer: &mut Printer<'_>) {
                _ = write!(printer, "{self:?}");
            }
        }
    )*};
}

whole!(Instance, Skinned, Camera, Projection, Light, LightKind);
holds_no_ids!(Camera, Projection, Light, LightKind);
