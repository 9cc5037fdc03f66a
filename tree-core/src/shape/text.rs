//! The text of an error that is written at compile time, where there is no `String`.

/// Text that a `const fn` can add to. What does not fit is left out.
pub(super) struct Text {
    bytes: [u8; 2048],
    pub(super) len: usize,
}

impl Text {
    pub(super) const EMPTY: Self = Self { bytes: [0; 2048], len: 0 };

    pub(super) const fn push(&mut self, mut parts: &[&str]) {
        while let [part, rest @ ..] = parts {
            if let Some((room, _)) =
                self.bytes.split_at_mut(self.len).1.split_at_mut_checked(part.len())
            {
                room.copy_from_slice(part.as_bytes());
                self.len += part.len();
            }
            parts = rest;
        }
    }

    /// Adds a name as scene code spells it, at the start of a path or after another name.
    pub(super) const fn push_name(&mut self, name: &str, is_first: bool) {
        let mut rest = name.as_bytes();
        while let [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 0x80.., later @ ..] = rest {
            rest = later;
        }
        let is_keyword =
            matches!(name.as_bytes(), b"self") || (is_first && matches!(name.as_bytes(), b"root"));
        if !rest.is_empty() || is_keyword || name.as_bytes()[0].is_ascii_digit() {
            self.push(&["[\"", name, "\"]"]);
        } else {
            self.push(&[if is_first { "" } else { "." }, name]);
        }
    }

    pub(super) const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }
}
