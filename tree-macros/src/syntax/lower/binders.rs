//! Notes where the `node` of a `|node| …` block is used.

use std::collections::BTreeSet;

use proc_macro2::Ident;
use syn::{Macro, Type};

use super::{Lower, words};
use crate::syntax::{Binder, BinderId, Step};

/// A binder that is in scope.
pub(super) struct Visible {
    id: BinderId,
    name: String,
    /// Whether a local `macro_rules!` names it, so that any macro call may use it.
    in_macro: bool,
}

impl Lower<'_> {
    /// Brings the binder of the current block into scope.
    pub(super) fn bind(&mut self, ident: Ident, ty: Option<Type>) -> BinderId {
        let id = BinderId(self.binders.len());
        self.visible.push(Visible { id, name: ident.to_string(), in_macro: false });
        self.binders.push(Binder { ident, ty, depth: self.depth });
        id
    }

    fn use_binder(&mut self, id: BinderId) {
        self.uses += 1;
        self.steps.push(Step::Use(id));
    }

    /// Notes a use if `word` is a binder's name. A local that shadows it costs only a spare reborrow.
    pub(super) fn mention(&mut self, word: &str) {
        if let Some(id) =
            self.visible.iter().rfind(|binder| binder.name == word).map(|binder| binder.id)
        {
            self.use_binder(id);
        }
    }

    pub(super) fn macro_definition(&mut self, definition: &Macro) {
        let words = words(definition.tokens.clone());
        for binder in &mut self.visible {
            binder.in_macro |= words.contains(&binder.name);
        }
    }

    pub(super) fn use_binders(&mut self, words: &BTreeSet<String>) {
        for index in 0..self.visible.len() {
            let binder = &self.visible[index];
            if binder.in_macro {
                self.use_binder(binder.id);
            } else if words.contains(&binder.name) {
                self.mention(&binder.name.clone());
            }
        }
    }
}
