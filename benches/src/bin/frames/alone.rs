//! The rows in which `tree-core` is held against itself: culling, hitches and growth.

use cpu_time::ThreadTime;
use tree_benches::{Samples, compare, heading, take_turns, timed};
use tree_core::glam::camera::rh::proj::directx::perspective;
use tree_core::spatial::{Frustum, Spatial};

use crate::NPCS;
use crate::ours::Ours;
use crate::scene::{Game, Written};

fn game(npcs: usize, is_churned: bool) -> Game<Ours> {
    let mut game = Game::new(Ours::new(), npcs);
    if is_churned {
        game.churn();
    }
    game.scene.tree.update_spatial();
    game
}

/// Runs several frames in a row, as a game would, so that the other contender does not empty the cache.
fn median_of(mut frame: impl FnMut()) -> f64 {
    (0..21).map(|_| timed(&mut frame).0).collect::<Samples>().median()
}

pub fn culling() {
    let frustum = Frustum::from_view_projection(perspective(0.76, 1.0, 0.1, 1000.0));
    heading("`update_spatial` and `visible`", "`update_transforms`, and testing every box");
    for (is_churned, title) in [(false, "fresh"), (true, "churned")] {
        let [mut partial, mut full] = [(); 2].map(|()| game(NPCS, is_churned));
        let moving = partial.pick(Written::Tops(100));
        let (mut culled, mut tested) = (0, 0);
        let mut partial = || {
            partial.scene.write(moving.as_deref());
            partial.scene.tree.update_spatial();
            culled = partial.scene.tree.visible(&frustum).count();
        };
        let mut full = || {
            full.scene.write(moving.as_deref());
            full.scene.tree.update_transforms();
            let boxes =
                full.scene.tree.iter().filter_map(|(_, node)| {
                    Some(node.bounds()?.transformed(node.transform().world()))
                });
            tested = boxes.filter(|&bounds| frustum.intersects(bounds)).count();
        };
        let [fast, slow] =
            take_turns(9, [&mut || median_of(&mut partial), &mut || median_of(&mut full)]);
        assert_eq!(culled, tested);
        compare(&format!("100 NPCs move, {title}, {culled} nodes in view"), &fast, &slow);
    }
}

pub fn hitches() {
    let cpu_time = |work: &mut dyn FnMut()| {
        let start = ThreadTime::now();
        work();
        start.elapsed().as_secs_f64()
    };
    // The edits are the same in each run, so a frame's least time is its own, without the machine's.
    let (mut least, mut worst) = ([f64::MAX; 10_000], Samples::default());
    for _ in 0..3 {
        let (mut game, mut slowest) = (game(NPCS, false), 0.0_f64);
        for least in &mut least {
            let seconds = cpu_time(&mut || {
                game.edit(100);
                game.scene.tree.update_transforms();
            });
            (*least, slowest) = (least.min(seconds), slowest.max(seconds));
        }
        worst.push(slowest);
    }
    let least: Samples = least.into_iter().collect();
    let [median, slowest] = [least.median(), least.max()].map(|it| Samples::from_iter([it]));
    println!("\n10,000 frames of 100 edits: the median takes {median}, and the slowest {worst}.");
    println!("By each frame's best of three runs, the slowest takes {slowest}.");
}

pub fn growth() {
    heading("200,000 nodes", "2,000,000 nodes");
    let mut games = [NPCS, 10 * NPCS].map(|npcs| game(npcs, false));
    for (has_bounds, title) in [(false, "`update_transforms`"), (true, "`update_spatial`")] {
        let [mut small, mut large] = games.each_mut().map(|game| {
            let moving = game.pick(Written::Tops(100));
            move || {
                let frame = || {
                    game.scene.write(moving.as_deref());
                    let tree = &mut game.scene.tree;
                    if has_bounds { tree.update_spatial() } else { tree.update_transforms() }
                };
                median_of(frame)
            }
        });
        let [small, large] = take_turns(31, [&mut small, &mut large]);
        compare(&format!("100 NPCs move, and {title}"), &small, &large);
    }
}
