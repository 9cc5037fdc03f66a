//! Matches Lua's patterns, and can be stopped while it backtracks.
//!
//! It agrees with Lua 5.4's own matcher on every result and error. So it finds a mistake in a pattern
//! only when it gets there, and it recurses where Lua does, since the depth decides what is "too
//! complex".

use std::ops::Range;

const MAX_CAPTURES: usize = 32;
const MAX_DEPTH: u32 = 200;

/// Roughly how many bytes the matcher examines between two checks of the time limit.
const FUEL: usize = 20_000;

/// Why a match has no answer.
#[derive(Clone, Copy)]
pub(super) enum MatchError {
    Stopped,
    Malformed(&'static str),
    /// The pattern or the replacement refers to this capture, which does not exist.
    NoCapture(u8),
}

use MatchError::{Malformed, NoCapture, Stopped};

type Matched<R = Option<usize>> = Result<R, MatchError>;

#[derive(Clone, Copy, Default)]
struct Span {
    start: usize,
    end: usize,
}

impl Span {
    /// The `end` of a capture whose `)` has not been reached.
    const OPEN: usize = usize::MAX;
    /// The `end` of a `()`.
    const POSITION: usize = usize::MAX - 1;
}

pub(super) enum Capture<'a> {
    Text(&'a [u8]),
    /// Counted from 1.
    Position(usize),
}

pub(super) struct Matcher<'a> {
    text: &'a [u8],
    pattern: &'a [u8],
    should_stop: &'a dyn Fn() -> bool,
    fuel: usize,
    count: usize,
    captures: [Span; MAX_CAPTURES],
}

/// For each byte, a bit for each class that it is in. `%a` has bit 0, and `%z` bit 25.
static CLASSES: [u32; 256] = {
    const fn bit(class: u8, is_member: bool) -> u32 {
        (is_member as u32) << (class - b'a')
    }
    let (mut classes, mut byte) = ([0; 256], 0_u8);
    while byte.is_ascii() {
        classes[byte as usize] = bit(b'a', byte.is_ascii_alphabetic())
            | bit(b'c', byte.is_ascii_control())
            | bit(b'd', byte.is_ascii_digit())
            | bit(b'g', byte.is_ascii_graphic())
            | bit(b'l', byte.is_ascii_lowercase())
            | bit(b'p', byte.is_ascii_punctuation())
            | bit(b's', matches!(byte, b' ' | b'\t'..=b'\r'))
            | bit(b'u', byte.is_ascii_uppercase())
            | bit(b'w', byte.is_ascii_alphanumeric())
            | bit(b'x', byte.is_ascii_hexdigit())
            | bit(b'z', byte == 0);
        byte += 1;
    }
    classes
};

/// A part of a pattern that matches one byte.
#[derive(Clone, Copy)]
enum Item<'a> {
    Any,
    Byte(u8),
    Class {
        bit: u32,
        is_negated: bool,
    },
    /// What is between the brackets.
    Set(&'a [u8]),
}

impl Item<'_> {
    /// Returns what `%` and `letter` stand for.
    #[inline(always)]
    fn escaped(letter: u8) -> Self {
        match letter.to_ascii_lowercase() {
            class
            @ (b'a' | b'c' | b'd' | b'g' | b'l' | b'p' | b's' | b'u' | b'w' | b'x' | b'z') => {
                Self::Class { bit: 1 << (class - b'a'), is_negated: class != letter }
            }
            _ => Self::Byte(letter),
        }
    }

    #[inline(always)]
    fn matches(self, byte: u8) -> bool {
        match self {
            Self::Any => true,
            Self::Byte(own) => own == byte,
            Self::Class { bit, is_negated } => {
                (CLASSES[usize::from(byte)] & bit == 0) == is_negated
            }
            Self::Set([b'^', members @ ..]) => !is_member(members, byte),
            Self::Set(members) => is_member(members, byte),
        }
    }

    /// Returns the fuel that one test takes.
    #[inline(always)]
    fn cost(self) -> usize {
        if let Self::Set(members) = self { members.len() } else { 1 }
    }
}

fn is_member(mut members: &[u8], byte: u8) -> bool {
    loop {
        let (is_found, rest) = match members {
            [] => return false,
            [b'%', letter, rest @ ..] => (Item::escaped(*letter).matches(byte), rest),
            // A range that ends in `%` leaves a last `%`, which Lua reads together with the `]`.
            [b'%'] => return byte == b']',
            [low, b'-', high, rest @ ..] => ((*low..=*high).contains(&byte), rest),
            [own, rest @ ..] => (*own == byte, rest),
        };
        if is_found {
            return true;
        }
        members = rest;
    }
}

/// Splits the first item off a pattern that is not empty.
#[inline(always)]
fn split_item(pattern: &[u8]) -> Matched<(Item<'_>, &[u8])> {
    match pattern {
        [b'%', letter, rest @ ..] => Ok((Item::escaped(*letter), rest)),
        [b'%'] | [] => Err(Malformed("malformed pattern (ends with '%')")),
        [b'[', rest @ ..] => {
            // The first member may be a `]`.
            let mut end = usize::from(rest.first() == Some(&b'^'));
            while let Some(&member) = rest.get(end) {
                end += if member == b'%' { 2 } else { 1 };
                if rest.get(end) == Some(&b']') {
                    return Ok((Item::Set(&rest[..end]), &rest[end + 1..]));
                }
            }
            Err(Malformed("malformed pattern (missing ']')"))
        }
        [b'.', rest @ ..] => Ok((Item::Any, rest)),
        [byte, rest @ ..] => Ok((Item::Byte(*byte), rest)),
    }
}

impl<'a> Matcher<'a> {
    /// A `^` at the start of `pattern` is an ordinary byte here.
    #[inline]
    pub(super) fn new(
        text: &'a [u8],
        pattern: &'a [u8],
        should_stop: &'a dyn Fn() -> bool,
    ) -> Self {
        let captures = [Span::default(); MAX_CAPTURES];
        Self { text, pattern, should_stop, fuel: FUEL, count: 0, captures }
    }

    /// Returns the first match that starts in `starts` and does not end at `last_end`.
    pub(super) fn find(
        &mut self,
        starts: Range<usize>,
        last_end: Option<usize>,
    ) -> Matched<Option<Range<usize>>> {
        let first = self.first_item();
        for start in starts {
            if let Some(item) = first {
                self.spend(item.cost())?;
                if !self.has(item, start) {
                    continue;
                }
            }
            self.count = 0;
            match self.rest(start, self.pattern, 0)? {
                Some(end) if Some(end) != last_end => return Ok(Some(start..end)),
                _ => {}
            }
        }
        Ok(None)
    }

    /// Returns an item that each match must start with, if that is easy to see.
    #[inline]
    fn first_item(&self) -> Option<Item<'a>> {
        let pattern = self.pattern.strip_prefix(b"(").unwrap_or(self.pattern);
        if let [b'(' | b')' | b'$', ..] | [b'%', b'b' | b'f' | b'0'..=b'9', ..] = pattern {
            return None;
        }
        let (item, rest) = split_item(pattern).ok()?;
        (!matches!(rest, [b'*' | b'?' | b'-', ..])).then_some(item)
    }

    /// Returns how many captures the last match has.
    #[inline]
    pub(super) fn capture_count(&self) -> usize {
        self.count
    }

    /// Returns a capture of the last match. Without any, the first is the `whole` match.
    #[inline]
    pub(super) fn capture(&self, index: usize, whole: &Range<usize>) -> Matched<Capture<'a>> {
        match self.captures[..self.count].get(index) {
            None if index == 0 => Ok(Capture::Text(&self.text[whole.clone()])),
            None => Err(NoCapture(u8::try_from(index + 1).unwrap_or(u8::MAX))),
            Some(Span { end: Span::OPEN, .. }) => Err(Malformed("unfinished capture")),
            Some(Span { start, end: Span::POSITION }) => Ok(Capture::Position(start + 1)),
            Some(span) => Ok(Capture::Text(&self.text[span.start..span.end])),
        }
    }

    /// Counts work, and now and then asks whether to stop.
    #[inline(always)]
    pub(super) fn spend(&mut self, fuel: usize) -> Matched<()> {
        self.fuel = match self.fuel.checked_sub(fuel) {
            Some(left) => left,
            None if (self.should_stop)() => return Err(Stopped),
            None => FUEL,
        };
        Ok(())
    }

    #[inline(always)]
    fn has(&self, item: Item<'_>, at: usize) -> bool {
        self.text.get(at).is_some_and(|&byte| item.matches(byte))
    }

    /// Matches all of `pattern` from `at` on, and returns where the match ends.
    fn rest(&mut self, mut at: usize, mut pattern: &[u8], depth: u32) -> Matched {
        if depth == MAX_DEPTH {
            return Err(Malformed("pattern too complex"));
        }
        let depth = depth + 1;
        loop {
            let next = match pattern {
                [] => return Ok(Some(at)),
                [b'(', b')', rest @ ..] => return self.open(at, Span::POSITION, rest, depth),
                [b'(', rest @ ..] => return self.open(at, Span::OPEN, rest, depth),
                [b')', rest @ ..] => return self.close(at, rest, depth),
                [b'$'] => return Ok((at == self.text.len()).then_some(at)),
                [b'%', b'b', rest @ ..] => self.balanced(at, rest)?,
                [b'%', b'f', rest @ ..] => self.frontier(at, rest)?,
                [b'%', digit @ b'0'..=b'9', rest @ ..] => {
                    self.again(at, digit - b'0')?.map(|end| (end, rest))
                }
                _ => {
                    let (item, rest) = split_item(pattern)?;
                    self.spend(item.cost())?;
                    match (rest, self.has(item, at)) {
                        ([b'*' | b'?' | b'-', rest @ ..], false) => Some((at, rest)),
                        (_, false) => None,
                        ([b'?', rest @ ..], true) => match self.rest(at + 1, rest, depth)? {
                            None => Some((at, rest)),
                            found => return Ok(found),
                        },
                        ([b'+', rest @ ..], true) => {
                            return self.longest(at + 1, item, rest, depth);
                        }
                        ([b'*', rest @ ..], true) => return self.longest(at, item, rest, depth),
                        ([b'-', rest @ ..], true) => return self.shortest(at, item, rest, depth),
                        (_, true) => Some((at + 1, rest)),
                    }
                }
            };
            let Some(next) = next else { return Ok(None) };
            (at, pattern) = next;
        }
    }

    #[inline]
    fn longest(&mut self, from: usize, item: Item<'_>, rest: &[u8], depth: u32) -> Matched {
        let mut to = from;
        while self.has(item, to) {
            self.spend(item.cost())?;
            to += 1;
        }
        for at in (from..=to).rev() {
            self.spend(1)?;
            if let Some(end) = self.rest(at, rest, depth)? {
                return Ok(Some(end));
            }
        }
        Ok(None)
    }

    #[inline]
    fn shortest(&mut self, mut at: usize, item: Item<'_>, rest: &[u8], depth: u32) -> Matched {
        loop {
            self.spend(item.cost())?;
            let found = self.rest(at, rest, depth)?;
            if found.is_some() || !self.has(item, at) {
                return Ok(found);
            }
            at += 1;
        }
    }

    #[inline]
    fn open(&mut self, start: usize, end: usize, rest: &[u8], depth: u32) -> Matched {
        *self.captures.get_mut(self.count).ok_or(Malformed("too many captures"))? =
            Span { start, end };
        self.count += 1;
        let found = self.rest(start, rest, depth)?;
        self.count -= usize::from(found.is_none());
        Ok(found)
    }

    #[inline]
    fn close(&mut self, at: usize, rest: &[u8], depth: u32) -> Matched {
        let index = self.captures[..self.count].iter().rposition(|it| it.end == Span::OPEN);
        let index = index.ok_or(Malformed("invalid pattern capture"))?;
        self.captures[index].end = at;
        let found = self.rest(at, rest, depth)?;
        if found.is_none() {
            self.captures[index].end = Span::OPEN;
        }
        Ok(found)
    }

    /// Matches `%b`, and returns the place in the text and the pattern after it.
    fn balanced<'p>(&mut self, at: usize, pattern: &'p [u8]) -> Matched<Option<(usize, &'p [u8])>> {
        let [open, close, rest @ ..] = pattern else {
            return Err(Malformed("malformed pattern (missing arguments to '%b')"));
        };
        if self.text.get(at) != Some(open) {
            return Ok(None);
        }
        let mut level = 1_usize;
        for (byte, end) in self.text[at + 1..].iter().zip(at + 2..) {
            self.spend(1)?;
            level = if byte == close { level - 1 } else { level + usize::from(byte == open) };
            if level == 0 {
                return Ok(Some((end, rest)));
            }
        }
        Ok(None)
    }

    /// Matches `%f`. Both ends of the text count as a zero byte.
    fn frontier<'p>(&mut self, at: usize, pattern: &'p [u8]) -> Matched<Option<(usize, &'p [u8])>> {
        if !pattern.starts_with(b"[") {
            return Err(Malformed("missing '[' after '%f' in pattern"));
        }
        let (set, rest) = split_item(pattern)?;
        self.spend(set.cost())?;
        let is_in_set = |at| set.matches(self.text.get(at).copied().unwrap_or(0_u8));
        Ok((!is_in_set(at.wrapping_sub(1)) && is_in_set(at)).then_some((at, rest)))
    }

    /// Matches the text of an earlier capture.
    fn again(&mut self, at: usize, number: u8) -> Matched {
        match self.captures[..self.count].get(usize::from(number).wrapping_sub(1)).copied() {
            None | Some(Span { end: Span::OPEN, .. }) => Err(NoCapture(number)),
            Some(Span { end: Span::POSITION, .. }) => Ok(None),
            Some(Span { start, end }) => {
                self.spend(1 + (end - start) / 8)?;
                Ok(self.text[at..].starts_with(&self.text[start..end]).then_some(at + end - start))
            }
        }
    }
}
