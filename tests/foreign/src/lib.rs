//! A user's crate that is as unlike ours as it can be: edition 2021, `tree-core` under another name,
//! and no prelude. The behaviour tests run what it builds.

#![no_std]
#![no_implicit_prelude]
#![deny(warnings)]

/// A prefab that borrows its argument, which edition 2021 does not capture by itself.
#[::scenes::prefab(crate = ::scenes)]
pub fn Sign(text: &str) -> impl ::scenes::Prefab<usize> {
    create(board = text.len(), { mount(Nail()) });
}

#[::scenes::prefab(crate = ::scenes)]
fn Nail() -> impl ::scenes::Prefab<usize> {
    create(nail);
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
        delete(&::scenes::path!(a.board.nail));
    })?;
    tree[::scenes::path!(a[id])] = 9;
    ::core::result::Result::Ok(tree)
}
