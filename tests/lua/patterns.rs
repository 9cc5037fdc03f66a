//! The sandbox's patterns agree with those of a stock Lua, on results and on errors.

use fastrand::Rng;
use tree_tests::PatternCheck;

const PIECES: &str = "a a b b 1 . . %a %d %s %w %W %p %l %U %x %c %g %z %. %% % [ab] [^a] [a-c] [%d_] []] [^]] \
    [a-] [%]-b] [a-%] [ ] * * + + - - ? ? ( ( ) ) () (a) (.-) (%w+) %1 %2 %0 %b() %baa %b %f[%w] %f[^a] %f ^ $ \0 é";

fn pick(rng: &mut Rng, from: &[&str], most: usize) -> Vec<u8> {
    (0..rng.usize(..=most)).flat_map(|_| from[rng.usize(..from.len())].bytes()).collect()
}

#[test]
fn generated_patterns_give_what_lua_gives() {
    let (mut check, mut rng) = (PatternCheck::default(), Rng::with_seed(1));
    let pieces: Vec<_> = PIECES.split_ascii_whitespace().collect();
    let (cases, mut matches, mut errors) = (tree_tests::size("PATTERNS", 20_000), 0, 0);
    for _ in 0..cases {
        let text =
            pick(&mut rng, &["a", "a", "b", "1", " ", "(", ")", "]", "A", "\0", "é", "%"], 9);
        let template = pick(&mut rng, &["x", "x", "%0", "%1", "%1", "%2", "%%", "%"], 3);
        let answer = check.compare(&text, &pick(&mut rng, &pieces, 5), &template, rng.i8(-4..9));
        matches += u64::from(answer.starts_with(b"true,integer"));
        errors += u64::from(answer.starts_with(b"false"));
    }
    assert!(matches > cases / 10 && errors > cases / 10, "{matches} matches, {errors} errors");
}

#[test]
fn the_limits_on_depth_and_captures_are_luas() {
    let mut check = PatternCheck::default();
    let mut fails = |unit: &str, count| {
        let pattern = unit.repeat(count);
        check.compare(&[b'a'; 300], pattern.as_bytes(), b"", 1).starts_with(b"false")
    };
    assert_eq!([198, 199, 200, 201].map(|count| fails("a?", count)), [false, false, true, true]);
    assert_eq!([32, 33].map(|count| fails("(a)", count)), [false, true]);
}
