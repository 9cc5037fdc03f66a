//! Parses and prints the text of a path. [`Path`](super::Path) documents the syntax.

use std::borrow::Cow;
use std::fmt::Write;

use super::Start;
use crate::error::{Error, ErrorKind};

/// Why some text is not a path.
#[derive(Clone, Copy)]
pub(crate) enum Mistake {
    Empty,
    MissingName,
    AfterSelf,
    StrayCharacter,
    BadBrackets,
    BadEscape,
}

impl Mistake {
    #[cold]
    #[track_caller]
    pub(crate) fn in_path(self, text: &str) -> Error {
        let why = match self {
            Self::Empty => "it is empty; write `self` for the current node",
            Self::MissingName => "each `.` must stand between two names",
            Self::AfterSelf => "`self` stands alone; leave it out to start in the current scope",
            Self::StrayCharacter => {
                r#"expected `.` or `[` after a name; quote odd names: `["a]"]`"#
            }
            Self::BadBrackets => r#"brackets hold an integer or quoted text: `[17]`, `["a.b"]`"#,
            Self::BadEscape => r#"the escapes are `\"`, `\\`, `\n`, `\r`, `\t` and `\u{…}`"#,
        };
        let mut shown: String = text.chars().take(200).collect();
        if shown.len() < text.len() {
            shown.push('…');
        }
        Error::new(ErrorKind::InvalidPath, format!("`{shown}` is not a path: {why}"))
    }
}

/// Iterates over the names in a path's text. It ends after the first mistake.
pub(crate) struct Segments<'a> {
    rest: &'a str,
    at_start: bool,
}

impl<'a> Segments<'a> {
    /// Also returns whether the path starts at the root.
    #[inline]
    pub(crate) fn new(text: &'a str) -> (bool, Self) {
        match after_keyword(text, "root") {
            Some(rest) => (true, Self { rest, at_start: false }),
            None if text == "self" => (false, Self { rest: "", at_start: false }),
            None => (false, Self { rest: text, at_start: true }),
        }
    }

    /// The fast case of `next`. Returns the next name if it is a bare word or an integer, and
    /// otherwise consumes nothing.
    #[inline]
    pub(crate) fn next_plain(&mut self) -> Option<&'a str> {
        let first = *self.rest.as_bytes().first()?;
        let text = match first {
            b'[' => self.rest.get(1..)?,
            b'.' if !self.at_start => self.rest.get(1..)?,
            _ if self.at_start && after_keyword(self.rest, "self").is_none() => self.rest,
            _ => return None,
        };
        let len = text.bytes().position(is_syntax).unwrap_or(text.len());
        let (name, rest) = text.split_at_checked(len).filter(|_| len > 0)?;
        self.rest =
            if first == b'[' { rest.strip_prefix(']').filter(|_| is_integer(name))? } else { rest };
        self.at_start = false;
        Some(name)
    }

    /// Returns the `root` or `self` that `text` starts with.
    pub(crate) fn keyword(text: &str) -> Option<&'static str> {
        ["root", "self"].into_iter().find(|word| after_keyword(text, word).is_some())
    }

    /// Splits one name off `text`.
    #[inline]
    fn split(text: &'a str, at_start: bool) -> Result<(Cow<'a, str>, &'a str), Mistake> {
        let bare = match text.as_bytes().first() {
            Some(b'[') => return bracketed(&text[1..]),
            None => return Err(Mistake::Empty),
            _ if at_start && after_keyword(text, "self").is_some() => {
                return Err(Mistake::AfterSelf);
            }
            _ if at_start => text,
            Some(b'.') => &text[1..],
            Some(_) => return Err(Mistake::StrayCharacter),
        };
        match bare.split_at(bare.bytes().position(is_syntax).unwrap_or(bare.len())) {
            ("", rest) if rest.starts_with([']', '"']) => Err(Mistake::StrayCharacter),
            ("", _) => Err(Mistake::MissingName),
            (name, rest) => Ok((name.into(), rest)),
        }
    }
}

impl<'a> Iterator for Segments<'a> {
    type Item = Result<Cow<'a, str>, Mistake>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let text = std::mem::take(&mut self.rest);
        let at_start = std::mem::take(&mut self.at_start);
        if text.is_empty() && !at_start {
            return None;
        }
        Some(Self::split(text, at_start).map(|(name, rest)| {
            self.rest = rest;
            name
        }))
    }
}

#[inline]
fn is_syntax(byte: u8) -> bool {
    // Most bytes are lowercase letters, which one comparison settles.
    byte <= b']' && matches!(byte, b'.' | b'[' | b']' | b'"')
}

#[inline]
fn after_keyword<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let rest = text.strip_prefix(keyword)?;
    matches!(rest.as_bytes().first(), None | Some(b'.' | b'[')).then_some(rest)
}

/// Returns whether `name` is the usual spelling of an integer. `017` is not. So `[017]` is refused,
/// because it could mean `17` or `"017"`.
#[inline]
fn is_integer(name: &str) -> bool {
    match name.as_bytes() {
        [b'0'] => true,
        [b'-', b'1'..=b'9', rest @ ..] | [b'1'..=b'9', rest @ ..] => {
            rest.iter().all(u8::is_ascii_digit)
        }
        _ => false,
    }
}

/// Splits off what follows a `[`.
#[inline]
fn bracketed(text: &str) -> Result<(Cow<'_, str>, &str), Mistake> {
    if let Some(text) = text.strip_prefix('"') {
        return quoted(text);
    }
    match text.bytes().position(|byte| byte == b']') {
        Some(end) if is_integer(&text[..end]) => Ok((text[..end].into(), &text[end + 1..])),
        _ => Err(Mistake::BadBrackets),
    }
}

/// Splits off what follows a `["`.
fn quoted(mut text: &str) -> Result<(Cow<'_, str>, &str), Mistake> {
    let mut name = Cow::Borrowed("");
    loop {
        let (plain, rest) = text.split_at(text.find(['"', '\\']).ok_or(Mistake::BadBrackets)?);
        name += plain;
        let Some(escape) = rest.strip_prefix('\\') else {
            return Ok((name, rest.strip_prefix("\"]").ok_or(Mistake::BadBrackets)?));
        };
        let (character, rest) = unescape(escape).ok_or(Mistake::BadEscape)?;
        name.to_mut().push(character);
        text = rest;
    }
}

fn unescape(text: &str) -> Option<(char, &str)> {
    let mut chars = text.chars();
    let character = match chars.next()? {
        itself @ ('"' | '\\') => itself,
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'u' => {
            let (hex, rest) = chars.as_str().strip_prefix('{')?.split_once('}')?;
            return Some((char::from_u32(u32::from_str_radix(hex, 16).ok()?)?, rest));
        }
        _ => return None,
    };
    Some((character, chars.as_str()))
}

/// Returns whether `name` can be printed without quotes. Outer spaces and control characters would
/// parse without quotes, but a reader could not see them.
fn is_bare(name: &str, at_start: bool) -> bool {
    let is_keyword = at_start && matches!(name, "root" | "self");
    let is_hidden = name.is_empty() || name.trim() != name || name.contains(char::is_control);
    !(is_keyword || is_hidden || name.bytes().any(is_syntax))
}

pub(super) fn print<'a>(start: Start, names: impl Iterator<Item = &'a str>) -> String {
    let mut text = match start {
        Start::Here => String::new(),
        Start::Root => "root".to_owned(),
        Start::Node(id) => format!("[{id}]"),
    };
    names.for_each(|name| push_name(&mut text, name));
    if text.is_empty() { "self".to_owned() } else { text }
}

/// Adds a name to the text of a path, which is empty at the current node.
pub(crate) fn push_name(text: &mut String, name: &str) {
    if is_integer(name) {
        text.extend(["[", name, "]"]);
    } else if is_bare(name, text.is_empty()) {
        text.extend([if text.is_empty() { "" } else { "." }, name]);
    } else {
        text.push_str("[\"");
        for character in name.chars() {
            if character.is_control() || matches!(character, '"' | '\\') {
                let _ = write!(text, "{}", character.escape_default());
            } else {
                text.push(character);
            }
        }
        text.push_str("\"]");
    }
}
