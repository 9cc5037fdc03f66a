//! Times `tree-core` beside the crates that a game would use instead, and prints a table.
//!
//! Each measurement runs in a process of its own, so that it starts on a fresh heap, and the
//! contenders take turns. Arguments, if any, pick rows by their first word.

mod arenas;
mod named;
mod ours;
mod scene;
mod work;

use std::process::Command;

use tree_benches::Samples;

use crate::named::Named;
use crate::work::{Outcome, Work};

const ROUNDS: usize = 7;

type Run = fn(Work) -> Option<Outcome>;

const CONTENDERS: &[(&str, Run)] = &[
    ("tree-core", Work::run::<ours::Ours>),
    ("indextree", Work::run::<Named<arenas::IndexTree>>),
    ("ego-tree", Work::run::<Named<arenas::EgoTree>>),
];

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, row, contender] = &args[..]
        && flag == "--one"
    {
        let (work, run) = (
            Work::ALL[row.parse::<usize>().unwrap()].0,
            CONTENDERS[contender.parse::<usize>().unwrap()].1,
        );
        if let Some(Outcome { seconds, checksum }) = run(work) {
            println!("{seconds} {checksum}");
        }
        return;
    }
    let names: Vec<_> = CONTENDERS.iter().map(|(name, _)| *name).collect();
    println!("| Work | {} | Fastest peer ÷ ours |", names.join(" | "));
    println!("| --- |{}", " ---: |".repeat(names.len() + 1));
    for (row, (_, title)) in Work::ALL.iter().enumerate() {
        if args.is_empty() || args.iter().any(|word| title.starts_with(word)) {
            let results = measure(row);
            let cells: Vec<_> = results
                .iter()
                .map(|times| times.as_ref().map_or("–".to_owned(), Samples::to_string))
                .collect();
            let fastest =
                results[1..].iter().flatten().map(Samples::median).fold(f64::INFINITY, f64::min);
            println!(
                "| {title} | {} | {:.2} |",
                cells.join(" | "),
                fastest / results[0].as_ref().unwrap().median()
            );
        }
    }
}

/// The times of each contender that can do the work of this row.
fn measure(row: usize) -> Vec<Option<Samples>> {
    let mut results = vec![None::<Samples>; CONTENDERS.len()];
    let mut agreed = None;
    for _ in 0..ROUNDS {
        for (contender, times) in results.iter_mut().enumerate() {
            let mut child = Command::new(std::env::current_exe().unwrap());
            let output =
                child.args(["--one", &row.to_string(), &contender.to_string()]).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            if let Some((seconds, checksum)) =
                String::from_utf8(output.stdout).unwrap().split_once(' ')
            {
                assert_eq!(
                    agreed.get_or_insert(checksum.to_owned()),
                    checksum,
                    "{} disagrees",
                    CONTENDERS[contender].0
                );
                times.get_or_insert_default().push(seconds.parse().unwrap());
            }
        }
    }
    results
}
