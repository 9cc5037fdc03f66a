//! Each byte picks a verb or an argument, sensible or not. A failed script changes no structure, and
//! the record of changes keeps up with one that succeeds.

#![no_main]

use tree_core::Tree;
use tree_core::lua::{LuaNode, Runtime};
use tree_core::spatial::Transform;
use tree_tests::{Mirror, layout};

#[derive(Clone, Default, LuaNode)]
struct Node {
    hp: u8,
    at: Option<Transform>,
}

const ARGUMENTS: [&str; 20] = [
    "'a'",
    "'b'",
    "7",
    "7.0",
    "'a.b'",
    "'root.a'",
    "root.b[7]",
    "here.a",
    "here['a.b']",
    "root",
    "here",
    "nil",
    "''",
    "0/0",
    "kept",
    "part",
    "{}",
    "{scale = {1, 2}}",
    "true",
    "'\\xff'",
];

const BLOCKS: [&str; 8] = [
    "create(function(self) @ end)",
    "create($, function(self) @ end)",
    "with(function(self) @ end)",
    "with($, function(self) @ end)",
    "mount(function() @ end)",
    "anonymous(function() @ end)",
    "pcall(function() @ end)",
    "go = coroutine.wrap(function() @ end) go()",
];

const STATEMENTS: [&str; 16] = [
    "create()",
    "create($)",
    "clear($)",
    "delete($)",
    "move($, $)",
    "exists($)",
    "kept = self",
    "kept.hp = $",
    "self.at = $",
    "part = self.at",
    "part.scale = $",
    "part:rotate_x($)",
    "coroutine.yield()",
    "go()",
    "error($)",
    "mount($, $)",
];

fn block(bytes: &mut dyn Iterator<Item = usize>, depth: usize) -> String {
    let mut code = String::new();
    while let Some(byte) = bytes.next().filter(|&byte| byte < 208) {
        let form = if byte < 96 && depth < 12 { BLOCKS[byte % 8] } else { STATEMENTS[byte % 16] };
        for character in form.chars().chain(['\n']) {
            match character {
                '$' => code += ARGUMENTS[bytes.next().unwrap_or(0) % ARGUMENTS.len()],
                '@' => code += &block(bytes, depth + 1),
                _ => code.push(character),
            }
        }
    }
    code
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut tree, mut lua) = (Tree::<Node>::new(), Runtime::new().unwrap());
    let mut mirror = bytes.len().is_multiple_of(2).then(|| Mirror::of(&mut tree));
    let mut bytes = bytes.iter().copied().map(usize::from).peekable();
    while bytes.peek().is_some() {
        let (source, before) = (block(&mut bytes, 0), layout(&tree));
        if let Err(error) = lua.run(&mut tree, "fuzz.lua", &source) {
            assert_eq!(layout(&tree), before, "{source}");
            assert!(error.to_string().starts_with("fuzz.lua"), "{source}\n{error}");
        }
        if let Some(mirror) = &mut mirror {
            mirror.catch_up(&mut tree);
        }
    }
    tree_core::__private::verify(&tree);
});
