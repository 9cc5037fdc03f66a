//! What the benchmarks share: timing, and the spread of repeated runs.

pub mod heap;
pub mod scratch;

use std::fmt;
use std::time::Instant;

/// Runs `work`, and gives the seconds that it took with its result.
#[inline(never)]
pub fn timed<R>(work: impl FnOnce() -> R) -> (f64, R) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (start.elapsed().as_secs_f64(), result)
}

/// Times in seconds, of the same work.
#[derive(Clone, Debug, Default)]
pub struct Samples(Vec<f64>);

impl Samples {
    pub fn push(&mut self, seconds: f64) {
        self.0.insert(self.0.partition_point(|&other| other < seconds), seconds);
    }

    pub fn median(&self) -> f64 {
        self.0[self.0.len() / 2]
    }

    pub fn max(&self) -> f64 {
        self.0[self.0.len() - 1]
    }
}

impl FromIterator<f64> for Samples {
    fn from_iter<I: IntoIterator<Item = f64>>(seconds: I) -> Self {
        let mut samples = Self::default();
        seconds.into_iter().for_each(|seconds| samples.push(seconds));
        samples
    }
}

/// The median, and half the range as a share of it.
impl fmt::Display for Samples {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let median = self.median();
        let units = [(1.0, "s"), (1e3, "ms"), (1e6, "µs")];
        let (scale, unit) =
            units.into_iter().find(|(scale, _)| median * scale >= 1.0).unwrap_or((1e9, "ns"));
        let decimals = if median * scale < 10.0 { 2 } else { usize::from(median * scale < 100.0) };
        let spread = 50.0 * (self.max() - self.0[0]) / median;
        write!(f, "{:.decimals$} {unit} ±{spread:.0}%", median * scale)
    }
}

/// Runs each of `works` in turn, `rounds` times over. Each gives the seconds that it took.
pub fn take_turns<const N: usize>(
    rounds: usize,
    mut works: [&mut dyn FnMut() -> f64; N],
) -> [Samples; N] {
    let mut samples = std::array::from_fn(|_| Samples::default());
    for _ in 0..rounds {
        works.iter_mut().zip(&mut samples).for_each(|(work, samples)| samples.push(work()));
    }
    samples
}

/// Prints the head of a table whose rows [`compare`] prints.
pub fn heading(first: &str, second: &str) {
    println!("\n| Work | {first} | {second} | Second ÷ first |\n| --- | ---: | ---: | ---: |");
}

pub fn compare(work: &str, first: &Samples, second: &Samples) {
    println!("| {work} | {first} | {second} | {:.2} |", second.median() / first.median());
}
