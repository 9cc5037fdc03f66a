//! Times a frame in which part of a scene moves, beside Bevy's own transform systems.
//!
//! Bevy is measured in its serial and its threaded build, each with the NPCs as roots and under one
//! layer. Each measurement runs in a process of its own, and the contenders take turns. The words
//! `bevy`, `culling`, `hitches` and `growth` pick tables.

mod alone;
mod bevy;
mod ours;
mod scene;

use std::path::{Path, PathBuf};
use std::process::Command;

use tree_benches::{Samples, timed};

use crate::scene::{Game, Scene, Written};

const NPCS: usize = 10_000;
const ROUNDS: usize = 5;

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, contender, age] = &words[..]
        && flag == "--one"
    {
        return match contender.as_str() {
            "ours" => run(ours::Ours::new(), age),
            layout => run(bevy::Bevy::new(layout == "layer"), age),
        };
    }
    let tables: [(&str, fn()); 4] = [
        ("bevy", beside_bevy),
        ("culling", alone::culling),
        ("hitches", alone::hitches),
        ("growth", alone::growth),
    ];
    for (name, table) in tables {
        if words.is_empty() || words.iter().any(|word| word == name) {
            table();
        }
    }
}

/// Prints the median frame for each kind of write, and then a checksum.
fn run(scene: impl Scene, age: &str) {
    let mut game = Game::new(scene, NPCS);
    if age == "churned" {
        game.churn();
    }
    for (written, _) in Written::ALL {
        let nodes = game.pick(written);
        let frames: Samples =
            (0..41).map(|_| timed(|| game.scene.frame(nodes.as_deref())).0).collect();
        print!("{} ", frames.median());
    }
    println!("{}", game.checksum());
}

/// A program cannot hold both builds of Bevy, so this one builds itself again.
fn threaded_build() -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let arguments =
        "build --quiet --release --bin frames --features threaded --target-dir target/threaded";
    let built = Command::new(env!("CARGO")).args(arguments.split(' ')).current_dir(folder).status();
    assert!(built.unwrap().success());
    folder.join("target/threaded/release/frames")
}

fn beside_bevy() {
    let (serial, threaded) = (std::env::current_exe().unwrap(), threaded_build());
    let contenders = [
        (&serial, "ours"),
        (&serial, "roots"),
        (&serial, "layer"),
        (&threaded, "roots"),
        (&threaded, "layer"),
    ];
    println!(
        "\n| Written each frame | tree-core | Bevy, serial | Bevy, threaded | Faster Bevy ÷ ours |"
    );
    println!("| --- | ---: | ---: | ---: | ---: |");
    for age in ["fresh", "churned"] {
        let (mut times, mut agreed) = (<[[Samples; 5]; 4]>::default(), None);
        for _ in 0..ROUNDS {
            for (column, (program, contender)) in contenders.into_iter().enumerate() {
                let output =
                    Command::new(program).args(["--one", contender, age]).output().unwrap();
                assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
                let text = String::from_utf8(output.stdout).unwrap();
                let mut numbers = text.split_whitespace().map(|it| it.parse::<f64>().unwrap());
                times.iter_mut().for_each(|row| row[column].push(numbers.next().unwrap()));
                let sum = numbers.next().unwrap();
                assert_eq!(*agreed.get_or_insert(sum), sum, "{contender} disagrees");
            }
        }
        for ((_, title), [ours, a, b, c, d]) in Written::ALL.into_iter().zip(&times) {
            let (serial, threaded) = (faster(a, b), faster(c, d));
            let ratio = faster(serial, threaded).median() / ours.median();
            println!("| {title}, {age} | {ours} | {serial} | {threaded} | {ratio:.1} |");
        }
    }
}

fn faster<'a>(a: &'a Samples, b: &'a Samples) -> &'a Samples {
    if a.median() < b.median() { a } else { b }
}
