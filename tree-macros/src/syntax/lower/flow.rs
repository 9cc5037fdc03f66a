//! Writes down the branches and loops of a body, and the order in which operands run.

use std::mem;

use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Arm, Attribute, BinOp, Expr};

use super::state::{Lower, Target};
use crate::syntax::ast::{Label, Step};

impl Lower<'_> {
    pub(super) fn control_flow(&mut self, expr: &mut Expr, is_used: bool) {
        match expr {
            Expr::Block(block) => {
                self.visit_attributes_mut(&mut block.attrs);
                let stmts = &mut block.block.stmts;
                if block.label.is_none() {
                    return self.stmts(stmts, is_used);
                }
                let (label, steps) = self
                    .target(block.label.as_ref(), false, |lower, _| lower.stmts(stmts, is_used));
                self.steps.push(Step::Labelled(label, steps));
            }
            Expr::Unsafe(block) => {
                self.visit_attributes_mut(&mut block.attrs);
                self.stmts(&mut block.block.stmts, is_used);
            }
            Expr::If(branch) => {
                self.visit_attributes_mut(&mut branch.attrs);
                let is_used = is_used && has_final_else(branch);
                let then = self.scoped(|lower| {
                    lower.expr(&mut branch.cond, true);
                    lower.apart(|lower| lower.stmts(&mut branch.then_branch.stmts, is_used))
                });
                let otherwise = branch
                    .else_branch
                    .as_mut()
                    .map(|(_, otherwise)| self.apart(|lower| lower.expr(otherwise, is_used)));
                self.either(vec![then, otherwise.unwrap_or_default()]);
            }
            Expr::Let(test) => {
                self.expr(&mut test.expr, true);
                self.declare(&mut test.pat, false);
            }
            Expr::Match(branch) => self.arms(branch, is_used),
            Expr::Loop(repeat) => {
                self.repeat(&mut repeat.attrs, repeat.label.as_ref(), &mut repeat.body, |_| false);
            }
            Expr::While(repeat) => {
                self.repeat(&mut repeat.attrs, repeat.label.as_ref(), &mut repeat.body, |lower| {
                    lower.expr(&mut repeat.cond, true);
                    true
                });
            }
            Expr::ForLoop(repeat) => {
                self.expr(&mut repeat.expr, true);
                self.repeat(&mut repeat.attrs, repeat.label.as_ref(), &mut repeat.body, |lower| {
                    lower.declare(&mut repeat.pat, false);
                    true
                });
            }
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                self.expr(&mut binary.left, true);
                self.maybe(|lower| lower.expr(&mut binary.right, true));
            }
            Expr::Assign(assign) => {
                self.visit_attributes_mut(&mut assign.attrs);
                self.expr(&mut assign.right, true);
                self.expr(&mut assign.left, true);
            }
            Expr::Binary(binary) if is_compound_assignment(binary.op) => {
                // Which side runs first depends on the types, so the left one's uses count twice.
                let before = self.uses.len();
                self.expr(&mut binary.left, true);
                let left = before..self.uses.len();
                self.expr(&mut binary.right, true);
                self.repeat_uses(left);
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn arms(&mut self, branch: &mut syn::ExprMatch, is_used: bool) {
        self.visit_attributes_mut(&mut branch.attrs);
        self.expr(&mut branch.expr, true);
        // Any of the guards may run before the one arm that does.
        for arm in &mut branch.arms {
            let guard = self.in_arm(arm, |lower, arm| lower.visit_pat_mut(&mut arm.pat));
            self.either(vec![guard, Vec::new()]);
        }
        let body = |arm| self.in_arm(arm, |lower, arm| lower.expr(&mut arm.body, is_used));
        let bodies = branch.arms.iter_mut().map(body).collect();
        self.either(bodies);
    }

    /// Returns the steps that `walk` finds, under the `#[cfg]` and the variables of `arm`.
    fn in_arm(&mut self, arm: &mut Arm, walk: impl FnOnce(&mut Self, &mut Arm)) -> Vec<Step> {
        self.apart(|lower| {
            lower.configurable(|lower| {
                lower.visit_attributes_mut(&mut arm.attrs);
                lower.scoped(|lower| {
                    lower.declare(&mut arm.pat, false);
                    walk(lower, arm);
                });
            });
        })
    }

    /// Walks a closure, an `async` block or a `const` block, none of which can hold a verb.
    pub(super) fn closure(&mut self, expr: &mut Expr) {
        let (outer, errors) = (mem::replace(&mut self.in_closure, true), self.errors.len());
        self.uses_only(|lower| {
            lower.scoped(|lower| {
                if let Expr::Closure(closure) = expr {
                    closure.inputs.iter_mut().for_each(|input| lower.declare(input, false));
                }
                visit_mut::visit_expr_mut(lower, expr);
            });
        });
        self.in_closure = outer;
        // What a refused verb was meant to create should not be reported as missing too.
        if self.errors.len() > errors {
            self.unreadable();
        }
    }

    fn target(
        &mut self,
        name: Option<&syn::Label>,
        is_loop: bool,
        walk: impl FnOnce(&mut Self, Label),
    ) -> (Label, Vec<Step>) {
        let label = self.label();
        self.targets.push(Target::new(label, name, is_loop));
        let steps = self.apart(|lower| lower.scoped(|lower| walk(lower, label)));
        self.targets.pop();
        (label, steps)
    }

    /// Any loop. `head` walks what runs before each pass, and says whether that can end the loop.
    fn repeat(
        &mut self,
        attrs: &mut Vec<Attribute>,
        name: Option<&syn::Label>,
        body: &mut syn::Block,
        head: impl FnOnce(&mut Self) -> bool,
    ) {
        self.visit_attributes_mut(attrs);
        let (label, body) = self.target(name, true, |lower, label| {
            if head(lower) {
                lower.either(vec![vec![Step::Break(label)], Vec::new()]);
            }
            lower.stmts(&mut body.stmts, false);
        });
        self.steps.push(Step::Loop { label, body, is_written: true });
    }
}

fn has_final_else(mut branch: &syn::ExprIf) -> bool {
    loop {
        match branch.else_branch.as_ref().map(|(_, otherwise)| &**otherwise) {
            Some(Expr::If(next)) => branch = next,
            otherwise => return otherwise.is_some(),
        }
    }
}

fn is_compound_assignment(op: BinOp) -> bool {
    let text = op.to_token_stream().to_string();
    text.ends_with('=') && !matches!(text.as_str(), "==" | "!=" | "<=" | ">=")
}
