//! The expansion of values, names and paths.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Expr;

use super::body::Expander;
use super::near;
use crate::syntax::{Name, NameKind, Path};

/// Returns whether `expr` stands for something that has been reported as wrong or missing.
pub(super) fn is_unknown(expr: &Expr) -> bool {
    matches!(expr, Expr::Verbatim(tokens) if tokens.is_empty())
}

/// Returns the value for a node that was given none. If `T` has no default, the error points at
/// `verb`.
pub(super) fn default(verb: Span) -> TokenStream {
    quote_spanned!(near(verb)=> ::core::default::Default::default())
}

fn constant(name: &Name) -> TokenStream {
    name.text().unwrap_or_default().into_token_stream()
}

impl Expander<'_> {
    pub(super) fn value(&mut self, value: Expr) -> TokenStream {
        let private = self.private;
        if is_unknown(&value) { quote!(#private::unknown()) } else { self.code(value) }
    }

    /// Returns an expression that implements `AsName`.
    pub(super) fn name(&mut self, name: Name) -> TokenStream {
        let NameKind::Computed(operand) = name.kind else { return constant(&name) };
        let (private, expr) = (self.private, self.code(*operand.expr));
        let borrowed = quote_spanned!(near(name.span)=> &(#expr));
        if operand.uses_binder { quote!(&#private::HeldName::new(#borrowed)) } else { borrowed }
    }

    /// Returns an expression that implements `AsPath`.
    pub(super) fn path(&mut self, path: Path) -> TokenStream {
        let private = self.private;
        match path {
            Path::Names { root, names, .. } => {
                let is_bare = |name: &Name| u32::from(matches!(name.kind, NameKind::Ident(_)));
                let bare = names.iter().take(32).rfold(0, |bits, name| bits << 1 | is_bare(name));
                let names = names.into_iter().map(|name| {
                    let function = if let NameKind::Computed(_) = name.kind {
                        quote!(name)
                    } else {
                        quote!(text)
                    };
                    let name = self.name(name);
                    quote!(#private::#function(#name))
                });
                quote!(#private::path(#root, &[#(#names),*], #bare))
            }
            Path::Value(value) => {
                let expr = self.code(*value.expr);
                if value.uses_binder { quote!(#private::HeldPath::new(#expr)) } else { expr }
            }
            Path::Invalid => quote!("self"),
        }
    }
}

/// Returns, for `path!`, whether the path is absolute, and its names.
pub(super) fn standalone_path(path: &Path, private: &TokenStream) -> (bool, Vec<TokenStream>) {
    let Path::Names { root, names, .. } = path else { return (false, Vec::new()) };
    let names = names.iter().map(|name| {
        let NameKind::Computed(operand) = &name.kind else {
            let text = constant(name);
            return quote!(#private::text(#text));
        };
        let expr = &operand.expr;
        quote_spanned!(near(name.span)=> #private::computed(&(#expr)).__name())
    });
    (*root, names.collect())
}
