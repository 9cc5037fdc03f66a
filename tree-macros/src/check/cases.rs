//! Small bodies with what the checker says of each. Random programs seldom hit these corners, and
//! cannot judge the wording.

use quote::ToTokens;

use super::Start::{self, ExistingTree, NewTree, Prefab};
use crate::errors::Errors;
use crate::syntax::Scene;

/// Returns how many errors `code` has, and all their text.
fn verdict(start: Start, code: &str) -> (usize, String) {
    let mut errors = Errors::default();
    let body = Scene::parse(format!("krate {{ {code} }}").parse().unwrap(), &mut errors).body;
    let rejected = super::check(&body, start, &mut errors).rejected;
    assert_eq!(rejected.len(), errors.len(), "{code}");
    (errors.len(), errors.to_token_stream().to_string())
}

/// Each line is a body with one mistake, followed by texts that its error must have. A text after
/// `!` must be absent.
#[track_caller]
fn rejects(start: Start, cases: &str) {
    for case in cases.trim().lines() {
        let mut parts = case.trim().split(" | ");
        let (count, text) = verdict(start, parts.next().unwrap());
        let fits = |part: &str| {
            part.strip_prefix('!').map_or(text.contains(part), |it| !text.contains(it))
        };
        assert!(count == 1 && parts.all(fits), "{case}\n{text}");
    }
}

#[track_caller]
fn accepts(start: Start, cases: &str) {
    cases.trim().lines().for_each(|code| assert_eq!(verdict(start, code).1, "", "{code}"));
}

#[test]
fn what_both_branches_or_every_pass_leave_is_known() {
    rejects(
        NewTree,
        "
        create(a); if x { delete(a) } else { clear(root) } with(a, {}) | no node `a`
        if x { create(a) } else { create(a) } create(a) | already a node `a`
        if x { create(a) } with(b, {}) | no node `b`
        for _ in x { create(a) } | every pass of this loop creates `a` under `root`
        for _ in x { if y { create(a) } else { create(b) } create(c) } | creates `c`
        for _ in x { for _ in y { delete(a) } } | no node `a`
        for _ in v { for _ in w { for _ in x { for _ in y { for _ in z { delete(a) } } } } } | `a`
        for _ in x { create(a); with(b, {}); delete(a) } | no node `b`
    ",
    );
    accepts(
        NewTree,
        r#"
        for _ in x { create(["a"]) }
        for _ in x { #[cfg(y)] create(a); }
        for _ in x { if y { clear(root); create(a) } else { create(a) } }
        for _ in u { for _ in v { for _ in w { for _ in x { for _ in y { loop { if z { delete(a) } else { create(a) } } } } } } }
    "#,
    );
    let (count, _) =
        verdict(NewTree, "for _ in x { delete(a); for _ in y { delete(b) } delete(c) }");
    assert_eq!(count, 3);
}

#[test]
fn a_computed_name_or_a_mount_blinds_only_where_it_may_reach() {
    rejects(
        NewTree,
        "
        create(a); create([x]); create(a) | already a node `a`
        create(a); create([x], { create(b) }); delete(a.b) | no node `b` under `root.a`
        create(a); create([x], { mount(p) }); delete(a.b) | no node `b` under `root.a`
        create([x], { with(root, { create(a) }); delete(b) }) | no node `b` under `root[x]`
        create([x], { with(root, { create([y]) }); delete(b) }) | no node `b` under `root[x]`
        create(a); create(b); with(a, { create([x], { create(c) }) }); delete(b.c) | no node `c`
        with([x], { create(a); create(a) }) | already a node `a` under `root[x]`
        create(a); create(b, { create([x], { with(root.a, { mount(p) }); delete(c) }) }) | no node `c`
        with(&id, { create(a); create(a) }) | already a node `a` under `&id`
        anonymous({ delete(a) }) | no node `a` in this `anonymous` block | no name has been created
        anonymous({ delete(root.a) }) | `root` is out of reach
    ",
    );
    accepts(
        NewTree,
        "
        create(a); with([x], { create(b) }); delete(a.b)
        create([x], { with(root[y], { create(b) }); delete(b) })
        create(a, { create([x], { with(root.a, { mount(p) }); delete(b) }) })
        create(a); with(&id, { create(b) }); delete(a.b)
        create(a); create(b); let id = create(); move_to(&id, a); with({ create(b) })
        create(a); let id = create(); move_to(&id, a); clear(root.a); create(); with({})
        create(a); let id = create(); move_to(&id, a); create(b); with({ delete(c) })
    ",
    );
}

#[test]
fn an_existing_tree_is_known_from_what_the_body_does_to_it() {
    rejects(
        ExistingTree,
        "
        clear(a); delete(a.b) | no node `b` under `root.a` | `clear(a)` left nothing there
        with(a.b, {}); clear(a); delete(a.b) | `clear(a)` left nothing there
        delete(a.b); clear(a); delete(a.b) | `delete(a.b)` deleted it | use it before that
        move_to(a, b); delete(a) | `move_to(a, b)` moved it away | did you mean `root.b.a`?
        with(a, {}); create(a) | `with(a, …)` has used the first one | !anonymous node has
        move_to(b.a, root); create(a) | moved the first one there
        move_to(b, a); create(a) | has used the first one
        create(17); create(17) | `create(17)` created the first one | choose another name
        create(_, { create(a) }); create(a) | an anonymous node has no scope
        create(a); create(_, { create(a) }) | an anonymous node has no scope
        create(_, { create(a) }); move_to(b.a, root) | move that one first | !anonymous node has
    ",
    );
    rejects(
        Prefab,
        "
        delete(a) | checked as if its node started empty
        clear(root); delete(a) | left nothing there
        with(root as Shape, { create(a); delete(a.b) }) | no node `b`
        clear(root); with(root as Shape, { delete(a) }) | left nothing there
    ",
    );
    accepts(
        Prefab,
        r#"
        delete(["a"].b)
        with(root as Shape, { delete(a) })
    "#,
    );
}

#[test]
fn a_locked_verb_names_what_is_open() {
    rejects(
        ExistingTree,
        "
        delete(root) | cannot delete the root | write `clear(root)`
        move_to(root, a) | cannot move the root | !clear(root)
        with(a, { delete(root.a) }) | cannot delete `root.a` while it is open
        with(a.b, { delete(root.a) }) | while `root.a.b` is open
        with(a, { create(_, { clear(root.a) }) }) | while an anonymous node under `root.a` is open
        create(_, { delete(self) }) | cannot delete `self` while it is open
        move_to(a, a) | cannot move `root.a` under itself | !inside it
        move_to(a, a.b) | `root.a.b` is inside it
        create(); clear(self); with({}) | `clear(self)` deleted it
    ",
    );
    accepts(ExistingTree, "create(); clear(a); with({})");
}

#[test]
fn a_missing_name_gets_the_most_useful_hint() {
    rejects(NewTree, "
        create(hand); delete(hnad) | did you mean `hand`?
        create(hand); delete(HAND) | did you mean `hand`?
        create(hand); delete(han) | did you mean `hand`?
        create(hand); delete(hands) | did you mean `hand`?
        create(hand); delete(band) | did you mean `hand`?
        create(hand); delete(bald) | the names there are `hand` | !…
        create(hand); delete(anhd) | !did you mean
        create(shield); create(shells); delete(sheild) | did you mean `shield`?
        create(shield); delete(hsiedl) | did you mean `shield`?
        create(shield); delete(hseixy) | !did you mean
        create(117); delete([118]) | !did you mean
        create(a, { create(hand) }); delete(hand) | did you mean `root.a.hand`?
        create(a); create(b); create(c); create(d); create(e); create(f); create(g); delete(hand) | `f`, …
        create(hand); with(hnad, {}); with(hnad, {}) | did you mean `hand`?
    ");
    let (count, text) = verdict(NewTree, "with(hand, {}); with(hands, {})");
    assert!(count == 2 && !text.contains("did you mean"), "{text}");
}

#[test]
fn exists_leaves_only_its_own_path_to_run_time() {
    accepts(
        NewTree,
        "
        if exists(a) { delete(a) }
        if exists(root.a.b) { delete(a.b.c) }
        anonymous({ if exists(a) { delete(a) } })
    ",
    );
    rejects(
        NewTree,
        "
        if exists(a) { delete(b) } | no node `b`
        create(a); if exists(a) { delete(a.b) } | no node `b`
        if x {} else { create(a) } delete(a.b) | no node `b`
    ",
    );
}
