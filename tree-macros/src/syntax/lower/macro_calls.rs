//! Calls of other macros inside a body, such as `assert!(exists(hero))`.
//!
//! What a macro does with its arguments cannot be known, so this assumes the worst that is likely:
//! it runs them in any order and any number of times, and it may `break` or `continue`.

use proc_macro2::TokenStream;
use syn::visit_mut::VisitMut;
use syn::{Attribute, Expr, Lit, Macro};

use super::mention::{self, Mention};
use super::state::{Lower, Target};
use crate::syntax::ast::{Hole, HoleId, Step};
use crate::syntax::groups::visible;
use crate::syntax::keywords::is_verb;
use crate::syntax::macro_args::{Argument, MacroArgs};
use crate::syntax::prepare::prepare;
use crate::syntax::repair;
use crate::syntax::tokens::words;

/// Macros whose arguments are not this body's code.
const QUOTING: [&str; 2] = ["scene", "path"];

/// Macros whose arguments never run.
const INERT: [&str; 2] = ["stringify", "cfg"];

/// Macros that are known to take their arguments as Rust, and not to `break` or `continue`.
const PLAIN: [&str; 26] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "dbg",
    "debug",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "error",
    "format",
    "format_args",
    "info",
    "matches",
    "panic",
    "print",
    "println",
    "todo",
    "trace",
    "unimplemented",
    "unreachable",
    "vec",
    "warn",
    "write",
    "writeln",
];

/// Macros that are known not to return.
const DIVERGING: [&str; 4] = ["panic", "todo", "unimplemented", "unreachable"];

impl Lower<'_> {
    /// Returns a hole if the call has to be written anew.
    pub(super) fn macro_call(
        &mut self,
        attrs: &mut Vec<Attribute>,
        call: &Macro,
    ) -> Option<HoleId> {
        self.visit_attributes_mut(attrs);
        let name = call.path.segments.last()?.ident.to_string();
        if INERT.contains(&name.as_str()) {
            return None;
        }
        self.use_through_local_macros();
        if name == repair::UNREADABLE || QUOTING.contains(&name.as_str()) {
            self.mention_all(&call.tokens);
            if name == repair::UNREADABLE {
                self.unreadable();
            }
            return None;
        }
        let (words, is_plain) = (words(call.tokens.clone()), PLAIN.contains(&name.as_str()));
        let has_scene_code = words
            .iter()
            .any(|word| is_verb(word) || matches!(word.as_str(), "return" | "break" | "continue"));
        let is_worth_parsing = has_scene_code || (is_plain && !self.variables.is_empty());
        let args = is_worth_parsing
            .then(|| MacroArgs::parse(call, repair::shallow(prepare(call.tokens.clone()))));
        let mut hole = None;
        match args.flatten() {
            Some(mut args) if has_scene_code => {
                let before = (self.holes.len(), self.errors.len());
                self.arguments_in_any_order(&mut args, &call.tokens, is_plain);
                if before != (self.holes.len(), self.errors.len()) {
                    let call = syn::ExprMacro { attrs: attrs.clone(), mac: call.clone() };
                    hole = Some(self.hole(Hole::Macro(Box::new(call), args)));
                }
            }
            Some(mut args) => self.uses_only(|lower| drop(lower.arguments(&mut args))),
            None => {
                self.mention_all(&call.tokens);
                if has_scene_code && !self.in_closure {
                    self.find_hidden_jumps(call.tokens.clone());
                }
            }
        }
        if !is_plain {
            self.may_jump(|label| words.contains(&label.to_string()));
        }
        let diverges = DIVERGING.contains(&name.as_str());
        self.jumps += usize::from(diverges || !is_plain);
        self.steps.extend(diverges.then_some(Step::Return));
        hole
    }

    fn mention_all(&mut self, tokens: &TokenStream) {
        if !self.variables.is_empty() {
            mention::all_in(tokens.clone()).iter().for_each(|mention| self.mention(mention));
        }
    }

    /// Notes that a macro may leave the innermost loop, or a loop or block whose label it is given.
    fn may_jump(&mut self, is_given: impl Fn(&syn::Ident) -> bool) {
        let innermost = self.targets.iter().rposition(|target| target.is_loop);
        let mut jumps = vec![Vec::new()];
        for (index, target) in self.targets.iter().enumerate() {
            if Some(index) == innermost || target.name.as_ref().is_some_and(&is_given) {
                jumps.push(vec![Step::Break(target.label)]);
                jumps.extend(target.is_loop.then(|| vec![Step::Continue(target.label)]));
            }
        }
        self.either(jumps);
    }

    /// Writes the call down as a loop that runs one of its arguments in each pass.
    ///
    /// An unknown macro may put a loop of its own around them, so a jump with no label stops here.
    /// If the macro has no loop, the compiler refuses a jump that would leave the scene code.
    fn arguments_in_any_order(
        &mut self,
        args: &mut MacroArgs,
        tokens: &TokenStream,
        is_plain: bool,
    ) {
        let (label, outer, before) = (self.label(), self.targets.len(), self.uses.len());
        self.targets.extend((!is_plain).then_some(Target::of_macro(label)));
        let mut choices = self.arguments(args);
        self.targets.truncate(outer);
        choices.push(self.apart(|lower| {
            // The macro may use an argument's value after it has run the others.
            lower.repeat_uses(before..lower.uses.len());
            lower.use_through_local_macros();
            if !is_plain {
                lower.mention_all(tokens);
            }
        }));
        choices.push(vec![Step::Break(label)]);
        self.steps.push(Step::Loop { label, body: vec![Step::Either(choices)], is_written: false });
    }

    /// Returns the steps of each argument.
    fn arguments(&mut self, args: &mut MacroArgs) -> Vec<Vec<Step>> {
        match args {
            MacroArgs::List(list) => {
                let named: Vec<_> = list.iter().filter_map(name_of).cloned().collect();
                let each = |argument| self.apart(|lower| lower.argument(argument, &named));
                list.iter_mut().map(each).collect()
            }
            MacroArgs::Repeat(item, _, count) => {
                [item, count].map(|expr| self.apart(|lower| lower.expr(expr, true))).into()
            }
            MacroArgs::Stmts(stmts) => vec![self.apart(|lower| lower.stmts(stmts, true))],
        }
    }

    /// `named` is the arguments of the form `name = value`, which a format string means by `{name}`.
    fn argument(&mut self, argument: &mut Argument, named: &[syn::Ident]) {
        let is_named = name_of(argument).is_some();
        match argument {
            Argument::Expr(Expr::Assign(assign)) if is_named => self.expr(&mut assign.right, true),
            Argument::Expr(expr) => {
                if let Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) = visible(expr) {
                    let is_variable =
                        |mention: &&Mention| !named.iter().any(|name| mention.is(name));
                    let captures = mention::captures(text);
                    captures.iter().filter(is_variable).for_each(|mention| self.mention(mention));
                }
                self.expr(expr, true);
            }
            Argument::Pattern(pattern, Some((_, guard))) => self.scoped(|lower| {
                lower.declare(pattern, false);
                lower.expr(guard, true);
            }),
            Argument::Pattern(_, None) => {}
        }
    }
}

/// Returns the `name` of `name = value`.
fn name_of(argument: &Argument) -> Option<&syn::Ident> {
    let Argument::Expr(Expr::Assign(assign)) = argument else { return None };
    if let Expr::Path(name) = &*assign.left { name.path.get_ident() } else { None }
}
