//! Finds the name that a misspelt one was meant to be.

/// Longer names get no suggestion, which bounds the time that one comparison takes.
const MAX_LEN: usize = 64;

/// The best match so far among the names that it was shown.
pub(crate) struct Nearest<'a> {
    wanted: &'a str,
    /// The most edits that a better match may need.
    within: usize,
    best: Option<&'a str>,
}

impl<'a> Nearest<'a> {
    pub(crate) fn to(wanted: &'a str) -> Self {
        // One number is never a misspelling of another.
        let is_number = wanted.bytes().all(|byte| byte.is_ascii_digit());
        let within = if is_number { 0 } else { (wanted.len() + 1) / 3 };
        Self { wanted, within, best: None }
    }

    pub(crate) fn consider(&mut self, name: &'a str) {
        if let Some(edits) = edits(self.wanted.as_bytes(), name.as_bytes(), self.within)
            && (self.best.is_none() || edits < self.within)
        {
            self.within = edits;
            self.best = Some(name);
        }
    }

    /// The end of a message: the suggestion, or nothing.
    pub(crate) fn hint(&self) -> String {
        self.best.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
    }
}

/// Passes `f` each name that becomes `wanted` by swapping two neighbouring characters or adding
/// one. These can be looked up one by one where there are too many names to compare.
pub(crate) fn slips(wanted: &str, mut f: impl FnMut(&str)) {
    if wanted.len() > MAX_LEN {
        return;
    }
    let mut name = String::with_capacity(wanted.len());
    for (at, extra) in wanted.char_indices() {
        name.replace_range(.., wanted);
        name.remove(at);
        f(&name);
        if let Some(next) = name[at..].chars().next() {
            name.insert(at + next.len_utf8(), extra);
            f(&name);
        }
    }
}

/// How many insertions, removals, replacements and swaps turn `a` into `b`, case aside.
fn edits(a: &[u8], b: &[u8], within: usize) -> Option<usize> {
    if a.len().max(b.len()) > MAX_LEN || a.len().abs_diff(b.len()) > within {
        return None;
    }
    let same = |i: usize, j: usize| a[i - 1].eq_ignore_ascii_case(&b[j - 1]);
    // Row `i` of the usual table is `rows[i % 3]`.
    let mut rows = [[0_u8; MAX_LEN + 1]; 3];
    for (cell, j) in rows[0][..=b.len()].iter_mut().zip(0..) {
        *cell = j;
    }
    for i in 1..=a.len() {
        let (this, last, before) = (i % 3, (i + 2) % 3, (i + 1) % 3);
        rows[this][0] = rows[last][0] + 1;
        let mut lowest = rows[this][0];
        for j in 1..=b.len() {
            let mut cost = rows[last][j - 1] + u8::from(!same(i, j));
            cost = cost.min(rows[last][j] + 1).min(rows[this][j - 1] + 1);
            if i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j) {
                cost = cost.min(rows[before][j - 2] + 1);
            }
            rows[this][j] = cost;
            lowest = lowest.min(cost);
        }
        if usize::from(lowest) > within {
            return None;
        }
    }
    Some(usize::from(rows[a.len() % 3][b.len()])).filter(|&edits| edits <= within)
}
