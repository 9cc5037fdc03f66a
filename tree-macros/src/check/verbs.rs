//! For each verb: when it is certain to fail, and what is known after it has succeeded.

use std::rc::Rc;

use proc_macro2::Span;

use super::knowledge::{Effect, Entry, KnownScope, Presence, Proof, WhyMissing};
use super::paths::{Node, hop};
use super::place::{Hop, Region, ScopePath};
use super::report::Problem;
use super::{Checker, Frame, Last, Mode};
use crate::errors::excerpt;
use crate::syntax::{Action, HoleId, Name, NameKind, Path, Step};

/// What a block is opened on.
enum Opening {
    /// A scope that is known exactly.
    Known(ScopePath),
    New(Region, Rc<KnownScope>),
}

impl Checker<'_> {
    pub(super) fn verb(&mut self, id: HoleId, block: &[Step]) {
        let verb = self.body.verb(id);
        let opening = match &verb.action {
            Action::Create { name: Some(name), .. } => {
                self.create(id, name).map(|opening| (opening, false))
            }
            Action::Create { name: None, .. } => {
                self.set_last(if verb.is_used { Last::Movable } else { Last::Child });
                Some((Opening::Known(self.here()), true))
            }
            Action::With { path, shape } => self.with(id, path, shape.is_some()),
            Action::WithLast => self.with_last(id).map(|opening| (opening, true)),
            Action::Anonymous => Some((
                Opening::New(Region::Anonymous, KnownScope::empty(WhyMissing::NeverCreated)),
                true,
            )),
            action => {
                self.verb_without_block(id, action);
                None
            }
        };
        if let Some((opening, is_anonymous)) = opening.filter(|_| !block.is_empty()) {
            self.block(opening, is_anonymous, block);
        }
    }

    fn verb_without_block(&mut self, id: HoleId, action: &Action) -> Option<()> {
        match action {
            Action::Clear(path) => self.clear(id, path)?,
            Action::Delete(path) => {
                let node = self.follow(id, path)?;
                if self.may_remove(id, path, &node)? {
                    self.depart(id, node.place.as_ref());
                }
            }
            Action::Move { path, parent, .. } => self.move_to(id, path, parent)?,
            Action::Exists(path) => self.doubt(path),
            _ => {
                self.allow_for(Some(&self.here()), Effect::Anything);
                self.let_lasts_move();
                self.log_mount(id);
            }
        }
        Some(())
    }

    fn block(&mut self, opening: Opening, is_anonymous: bool, steps: &[Step]) {
        let Some(state) = &mut self.state else { return };
        let (regions, frames) = (self.regions.0.len(), self.frames.len());
        let place = match opening {
            Opening::Known(place) => place,
            Opening::New(region, scope) => {
                self.regions.0.push(region);
                state.scopes.push(scope);
                ScopePath::top(regions)
            }
        };
        state.lasts.push(Last::None);
        self.frames.push(Frame { place, is_anonymous });
        self.steps(steps);
        self.regions.0.truncate(regions);
        self.frames.truncate(frames);
        if let Some(state) = &mut self.state {
            state.close(regions, frames);
        }
    }

    fn create(&mut self, id: HoleId, name: &Name) -> Option<Opening> {
        let here = self.here();
        let text = match hop(name) {
            Hop::Name(text) => text,
            Hop::Any { code, .. } => {
                // The verb succeeded, so the new name differs from all that were there.
                let taken = self.scope(&here)?.names.iter().filter(|(_, entry)| entry.is_there());
                let except = Rc::new(taken.map(|(name, _)| name.clone()).collect());
                self.allow_for(Some(&here), Effect::Arrival(None));
                let place = here.child(Hop::Any { code, except });
                return Some(Opening::New(
                    Region::At(place),
                    KnownScope::empty(WhyMissing::NeverCreated),
                ));
            }
        };
        let mut inside = KnownScope::empty(WhyMissing::NeverCreated);
        if let Presence::There(proof) = self.entry(&here, &text).presence {
            let is_bracketed = matches!(name.kind, NameKind::Literal { in_brackets: true, .. });
            if self.mode == Mode::Repeat
                && proof.creators.contains(&id)
                && !is_bracketed
                && !self.is_configured
            {
                let problem = Problem::EveryPass {
                    span: name.span,
                    name: text.clone(),
                    scope: self.regions.describe(&here),
                };
                self.repeated.insert(id, (proof.creators, problem));
            } else {
                self.fail(id, |checker| checker.duplicate(name.span, &text, &here, &proof))?;
                // Later paths may mean either node.
                inside = KnownScope::unknown();
            }
        }
        let creators = self.creators.entry(text.clone()).or_default();
        creators.insert(self.regions.path(&here), id);
        self.arrive(&here, &text, Proof { witness: id, creators: vec![id] }, inside);
        Some(Opening::Known(here.child(Hop::Name(text))))
    }

    fn duplicate(&self, span: Span, name: &str, place: &ScopePath, first: &Proof) -> Problem {
        let depth = |verb| self.body.verb(verb).depth;
        let is_anonymous = self.frames.last().is_some_and(|frame| frame.is_anonymous);
        Problem::Duplicate {
            span,
            name: name.to_owned(),
            scope: self.regions.describe(place),
            first: first.witness,
            is_through_anonymous: is_anonymous || depth(first.witness) >= self.frames.len(),
        }
    }

    fn arrive(&mut self, place: &ScopePath, name: &str, proof: Proof, inside: Rc<KnownScope>) {
        self.log_arrival(proof.witness, place, name);
        self.allow_for(Some(place), Effect::Arrival(Some(name)));
        if let Some(scope) = self.scope(place) {
            *scope.entry(name) = Entry { presence: Presence::There(proof), inside };
        }
    }

    /// Notes that the named node at `place` leaves its scope. For `None`, any node may have left.
    fn depart(&mut self, id: HoleId, place: Option<&ScopePath>) {
        let Some((parent, hop)) = place.and_then(ScopePath::split) else {
            return self.allow_for(None, Effect::Departure(None));
        };
        self.allow_for(Some(&parent), Effect::Departure(hop.name()));
        if let (Some(scope), Some(name)) = (self.scope(&parent), hop.name()) {
            *scope.entry(name) = Entry::new(Presence::Missing(WhyMissing::Removed(id)));
        }
    }

    fn with(&mut self, id: HoleId, path: &Path, has_shape: bool) -> Option<(Opening, bool)> {
        let node = self.follow(id, path)?;
        let opening = match node.place {
            Some(place) if place.is_exact() => {
                // A shape says what was there before the prefab ran.
                if has_shape && let Some(scope) = self.scope(&place) {
                    scope.others = scope.others.filter(|&why| why != WhyMissing::Assumed);
                }
                Opening::Known(place)
            }
            Some(place) => Opening::New(Region::At(place), KnownScope::unknown()),
            None => {
                let code = if let Path::Value(value) = path {
                    excerpt(&value.expr)
                } else {
                    "…".to_owned()
                };
                Opening::New(Region::Anywhere { code }, KnownScope::unknown())
            }
        };
        Some((opening, node.is_anonymous))
    }

    fn with_last(&mut self, id: HoleId) -> Option<Opening> {
        match *self.state.as_ref()?.lasts.last()? {
            Last::None => self.fail(id, |_| Problem::NoAnonymousNode(None))?,
            Last::Cleared(by) => self.fail(id, |_| Problem::NoAnonymousNode(Some(by)))?,
            Last::Child | Last::Movable => return Some(Opening::Known(self.here())),
            Last::Anywhere => {
                return Some(Opening::New(
                    Region::Anywhere { code: "_".to_owned() },
                    KnownScope::unknown(),
                ));
            }
        }
        self.set_last(Last::Child);
        Some(Opening::Known(self.here()))
    }

    fn set_last(&mut self, last: Last) {
        if let Some(innermost) = self.state.as_mut().and_then(|state| state.lasts.last_mut()) {
            *innermost = last;
        }
    }

    fn let_lasts_move(&mut self) {
        let lasts = self.state.iter_mut().flat_map(|state| &mut state.lasts);
        lasts.filter(|last| **last == Last::Movable).for_each(|last| *last = Last::Anywhere);
    }

    fn clear(&mut self, id: HoleId, path: &Path) -> Option<()> {
        let node = self.follow(id, path)?;
        if let Some(place) = &node.place {
            if node.is_anonymous {
                return self.fail(id, |_| Problem::ClearsAnonymous(path.spans()));
            }
            let is_below = |frame: &&Frame| {
                self.regions
                    .depth_below(&frame.place, place)
                    .is_some_and(|depth| depth > 0 || frame.is_anonymous)
            };
            if let Some(open) = self.frames.iter().find(is_below) {
                let open = Some(self.describe_open(open));
                return self.fail(id, |checker| Problem::Open {
                    spans: path.spans(),
                    node: checker.regions.path(place),
                    open,
                });
            }
        }
        self.allow_for(node.place.as_ref(), Effect::Departure(None));
        let Some(place) = &node.place else { return Some(()) };
        if let Some(scope) = self.scope(place) {
            scope.clear(id);
        }
        for (frame, last) in self.frames.iter().zip(&mut self.state.as_mut()?.lasts) {
            if self.regions.depth_below(&frame.place, place) == Some(0)
                && matches!(last, Last::Child | Last::Movable)
            {
                *last = Last::Cleared(id);
            }
        }
        Some(())
    }

    fn describe_open(&self, frame: &Frame) -> String {
        if frame.is_anonymous {
            format!("an anonymous node {}", self.regions.describe(&frame.place))
        } else {
            format!("`{}`", self.regions.path(&frame.place))
        }
    }

    fn is_root(node: &Node) -> bool {
        !node.is_anonymous
            && node.place.as_ref().is_some_and(|place| place.region == 0 && place.hops.is_empty())
    }

    /// Returns whether `node` may be deleted or moved, as far as is known.
    fn may_remove(&mut self, id: HoleId, path: &Path, node: &Node) -> Option<bool> {
        let Some(place) = &node.place else { return Some(true) };
        let problem = if Self::is_root(node) {
            Problem::Root(path.spans())
        } else if node.is_keyword {
            Problem::Open { spans: path.spans(), node: "self".to_owned(), open: None }
        } else {
            let depths = self
                .frames
                .iter()
                .filter_map(|frame| Some((frame, self.regions.depth_below(&frame.place, place)?)));
            let Some((frame, depth)) = depths.min_by_key(|(_, depth)| *depth) else {
                return Some(true);
            };
            let open = (depth > 0).then(|| self.describe_open(frame));
            Problem::Open { spans: path.spans(), node: self.regions.path(place), open }
        };
        self.fail(id, |_| problem).map(|()| false)
    }

    fn move_to(&mut self, id: HoleId, path: &Path, parent: &Path) -> Option<()> {
        let (node, to) = (self.follow(id, path)?, self.follow(id, parent)?.place);
        if let (Some(place), Some(to)) = (&node.place, &to)
            && !node.is_anonymous
            && !Self::is_root(&node)
            && self.regions.depth_below(to, place).is_some()
        {
            return self.fail(id, |checker| Problem::Cycle {
                spans: parent.spans(),
                node: checker.regions.path(place),
                parent: checker.regions.path(to),
            });
        }
        if !self.may_remove(id, path, &node)? {
            return Some(());
        }
        let Some((from, Hop::Name(name))) = node.place.as_ref().and_then(ScopePath::split) else {
            self.depart(id, node.place.as_ref());
            self.allow_for(to.as_ref(), Effect::Arrival(None));
            if node.place.is_none() {
                self.let_lasts_move();
            }
            return Some(());
        };
        let inside = self.entry(&from, name).inside;
        if let Some(to) = &to {
            if self.regions.depth_below(to, &from) == Some(0) {
                return Some(());
            }
            // If the two scopes may be the same scope, the node with this name at the destination
            // may be the moved node itself, which is no clash.
            let is_elsewhere = to.region == from.region && from.is_exact();
            if is_elsewhere && let Presence::There(proof) = self.entry(to, name).presence {
                self.fail(id, |checker| checker.duplicate(path.spans().1, name, to, &proof))?;
            }
        }
        self.depart(id, node.place.as_ref());
        match &to {
            Some(to) => self.arrive(to, name, Proof { witness: id, creators: Vec::new() }, inside),
            None => self.allow_for(None, Effect::Arrival(Some(name))),
        }
        Some(())
    }
}
