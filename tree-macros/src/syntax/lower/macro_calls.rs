//! Calls of other macros inside a body, such as `assert!(exists(hero))`.
//!
//! What a macro does with its arguments cannot be known, so this assumes the worst that is likely:
//! it runs them in any order and any number of times, and it may `break` or `continue`.

use std::collections::BTreeSet;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{Attribute, Expr, Macro, Stmt, Token};

use super::Lower;
use crate::syntax::{Hole, HoleId, Step, repair, verb};

/// Macros whose arguments are not this body's code.
const QUOTING: [&str; 4] = ["scene", "path", "stringify", "cfg"];

/// Macros that are known not to `break` or `continue`.
const PLAIN: [&str; 22] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "dbg",
    "debug",
    "debug_assert",
    "debug_assert_eq",
    "eprint",
    "eprintln",
    "error",
    "format",
    "info",
    "matches",
    "panic",
    "print",
    "println",
    "todo",
    "unreachable",
    "vec",
    "warn",
    "write",
    "writeln",
];

/// Macros that are known not to return.
const DIVERGING: [&str; 4] = ["panic", "todo", "unimplemented", "unreachable"];

pub(crate) enum MacroArgs {
    Exprs(Punctuated<Expr, Token![,]>),
    Stmts(Vec<Stmt>),
}

impl ToTokens for MacroArgs {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Exprs(exprs) => exprs.to_tokens(tokens),
            Self::Stmts(stmts) => stmts.iter().for_each(|stmt| stmt.to_tokens(tokens)),
        }
    }
}

impl Lower<'_> {
    /// Gives a hole if the call has to be written anew.
    pub(super) fn macro_call(
        &mut self,
        attrs: &mut Vec<Attribute>,
        call: &Macro,
    ) -> Option<HoleId> {
        self.visit_attributes_mut(attrs);
        let name = call.path.segments.last()?.ident.to_string();
        let words = words(call.tokens.clone());
        self.use_binders(&words);
        if name == repair::UNREADABLE {
            self.steps.push(Step::Unreadable);
            return None;
        }
        if QUOTING.contains(&name.as_str()) {
            return None;
        }
        let mut jumps = Vec::new();
        if !self.in_closure && !PLAIN.contains(&name.as_str()) {
            let innermost =
                self.targets.iter().rfind(|target| target.is_loop).map(|target| target.label);
            for target in &self.targets {
                if Some(target.label) == innermost
                    || target.name.as_ref().is_some_and(|name| words.contains(&name.to_string()))
                {
                    jumps.push(vec![Step::Break(target.label)]);
                    jumps.extend(target.is_loop.then(|| vec![Step::Continue(target.label)]));
                }
            }
        }
        let has_scene_code = words.iter().any(|word| {
            verb::is_verb(word) || matches!(word.as_str(), "return" | "break" | "continue")
        });
        let hole = if has_scene_code { self.arguments(attrs, call, &words) } else { None };
        jumps.push(Vec::new());
        self.either(jumps);
        if !self.in_closure && DIVERGING.contains(&name.as_str()) {
            self.steps.push(Step::Return);
        }
        hole
    }

    fn arguments(
        &mut self,
        attrs: &[Attribute],
        call: &Macro,
        words: &BTreeSet<String>,
    ) -> Option<HoleId> {
        let exprs = Punctuated::parse_terminated.parse2(call.tokens.clone()).map(MacroArgs::Exprs);
        let mut args = exprs
            .or_else(|_| syn::Block::parse_within.parse2(call.tokens.clone()).map(MacroArgs::Stmts))
            .ok()?;
        let holes = self.holes.len();
        let errors = self.errors.len();
        let mut choices: Vec<_> = match &mut args {
            MacroArgs::Exprs(exprs) => {
                exprs.iter_mut().map(|expr| self.apart(|lower| lower.expr(expr, true))).collect()
            }
            MacroArgs::Stmts(stmts) => vec![self.apart(|lower| lower.stmts(stmts, true))],
        };
        let label = self.label();
        choices.push(self.apart(|lower| lower.use_binders(words)));
        choices.push(vec![Step::Break(label)]);
        self.steps.push(Step::Loop { label, body: vec![Step::Either(choices)], is_written: false });
        let is_changed = self.holes.len() > holes || self.errors.len() > errors;
        is_changed.then(|| {
            self.hole(Hole::Macro(
                Box::new(syn::ExprMacro { attrs: attrs.to_vec(), mac: call.clone() }),
                args,
            ))
        })
    }
}

/// Every identifier in `tokens`, with those that a format string may capture.
pub(crate) fn words(tokens: TokenStream) -> BTreeSet<String> {
    let (mut words, mut streams) = (BTreeSet::new(), vec![tokens]);
    while let Some(stream) = streams.pop() {
        for token in stream {
            match token {
                TokenTree::Group(group) => streams.push(group.stream()),
                TokenTree::Ident(ident) => words.extend([ident.to_string()]),
                TokenTree::Literal(literal) => {
                    let text = literal.to_string();
                    let captures =
                        text.split('{').skip(1).filter_map(|rest| rest.split([':', '}']).next());
                    words.extend(captures.map(str::to_owned));
                }
                TokenTree::Punct(_) => {}
            }
        }
    }
    words
}
