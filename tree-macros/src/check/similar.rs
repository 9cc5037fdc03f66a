//! Finds the name that a misspelt one was meant to be.

/// The candidate that needs the fewest edits, if they are few for the length of `wanted`.
pub(super) fn nearest(wanted: &str, candidates: Vec<String>) -> Option<String> {
    // One number is never a misspelling of another.
    if wanted.len() > 64 || wanted.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let letters = |text: &str| text.to_lowercase().chars().collect::<Vec<_>>();
    let (wanted, within) = (letters(wanted), (wanted.chars().count() + 1) / 3);
    let scored = candidates.into_iter().filter_map(|candidate| {
        let other = letters(&candidate);
        (other.len().abs_diff(wanted.len()) <= within).then(|| (edits(&wanted, &other), candidate))
    });
    scored.filter(|(edits, _)| *edits <= within).min().map(|(_, candidate)| candidate)
}

/// How many insertions, removals, replacements and swaps turn `a` into `b`.
fn edits(a: &[char], b: &[char]) -> usize {
    let mut table = vec![vec![0; b.len() + 1]; a.len() + 1];
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            table[i][j] = if i == 0 || j == 0 {
                i + j
            } else {
                let is_swap = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
                let replace = table[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
                let swap = if is_swap { table[i - 2][j - 2] + 1 } else { replace };
                replace.min(swap).min(table[i - 1][j] + 1).min(table[i][j - 1] + 1)
            };
        }
    }
    table[a.len()][b.len()]
}
