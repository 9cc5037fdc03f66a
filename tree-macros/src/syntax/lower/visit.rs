//! Hands each statement and expression to the module for its kind.

use std::collections::BTreeSet;
use std::mem;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, Stmt};

use super::conditions::condition;
use super::mention::Mention;
use super::state::Lower;
use crate::errors::Errors;
use crate::syntax::ast::{Body, Step};
use crate::syntax::nesting::POSTPONED;
use crate::syntax::tokens::words;
use crate::syntax::{repair, verb};

pub(crate) fn body(code: &TokenStream, errors: &mut Errors) -> Body {
    let (mut stmts, repaired) = repair::parse_block(code, errors);
    let mut lower = Lower {
        errors,
        holes: Vec::new(),
        steps: Vec::new(),
        binders: Vec::new(),
        variables: Vec::new(),
        targets: Vec::new(),
        labels: 0,
        jumps: 0,
        depth: 0,
        uses: Vec::new(),
        in_closure: false,
        conditions: Vec::new(),
        items: BTreeSet::new(),
        hidden_jumps: Vec::new(),
        is_unreadable: false,
        repaired,
    };
    lower.stmts(&mut stmts, false);
    Body {
        stmts,
        holes: lower.holes,
        steps: lower.steps,
        binders: lower.binders,
        items: lower.items,
        hidden_jumps: lower.hidden_jumps,
        is_unreadable: lower.is_unreadable,
        repaired: lower.repaired,
    }
}

impl Lower<'_> {
    pub(super) fn stmts(&mut self, stmts: &mut [Stmt], is_used: bool) {
        let count = stmts.len();
        self.scoped(|lower| {
            for (index, stmt) in stmts.iter_mut().enumerate() {
                lower.configurable(|lower| lower.stmt(stmt, is_used && index + 1 == count));
            }
        });
    }

    fn stmt(&mut self, stmt: &mut Stmt, is_used: bool) {
        match stmt {
            Stmt::Expr(expr, semi) => self.expr(expr, is_used && semi.is_none()),
            Stmt::Local(local) => self.local(local),
            Stmt::Macro(call) if call.mac.path.is_ident(POSTPONED) => {
                let (mut stmts, repaired) = repair::parse_block(&call.mac.tokens, self.errors);
                self.repaired |= repaired;
                self.stmts(&mut stmts, is_used);
                let block = syn::Block { brace_token: syn::token::Brace::default(), stmts };
                let block = syn::ExprBlock { attrs: Vec::new(), label: None, block };
                *stmt = Stmt::Expr(Expr::Block(block), None);
            }
            Stmt::Macro(call) => {
                if let Some(hole) = self.macro_call(&mut call.attrs, &call.mac) {
                    *stmt = Stmt::Expr(hole.to_expr(), call.semi_token);
                }
            }
            Stmt::Item(syn::Item::Macro(definition)) => {
                self.macro_definition(&definition.mac.tokens);
                if !self.in_closure {
                    self.find_hidden_jumps(definition.mac.tokens.clone());
                }
            }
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

    fn local(&mut self, local: &mut syn::Local) {
        let outer = self.conditions.len();
        self.visit_attributes_mut(&mut local.attrs);
        if let Some(init) = &mut local.init {
            self.expr(&mut init.expr, true);
            if let Some((_, otherwise)) = &mut init.diverge {
                self.maybe(|lower| {
                    lower.expr(otherwise, false);
                    // The `else` of a `let` always diverges, even if it ends in a call that this
                    // walk assumes will return.
                    lower.steps.push(Step::Return);
                });
            }
        }
        self.declare(&mut local.pat, self.conditions.len() > outer);
    }

    pub(super) fn expr(&mut self, expr: &mut Expr, is_used: bool) {
        self.configurable(|lower| match expr {
            Expr::Call(call) => match verb::keyword(call) {
                Some(keyword) => {
                    if let Expr::Call(call) = mem::replace(expr, Expr::PLACEHOLDER) {
                        *expr = lower.verb(keyword, call, is_used);
                    }
                }
                None => visit_mut::visit_expr_call_mut(lower, call),
            },
            Expr::Path(path) => {
                lower.visit_attributes_mut(&mut path.attrs);
                if let Some(ident) = path.path.get_ident().filter(|_| !lower.variables.is_empty()) {
                    lower.mention(&Mention::of(ident));
                }
            }
            Expr::Macro(call) => {
                if let Some(hole) = lower.macro_call(&mut call.attrs, &call.mac) {
                    *expr = hole.to_expr();
                }
            }
            Expr::Group(group) => {
                lower.visit_attributes_mut(&mut group.attrs);
                lower.expr(&mut group.expr, is_used);
            }
            Expr::Closure(_) | Expr::Async(_) | Expr::Const(_) => lower.closure(expr),
            Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) => lower.jump(expr),
            _ => lower.control_flow(expr, is_used),
        });
    }
}

impl VisitMut for Lower<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        self.expr(expr, true);
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.stmts(&mut block.stmts, true);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        self.configurable(|lower| visit_mut::visit_field_value_mut(lower, field));
    }

    /// Only a guard holds code, and an attribute on another part of the pattern does not apply to it.
    fn visit_pat_mut(&mut self, pattern: &mut syn::Pat) {
        if let syn::Pat::Guard(guarded) = pattern {
            self.expr(&mut guarded.guard, true);
        }
    }

    fn visit_attributes_mut(&mut self, attrs: &mut Vec<Attribute>) {
        self.conditions.extend(attrs.iter().filter_map(|attr| condition(&attr.meta)));
    }

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}
