// What the generated programs start with.

#![deny(warnings)]
#![allow(unused_variables, unused_macros, irrefutable_let_patterns)]

mod layout;

use layout::{layout, values};
use tree_core::{Prefab, Tree, path, prefab, scene};

macro_rules! three_times {
    ($pass:ident, $body:block) => {
        for $pass in 0..3_i64 $body
    };
}

struct Fields {
    #[cfg(any())]
    absent: i64,
    present: i64,
}

