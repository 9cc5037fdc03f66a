//! Code that must not compile, one file for each mistake, with the message that the user gets.

#[test]
fn mistakes_are_compile_errors() {
    trybuild::TestCases::new().compile_fail("ui/*/*.rs");
}
