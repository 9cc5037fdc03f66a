//! How long after a time limit of 200 ms each slow script ends.

use std::time::Duration;

use tree_benches::timed;
use tree_core::Tree;
use tree_core::lua::Runtime;

pub fn run() {
    println!("\n| Script | ms past the limit |\n| --- | ---: |");
    for source in include_str!("../../../../tests/lua/slow.txt").lines() {
        let mut lua = Runtime::<()>::new().unwrap();
        lua.limits_mut().time = Duration::from_millis(200);
        let (seconds, result) = timed(|| lua.run(&mut Tree::new(), "slow.lua", source));
        assert!(result.is_err());
        println!("| `{source}` | {:.0} |", seconds * 1e3 - 200.0);
    }
}
