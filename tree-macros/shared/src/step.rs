//! How a macro hands a path to the check that the compiler runs.
//!
//! It is one string, since each further expression would add to the time of every compile.

/// One name of a path, and what becomes of it if it is missing.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Step<'a> {
    /// `is_strict` says that a shape has been asked for in this scope.
    Bracket {
        is_strict: bool,
    },
    Unchecked(&'a str),
    /// `scope` is the path so far, and `dotted` is this name and the next as one. Without
    /// `is_strict`, a missing name is an error only if the shapes have every name of the scope.
    Checked {
        name: &'a str,
        scope: &'a str,
        dotted: &'a str,
        is_strict: bool,
    },
}

impl<'a> Step<'a> {
    /// Returns a letter for the kind, and three texts that each end in a line break.
    #[must_use]
    pub fn encode(self) -> String {
        let (kind, texts) = match self {
            Self::Bracket { is_strict } => (if is_strict { 'B' } else { 'b' }, [""; 3]),
            Self::Unchecked(name) => ('u', [name, "", ""]),
            Self::Checked { name, scope, dotted, is_strict } => {
                (if is_strict { 'C' } else { 'c' }, [name, scope, dotted])
            }
        };
        texts.iter().fold(kind.to_string(), |all, text| all + &text.replace('\n', " ") + "\n")
    }

    /// Returns the first step of `text`, and the rest.
    #[must_use]
    pub const fn decode(text: &'a str) -> Option<(Self, &'a str)> {
        let [kind, ..] = *text.as_bytes() else { return None };
        let (name, rest) = line(text.split_at(1).1);
        let (scope, rest) = line(rest);
        let (dotted, rest) = line(rest);
        let step = match kind {
            b'u' => Self::Unchecked(name),
            b'c' | b'C' => Self::Checked { name, scope, dotted, is_strict: kind == b'C' },
            _ => Self::Bracket { is_strict: kind == b'B' },
        };
        Some((step, rest))
    }
}

const fn line(text: &str) -> (&str, &str) {
    let mut len = 0;
    while text.as_bytes()[len] != b'\n' {
        len += 1;
    }
    (text.split_at(len).0, text.split_at(len + 1).1)
}

/// Returns the hash by which a shape's table finds a name. It is never 0.
#[must_use]
pub const fn name_hash(name: &str) -> u64 {
    let (mut hash, mut rest) = (0xCBF2_9CE4_8422_2325_u64, name.as_bytes());
    while let [byte, later @ ..] = rest {
        (hash, rest) = ((hash ^ *byte as u64).wrapping_mul(0x0100_0000_01B3), later);
    }
    (hash ^ hash >> 32) | 1 << 63
}
