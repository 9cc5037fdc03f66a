//! Notes where the `node` of a `|node| …` block is used.
//!
//! Missing a use leaves `node` borrowed across a verb, which does not compile. Assuming a use that
//! is not there borrows `node` needlessly, which fails with `Locked` if another block is on the
//! same node. So this follows the compiler's rules for shadowing and hygiene, and where it cannot
//! be sure, it assumes a use.

use proc_macro2::{Ident, TokenStream};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Pat, Type};

use super::mention::{self, Match, Mention};
use super::state::{Lower, Variable};
use crate::syntax::ast::{Binder, BinderId, Step};

impl Lower<'_> {
    /// Runs `walk`, and then takes the variables that it declared out of scope.
    pub(super) fn scoped<R>(&mut self, walk: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.variables.len();
        let result = walk(self);
        self.variables.truncate(outer);
        result
    }

    /// Brings the binder of the current block into scope.
    pub(super) fn bind(&mut self, ident: Ident, ty: Option<Type>) -> BinderId {
        let (id, name) = (BinderId(self.binders.len()), Mention::of(&ident));
        self.variables.push(Variable {
            name,
            binder: Some(id),
            is_optional: false,
            in_macro: false,
        });
        self.binders.push(Binder { ident, ty, depth: self.depth });
        id
    }

    /// Brings the variables of `pattern` into scope.
    pub(super) fn declare(&mut self, pattern: &mut Pat, is_optional: bool) {
        if self.variables.is_empty() {
            return;
        }
        let mut found = Bindings { names: Vec::new(), is_optional };
        found.visit_pat_mut(pattern);
        self.variables.extend(found.names.into_iter().map(|name| Variable {
            name,
            binder: None,
            is_optional: found.is_optional,
            in_macro: false,
        }));
    }

    /// Returns the indices of the variables that `mention` may refer to.
    fn resolve(&self, mention: &Mention) -> Vec<usize> {
        let mut candidates = Vec::new();
        for (index, variable) in self.variables.iter().enumerate().rev() {
            let found = variable.name.matches(mention);
            candidates.extend((found != Match::No).then_some(index));
            if found == Match::Yes && !variable.is_optional {
                break;
            }
        }
        candidates
    }

    pub(super) fn mention(&mut self, mention: &Mention) {
        for index in self.resolve(mention) {
            self.use_variable(index);
        }
    }

    fn use_variable(&mut self, index: usize) {
        if let Some(id) = self.variables[index].binder {
            self.uses.push(id);
            self.steps.push(Step::Use(id));
        }
    }

    pub(super) fn macro_definition(&mut self, rules: &TokenStream) {
        for mention in mention::all_in(rules.clone()) {
            for index in self.resolve(&mention) {
                self.variables[index].in_macro = true;
            }
        }
    }

    /// Notes the uses that any macro call may make, by calling a local `macro_rules!`.
    pub(super) fn use_through_local_macros(&mut self) {
        for index in 0..self.variables.len() {
            if self.variables[index].in_macro {
                self.use_variable(index);
            }
        }
    }

    /// Walks code whose branches and loops hold no verbs, and keeps only its uses of binders.
    pub(super) fn uses_only(&mut self, walk: impl FnOnce(&mut Self)) {
        let before = self.uses.len();
        self.apart(walk);
        self.repeat_uses(before..self.uses.len());
    }

    /// Notes some of the uses so far again, apart from those of binders whose blocks have ended.
    pub(super) fn repeat_uses(&mut self, uses: std::ops::Range<usize>) {
        let is_in_scope = |id: &BinderId| self.variables.iter().any(|it| it.binder == Some(*id));
        self.steps.extend(self.uses[uses].iter().copied().filter(is_in_scope).map(Step::Use));
    }
}

/// Collects the variables of a pattern.
struct Bindings {
    names: Vec<Mention>,
    is_optional: bool,
}

impl VisitMut for Bindings {
    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        self.names.push(Mention::of(&pattern.ident));
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_attributes_mut(&mut self, attrs: &mut Vec<Attribute>) {
        self.is_optional |= !attrs.is_empty();
    }

    fn visit_expr_mut(&mut self, _: &mut syn::Expr) {}

    fn visit_type_mut(&mut self, _: &mut Type) {}
}
