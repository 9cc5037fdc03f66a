//! Finds where a `break`, `continue` or `return` goes, and refuses those that would leave the macro.

use std::mem;

use proc_macro2::Ident;
use quote::quote;
use syn::{Expr, Lifetime, visit_mut};

use super::state::{Lower, Target};
use crate::syntax::ast::{Hole, Step};

impl Lower<'_> {
    pub(super) fn jump(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        if self.in_closure {
            return;
        }
        self.jumps += 1;
        let find = |name: &Option<Lifetime>| {
            let is_meant = |target: &&Target| {
                name.as_ref()
                    .map_or(target.is_loop, |name| target.name.as_ref() == Some(&name.ident))
            };
            self.targets.iter().rfind(is_meant)
        };
        let (step, word) = match expr {
            Expr::Break(jump) => (
                find(&jump.label).map(Target::break_step),
                Ident::new("break", jump.break_token.span),
            ),
            Expr::Continue(jump) => (
                find(&jump.label).map(|target| Step::Continue(target.label)),
                Ident::new("continue", jump.continue_token.span),
            ),
            Expr::Return(jump) => {
                let error = jump.expr.as_deref_mut().and_then(error_of);
                let step = error.map(|error| {
                    let taken = mem::replace(error, Expr::PLACEHOLDER);
                    *error = self.hole(Hole::Failure(Box::new(taken))).to_expr();
                    Step::Return
                });
                (step, Ident::new("return", jump.return_token.span))
            }
            _ => return,
        };
        if step.is_none() {
            self.errors
                .on(
                    &word,
                    format!(
                        "this `{word}` would leave the scene code, and silently undo a `scene!`"
                    ),
                )
                .help(how_to_stay(&word));
            *expr = Expr::Verbatim(quote!(loop {}));
        }
        self.steps.push(step.unwrap_or(Step::Return));
    }
}

/// Returns what to write instead of a jump that leaves the scene code.
pub(in crate::syntax) fn how_to_stay(jump: &Ident) -> String {
    if jump == "return" {
        "to skip the rest, use `if` or a labelled block; to fail, write `return Err(…)`".to_owned()
    } else {
        format!("set a flag here, and `{jump}` after the macro")
    }
}

/// The `error` of `Err(error)`.
fn error_of(expr: &mut Expr) -> Option<&mut Expr> {
    match expr {
        Expr::Group(syn::ExprGroup { expr, .. }) | Expr::Paren(syn::ExprParen { expr, .. }) => {
            error_of(expr)
        }
        Expr::Call(call) => {
            let Expr::Path(function) = &*call.func else { return None };
            (function.path.segments.last()?.ident == "Err").then(|| call.args.first_mut())?
        }
        _ => None,
    }
}
