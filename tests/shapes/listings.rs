//! In the README's first listing and in the example `village`, a typo in any path is a compile error.

use std::fmt::Write;

/// Returns where each name of a path ends, for the paths that verbs and `path!` are given.
fn ends_of_names(source: &str) -> Vec<usize> {
    let mut ends = Vec::new();
    for start in ["with(", "clear(", "delete(", "move_to(", "exists(", "path!("] {
        for (at, _) in source.match_indices(start).filter(|(at, _)| !source[..*at].ends_with('.')) {
            let (from, mut depth) = (at + start.len(), 0);
            let arguments = source[from..].split([')', '{', '|']).next().unwrap().as_bytes();
            for (offset, &byte) in arguments.iter().enumerate() {
                depth += i32::from(byte == b'[') - i32::from(byte == b']');
                let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
                let ends_word = is_word(&byte) && !arguments.get(offset + 1).is_some_and(is_word);
                ends.extend((ends_word && depth == 0).then_some(from + offset + 1));
            }
        }
    }
    ends
}

/// Checks one crate with a module for each typo, and returns how many there are.
fn try_every_typo(name: &str, source: &str) -> usize {
    let source = source.replace("//!", "//");
    let (mut all, mut typos) = (String::from("#![allow(dead_code)] fn main() {}\n"), Vec::new());
    for (number, end) in ends_of_names(&source).into_iter().enumerate() {
        writeln!(all, "mod typo{number} {{").unwrap();
        all += &source[..end];
        typos.push(all.lines().count());
        writeln!(all, "x{}}}", &source[end..]).unwrap();
    }
    let scratch = crate::scratch(name);
    scratch.write("src/main.rs", &all);
    let errors = scratch.check();
    for &line in &typos {
        let is_caught = errors.iter().any(|error| error.is_error && error.line == line);
        assert!(is_caught, "no error for `{}`", all.lines().nth(line - 1).unwrap());
    }
    typos.len()
}

#[test]
fn every_typo_in_the_readmes_first_listing_is_caught() {
    let listing =
        include_str!("../../README.md").split("```").find_map(|it| it.strip_prefix("rust"));
    assert!(try_every_typo("readme-typos", listing.unwrap()) >= 5);
}

#[test]
fn every_typo_in_the_village_is_caught() {
    assert!(try_every_typo("village-typos", include_str!("../../examples/village.rs")) >= 20);
}
