//! Times `tree-core` beside the crates that a game would use instead, and prints tables.
//!
//! Each measurement runs in a process of its own, so that it starts on a fresh heap, and the
//! contenders take turns. Words as arguments pick the rows that have them, and `--chart FILE` draws
//! the first table.

mod arenas;
mod bevy;
mod by_hand;
mod chart;
mod flat;
mod game;
mod named;
mod ours;
mod scene;
mod work;

use std::process::Command;

use tree_benches::{Samples, compare, heading};

use crate::named::Named;
use crate::work::{Outcome, Work};

const ROUNDS: usize = 9;

type Run = fn(Work) -> Option<Outcome>;

const CONTENDERS: [(&str, Run); 7] = [
    ("tree-core", Work::run::<ours::Ours>),
    ("indextree", Work::run::<Named<arenas::IndexTree>>),
    ("ego-tree", Work::run::<Named<arenas::EgoTree>>),
    ("slab_tree", Work::run::<Named<arenas::SlabTree>>),
    ("bevy_ecs", Work::run::<Named<bevy::Bevy>>),
    ("flat array", Work::run_flat),
    ("by hand", Work::run::<by_hand::ByHand>),
];
const RIVALS: [usize; 5] = [0, 1, 2, 3, 4];
const FLAT: usize = 5;
const BY_HAND: usize = 6;

fn main() {
    let mut words: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, row, contender] = &words[..]
        && flag == "--one"
    {
        let [row, contender] = [row, contender].map(|number| number.parse::<usize>().unwrap());
        if let Some(Outcome { figure, checksum }) = CONTENDERS[contender].1(Work::ALL[row].0) {
            println!("{figure} {checksum}");
        }
        return;
    }
    let flag = words.iter().position(|word| word == "--chart");
    let chart = flag.and_then(|at| words.drain(at..).nth(1));
    let rows = |wanted: fn(Work) -> bool| {
        let is_picked = |title: &str| words.is_empty() || words.iter().any(|it| title.contains(it));
        let rows = Work::ALL.iter().enumerate();
        let rows = rows.filter(|(_, (work, title))| wanted(*work) && is_picked(title));
        rows.map(|(row, (_, title))| (row, *title)).collect::<Vec<_>>()
    };

    let ratios = against_peers(&rows(|work| !work.is_memory()));
    if let Some(file) = chart {
        std::fs::write(file, chart::svg(&ratios)).unwrap();
    }
    heading("flat array", "tree-core");
    for (row, title) in rows(|work| matches!(work, Work::Propagate { .. })) {
        let [flat, ours] = measure(row, [FLAT, 0], ROUNDS).map(Option::unwrap);
        compare(title, &flat, &ours);
    }
    heading("`Builder` by hand", "`scene!`");
    for (row, title) in rows(|work| {
        matches!(work, Work::Build { reserves: false } | Work::SwapWeapon | Work::Respawn)
    }) {
        let [by_hand, ours] = measure(row, [BY_HAND, 0], ROUNDS).map(Option::unwrap);
        compare(title, &by_hand, &ours);
    }
    println!("\n| Heap | {} |\n| --- |{}", names(), " ---: |".repeat(RIVALS.len()));
    for (row, title) in rows(Work::is_memory) {
        let figures = measure(row, RIVALS, 1);
        println!("| {title} | {} |", cells(&figures, |it| format!("{:.2}", it.median())));
    }
}

fn names() -> String {
    RIVALS.map(|rival| CONTENDERS[rival].0).join(" | ")
}

fn cells(figures: &[Option<Samples>], show: impl Fn(&Samples) -> String) -> String {
    let cells = figures.iter().map(|figure| figure.as_ref().map_or("–".to_owned(), &show));
    cells.collect::<Vec<_>>().join(" | ")
}

fn against_peers<'a>(rows: &[(usize, &'a str)]) -> Vec<(&'a str, f64)> {
    println!("| Work | {} | Fastest peer ÷ ours |", names());
    println!("| --- |{}", " ---: |".repeat(RIVALS.len() + 1));
    let print = |&(row, title): &(usize, &'a str)| {
        let times = measure(row, RIVALS, ROUNDS);
        let fastest = times[1..].iter().flatten().map(Samples::median).fold(f64::MAX, f64::min);
        let ratio = fastest / times[0].as_ref().unwrap().median();
        println!("| {title} | {} | {ratio:.2} |", cells(&times, Samples::to_string));
        (title, ratio)
    };
    rows.iter().map(print).collect()
}

/// The figures of each contender that can do the work of this row. All must give the same result.
fn measure<const N: usize>(row: usize, who: [usize; N], rounds: usize) -> [Option<Samples>; N] {
    let (mut results, mut agreed) = ([const { None::<Samples> }; N], None);
    for _ in 0..rounds {
        for (contender, figures) in who.into_iter().zip(&mut results) {
            let mut child = Command::new(std::env::current_exe().unwrap());
            let output =
                child.args(["--one", &row.to_string(), &contender.to_string()]).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            if let Some((figure, sum)) = String::from_utf8(output.stdout).unwrap().split_once(' ') {
                let name = CONTENDERS[contender].0;
                assert_eq!(agreed.get_or_insert(sum.to_owned()), sum, "{name} disagrees");
                figures.get_or_insert_default().push(figure.parse().unwrap());
            }
        }
    }
    results
}
