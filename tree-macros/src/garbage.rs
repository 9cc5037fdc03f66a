//! Feeds the macros mangled scene code, which must give errors and never a panic.

use fastrand::Rng;
use proc_macro2::TokenStream;

const PIECES: &str = r#"create with clear delete move_to move mount anonymous exists root self super a b Knight r#box _ 17 0x 1.5
    "a.b" "" "骨" 'x' . . , , , ; ; = == & | |n| || as : :: ? ! # - / .. => 'l: 'l if else match for in while loop break continue
    return Err let mut async fn use * struct assert! #[cfg(x)] n."#;

const VALID: &str = "for i in 0 .. 3 { create ( [ i ] = 1 , | n | { mount ( Knight ( ) ) ; n . x = 1 ; } ) ; if exists ( a . b ) { \
    continue ; } with ( root . a [ i ] as Knight , { move_to ( b , & p ) ; clear ( self ) } ) ; } anonymous ( { create ( a ) } ) ;";

fn soup(rng: &mut Rng, depth: usize) -> String {
    let pieces: Vec<_> = PIECES.split_whitespace().collect();
    let piece = |rng: &mut Rng| match rng.u8(..if depth < 4 { 10 } else { 6 }) {
        6 | 7 => format!("{}({})", pieces[rng.usize(..8)], soup(rng, depth + 1)),
        8 => format!("{{{}}}", soup(rng, depth + 1)),
        9 => format!("[{}]", soup(rng, depth + 1)),
        _ => pieces[rng.usize(..pieces.len())].to_owned(),
    };
    (0..rng.usize(..6)).map(|_| piece(rng)).collect::<Vec<_>>().join(" ")
}

fn mangled(rng: &mut Rng) -> String {
    let words = VALID.split_whitespace().map(|word| {
        let is_bracket = word.contains(['(', ')', '[', ']', '{', '}']);
        if is_bracket || rng.u8(..25) > 0 { word.to_owned() } else { soup(rng, 4) }
    });
    words.collect::<Vec<_>>().join(" ")
}

/// Expands `code` as a body, and returns whether that gives an error.
fn is_rejected(code: &TokenStream) -> bool {
    let expansion = crate::pipeline::scene(quote::quote!(krate tree as Village, { #code }));
    expansion.to_string().contains("compile_error")
}

#[test]
fn garbage_never_makes_a_macro_panic() {
    assert!(!is_rejected(&VALID.parse().unwrap()));
    let (mut accepted, mut rejected) = (0, 0);
    let runs = if std::env::var_os("THOROUGH").is_some() { 2000 } else { 400 };
    for seed in 0..runs {
        let mut rng = Rng::with_seed(seed);
        let text = if seed % 2 == 0 { soup(&mut rng, 0) } else { mangled(&mut rng) };
        let Ok(code) = text.parse::<TokenStream>() else { continue };
        // Only a mangled body can go either way. The other forms only have to return.
        let is_rejected = is_rejected(&code);
        if seed % 2 == 1 && !text.split_whitespace().eq(VALID.split_whitespace()) {
            *if is_rejected { &mut rejected } else { &mut accepted } += 1;
        }
        crate::pipeline::scene(quote::quote!(krate #code));
        crate::pipeline::path(quote::quote!(krate Village, #code));
        crate::pipeline::prefab(code.clone(), &code);
        crate::pipeline::prefab(
            TokenStream::new(),
            &quote::quote!(fn Village() -> impl Prefab<u8> { #code }),
        );
    }
    assert!(accepted.min(rejected) > runs / 10, "{accepted} accepted, {rejected} rejected");
}

#[test]
fn blocks_beyond_the_limit_get_one_error() {
    let blocks: TokenStream = ("create(a, {".repeat(400) + &"})".repeat(400)).parse().unwrap();
    for expansion in [
        crate::pipeline::scene(quote::quote!(krate { #blocks })),
        crate::pipeline::path(quote::quote!(krate[#blocks])),
        crate::pipeline::prefab(TokenStream::new(), &quote::quote!(fn Deep() { #blocks })),
    ] {
        let text = expansion.to_string();
        assert!(text.contains("the limit is 243 blocks") && text.len() < 300, "{text}");
    }
}
