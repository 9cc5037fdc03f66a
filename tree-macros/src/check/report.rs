//! The wording of the checker's errors.

use proc_macro2::Span;

use super::knowledge::WhyMissing;
use crate::errors::{Error, Errors};
use crate::syntax::{Action, Body, HoleId, Name, Path, mention, push_name};

/// The first and the last token of a path.
type Spans = (Span, Span);

pub(super) enum Problem {
    Missing {
        span: Span,
        name: String,
        scope: String,
        why: WhyMissing,
        hint: Hint,
    },
    Duplicate {
        span: Span,
        name: String,
        scope: String,
        first: HoleId,
        is_through_anonymous: bool,
    },
    EveryPass {
        span: Span,
        name: String,
        scope: String,
    },
    /// With the `clear` that deleted it, if there was one.
    NoAnonymousNode(Option<HoleId>),
    Root(Spans),
    /// `open` is the node below `node` that is open, or `None` if that is `node` itself.
    Open {
        spans: Spans,
        node: String,
        open: Option<String>,
    },
    ClearsAnonymous(Spans),
    Cycle {
        spans: Spans,
        node: String,
        parent: String,
    },
    RootInAnonymous(Span),
}

/// The most useful thing to say about a missing name.
pub(super) enum Hint {
    /// `note` tells the two names apart, if they look the same. `creator` wrote the near name.
    Near { name: String, note: String, creator: Option<HoleId> },
    /// The path of a node of that name in another scope, or of one with dots in its name.
    Elsewhere(String),
    /// The names that there are, and how to write the word if it is meant as a variable.
    Others { names: Vec<String>, as_variable: Option<String> },
}

impl Problem {
    pub(super) fn report(&self, body: &Body, id: HoleId, errors: &mut Errors) {
        let verb = body.verb(id);
        let action = match verb.action {
            Action::Move { .. } => "move".to_owned(),
            _ => verb.keyword.to_string(),
        };
        match self {
            Self::Missing { span, name, scope, why, hint } => {
                let error = errors.at(*span, format!("no node `{name}` {scope}"));
                explain_missing(error, body, name, *why, hint);
            }
            Self::Duplicate { span, name, scope, first, is_through_anonymous } => {
                let did = match body.verb(*first).action {
                    Action::Create { .. } => "created the first one",
                    _ if body.verb(*first).moves(name) => "moved the first one there",
                    _ => "has used the first one",
                };
                let error = errors.at(*span, format!("there is already a node `{name}` {scope}"));
                error.note(format!("{} {did}", mention(body.verb(*first))));
                if *is_through_anonymous && action == "create" {
                    error.note("an anonymous node has no scope of its own, so the names below it share the enclosing one");
                }
                error.help(if action == "create" {
                    "choose another name, write `_` if no path needs this node, or open the first with `with`"
                } else {
                    "delete or move that one first"
                });
            }
            Self::EveryPass { span, name, scope } => {
                errors
                    .at(*span, format!("every pass of this loop creates `{name}` {scope}"))
                    .note("the second pass would find the first one's still there")
                    .help("give each its own name with `create([id])`, or none with `create(_)`");
            }
            Self::NoAnonymousNode(cleared) => {
                let error =
                    errors.on(&verb.keyword, "there is no anonymous node for this `with` to open");
                match cleared {
                    Some(by) => error.note(format!("{} deleted it", mention(body.verb(*by)))),
                    None => {
                        error.note("`with({ … })` opens the last one that its own block created")
                    }
                };
                error.help("put `create();` before it, or give it a path: `with(hero, { … })`");
            }
            Self::Root((start, end)) => {
                let error = errors.between(*start, *end, format!("cannot {action} the root"));
                if action == "delete" {
                    error.help("to delete all that is in it, write `clear(root)`");
                }
            }
            Self::Open { spans: (start, end), node, open } => {
                let who = open.as_deref().unwrap_or("it");
                errors
                    .between(*start, *end, format!("cannot {action} `{node}` while {who} is open"))
                    .note("a node is open while a block on it runs")
                    .help(format!("{action} it after that block ends"));
            }
            Self::ClearsAnonymous((start, end)) => {
                errors
                    .between(
                        *start,
                        *end,
                        "cannot clear `self` here: this block has no named node of its own",
                    )
                    .help(
                        "give the node a name to make it a slot, or delete its children one by one",
                    );
            }
            Self::Cycle { spans: (start, end), node, parent } => {
                let error =
                    errors.between(*start, *end, format!("cannot move `{node}` under itself"));
                if node != parent {
                    error
                        .note(format!("`{parent}` is inside it"))
                        .help("move that out of it first");
                }
            }
            Self::RootInAnonymous(span) => {
                errors
                    .at(*span, "`root` is out of reach inside `anonymous`")
                    .note("the block runs in a fresh scope, and reaches only what it creates")
                    .help("leave out `root`, or do this after the block");
            }
        }
    }
}

fn explain_missing(error: &mut Error, body: &Body, name: &str, why: WhyMissing, hint: &Hint) {
    if let WhyMissing::Removed(by) = why {
        let did = match body.verb(by).action {
            Action::Move { .. } => "moved it away",
            Action::Clear(_) => "left nothing there",
            _ => "deleted it",
        };
        error.note(format!("{} {did}", mention(body.verb(by))));
    }
    match (hint, why) {
        (Hint::Near { name, note, creator }, _) => {
            error.help(format!("did you mean `{}`?{note}", as_path(name)));
            // The misspelling may be there, and not in the path.
            match creator {
                Some(by) => error.note(format!("{} created that one", mention(body.verb(*by)))),
                None => &mut *error,
            }
        }
        (Hint::Elsewhere(path), _) => error.help(format!("did you mean `{path}`?")),
        (_, WhyMissing::Removed(_)) => error.help("use it before that, or create it again"),
        (_, WhyMissing::Assumed) => error
            .note("a prefab is checked as if its node started empty")
            .help(format!("if it was there before, write `[{name:?}]` or test it with `exists`")),
        (Hint::Others { names, .. }, _) if names.is_empty() => {
            error.note("no name has been created there yet")
        }
        (Hint::Others { names, .. }, _) => {
            let shown: Vec<_> =
                names.iter().take(6).map(|name| format!("`{}`", as_path(name))).collect();
            let more = if names.len() > shown.len() { ", …" } else { "" };
            error.note(format!("the names there are {}{more}", shown.join(", ")))
        }
    };
    if let Hint::Others { as_variable: Some(forms), .. } = hint
        && !matches!(why, WhyMissing::Removed(_))
    {
        error.help(format!("if `{name}` is a variable, write {forms}"));
    }
}

fn as_path(name: &str) -> String {
    let mut path = String::new();
    push_name(&mut path, name);
    path
}

impl crate::syntax::Verb {
    fn moves(&self, name: &str) -> bool {
        matches!(&self.action, Action::Move { path: Path::Names { names, .. }, .. } if names.last().and_then(Name::text).as_deref() == Some(name))
    }
}
