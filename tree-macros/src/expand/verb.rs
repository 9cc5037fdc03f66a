//! The expansion of one verb and its block.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Expr;
use syn::spanned::Spanned;

use super::body::Expander;
use super::{local, near, operand};
use crate::syntax::{Action, Binder, BinderId, Block, HoleId, Verb};

impl Expander<'_> {
    pub(super) fn verb(&mut self, id: HoleId, verb: Verb) -> TokenStream {
        let Verb { attrs, keyword, action, block, depth, is_used, operands_need_tree, .. } = verb;
        let (span, guard, fail) = (keyword.span(), self.guard.clone(), self.fail.clone());
        let (is_create, is_exists) = (keyword == "create", keyword == "exists");
        let opens_old_node = matches!(action, Action::With { .. });
        let cannot_fail = matches!(action, Action::Anonymous);
        let (method, operands) = self.operands(action, span, operands_need_tree);
        let call = Self::call_with(method, span, depth, &operands, operands_need_tree);

        let result = local("result");
        let mut code = match () {
            () if is_exists => quote!(let #result = #call;),
            () if cannot_fail => quote!(#call;),
            () if is_create && is_used => {
                quote!(if #call { #fail } let #result = #guard.created();)
            }
            () => quote!(if #call { #fail }),
        };
        let mut has_result = is_used && (is_create || is_exists);
        let mut after = self.reborrow(self.reborrows.after(id), span);
        if let Some(block) = block {
            if is_create {
                code.extend(quote!(#guard.open_created();));
            }
            if block.binder.is_some() {
                let end = Self::call("end_of_block", span, &TokenStream::new());
                after = quote!(#end; #after);
            }
            // A block that ends in a jump must not cause an `unreachable_code` warning. The
            // attribute is left out where it is not needed, because it clashes with a `forbid`.
            let allow = block.may_jump.then(|| quote!(#[allow(unreachable_code)]));
            let block = self.block(id, block, span, opens_old_node);
            if is_used && !is_create {
                has_result = true;
                code.extend(quote!(let #result = #block;));
            } else {
                code.extend(quote!(#block;));
            }
            if !after.is_empty() || has_result {
                let result = has_result.then_some(&result);
                (after, has_result) = (quote!(#allow { #after #result }), false);
            }
        }
        let result = has_result.then_some(&result);
        let probe = self.probes.verbs.remove(&id);
        let code = quote_spanned!(near(span)=> { #probe #code #after #result });
        // Parentheses keep a block at the start of a statement from ending that statement.
        if is_used {
            quote_spanned!(near(span)=> #(#attrs)* (#code))
        } else {
            quote!(#(#attrs)* #code)
        }
    }

    /// Returns the guard's method for `action`, and its arguments.
    fn operands(
        &mut self,
        action: Action,
        verb: Span,
        operands_need_tree: bool,
    ) -> (&'static str, Vec<TokenStream>) {
        match action {
            Action::Create { name, value, .. } => {
                let name = name.map(|name| self.name(name));
                let value = value.map_or_else(|| operand::default(verb), |value| self.value(value));
                match name {
                    Some(name) => ("create_named", vec![name, value]),
                    None => ("create", vec![value]),
                }
            }
            Action::With { path, .. } => ("with", vec![self.path(path)]),
            Action::WithLast => ("with_last", Vec::new()),
            Action::Clear(path) => ("clear", vec![self.path(path)]),
            Action::Delete(path) => ("delete", vec![self.path(path)]),
            Action::Move { path, parent, keeps_world } => (
                if keeps_world { "move_keeping_world" } else { "move_to" },
                vec![self.path(path), self.path(parent)],
            ),
            Action::Mount(closure @ Expr::Closure(_)) if !operands_need_tree => {
                ("mount_closure", vec![self.code(closure)])
            }
            Action::Mount(prefab) => ("mount", vec![self.prefab(prefab)]),
            Action::Anonymous => ("anonymous", Vec::new()),
            Action::Exists(path) => ("exists", vec![self.path(path)]),
        }
    }

    fn prefab(&mut self, prefab: Expr) -> TokenStream {
        let private = self.private;
        match prefab {
            Expr::Closure(_) => {
                let closure = self.code(prefab);
                quote!(#private::closure(#closure))
            }
            _ if operand::is_unknown(&prefab) => quote!(#private::Unknown),
            _ => self.code(prefab),
        }
    }

    /// An operand that holds a verb or uses a block's value needs the guard itself, so it runs
    /// before the call borrows the guard. A `match` keeps its temporaries alive, where a `let`
    /// would not.
    fn call_with(
        method: &str,
        verb: Span,
        depth: usize,
        operands: &[TokenStream],
        operands_need_tree: bool,
    ) -> TokenStream {
        let depth = Literal::usize_suffixed(depth);
        if !operands_need_tree {
            return Self::call(method, verb, &quote!(#depth #(, #operands)*));
        }
        let names = (0_u8..)
            .zip(operands)
            .map(|(index, operand)| format_ident!("operand{index}", span = near(operand.span())));
        let names: Vec<_> = names.collect();
        let call = Self::call(method, verb, &quote!(#depth #(, #names)*));
        quote!(match (#(#operands,)*) { (#(#names,)*) => #call })
    }

    fn block(&mut self, id: HoleId, mut block: Block, verb: Span, is_old: bool) -> TokenStream {
        if let Expr::Block(body) = &mut block.body
            && let [.., syn::Stmt::Expr(_, None)] = body.block.stmts[..]
        {
            // The braces are the verb's. A lint must not call them unnecessary, or ask for a `;` in them.
            body.block.brace_token = syn::token::Brace(near(body.block.brace_token.span.join()));
        }
        let (live, guard) = (self.reborrows.inside(id), &self.guard);
        let node_id = block.id.map(|pattern| quote!(let #pattern = #guard.id();));
        let Some(binder) = block.binder else {
            let (reborrow, body) = (self.reborrow(live, verb), self.code(block.body));
            return quote!({ #node_id #reborrow #body });
        };
        let reborrow = live
            .is_some_and(|live| live.iter().any(|&other| other != binder))
            .then(|| self.reborrow(live, verb));
        let Binder { ident, ty, depth } = &self.binders[binder.0];
        let lend = lender(&self.binders[binder.0], is_old, near(ident.span()));
        let (ty, setter, depth) = (ty.iter(), setter(binder), Literal::usize_suffixed(*depth));
        let guard = Ident::new("scene", near(ident.span()));
        // A `macro_rules!` sees the variables of the place where it is defined. So this macro
        // reaches the binder even from code that has shadowed its name. It also reads the binder,
        // so that an unneeded assignment causes no warning.
        let bind = quote_spanned! {near(ident.span())=>
            let mut #ident #(: #ty)* = #guard.#lend(#depth);
            macro_rules! #setter { ($value:expr) => {{ #ident = $value; let _ = &#ident; }}; }
        };
        let body = self.code(block.body);
        quote!({ #node_id #bind #reborrow #body })
    }

    /// Borrows the values of the `live` binders again, after a verb has used the tree.
    fn reborrow(&self, live: Option<&BTreeSet<BinderId>>, verb: Span) -> TokenStream {
        let Some(live) = live.filter(|live| !live.is_empty()) else { return TokenStream::new() };
        let setters = live.iter().map(|&binder| setter(binder));
        let depths =
            live.iter().map(|binder| Literal::usize_suffixed(self.binders[binder.0].depth));
        let (guard, fail) = (&self.guard, &self.fail);
        let binders = live.iter().map(|binder| &self.binders[binder.0]);
        if live.len() == 1 {
            let lenders = binders.map(|binder| lender(binder, false, Span::call_site()));
            return quote!(#(#setters!(#guard.#lenders(#depths));)*);
        }
        let may_write = binders.map(Binder::may_write);
        let values: Vec<_> =
            live.iter().map(|binder| local(&format!("value{}", binder.0))).collect();
        let call = Self::call(
            "values",
            verb,
            &quote!([#(#depths),*], [#(#may_write),*]).into_token_stream(),
        );
        quote! {
            let ::core::option::Option::Some([#(#values),*]) = #call else { #fail };
            #(#setters!(#values);)*
        }
    }
}

/// Returns the guard's method that lends a value to `binder`. A value is saved for a rollback when
/// it is first lent, unless the body has just created its node.
fn lender(binder: &Binder, must_save: bool, span: Span) -> Ident {
    let method = match (binder.may_write(), must_save) {
        (false, _) => "value_to_read",
        (true, false) => "value",
        (true, true) => "value_to_save",
    };
    Ident::new(method, span)
}

fn setter(binder: BinderId) -> Ident {
    local(&format!("__tree_core_reborrow_{}", binder.0))
}
