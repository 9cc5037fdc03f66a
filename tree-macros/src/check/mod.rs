//! Finds the verbs that would fail whenever they are reached.
//!
//! It simulates the body's [`Step`]s without a tree. Its state is the [`knowledge`] of whether each
//! name is present, missing or unknown. After a branch it keeps what is true on both sides, and it
//! repeats a loop until the result stops changing. This restates the builder's rules, so
//! `differential.rs` tests it against the builder.
//!
//! This file follows the control flow, [`verbs`] has the rules, and [`report`] the wording.
//! What a mounted prefab makes is known only to the compiler, so [`history`] prepares that check.

mod hints;
mod history;
mod knowledge;
mod paths;
mod place;
mod report;
mod verbs;

#[cfg(test)]
mod cases;
#[cfg(test)]
mod differential;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;
use std::rc::Rc;

use self::history::Log;
pub(crate) use self::history::{Deed, Event, History, Question};
use self::knowledge::{Effect, KnownScope, WhyMissing};
use self::place::{Region, Regions, ScopePath};
use self::report::Problem;
use crate::errors::Errors;
use crate::syntax::{Body, HoleId, Label, Step};

/// After this many passes over a loop, all knowledge is dropped. Only moves can keep a loop's
/// result changing for so long.
const MAX_PASSES: usize = 5;
/// Each level multiplies the passes, so loops nested deeper than this start with nothing known.
const MAX_LOOP_DEPTH: usize = 5;

/// What is at the root when a body starts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Start {
    NewTree,
    ExistingTree,
    Prefab,
}

/// What the checker leaves to the next stage.
pub(crate) struct Checked {
    /// The verbs that have an error.
    pub(crate) rejected: BTreeSet<HoleId>,
    pub(crate) history: History,
}

/// Reports each verb that is certain to fail.
pub(crate) fn check(body: &Body, start: Start, errors: &mut Errors) -> Checked {
    let Checker { problems, history, .. } = simulate(body, start);
    let mut in_source_order: Vec<_> = problems.iter().collect();
    in_source_order.sort_by_key(|(verb, _)| body.verb(**verb).order);
    for (verb, problem) in in_source_order {
        problem.report(body, *verb, errors);
    }
    Checked { rejected: problems.into_keys().collect(), history }
}

fn simulate(body: &Body, start: Start) -> Checker<'_> {
    let root = match start {
        Start::NewTree => KnownScope::empty(WhyMissing::NeverCreated),
        Start::ExistingTree => KnownScope::unknown(),
        Start::Prefab => KnownScope::empty(WhyMissing::Assumed),
    };
    let mut checker = Checker {
        body,
        start,
        state: Some(State { scopes: vec![root], lasts: vec![Last::None], log: Log::default() }),
        regions: Regions(vec![Region::Root]),
        frames: vec![Frame { place: ScopePath::top(0), is_anonymous: false }],
        targets: HashMap::new(),
        mode: Mode::Report,
        loop_depth: 0,
        is_configured: false,
        problems: BTreeMap::new(),
        misspelt: BTreeSet::new(),
        repeated: BTreeMap::new(),
        creators: HashMap::new(),
        history: History::of(body),
    };
    checker.steps(&body.steps);
    checker
}

/// What is known at one point of the body.
#[derive(Clone, PartialEq)]
struct State {
    /// One for each region.
    scopes: Vec<Rc<KnownScope>>,
    /// One for each open block.
    lasts: Vec<Last>,
    log: Log,
}

impl State {
    /// Forgets the regions and the blocks beyond these counts.
    fn close(&mut self, regions: usize, frames: usize) {
        if regions < self.scopes.len() {
            self.scopes.truncate(regions);
            self.log.close(regions);
        }
        self.lasts.truncate(frames);
    }
}

/// What `with(BLOCK)` would open. The most certain case comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Last {
    None,
    Cleared(HoleId),
    /// A child of the block's node, or nothing.
    Child,
    /// Like `Child`, but the code has its id, and so may have moved it.
    Movable,
    Anywhere,
}

struct Frame {
    place: ScopePath,
    /// Whether the block is certain to have no scope of its own.
    is_anonymous: bool,
}

/// The states in which jumps arrive at a loop or a labelled block.
#[derive(Default)]
struct Target {
    regions: usize,
    frames: usize,
    breaks: Option<State>,
    continues: Option<State>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Report,
    /// Still working out what holds at the top of a loop.
    Explore,
    /// A loop's second pass, which looks only for names that its first pass left behind.
    Repeat,
}

struct Checker<'a> {
    body: &'a Body,
    start: Start,
    /// `None` where the code cannot be reached.
    state: Option<State>,
    regions: Regions,
    frames: Vec<Frame>,
    targets: HashMap<Label, Target>,
    mode: Mode,
    loop_depth: usize,
    is_configured: bool,
    problems: BTreeMap<HoleId, Problem>,
    /// The paths that have been reported as missing.
    misspelt: BTreeSet<String>,
    /// In [`Mode::Repeat`], each `create` that found its name taken, with the verbs that may have
    /// taken it.
    repeated: BTreeMap<HoleId, (Vec<HoleId>, Problem)>,
    /// The `create`s so far, by their name and then by the path of their scope.
    creators: HashMap<String, HashMap<String, HoleId>>,
    history: History,
}

fn join(a: Option<State>, b: Option<State>) -> Option<State> {
    let (Some(a), Some(b)) = (&a, &b) else { return a.or(b) };
    Some(State {
        scopes: a.scopes.iter().zip(&b.scopes).map(|(a, b)| KnownScope::join(a, b)).collect(),
        lasts: a.lasts.iter().zip(&b.lasts).map(|(a, b)| *a.max(b)).collect(),
        log: a.log.join(&b.log),
    })
}

impl Checker<'_> {
    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            if self.state.is_none() {
                return;
            }
            match step {
                Step::Verb(verb, block) => self.verb(*verb, block),
                Step::Use(_) => {}
                Step::Either(branches) => {
                    let (before, mut after) = (self.state.take(), None);
                    for branch in branches {
                        self.state.clone_from(&before);
                        self.steps(branch);
                        after = join(after, self.state.take());
                    }
                    self.state = after;
                }
                Step::Configured(steps) => {
                    let (without, outer) =
                        (self.state.clone(), mem::replace(&mut self.is_configured, true));
                    self.steps(steps);
                    (self.state, self.is_configured) = (join(without, self.state.take()), outer);
                }
                Step::Loop { label, body, is_written } => self.repeat(*label, body, *is_written),
                Step::Labelled(label, body) => {
                    let target = self.pass(*label, body, self.state.clone(), self.mode);
                    self.state = join(target.breaks, target.continues);
                }
                Step::Break(label) => self.jump(*label, |target| &mut target.breaks),
                Step::Continue(label) => self.jump(*label, |target| &mut target.continues),
                Step::Return => self.state = None,
                Step::Unreadable => self.forget_everything(),
            }
        }
    }

    fn jump(&mut self, label: Label, arrivals: impl FnOnce(&mut Target) -> &mut Option<State>) {
        if let (Some(mut state), Some(target)) = (self.state.take(), self.targets.get_mut(&label)) {
            state.close(target.regions, target.frames);
            let arrivals = arrivals(target);
            *arrivals = join(arrivals.take(), Some(state));
        }
    }

    /// Runs `body` once from `state`. Reaching its end counts as a `continue`.
    fn pass(&mut self, label: Label, body: &[Step], state: Option<State>, mode: Mode) -> Target {
        let target = Target {
            regions: self.regions.0.len(),
            frames: self.frames.len(),
            ..Target::default()
        };
        self.targets.insert(label, target);
        let outer = mem::replace(&mut self.mode, mode);
        self.state = state;
        self.steps(body);
        self.mode = outer;
        self.jump(label, |target| &mut target.continues);
        self.targets.remove(&label).unwrap_or_default()
    }

    fn repeat(&mut self, label: Label, body: &[Step], is_written: bool) {
        self.loop_depth += 1;
        let entry = self.state.take();
        self.state = loop {
            let (found, top) = (self.problems.len(), self.top_of_loop(label, body, entry.clone()));
            let Target { breaks, continues, .. } = self.pass(label, body, top, self.mode);
            // A new problem ended its pass early. The outermost loop runs again, to check the code
            // after that problem.
            if self.loop_depth > 1 || self.problems.len() == found {
                if is_written && self.mode == Mode::Report && self.problems.len() == found {
                    self.find_repeated_names(label, body, continues);
                }
                break breaks;
            }
        };
        self.loop_depth -= 1;
    }

    /// Returns what is true at the start of every pass.
    fn top_of_loop(
        &mut self,
        label: Label,
        body: &[Step],
        mut top: Option<State>,
    ) -> Option<State> {
        for _ in 0..if self.loop_depth > MAX_LOOP_DEPTH { 0 } else { MAX_PASSES } {
            let again = self.pass(label, body, top.clone(), Mode::Explore).continues;
            let widened = join(top.clone(), again);
            if widened == top {
                return top;
            }
            top = widened;
        }
        self.state = top;
        self.forget_everything();
        self.state.take()
    }

    /// Finds a constant name that every pass of a loop creates, and that the next pass would find
    /// taken.
    fn find_repeated_names(&mut self, label: Label, body: &[Step], after_one_pass: Option<State>) {
        self.pass(label, body, after_one_pass, Mode::Repeat);
        let repeated = mem::take(&mut self.repeated);
        let verbs: BTreeSet<_> = repeated.keys().copied().collect();
        for (verb, (creators, problem)) in repeated {
            // If one branch deletes the name first, later passes may always take that branch.
            if creators.iter().all(|creator| verbs.contains(creator)) {
                self.problems.insert(verb, problem);
            }
        }
    }

    fn forget_everything(&mut self) {
        self.allow_for(None, Effect::Anything);
        self.log_removal(None, None);
        for last in self.state.iter_mut().flat_map(|state| &mut state.lasts) {
            *last = Last::Anywhere;
        }
    }

    fn allow_for(&mut self, place: Option<&ScopePath>, effect: Effect<'_>) {
        if let Effect::Departure(name) = effect {
            self.log_removal(place, name);
        }
        if let Some(state) = &mut self.state {
            self.regions.allow_for(&mut state.scopes, place, effect);
        }
    }

    /// Notes that `verb` fails here. Returns `Some` if checking should go on as if the verb had
    /// worked, so that one mistake causes no further errors. In a loop that assumption would reach
    /// the same verb in the next pass and hide its failure. So it is made only after the problem
    /// has been recorded.
    fn fail(&mut self, verb: HoleId, problem: impl FnOnce(&Self) -> Problem) -> Option<()> {
        if self.is_configured || self.problems.contains_key(&verb) {
            return Some(());
        }
        if self.mode == Mode::Report {
            self.problems.insert(verb, problem(self));
        }
        if self.loop_depth > 0 {
            self.state = None;
        }
        self.state.is_some().then_some(())
    }
}
