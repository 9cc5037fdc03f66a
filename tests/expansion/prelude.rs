// What the generated programs start with.

#![deny(warnings)]
#![allow(unused_variables, unused_macros, irrefutable_let_patterns)]

use tree_core::{Prefab, Tree, path, prefab, scene};
use tree_tests::{layout, values};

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

