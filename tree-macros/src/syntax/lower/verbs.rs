//! Takes a verb out of the Rust, and walks its operands and its block.

use std::mem;

use proc_macro2::Ident;
use quote::quote;
use syn::visit_mut::VisitMut;
use syn::{Expr, ExprCall};

use super::state::Lower;
use crate::syntax::ast::{Action, Block, Hole, Name, NameKind, Operand, Path, Step, Verb};
use crate::syntax::verb;

impl Lower<'_> {
    pub(super) fn verb(&mut self, keyword: Ident, mut call: ExprCall, is_used: bool) -> Expr {
        let mut attrs = mem::take(&mut call.attrs);
        self.visit_attributes_mut(&mut attrs);
        if self.in_closure {
            self.errors
                .on(
                    &keyword,
                    format!("`{keyword}` cannot run inside a closure or an `async` block"),
                )
                .help("use a `for` loop, or give the closure a `scene!` of its own")
                .note(format!(
                    "a function of your own with this name is called as `self::{keyword}(…)`"
                ));
            return Expr::Verbatim(if keyword == "exists" {
                quote!(false)
            } else {
                quote!(loop {})
            });
        }
        let (mut action, block) = verb::parse(&keyword, call, self.errors);
        let before = (self.holes.len(), self.uses.len());
        self.operands(&mut action);
        let operands_need_tree = before != (self.holes.len(), self.uses.len());

        let mut steps = Vec::new();
        let block = block.map(|verb::RawBlock { binder, mut id, mut body }| {
            self.depth += 1;
            let jumps = self.jumps;
            let binder = self.scoped(|lower| {
                let binder = binder.map(|(ident, ty)| lower.bind(ident, ty));
                id.iter_mut().for_each(|id| lower.declare(id, false));
                steps = lower.apart(|lower| lower.expr(&mut body, is_used && keyword != "create"));
                binder
            });
            self.depth -= 1;
            Block { binder, id, body, may_jump: self.jumps > jumps }
        });
        let (order, conditions) = ((before.0, self.depth), self.conditions.clone());
        let verb = Verb {
            attrs,
            keyword,
            action,
            block,
            order,
            conditions,
            depth: self.depth,
            is_used,
            operands_need_tree,
        };
        let hole = self.hole(Hole::Verb(Box::new(verb)));
        self.steps.push(Step::Verb(hole, steps));
        hole.to_expr()
    }

    fn operands(&mut self, action: &mut Action) {
        match action {
            Action::Create { name, value, .. } => {
                name.iter_mut().for_each(|name| self.name(name));
                value.iter_mut().for_each(|value| self.expr(value, true));
            }
            Action::With { path, .. }
            | Action::Clear(path)
            | Action::Delete(path)
            | Action::Exists(path) => self.path(path),
            Action::Move { path, parent, .. } => {
                self.path(path);
                self.path(parent);
            }
            Action::Mount(prefab) => self.expr(prefab, true),
            Action::WithLast | Action::Anonymous => {}
        }
    }

    fn path(&mut self, path: &mut Path) {
        match path {
            Path::Names { names, .. } => names.iter_mut().for_each(|name| self.name(name)),
            Path::Value(value) => self.operand(value),
            Path::Invalid => {}
        }
    }

    fn name(&mut self, name: &mut Name) {
        if let NameKind::Computed(operand) = &mut name.kind {
            self.operand(operand);
        }
    }

    fn operand(&mut self, operand: &mut Operand) {
        let before = self.uses.len();
        self.expr(&mut operand.expr, true);
        operand.uses_binder = self.uses.len() != before;
    }
}
