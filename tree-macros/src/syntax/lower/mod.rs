//! Walks the Rust of a body, takes the verbs out of it, and writes down its control flow.
//!
//! This file has the walk's state, and hands each statement and expression to the module for its kind.

mod binders;
mod flow;
mod jumps;
mod macro_calls;
mod verbs;

use std::collections::BTreeSet;
use std::mem;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, Stmt};

use self::binders::Visible;
use self::jumps::Target;
pub(crate) use self::macro_calls::{MacroArgs, words};
use super::{Binder, Body, Hole, HoleId, Label, Step, repair, verb};
use crate::errors::Errors;

pub(super) fn body(code: &TokenStream, errors: &mut Errors) -> Body {
    let (mut stmts, repaired) = repair::parse_block(code, errors);
    let mut lower = Lower {
        errors,
        holes: Vec::new(),
        steps: Vec::new(),
        binders: Vec::new(),
        visible: Vec::new(),
        targets: Vec::new(),
        labels: 0,
        depth: 0,
        uses: 0,
        in_closure: false,
        conditions: Vec::new(),
        items: BTreeSet::new(),
    };
    lower.stmts(&mut stmts, false);
    Body {
        stmts,
        holes: lower.holes,
        steps: lower.steps,
        binders: lower.binders,
        items: lower.items,
        repaired,
    }
}

struct Lower<'a> {
    errors: &'a mut Errors,
    holes: Vec<Hole>,
    /// The steps of the innermost branch, loop or block so far.
    steps: Vec<Step>,
    binders: Vec<Binder>,
    /// The binders of the blocks around this point, outermost first.
    visible: Vec<Visible>,
    /// The loops and labelled blocks around this point, outermost first.
    targets: Vec<Target>,
    labels: usize,
    depth: usize,
    /// How many uses of a binder there have been.
    uses: usize,
    in_closure: bool,
    /// The conditions of the `#[cfg]`s on the current statement and those around it.
    conditions: Vec<TokenStream>,
    items: BTreeSet<String>,
}

impl Lower<'_> {
    /// The steps that `walk` finds.
    fn apart(&mut self, walk: impl FnOnce(&mut Self)) -> Vec<Step> {
        let outer = mem::take(&mut self.steps);
        walk(self);
        mem::replace(&mut self.steps, outer)
    }

    fn maybe(&mut self, walk: impl FnOnce(&mut Self)) {
        let steps = self.apart(walk);
        self.either(vec![steps, Vec::new()]);
    }

    fn either(&mut self, branches: Vec<Vec<Step>>) {
        if branches.iter().any(|branch| !branch.is_empty()) {
            self.steps.push(Step::Either(branches));
        }
    }

    /// Marks what `walk` finds as [`Step::Configured`] if it passes a `#[cfg]` of its own.
    fn configurable(&mut self, walk: impl FnOnce(&mut Self)) {
        let (outer, start) = (self.conditions.len(), self.steps.len());
        walk(self);
        if self.conditions.len() > outer {
            self.conditions.truncate(outer);
            let steps = self.steps.split_off(start);
            self.steps.push(Step::Configured(steps));
        }
    }

    fn hole(&mut self, hole: Hole) -> HoleId {
        self.holes.push(hole);
        HoleId(self.holes.len() - 1)
    }

    fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }

    fn stmts(&mut self, stmts: &mut [Stmt], is_used: bool) {
        let count = stmts.len();
        for (index, stmt) in stmts.iter_mut().enumerate() {
            self.configurable(|lower| lower.stmt(stmt, is_used && index + 1 == count));
        }
    }

    fn stmt(&mut self, stmt: &mut Stmt, is_used: bool) {
        match stmt {
            Stmt::Expr(expr, semi) => self.expr(expr, is_used && semi.is_none()),
            Stmt::Local(local) => {
                self.visit_attributes_mut(&mut local.attrs);
                let Some(init) = &mut local.init else { return };
                self.expr(&mut init.expr, true);
                if let Some((_, otherwise)) = &mut init.diverge {
                    self.maybe(|lower| {
                        lower.expr(otherwise, false);
                        // It never falls through, even if it ends in a call that this cannot see into.
                        lower.steps.extend((!lower.in_closure).then_some(Step::Return));
                    });
                }
            }
            Stmt::Macro(call) => {
                if let Some(hole) = self.macro_call(&mut call.attrs, &call.mac) {
                    *stmt = Stmt::Expr(hole.to_expr(), call.semi_token);
                }
            }
            Stmt::Item(syn::Item::Macro(definition)) => self.macro_definition(&definition.mac),
            Stmt::Item(syn::Item::Use(import)) => {
                let tokens = import.tree.to_token_stream();
                self.items.extend(tokens.to_string().contains('*').then(|| "*".to_owned()));
                self.items.extend(words(tokens));
            }
            Stmt::Item(syn::Item::Fn(function)) => {
                self.items.extend([function.sig.ident.to_string()]);
            }
            Stmt::Item(
                syn::Item::Struct(syn::ItemStruct { ident, .. })
                | syn::Item::Mod(syn::ItemMod { ident, .. }),
            ) => self.items.extend([ident.to_string()]),
            Stmt::Item(_) => {}
        }
    }

    fn expr(&mut self, expr: &mut Expr, is_used: bool) {
        match expr {
            Expr::Call(call) => match verb::keyword(call) {
                Some(keyword) => {
                    if let Expr::Call(call) = mem::replace(expr, Expr::PLACEHOLDER) {
                        self.configurable(|lower| *expr = lower.verb(keyword, call, is_used));
                    }
                }
                None => visit_mut::visit_expr_call_mut(self, call),
            },
            Expr::Path(path) => {
                self.visit_attributes_mut(&mut path.attrs);
                if let Some(ident) = path.path.get_ident().filter(|_| !self.visible.is_empty()) {
                    self.mention(&ident.to_string());
                }
            }
            Expr::Macro(call) => {
                if let Some(hole) = self.macro_call(&mut call.attrs, &call.mac) {
                    *expr = hole.to_expr();
                }
            }
            Expr::Group(group) => {
                self.expr(&mut group.expr, is_used);
                keep_precedence(expr);
            }
            Expr::Closure(_) | Expr::Async(_) | Expr::Const(_) => {
                let outer = mem::replace(&mut self.in_closure, true);
                visit_mut::visit_expr_mut(self, expr);
                self.in_closure = outer;
            }
            _ if self.in_closure => visit_mut::visit_expr_mut(self, expr),
            Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) => self.jump(expr),
            _ => self.control_flow(expr, is_used),
        }
    }
}

impl VisitMut for Lower<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        self.expr(expr, true);
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.stmts(&mut block.stmts, true);
    }

    fn visit_attributes_mut(&mut self, attrs: &mut Vec<Attribute>) {
        let lists = attrs.iter().filter_map(|attr| attr.meta.require_list().ok());
        self.conditions
            .extend(lists.filter(|list| list.path.is_ident("cfg")).map(|list| list.tokens.clone()));
    }

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}

/// The compiler ignores the invisible group round an `$e:expr` once it has been through a procedural
/// macro, and would read `$e * 2` as `a + b * 2`. Real parentheses keep the meaning.
fn keep_precedence(expr: &mut Expr) {
    let Expr::Group(group) = expr else { return };
    if matches!(
        *group.expr,
        Expr::Assign(_)
            | Expr::Binary(_)
            | Expr::Cast(_)
            | Expr::Closure(_)
            | Expr::Range(_)
            | Expr::Reference(_)
            | Expr::Struct(_)
            | Expr::Unary(_)
    ) {
        *expr = Expr::Paren(syn::ExprParen {
            attrs: mem::take(&mut group.attrs),
            paren_token: syn::token::Paren(Span::mixed_site().located_at(group.group_token.span)),
            expr: mem::replace(&mut group.expr, Box::new(Expr::PLACEHOLDER)),
        });
    }
}
