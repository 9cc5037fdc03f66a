//! Fills the holes of a body with their expansions.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Lifetime};

use super::reborrow::Reborrows;
use super::{local, near};
use crate::shape::Probes;
use crate::syntax::{Binder, Body, Hole, HoleId};

/// What becomes of the `error` in `return Err(error)`.
#[derive(Clone, Copy)]
pub(super) enum Failures {
    AsWritten,
    /// It is converted as `?` would, since a prefab's body has an error type that users cannot name.
    Converted,
}

pub(super) struct Expander<'a> {
    pub(super) private: &'a TokenStream,
    pub(super) binders: Vec<Binder>,
    pub(super) reborrows: Reborrows,
    pub(super) probes: Probes,
    pub(super) guard: syn::Ident,
    /// `break 'scene`
    pub(super) fail: TokenStream,
    holes: Vec<Option<Hole>>,
    failures: Failures,
}

pub(super) fn expand(
    body: Body,
    probes: Probes,
    private: &TokenStream,
    failures: Failures,
) -> TokenStream {
    let Body { mut stmts, holes, steps, binders, .. } = body;
    let (label, guard) = (Lifetime::new("'scene", Span::mixed_site()), local("scene"));
    let mut expander = Expander {
        private,
        reborrows: Reborrows::find(&steps),
        binders,
        probes,
        guard: guard.clone(),
        fail: quote!(break #label),
        holes: holes.into_iter().map(Some).collect(),
        failures,
    };
    for stmt in &mut stmts {
        expander.visit_stmt_mut(stmt);
    }
    let prelude = &expander.probes.prelude;
    // The pattern's type makes the compiler report a stray value, such as a last `Ok(())`, at that
    // value.
    quote!(let (): () = #label: { if #guard.failed() { break #label } { #prelude #(#stmts)* } };)
}

impl Expander<'_> {
    /// Returns `expr` with its holes filled.
    pub(super) fn code(&mut self, mut expr: Expr) -> TokenStream {
        self.visit_expr_mut(&mut expr);
        expr.into_token_stream()
    }

    fn hole(&mut self, id: HoleId, hole: Hole) -> TokenStream {
        match hole {
            Hole::Verb(verb) => self.verb(id, *verb),
            Hole::Macro(mut call, mut args) => {
                args.visit(self);
                call.mac.tokens = args.into_token_stream();
                call.into_token_stream()
            }
            Hole::Failure(error) => {
                let is_converted =
                    matches!(&*error, Expr::MethodCall(call) if call.method == "into");
                let span = error.span();
                let error = self.code(*error);
                match self.failures {
                    Failures::Converted if !is_converted => {
                        quote_spanned!(span=> ::core::convert::From::from(#error))
                    }
                    _ => error,
                }
            }
        }
    }

    /// Returns a call of one of the guard's methods, with the verb's own span. So a run-time error
    /// has the verb's location, and hovering over the verb shows its docs.
    pub(super) fn call(method: &str, verb: Span, args: &TokenStream) -> TokenStream {
        let (guard, method) = (syn::Ident::new("scene", near(verb)), syn::Ident::new(method, verb));
        quote_spanned!(verb=> #guard.#method(#args))
    }
}

impl VisitMut for Expander<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match HoleId::of(expr).and_then(|id| Some((id, self.holes.get_mut(id.0)?.take()?))) {
            Some((id, hole)) => *expr = Expr::Verbatim(self.hole(id, hole)),
            None => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
