//! The sandbox's patterns answer as Lua's own do. An input is a pattern, a text and a replacement, each
//! on a line of its own.

#![no_main]

use std::cell::RefCell;

use tree_tests::PatternCheck;

thread_local!(static CHECK: RefCell<PatternCheck> = RefCell::default());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [number, rest @ ..] = bytes else { return };
    let mut lines = rest.split(|&byte| byte == b'\n');
    // Nothing can stop Lua's own matcher, so both inputs stay short.
    let [pattern, text, template] = [16, 12, 8].map(|most| {
        let line = lines.next().unwrap_or_default();
        &line[..line.len().min(most)]
    });
    CHECK.with_borrow_mut(|check| check.compare(text, pattern, template, number.cast_signed() / 8));
});
