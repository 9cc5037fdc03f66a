//! Code that must not compile, one file for each mistake, with the message that the user gets.

#[test]
fn mistakes_are_compile_errors() {
    let figure = concat!(env!("CARGO_TARGET_TMPDIR"), "/figure.gltf");
    std::fs::copy("../../examples/assets/figure.gltf", figure).unwrap();
    trybuild::TestCases::new().compile_fail("*/*.rs");
}

#[test]
fn the_manual_quotes_real_messages() {
    let mut real = String::new();
    for folder in ["checks", "shapes", "syntax"] {
        for file in std::fs::read_dir(folder).unwrap() {
            real += &std::fs::read_to_string(file.unwrap().path()).unwrap();
        }
    }
    let manual = concat!(include_str!("../../docs/checks.md"), include_str!("../../README.md"));
    let is_message = |line: &&str| ["error", "help:", "note:"].iter().any(|s| line.starts_with(s));
    let quoted: Vec<_> = manual.lines().map(str::trim).filter(is_message).collect();
    assert!(quoted.len() > 15);
    for line in quoted {
        // The manual's files have shorter paths.
        let line = line.split(" src/").next().unwrap();
        assert!(real.contains(line), "no test gives `{line}`");
    }
}
