//! Small scenes around a `mount`, in corners that random programs seldom reach.

use std::fmt::Write;

const PREFABS: &str = r#"#![allow(warnings)]
use tree_core::*;
#[prefab] fn Torch() -> impl Prefab<u8> { create(_, { create(flame) }); }
#[prefab] fn Lamp() -> impl Prefab<u8> { mount(Torch()); create(glass); }
#[prefab] fn Hero() -> impl Prefab<u8> { create(hand, { create(ring) }); }
#[prefab] fn Maybe(is_lit: bool) -> impl Prefab<u8> { if is_lit { create(flame) } }
#[prefab] fn Flash() -> impl Prefab<u8> { create(flame); delete(flame); }
#[prefab] fn Douse() -> impl Prefab<u8> { delete(["flame"]); }
#[prefab] fn Relight() -> impl Prefab<u8> { mount(Douse()); create(flame); }
#[prefab] fn Glove() -> impl Prefab<u8> { with(["hand"], { create(glove) }); }
#[prefab] fn Crowd() -> impl Prefab<u8> { create(npc as [Hero]); }
#[prefab] fn Hat() -> impl Prefab<u8> {
    create(box_, { mount(Torch()) });
    if exists(hand) { move_to(hand, box_); clear(box_.hand.ring); }
}
#[prefab] fn Early() -> impl Prefab<u8> { when!(true => return Ok(())); create(flame); }
#[prefab] fn Given<P: Prefab<u8>>(Torch: fn() -> P) -> impl Prefab<u8> { mount(Torch()); clear(hand); }
#[prefab] fn Older() -> impl Prefab<u8> { mount(Glove()); clear(hand.ring); }
#[model("figure.gltf", slots(head, flame = "hand.r"))] fn Figure(_: &gltf::Node) -> u8 { 0 }
#[shape] struct Lit { flame: () }
#[shape] struct Level { boss: Hero, flame: Option<()>, guest: Option<Hero> }
mod other { #[tree_core::prefab] pub fn Well() -> impl tree_core::Prefab<u8> { create(rope); } }
macro_rules! when { ($test:expr => $then:expr) => { if $test { $then } }; }
use when;
macro_rules! numbered { ($name:ident) => { impl Prefab<u8> for $name {
    fn mount_into(self, b: &mut Builder<u8>) -> Result<()> { b.create_named(self.0, 0).map(drop) }
} }; }
#[derive(Debug)] struct Copy(u8);
numbered!(Copy);
#[derive(Debug)] enum Tool { Saw(u8) }
impl Prefab<u8> for Tool { fn mount_into(self, _: &mut Builder<u8>) -> Result<()> { Ok(()) } }
fn add(path: &'static str, name: &'static str) -> impl Prefab<u8> {
    move |b: &mut Builder<u8>| b.with(path, |b| b.create_named(name, 0).map(drop))
}
fn boss(b: &mut Builder<u8>) -> Result<()> {
    b.create_named("boss", 0).and_then(|id| b.with(id, |b| b.mount(Hero())))
}
"#;

/// Returns a crate with one line for each body, which runs them all.
fn program(name: &str, bodies: &[&str]) -> (tree_tests::Scratch, String) {
    let (scratch, mut source) = (crate::scratch(name), PREFABS.to_owned());
    scratch.write("figure.gltf", include_str!("../../examples/assets/figure.gltf"));
    source += "fn main() { let (yes, no, name) = (true, false, \"hero\");\n";
    for body in bodies {
        // What is before a `=>>` goes in front of the macro.
        let (items, body) = body.split_once("=>>").unwrap_or(("", body));
        writeln!(source, "{{ {items} let _: Tree<u8> = scene!({{ {body} }}).unwrap(); }}").unwrap();
    }
    (scratch, source + "}")
}

/// Each line is a body that compiles and succeeds.
fn accepts(name: &str, bodies: &str) {
    let (scratch, source) = program(name, &bodies.trim().lines().collect::<Vec<_>>());
    scratch.run(&source);
}

/// Each line is a body, and a part of its only error.
fn rejects(name: &str, cases: &str) {
    let (bodies, messages): (Vec<_>, Vec<_>) =
        cases.trim().lines().map(|case| case.rsplit_once(" | ").unwrap()).unzip();
    let (scratch, source) = program(name, &bodies);
    scratch.write("src/main.rs", source);
    let errors = scratch.check();
    for (line, (body, message)) in (PREFABS.lines().count() + 2..).zip(bodies.iter().zip(messages))
    {
        let found: Vec<_> = errors.iter().filter(|error| error.line == line).collect();
        assert!(
            matches!(found[..], [error] if error.message.contains(message)),
            "{body}\n{found:?}"
        );
    }
    assert_eq!(errors.len(), bodies.len(), "{errors:?}");
}

#[test]
fn a_name_that_two_verbs_must_make_is_rejected() {
    rejects(
        "clashes",
        "
        mount(Torch()); mount(Torch()) | already a node `flame` under `root`
        mount(Torch()); create(flame) | already a node `flame`
        create(flame); mount(Lamp()) | already a node `flame`
        create(_, { mount(Torch()) }); create(_, { mount(Lamp()) }) | already a node `flame`
        mount(Lamp()); delete(flame); mount(Lamp()) | already a node `glass`
        mount(Torch()); mount(Hero()); delete(hand); mount(Torch()) | already a node `flame`
        mount(Torch()); if yes { mount(Torch()) } | already a node `flame`
        if yes { mount(Maybe(no)); mount(Torch()) } else { mount(Torch()) } create(flame) | `flame`
        if yes { create(flame) } else { create(flame) } mount(Torch()) | already a node `flame`
        create(a, { create(flame) }); move_to(a.flame, root); mount(Torch()) | `flame`
        mount(Hero()); with(hand, { create(ring) }) | already a node `ring` under `root.hand`
        mount(Hero()); mount(Glove()); mount(Glove()) | already a node `hand.glove` under `root`
        create([name], { mount(Torch()); mount(Torch()) }) | under `root[name]`
        let id = create(a); with(&id, { mount(Torch()); mount(Torch()) }) | already a node `flame`
        anonymous({ mount(Torch()); mount(Torch()) }) | in this `anonymous` block
        mount(Torch()); anonymous({ mount(add(\"self\", \"a\")) }); mount(Torch()) | `flame`
        mount(Figure()); mount(Torch()) | already a node `flame`
        mount(Torch()); mount(Figure()) | already a node `flame`
        mount(Lit(Torch())); create(flame) | already a node `flame`
        mount(Level(boss)); with(boss, { mount(Hero()) }) | already a node `hand`
        use other::Well; =>> mount(Well()); mount(Well()) | already a node `rope`
        for _ in 0..2 { mount(Torch()) } | every pass of this loop creates `flame` under `root`
        for _ in 0..2 { create(_, { mount(Figure()) }) } | every pass
        create(a); while no { with(a, { mount(Lamp()); delete(flame) }) } | creates `glass`
        for _ in 0..2 { loop { mount(Torch()); break } } | every pass
        mount(Torch()); for _ in 0..2 { mount(Torch()) } | already a node `flame`
        ",
    );
}

#[test]
fn a_clash_that_is_not_certain_is_accepted() {
    accepts(
        "no-clashes",
        r#"
        if yes { mount(Torch()) } else { mount(Torch()) }
        if no { mount(Torch()) } mount(Torch())
        mount(Torch()); if yes { delete(flame) } mount(Torch())
        mount(Torch()); if !exists(flame) { mount(Torch()) }
        mount(Lamp()); if !exists(glass) { mount(Lamp()) }
        mount(Torch()); delete([["flame"][0]]); mount(Torch())
        mount(Torch()); create(a); move_to(flame, a); mount(Torch())
        let id = create(_, { mount(Torch()) }); delete(&id); mount(Torch())
        let id = create(_); create(a); move_to(&id, a); with({ mount(Torch()) }); mount(Torch())
        create(hero, { mount(Torch()) }); clear([name]); with(hero, { mount(Torch()) })
        create(a, { mount(Torch()) }); delete(a); create(a, { mount(Torch()) })
        anonymous({ mount(Torch()) }); anonymous({ mount(Torch()) }); mount(Torch())
        create([1], { mount(Torch()) }); create([1 + 1], { mount(Torch()) })
        mount(Maybe(no)); mount(Maybe(yes))
        mount(Torch()); mount(Maybe(no))
        mount(Flash()); mount(Flash()); create(flame)
        mount(Torch()); mount(Douse()); mount(Torch())
        mount(Torch()); mount(Relight()); mount(Relight())
        mount(Torch()); mount(|b: &mut Builder<u8>| b.delete("flame")); mount(Torch())
        mount(Early()); mount(Early())
        mount(Torch()); mount(Lit(Maybe(no))); mount(Lit(Maybe(no)))
        mount(Torch()); mount(Level(|b: &mut Builder<u8>| b.delete("flame").and(boss(b)))); mount(Torch())
        mount(Level(boss)); create(flame); create(guest, { mount(Hero()) })
        mount(Crowd()); with(npc, { create([1], { mount(Hero()) }) })
        #[cfg(any())] mount(Torch()); mount(Torch())
        for _ in 0..2 { mount(Torch()); delete(flame) }
        for _ in 0..2 { clear(self); mount(Torch()) }
        for _ in 0..2 { mount(Torch()); break }
        for _ in 0..2 { mount(Flash()); anonymous({ mount(Torch()) }) }
        for n in 0..2 { if n == 1 { mount(Torch()) } }
        for n in 0..2 { create([n]); with([n], { mount(Torch()) }) }
        for _ in 0..2 { if yes { clear(root); mount(Torch()) } else { mount(Torch()) } }
        for _ in 0..1 { let torch = Torch(); mount(torch) }
        for _ in 0..1 { create(a); mount(Flash()) }
        "#,
    );
}

#[test]
fn a_name_that_nothing_mounted_has_is_rejected() {
    rejects(
        "missing-names",
        "
        mount(Hero()); clear(hand.rign) | no node `rign` under `hand`; did you mean `ring`?
        create(a, { mount(Hero()); with(root, { mount(Torch()) }) }); clear(a.hnad) | did you mean `hand`?
        mount(Figure()); clear(haed) | did you mean `head`?
        mount(Level(boss)); clear(boss.hnad) | did you mean `hand`?
        mount(Crowd()); clear(npc[3].hnad) | did you mean `hand`?
        use other::Well; =>> mount(Well()); clear(rpoe) | did you mean `rope`?
        use other::Well as Pit; =>> mount(Pit()); clear(rpoe) | did you mean `rope`?
        use other::*; =>> mount(Well()); clear(rpoe) | did you mean `rope`?
        create([7], { mount(Hero()) }); clear([7].hnad) | no node `hnad` under `[7]`
        create([7], { mount(Hero()) }); mount(Torch()); clear([7].hnad) | did you mean `hand`?
        mount(Hero()); create([name], { mount(Torch()) }); clear(hand.rign) | did you mean `ring`?
        let _ = scene!(Tree::<u8>::new() as Crowd, { with(npc, { create([7], { mount(Hero()) }) }); clear(npc[7].hnad) }); =>> | `hand`?
        ",
    );
}

#[test]
fn a_name_that_other_code_may_have_made_is_accepted() {
    accepts(
        "partly-known",
        r#"
        mount(Hero()); let id = create(_, { create(cape) }); move_to(&id, hand); clear(hand.cape)
        create(hero, { mount(Hero()); with(root, { mount(add("hero", "cape")) }); clear(cape) })
        create(hero, { mount(Hero()); with(root[name], { create(cape) }); clear(cape) })
        create([name], { mount(Hero()); with(root.hero, { create(cape) }); clear(cape) })
        create(hero, { mount(Hero()) }); create([name.len()]); with([name], { create(cape) }); clear(hero.cape)
        if no { create(hero, { mount(Hero()) }) } else { create([name], { create(cape) }) } clear(hero.cape)
        create(hero, { create(a, { create(b) }) }); create([name.len()], { create(a, { mount(Hero()) }) }); clear([name].a.b)
        create(a); 'a: { delete(a); mount(add("self", "a")); mount(add("a", "b")); if yes { break 'a } delete(a); create(a, { mount(Hero()) }) } clear(a.b)
        mount(Level(boss)); mount(add("self", "cape")); clear(cape)
        mount(Level(boss)); mount(add("boss", "cape")); clear(boss.cape)
        mount(Hero()); mount(Level(|b: &mut Builder<u8>| b.mount(add("hand", "cape")).and(boss(b)))); clear(hand.cape)
        mount(Crowd()); with(npc, { create([1], { mount(Torch()) }) }); mount(Flash()); clear(npc[1].flame)
        mount(Hero()); mount(Hat())
        mount(Hero()); mount(Older())
        mount(Given(Hero))
        mount(Hero()); #[cfg(any())] mount(Torch()); if cfg!(any()) { clear(flame) }
        let mut tree: Tree<u8> = scene!({ create(old) }).unwrap(); scene!(tree, { mount(Level(boss)); clear(old) }).unwrap(); =>>
        mount(Copy(1)); mount(Copy(2)); mount(Torch()); clear([1])
        use Tool::*; =>> mount(Saw(1)); mount(Saw(2))
        #[derive(Debug)] struct Rope(u8); numbered!(Rope); =>> mount(Rope(1)); mount(Rope(2))
        #[derive(Debug)] struct Torch(u8); numbered!(Torch); =>> mount(Torch(1)); mount(Torch(2))
        #[prefab] fn Torch() -> impl Prefab<u8> { create(oil); } =>> mount(Torch()); create(flame); clear(oil)
        use other::Well as Torch; =>> mount(Torch()); clear(rope)
        "#,
    );
}

#[test]
fn the_expansions_compile_where_non_snake_case_is_forbidden() {
    let scratch = crate::scratch("snake-case");
    scratch.write("figure.gltf", include_str!("../../examples/assets/figure.gltf"));
    scratch.run(
        r#"use tree_core::*;
        #[prefab] fn Torch() -> impl Prefab<u8> { create(flame); }
        #[forbid(non_snake_case)]
        mod strict {
            use super::*;
            #[shape] struct Level { flame: () }
            #[model("figure.gltf", slots(head))] fn figure(_: &gltf::Node) -> u8 { 0 }
            #[prefab] fn gate() -> impl Prefab<u8> { mount(Torch()); create(bar); clear(flame); }
            pub fn build() -> Result<()> {
                let mut tree = scene!({ mount(Level(gate())); clear(flame); mount(figure()) })?;
                scene!(tree as Level, { with(flame, |node: &u8| { mount(Torch()); clear(flame); let _ = node; }) })
            }
        }
        fn main() { strict::build().unwrap() }"#,
    );
}
