//! The scope that a verb runs in, as far as that is known, and which other scopes may be the same
//! one.
//!
//! Constant names lead to one exact scope. A block that is opened through `[expr]` or `&expr` gets
//! a *region* of its own instead, so that names can still be followed inside it. Regions may
//! overlap. So a verb's effect is certain in its own scope, and possible in every scope that could
//! be the same one.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::knowledge::{Effect, KnownScope};
use crate::syntax::push_name;

#[derive(Clone)]
pub(super) enum Hop {
    Name(String),
    /// A computed name, which is none of `except`.
    Any {
        code: String,
        except: Rc<BTreeSet<String>>,
    },
}

impl Hop {
    pub(super) fn name(&self) -> Option<&str> {
        match self {
            Self::Name(name) => Some(name),
            Self::Any { .. } => None,
        }
    }

    fn may_be(&self, other: &str) -> bool {
        match self {
            Self::Name(name) => name == other,
            Self::Any { except, .. } => !except.contains(other),
        }
    }

    fn may_equal(&self, other: &Self) -> bool {
        self.name().is_none_or(|name| other.may_be(name))
            && other.name().is_none_or(|name| self.may_be(name))
    }
}

/// A scope, by the hops that lead to it from the top of a region.
#[derive(Clone)]
pub(super) struct ScopePath {
    pub(super) region: usize,
    pub(super) hops: Vec<Hop>,
}

impl ScopePath {
    pub(super) fn top(region: usize) -> Self {
        Self { region, hops: Vec::new() }
    }

    pub(super) fn is_exact(&self) -> bool {
        self.hops.iter().all(|hop| hop.name().is_some())
    }

    pub(super) fn child(&self, hop: Hop) -> Self {
        let mut child = self.clone();
        child.hops.push(hop);
        child
    }

    /// Returns the enclosing scope and the last hop, or `None` at the top of a region.
    pub(super) fn split(&self) -> Option<(Self, &Hop)> {
        let (last, hops) = self.hops.split_last()?;
        Some((Self { region: self.region, hops: hops.to_vec() }, last))
    }
}

pub(super) enum Region {
    Root,
    /// An `anonymous` block. Nothing reaches into it or out of it.
    Anonymous,
    /// A node with a computed name on its path.
    At(ScopePath),
    /// A node that may be any within reach.
    Anywhere {
        code: String,
    },
}

/// The regions of the open blocks, outermost first.
pub(super) struct Regions(pub(super) Vec<Region>);

impl Regions {
    /// Returns the outermost region that is within reach.
    pub(super) fn floor(&self) -> usize {
        self.0
            .iter()
            .rposition(|region| matches!(region, Region::Root | Region::Anonymous))
            .unwrap_or(0)
    }

    /// Returns the same scope, as a path from the top of the outermost region that it is known to
    /// be in.
    pub(super) fn flatten(&self, place: &ScopePath) -> ScopePath {
        match &self.0[place.region] {
            Region::At(outer) => {
                let mut flat = self.flatten(outer);
                flat.hops.extend_from_slice(&place.hops);
                flat
            }
            _ => place.clone(),
        }
    }

    /// Returns how many hops `inner` is below `outer`, if it is certain to be `outer` or below it.
    pub(super) fn depth_below(&self, inner: &ScopePath, outer: &ScopePath) -> Option<usize> {
        if inner.region != outer.region {
            let Region::At(around) = &self.0[inner.region] else { return None };
            return Some(self.depth_below(around, outer)? + inner.hops.len());
        }
        let is_same = |(a, b): (&Hop, &Hop)| a.name().is_some() && a.name() == b.name();
        inner
            .hops
            .len()
            .checked_sub(outer.hops.len())
            .filter(|_| inner.hops.iter().zip(&outer.hops).all(is_same))
    }

    /// Applies `effect` as a possibility to every scope that `place` may be. For `None`, that is
    /// every scope within reach.
    pub(super) fn allow_for(
        &self,
        scopes: &mut [Rc<KnownScope>],
        place: Option<&ScopePath>,
        effect: Effect<'_>,
    ) {
        let flat = place.map(|place| self.flatten(place));
        for (region, scope) in scopes.iter_mut().enumerate().skip(self.floor()) {
            let top = self.flatten(&ScopePath::top(region));
            match (place, &flat) {
                (Some(place), _) if place.region == region => {
                    allow_along(scope, &place.hops, effect);
                }
                (_, Some(flat)) if flat.region == top.region => {
                    if flat.hops.iter().zip(&top.hops).all(|(a, b)| a.may_equal(b)) {
                        match flat.hops.get(top.hops.len()..) {
                            Some(rest) => allow_along(scope, rest, effect),
                            // The region is further down, where only a mount can have an effect.
                            None if matches!(effect, Effect::Anything) => {
                                *scope = KnownScope::unknown();
                            }
                            None => {}
                        }
                    }
                }
                _ => Rc::make_mut(scope).allow_anywhere(effect),
            }
        }
    }

    /// Returns `place` as a path. Inside `anonymous`, the path starts at that block.
    pub(super) fn path(&self, place: &ScopePath) -> String {
        let flat = self.flatten(place);
        let mut path = match &self.0[flat.region] {
            Region::Root => "root".to_owned(),
            Region::Anywhere { code } => code.clone(),
            _ => String::new(),
        };
        for hop in &flat.hops {
            match hop {
                Hop::Name(name) => push_name(&mut path, name),
                Hop::Any { code, .. } => path.push_str(code),
            }
        }
        path
    }

    /// "under `root.hero`"
    pub(super) fn describe(&self, place: &ScopePath) -> String {
        match self.path(place) {
            path if path.is_empty() => "in this `anonymous` block".to_owned(),
            path => format!("under `{path}`"),
        }
    }
}

fn allow_along(scope: &mut Rc<KnownScope>, hops: &[Hop], effect: Effect<'_>) {
    let scope = Rc::make_mut(scope);
    match hops.split_first() {
        None => scope.allow_for(effect),
        Some((Hop::Name(name), rest)) => {
            if let Some(entry) = scope.names.get_mut(name) {
                allow_along(&mut entry.inside, rest, effect);
            }
        }
        Some((any, rest)) => {
            for (_, entry) in scope.names.iter_mut().filter(|(name, _)| any.may_be(name)) {
                allow_along(&mut entry.inside, rest, effect);
            }
        }
    }
}
