//! Compares the checker with the real builder, on generated programs.
//!
//! Each program is checked once and run many times, with random conditions, loop counts, computed
//! names, ids and prefabs. `CHECKER_PROGRAMS` sets how many programs there are.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;
use tree_core::{AsName, Builder, Error, NodeId, Path, Result, Tree};

use super::report::Problem;
use super::{Start, WhyMissing, simulate};
use crate::errors::Errors;
use crate::syntax::Scene;

const NAMES: [&str; 3] = ["a", "b", "c"];

/// `None` is a computed name.
type Name = Option<&'static str>;

enum Route {
    Names { root: bool, names: Vec<Name> },
    Id,
}

enum Verb {
    Create(Name),
    CreateAnonymous { keeps_id: bool },
    With(Route),
    WithLast,
    Anonymous,
    Clear(Route),
    Delete(Route),
    Move(Route, Route),
    Mount,
}

enum Stmt {
    /// With its number in source order.
    Verb(usize, Verb, Vec<Stmt>),
    If(Option<Route>, Vec<Stmt>, Vec<Stmt>),
    Loop(Vec<Stmt>),
    Break,
    Continue,
}

struct Generator {
    rng: Rng,
    is_straight: bool,
    verbs: usize,
}

impl Generator {
    fn name(&mut self) -> Name {
        (self.is_straight || self.rng.u8(..6) > 0).then(|| NAMES[self.rng.usize(..NAMES.len())])
    }

    fn route(&mut self) -> Route {
        if !self.is_straight && self.rng.u8(..8) == 0 {
            return Route::Id;
        }
        let names = (0..[0, 1, 1, 1, 1, 2][self.rng.usize(..6)]).map(|_| self.name()).collect();
        Route::Names { root: self.rng.u8(..3) == 0, names }
    }

    fn block(&mut self, depth: usize, in_loop: bool) -> Vec<Stmt> {
        (0..self.rng.usize(..=7_usize.saturating_sub(2 * depth)))
            .map(|_| self.stmt(depth + 1, in_loop))
            .collect()
    }

    fn stmt(&mut self, depth: usize, in_loop: bool) -> Stmt {
        let verb = match self.rng.u8(..if self.is_straight { 18 } else { 26 }) {
            0..7 => Verb::Create(self.name()),
            7 | 8 => Verb::CreateAnonymous { keeps_id: self.rng.bool() },
            9 | 10 => Verb::With(self.route()),
            11 => Verb::WithLast,
            12 => Verb::Anonymous,
            13 => Verb::Clear(self.route()),
            14 | 15 => Verb::Delete(self.route()),
            16 | 17 => Verb::Move(self.route(), self.route()),
            18 => Verb::Mount,
            19 | 20 => return Stmt::Loop(self.block(depth, true)),
            21 if in_loop => return if self.rng.bool() { Stmt::Break } else { Stmt::Continue },
            _ => {
                let tested = (self.rng.u8(..3) == 0).then(|| self.route());
                self.verbs += usize::from(tested.is_some());
                return Stmt::If(tested, self.block(depth, in_loop), self.block(depth, in_loop));
            }
        };
        self.verbs += 1;
        let has_block =
            !matches!(verb, Verb::Clear(_) | Verb::Delete(_) | Verb::Move(..) | Verb::Mount);
        Stmt::Verb(
            self.verbs - 1,
            verb,
            if has_block { self.block(depth, in_loop) } else { Vec::new() },
        )
    }
}

fn spell(route: &Route) -> String {
    let Route::Names { root, names } = route else { return "&id".to_owned() };
    let names = names.iter().map(|name| name.map_or("[x]".to_owned(), |name| format!(".{name}")));
    match String::from(if *root { "root" } else { "" }) + &names.collect::<String>() {
        text if text.is_empty() => "self".to_owned(),
        text => text.trim_start_matches('.').to_owned(),
    }
}

fn source(stmts: &[Stmt]) -> String {
    let mut text = String::new();
    for stmt in stmts {
        let _ = match stmt {
            Stmt::Verb(_, verb, block) => match (verb, source(block)) {
                (Verb::Create(name), block) => {
                    write!(text, "create({}, {{ {block} }});", name.unwrap_or("[x]"))
                }
                (Verb::CreateAnonymous { keeps_id }, block) => {
                    write!(
                        text,
                        "{} create(_, {{ {block} }});",
                        if *keeps_id { "let id =" } else { "" }
                    )
                }
                (Verb::With(route), block) => {
                    write!(text, "with({}, {{ {block} }});", spell(route))
                }
                (Verb::WithLast, block) => write!(text, "with({{ {block} }});"),
                (Verb::Anonymous, block) => write!(text, "anonymous({{ {block} }});"),
                (Verb::Clear(route), _) => write!(text, "clear({});", spell(route)),
                (Verb::Delete(route), _) => write!(text, "delete({});", spell(route)),
                (Verb::Move(route, to), _) => {
                    write!(text, "move_to({}, {});", spell(route), spell(to))
                }
                (Verb::Mount, _) => write!(text, "mount(prefab);"),
            },
            Stmt::If(tested, then, otherwise) => {
                let condition = tested
                    .as_ref()
                    .map_or("x".to_owned(), |route| format!("exists({})", spell(route)));
                write!(
                    text,
                    "if {condition} {{ {} }} else {{ {} }}",
                    source(then),
                    source(otherwise)
                )
            }
            Stmt::Loop(body) => write!(text, "while x {{ {} }}", source(body)),
            Stmt::Break => write!(text, "break;"),
            Stmt::Continue => write!(text, "continue;"),
        };
    }
    text
}

#[derive(PartialEq)]
enum Flow {
    Next,
    Break,
    Continue,
}

struct Run {
    rng: Rng,
    /// The ids that the program could have.
    ids: Vec<NodeId>,
    succeeded: BTreeSet<usize>,
    failed: Option<usize>,
}

impl Run {
    fn name(&mut self, name: Name) -> impl AsName + use<> {
        name.unwrap_or_else(|| ["a", "b", "c", "d"][self.rng.usize(..4)])
    }

    /// Returns a path, with the id that it starts from, if any.
    fn path(&mut self, route: &Route) -> (Option<NodeId>, Path) {
        match route {
            Route::Names { root, names } => {
                let start = if *root { Path::root() } else { Path::default() };
                (None, names.iter().fold(start, |path, name| path.join(self.name(*name)).unwrap()))
            }
            Route::Id => (self.rng.choice(&self.ids).copied(), Path::default()),
        }
    }

    fn block(&mut self, b: &mut Builder<()>, stmts: &[Stmt]) -> Result<Flow> {
        for stmt in stmts {
            let flow = match stmt {
                Stmt::Verb(number, verb, block) => self
                    .verb(b, *number, verb, block)
                    .inspect_err(|_| _ = self.failed.get_or_insert(*number))?,
                Stmt::If(tested, then, otherwise) => {
                    let holds = match tested.as_ref().map(|route| self.path(route)) {
                        Some((Some(id), _)) => b.exists(id),
                        Some((None, path)) => b.exists(path),
                        None => self.rng.bool(),
                    };
                    self.block(b, if holds { then } else { otherwise })?
                }
                Stmt::Loop(body) => {
                    while self.rng.u8(..3) > 0 && self.block(b, body)? != Flow::Break {}
                    Flow::Next
                }
                Stmt::Break => Flow::Break,
                Stmt::Continue => Flow::Continue,
            };
            if flow != Flow::Next {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }

    fn verb(
        &mut self,
        b: &mut Builder<()>,
        number: usize,
        verb: &Verb,
        block: &[Stmt],
    ) -> Result<Flow> {
        macro_rules! path {
            ($route:expr, $path:ident => $call:expr) => {
                match self.path($route) {
                    (Some($path), _) => $call,
                    (None, $path) => $call,
                }
            };
        }
        let inside = |run: &mut Self, b: &mut Builder<()>| {
            run.succeeded.insert(number);
            run.block(b, block)
        };
        match verb {
            Verb::Create(name) => {
                let id = b.create_named(self.name(*name), ())?;
                self.ids.push(id);
                return b.with(id, |b| inside(self, b));
            }
            Verb::CreateAnonymous { keeps_id } => {
                let id = b.create(())?;
                self.ids.extend(keeps_id.then_some(id));
                return b.with_last(|b| inside(self, b));
            }
            Verb::With(route) => return path!(route, path => b.with(path, |b| inside(self, b))),
            Verb::WithLast => return b.with_last(|b| inside(self, b)),
            Verb::Anonymous => return b.anonymous(|b| inside(self, b)),
            Verb::Clear(route) => path!(route, path => b.clear(path))?,
            Verb::Delete(route) => path!(route, path => b.delete(path))?,
            Verb::Move(route, to) => path!(route, path => path!(to, to => b.move_to(path, to)))?,
            Verb::Mount => b.mount(|b: &mut Builder<()>| {
                self.mischief(b);
                Ok(())
            })?,
        }
        inside(self, b)
    }

    /// Runs random verbs, and ignores their errors.
    fn mischief(&mut self, b: &mut Builder<()>) {
        let mut generator = Generator { rng: self.rng.fork(), is_straight: false, verbs: 0 };
        let (succeeded, failed) = (std::mem::take(&mut self.succeeded), self.failed);
        for stmt in generator.block(1, false) {
            let _ = self.block(b, &[stmt]);
        }
        (self.succeeded, self.failed) = (succeeded, failed);
    }
}

/// Returns the numbers of the verbs that the checker rejects. It leaves out the two checks that may
/// reject working code: a constant name in a loop, and a prefab that reaches an older name.
fn rejected(code: &str, start: Start) -> BTreeSet<usize> {
    let mut errors = Errors::default();
    let body = Scene::parse(format!("krate {{ {code} }}").parse().unwrap(), &mut errors).body;
    assert_eq!(errors.len(), 0, "{code}");
    let mut order: Vec<_> = body.verbs().map(|(_, verb)| verb.order).collect();
    order.sort_unstable();
    let problems = simulate(&body, start).problems;
    if problems
        .values()
        .any(|problem| matches!(problem, Problem::Missing { why: WhyMissing::Assumed, .. }))
    {
        // After such an error the checker assumes something that need not be true, so later errors
        // do not count.
        return BTreeSet::new();
    }
    let certain =
        problems.iter().filter(|(_, problem)| !matches!(problem, Problem::EveryPass { .. }));
    certain.map(|(verb, _)| order.binary_search(&body.verb(*verb).order).unwrap()).collect()
}

#[test]
fn the_checker_rejects_only_what_always_fails_and_all_of_it_in_straight_code() {
    let usual = if std::env::var_os("THOROUGH").is_some() { 3000 } else { 300 };
    let programs = std::env::var("CHECKER_PROGRAMS").map_or(usual, |count| count.parse().unwrap());
    let (mut rejections, mut straight_failures, mut successes) = (0, 0, 0);
    for seed in 0..programs {
        let mut generator =
            Generator { rng: Rng::with_seed(seed), is_straight: seed % 4 == 0, verbs: 0 };
        let start = [Start::NewTree, Start::NewTree, Start::ExistingTree, Start::Prefab]
            [(seed % 4) as usize];
        let program = generator.block(0, false);
        let code = source(&program);
        let rejected = rejected(&code, start);
        rejections += rejected.len();
        for _ in 0..if generator.is_straight { 1 } else { 30 } {
            let mut tree = Tree::new();
            let mut run = Run {
                rng: generator.rng.fork(),
                ids: vec![tree.root()],
                succeeded: BTreeSet::new(),
                failed: None,
            };
            let _ = tree.build(|b| {
                if start == Start::ExistingTree {
                    run.mischief(b);
                }
                let on_anonymous = start != Start::NewTree && run.rng.u8(..4) == 0;
                let mut mount = |b: &mut Builder<()>| {
                    b.mount(|b: &mut Builder<()>| run.block(b, &program).map(drop))
                };
                if on_anonymous {
                    b.create(()).and_then(|_| b.with_last(mount))
                } else {
                    mount(b)
                }?;
                Err::<(), _>(Error::other("done"))
            });
            successes += run.succeeded.len();
            assert_eq!(rejected.intersection(&run.succeeded).next(), None, "seed {seed}: {code}");
            if generator.is_straight {
                assert_eq!(rejected.first(), run.failed.as_ref(), "seed {seed}: {code}");
                straight_failures += usize::from(run.failed.is_some());
            }
        }
    }
    println!(
        "{programs} programs, {rejections} verbs rejected, {successes} verb runs succeeded, {straight_failures} straight programs failed"
    );
    assert!(rejections > 0 && straight_failures > 0 && successes > 0, "the programs test nothing");
}
