//! Builds a village, then plays a few moments of a game in it.

use std::fmt;

use tree_core::{AsPath, Prefab, Result, Tree, path, prefab, scene};

/// What each node holds. The type is yours: the tree asks nothing of it.
#[derive(Default)]
struct Node {
    mesh: &'static str,
    /// Metres above the parent.
    height: f32,
    /// Metres above the ground, which `propagate` works out.
    world_height: f32,
}

fn mesh(mesh: &'static str, height: f32) -> Node {
    Node { mesh, height, world_height: 0.0 }
}

/// The game only ever needs the hand, so only the hand has a name.
#[prefab]
fn Character(clothes: &'static str) -> impl Prefab<Node> {
    create(_ = mesh(clothes, 1.0), {
        create(_ = mesh("head", 0.6));
        create(_ = mesh("arm", 0.4), { create(left_hand = mesh("hand", -0.5)) });
    });
}

#[prefab]
fn Torch(sparks: u8) -> impl Prefab<Node> {
    create(_ = mesh("stick", 0.2), {
        create(flame = mesh("fire", 0.4), {
            for spark in 0..sparks {
                create(_ = mesh("spark", 0.1 * f32::from(spark)));
            }
        });
    });
}

#[prefab]
fn House(storeys: u8) -> impl Prefab<Node> {
    create(_ = mesh("walls", 0.0), {
        create(_ = mesh("roof", 3.0 * f32::from(storeys)));
        // Both torches name their flame. `anonymous` drops the names, so they cannot clash.
        for _ in 0..2 {
            anonymous({ mount(Torch(3)) });
        }
    });
}

/// Its names are its shape. Below, `as Village` has the compiler check every path against them.
#[prefab]
fn Village() -> impl Prefab<Node> {
    create(street, {
        create(hero, { mount(Character("armour")) });
        for storeys in [1, 2, 1, 3, 2] {
            mount(House(storeys));
        }
    });
    // Whoever goes down there is a `Character`.
    create(cellar as [Character] = mesh("vault", -3.0));
    create(npc, {
        for id in 0..100 {
            create([id], { mount(Character("tunic")) });
        }
    });
}

fn main() -> Result<()> {
    let mut tree = scene!({ mount(Village()) })?;
    println!("A village of {} nodes:", tree.len());
    println!("{}", tree.outline().labels(|_, node| node.mesh).max_depth(2).max_children(3));

    // Paths skip anonymous nodes, so neither the body nor the arm is in the way.
    scene!(tree as Village, { with(street.hero.left_hand, { create(_ = mesh("sword", 0.3)) }) })?;
    show(&mut tree, "The hero draws a sword", path!(Village, street.hero))?;

    scene!(tree as Village, {
        clear(street.hero.left_hand);
        with(street.hero.left_hand, { mount(Torch(2)) });
        move_to(street.hero, cellar);
    })?;
    show(
        &mut tree,
        "The hero swaps it for a torch and goes down",
        path!(Village, cellar["hero"].left_hand),
    )?;

    let before = tree.len();
    scene!(tree as Village, { delete(npc[17]) })?;
    println!("\nVillager 17 leaves, and takes {} nodes along.", before - tree.len());

    // A computed name is checked when it is used. The second verb fails, so the first is undone.
    let typed_by_the_player = "heor";
    let failed = scene!(tree as Village, {
        delete(npc[18]);
        clear(cellar[typed_by_the_player].left_hand);
    });
    if let Err(error) = failed {
        println!("\nA misspelt edit changes nothing:\n{error}");
        println!("Villager 18 is still there: {}", tree.contains(path!(Village, npc[18])));
    }
    Ok(())
}

/// Updates the world heights, as a game would each frame, and prints one subtree.
fn show(tree: &mut Tree<Node>, title: &str, path: impl AsPath + fmt::Display) -> Result<()> {
    tree.propagate(|parent, child| child.world_height = parent.world_height + child.height);
    let outline = tree.outline().subtree(tree.find(&path)?);
    let label =
        |_, node: &Node| format!("{} at {:.1} m", node.mesh, node.world_height).trim().to_owned();
    println!("\n{title} (`{path}`):\n{}", outline.labels(label));
    Ok(())
}
