//! The cost of the Lua binding and of its sandbox.
//!
//! `lua PART` runs one part. `lua once build`, `build_from_tables` or `userdata` is for `callgrind`.

mod build;
mod overshoot;
mod sandbox;
mod steer;

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if let [mode, binding] = &arguments[..]
        && mode == "once"
    {
        return build::once(binding);
    }
    let parts: [(_, fn()); 4] = [
        ("build", build::run),
        ("steer", steer::run),
        ("sandbox", sandbox::run),
        ("overshoot", overshoot::run),
    ];
    for (name, run) in parts {
        if arguments.first().is_none_or(|wanted| wanted == name) {
            run();
        }
    }
}
