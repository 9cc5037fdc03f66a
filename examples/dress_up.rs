//! Characters made of a glTF model and prefabs, whose weapons and armour are swapped through typed slots.
//!
//! Every path below is checked by the compiler. Rename the bone `hand.l` in `assets/figure.gltf`, or
//! the slot `left_hand` in `Body`, and `cargo check` points at each place that has to follow.

use tree_core::{AsPath, Prefab, Result, Tree, gltf, model, path, prefab, scene};

#[derive(Default)]
struct Part {
    mesh: &'static str,
    attack: u32,
    defence: u32,
}

fn part(mesh: &'static str) -> Part {
    Part { mesh, ..Part::default() }
}

/// The file is read when this is compiled. Its other bones are anonymous, so paths skip them.
#[model("assets/figure.gltf", slots(head, left_hand = "hand.l", right_hand = "hand.r"))]
fn Body(node: &'static gltf::Node) -> Part {
    part(node.name.as_deref().unwrap_or_default())
}

#[prefab]
fn Sword(attack: u32) -> impl Prefab<Part> {
    create(_ = Part { attack, ..part("sword") }, { create(socket) });
}

#[prefab]
fn Armour(mesh: &'static str, defence: u32) -> impl Prefab<Part> {
    create(_ = Part { defence, ..part(mesh) });
}

/// A `Body` with more in it. Its shape has the body's slots, and the sword's under one of them.
#[prefab]
fn Knight() -> impl Prefab<Part> {
    mount(Body());
    with(right_hand, { mount(Sword(5)) });
    with(head, { mount(Armour("coif", 4)) });
}

#[prefab]
fn Party() -> impl Prefab<Part> {
    create(hero, { mount(Knight()) });
    create(squires, {
        for name in ["Ash", "Birch"] {
            create([name], { mount(Body()) });
        }
    });
    create(guests as [Body]);
}

/// Works on anyone who has a `Body`, wherever they are.
fn put_on(tree: &mut Tree<Part>, who: impl AsPath, armour: impl Prefab<Part>) -> Result<()> {
    scene!(tree, {
        with(&who as Body, {
            clear(head);
            with(head, { mount(armour) });
        });
    })
}

fn main() -> Result<()> {
    let mut tree = scene!({ mount(Party()) })?;
    report(&tree, "The party sets out")?;

    scene!(tree as Party, {
        with(hero.right_hand.socket, { create(_ = Part { attack: 3, ..part("ruby") }) });
        with(hero.left_hand, { mount(Armour("shield", 2)) });
        with(squires["Ash"].right_hand, { mount(Sword(2)) });
        with(guests, { create(["Rowan"], { mount(Body()) }) });
    })?;
    put_on(&mut tree, path!(Party, hero), Armour("helmet", 9))?;
    put_on(&mut tree, path!(Party, guests["Rowan"]), Armour("hood", 1))?;
    report(&tree, "After the market")?;

    let hero = tree.find(path!(Party, hero))?;
    println!("{}", tree.outline().subtree(hero).labels(|_, part| part.mesh));
    Ok(())
}

fn report(tree: &Tree<Part>, title: &str) -> Result<()> {
    println!("{title}:");
    let squires = tree.children(tree.find(path!(Party, squires))?);
    let guests = tree.children(tree.find(path!(Party, guests))?);
    for who in [tree.find(path!(Party, hero))?].into_iter().chain(squires).chain(guests) {
        let total =
            |stat: fn(&Part) -> u32| tree.descendants(who).map(|id| stat(&tree[id])).sum::<u32>();
        let name = tree.name(who).unwrap_or_default();
        println!(
            "  {name:6} attack {:2}, defence {:2}",
            total(|part| part.attack),
            total(|part| part.defence)
        );
    }
    println!();
    Ok(())
}
