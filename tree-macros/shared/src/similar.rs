//! Finds the name that a misspelt one was meant to be.
//!
//! The search is made of `const fn`s, so that the compiler can run it while it checks a path.

use std::fmt::Write;

/// Longer names get no suggestion, which bounds the time that one comparison takes.
pub const MAX_SIMILAR_LEN: usize = 64;

/// The best match among the names that have been considered so far.
#[derive(Debug)]
pub struct Nearest<'a> {
    wanted: &'a str,
    letters: Option<Letters>,
    /// The most edits that a better match may need.
    within: usize,
    best: Option<&'a str>,
}

impl<'a> Nearest<'a> {
    /// Starts a search for what `wanted` was meant to be.
    #[must_use]
    pub const fn to(wanted: &'a str) -> Self {
        // One number is never a misspelling of another.
        let letters = if is_number(wanted) { None } else { Letters::of(wanted) };
        let within = if let Some(letters) = &letters { (letters.len + 1) / 3 } else { 0 };
        Self { wanted, letters, within, best: None }
    }

    /// Takes `name` if it is near enough, and nearer than each name before it.
    pub const fn consider(&mut self, name: &'a str) {
        if let Some(wanted) = &self.letters
            && let Some(other) = &Letters::of(name)
            && let Some(edits) = wanted.edits(other, self.within)
            && (self.best.is_none() || edits < self.within)
        {
            self.within = edits;
            self.best = Some(name);
        }
    }

    /// Returns the nearest name, if any was near.
    #[must_use]
    pub const fn best(&self) -> Option<&'a str> {
        self.best
    }

    /// Returns whether the nearest name differs only in case, in the marks between its words, or in how its accents are written.
    #[must_use]
    pub const fn is_exact(&self) -> bool {
        self.best.is_some() && self.within == 0
    }

    /// Returns the end of a message: the suggestion, or nothing.
    #[must_use]
    pub fn hint(&self) -> String {
        self.hint_spelt(str::to_owned)
    }

    /// Like [`hint`](Self::hint), with the name as `spell` writes it.
    #[must_use]
    pub fn hint_spelt(&self, spell: impl FnOnce(&str) -> String) -> String {
        let Some(name) = self.best else { return String::new() };
        format!("; did you mean `{}`?{}", spell(name), self.note_on_accents())
    }

    /// Returns a sentence that tells the two names apart if they may look the same, or else nothing.
    #[must_use]
    pub fn note_on_accents(&self) -> String {
        let has_accent = |name: &str| (0..name.len()).any(|at| accent_len(name.as_bytes(), at) > 0);
        match self.best {
            Some(name) if has_accent(name) || has_accent(self.wanted) => {
                format!(" (it is \"{}\", not \"{}\")", in_ascii(name), in_ascii(self.wanted))
            }
            _ => String::new(),
        }
    }
}

fn in_ascii(name: &str) -> String {
    name.chars().fold(String::new(), |mut text, character| {
        if character.is_ascii() {
            text.push(character);
        } else {
            let _ = write!(text, "{}", character.escape_unicode());
        }
        text
    })
}

/// Passes `f` each name that becomes `wanted` by swapping two neighbouring characters or adding
/// one, among its last 16. These can be looked up one by one where there are too many names to compare.
pub fn for_each_typo(wanted: &str, mut f: impl FnMut(&str)) {
    if wanted.len() > MAX_SIMILAR_LEN {
        return;
    }
    let mut name = String::with_capacity(wanted.len());
    for (at, extra) in wanted.char_indices().rev().take(16) {
        let (before, after) = (&wanted[..at], &wanted[at + extra.len_utf8()..]);
        name.clear();
        name.extend([before, after]);
        f(&name);
        if let Some(next) = after.chars().next().filter(|&next| next != extra) {
            name.truncate(at);
            name.extend([next, extra]);
            name.push_str(&after[next.len_utf8()..]);
            f(&name);
        }
    }
}

const fn is_number(name: &str) -> bool {
    let mut rest = name.as_bytes();
    while let [b'0'..=b'9', later @ ..] = rest {
        rest = later;
    }
    rest.is_empty()
}

/// Returns the length of the combining accent that starts at `text[at]`, or 0 if none does.
const fn accent_len(text: &[u8], at: usize) -> usize {
    match text.split_at(at).1 {
        // U+0300 to U+036F.
        [0xCC, ..] | [0xCD, ..=0xAF, ..] => 2,
        // The two voicing marks of Japanese.
        [0xE3, 0x82, 0x99 | 0x9A, ..] => 3,
        _ => 0,
    }
}

/// A character, and whether combining accents follow it.
#[derive(Clone, Copy, Debug)]
struct Letter {
    /// Its bytes, with an ASCII letter in lowercase, and any mark between words as `_`.
    bytes: u32,
    has_accents: bool,
}

impl Letter {
    /// Returns whether the two may be the same letter. Without Unicode tables, it assumes that any
    /// character outside ASCII may be the composed form of a letter with combining accents.
    const fn is_like(self, other: Self) -> bool {
        self.bytes == other.bytes
            || (self.has_accents && !other.has_accents && other.bytes > 0x7F)
            || (other.has_accents && !self.has_accents && self.bytes > 0x7F)
    }
}

#[derive(Debug)]
struct Letters {
    letters: [Letter; MAX_SIMILAR_LEN],
    len: usize,
}

impl Letters {
    const fn of(name: &str) -> Option<Self> {
        let text = name.as_bytes();
        if text.len() > MAX_SIMILAR_LEN {
            return None;
        }
        let mut letters = [Letter { bytes: 0, has_accents: false }; MAX_SIMILAR_LEN];
        let (mut at, mut len) = (0, 0);
        while at < text.len() {
            let accent = accent_len(text, at);
            if accent > 0 && len > 0 {
                letters[len - 1].has_accents = true;
                at += accent;
                continue;
            }
            len += name.is_char_boundary(at) as usize;
            let letter = &mut letters[len - 1];
            letter.bytes = letter.bytes << 8
                | match text[at] {
                    b'.' | b'-' | b' ' | b':' => b'_',
                    byte => byte.to_ascii_lowercase(),
                } as u32;
            at += 1;
        }
        Some(Self { letters, len })
    }

    /// Returns how many insertions, removals, replacements and swaps turn this into `other`.
    #[expect(clippy::cast_possible_truncation, reason = "no index is above `MAX_SIMILAR_LEN`")]
    const fn edits(&self, other: &Self, within: usize) -> Option<usize> {
        if self.len.abs_diff(other.len) > within {
            return None;
        }
        let (a, b) = (&self.letters, &other.letters);
        // Row `i` of the usual table is `rows[i % 3]`.
        let mut rows = [[0_u8; MAX_SIMILAR_LEN + 1]; 3];
        let mut i = 0;
        while i <= self.len {
            let (this, last, before) = (i % 3, (i + 2) % 3, (i + 1) % 3);
            let (mut j, mut lowest) = (0, u8::MAX);
            while j <= other.len {
                let mut cost = (i + j) as u8;
                if i > 0 && j > 0 {
                    cost = rows[last][j - 1] + !a[i - 1].is_like(b[j - 1]) as u8;
                    cost = min(cost, min(rows[last][j], rows[this][j - 1]) + 1);
                }
                if i > 1 && j > 1 && a[i - 1].is_like(b[j - 2]) && a[i - 2].is_like(b[j - 1]) {
                    cost = min(cost, rows[before][j - 2] + 1);
                }
                (rows[this][j], lowest) = (cost, min(lowest, cost));
                j += 1;
            }
            if lowest as usize > within {
                return None;
            }
            i += 1;
        }
        let edits = rows[self.len % 3][other.len] as usize;
        if edits <= within { Some(edits) } else { None }
    }
}

const fn min(a: u8, b: u8) -> u8 {
    if a < b { a } else { b }
}
