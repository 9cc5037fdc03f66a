//! A user's crate that is as unlike ours as it can be: edition 2021, `tree-core` under another name,
//! and no prelude. The behaviour tests run what it builds.

#![no_std]
#![no_implicit_prelude]
#![deny(warnings)]
// An `allow` in an expansion would clash with these.
#![forbid(unused_imports, unused_mut, unused_assignments, unused_macros, unused_variables)]
#![forbid(dead_code, unreachable_code, unreachable_pub, missing_docs, non_local_definitions)]
#![forbid(non_camel_case_types, missing_debug_implementations)]

/// A prefab that borrows its argument, which edition 2021 does not capture by itself.
#[::scenes::prefab(crate = ::scenes)]
pub fn Sign(text: &str) -> impl ::scenes::Prefab<usize> {
    create(board = text.len(), { mount(Nail()) });
}

#[::scenes::prefab(crate = ::scenes)]
fn Nail() -> impl ::scenes::Prefab<usize> {
    create(nail);
}

/// A declared shape.
#[::scenes::shape(crate = ::scenes)]
pub struct Inn {
    sign: Sign,
    guests: Option<[Keeper]>,
}

#[::scenes::model("../../examples/assets/figure.gltf", slots(hand = "hand.r"), crate = ::scenes)]
fn Keeper(node: &::scenes::gltf::Node) -> usize {
    node.index
}

/// Builds an `Inn`.
#[::scenes::prefab(crate = ::scenes)]
pub fn Yard() -> impl ::scenes::Prefab<usize> {
    create(sign, { mount(Sign("inn")) });
    create(keeper, { mount(Keeper()) });
    clear(keeper.hand);
}

/// Uses every verb.
///
/// # Errors
///
/// If a verb fails.
pub fn every_verb(id: u8) -> ::scenes::Result<::scenes::Tree<usize>> {
    let mut tree = ::scenes::scene!({
        create(a, |a| {
            create(_ = 1);
            with(|inner| *inner += *a);
            mount(Sign("inn"));
            *a = 5;
        });
        create([id]);
        anonymous({ create(hidden) });
    })?;
    ::scenes::scene!(tree, {
        move_to([id], a);
        if exists(a[id]) {
            clear(a[id]);
        }
        with(a as Sign, {
            mount(|_: &mut ::scenes::Builder<usize>| ::core::result::Result::Ok(()));
            with(["board"].nail, {});
        });
        delete(&::scenes::path!(a.board.nail));
    })?;
    tree[::scenes::path!(a[id])] = 9;
    ::core::result::Result::Ok(tree)
}
