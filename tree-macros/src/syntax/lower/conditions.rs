//! Finds the `#[cfg]`s that a piece of code is under.

use proc_macro2::TokenStream;
use quote::quote;
use syn::punctuated::Punctuated;
use syn::{Meta, Token};

use super::state::Lower;
use crate::syntax::ast::Step;

impl Lower<'_> {
    /// Walks something that a `#[cfg]` can remove: a statement, an arm, a field or an element. If it
    /// has one, that applies to what `walk` finds and to nothing after it.
    pub(super) fn configurable(&mut self, walk: impl FnOnce(&mut Self)) {
        let (outer, start) = (self.conditions.len(), self.steps.len());
        walk(self);
        if self.conditions.len() > outer {
            self.conditions.truncate(outer);
            let steps = self.steps.split_off(start);
            self.steps.push(Step::Configured(steps));
        }
    }
}

/// Returns the condition under which code with this attribute exists, unless it always does.
pub(crate) fn condition(attribute: &Meta) -> Option<TokenStream> {
    let list = attribute.require_list().ok()?;
    if list.path.is_ident("cfg") {
        return Some(list.tokens.clone());
    }
    if !list.path.is_ident("cfg_attr") {
        return None;
    }
    let parts = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok()?;
    let applies = parts.first()?;
    let conditions: Vec<_> = parts.iter().skip(1).filter_map(condition).collect();
    (!conditions.is_empty()).then(|| quote!(any(not(#applies), all(#(#conditions),*))))
}
