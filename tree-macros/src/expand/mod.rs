//! Turns the syntax tree into calls of `tree-core`.
//!
//! A body becomes one labelled block that runs against one guard, `Scene`. In outline:
//!
//! ```text
//! create(hero = value, |node| {          if scene.create_named(0, "hero", value) { break 'scene }
//!     create(cape);                      scene.open_created();
//!     node.hp = 1;                       if scene.create_named(1, "cape", default()) { break 'scene }
//! });                                    let node = scene.value(1);
//!                                        node.hp = 1;
//! ```
//!
//! The user's tokens keep their spans. The macro's own have `Span::mixed_site`, which hides its
//! locals from the user's code and its code from the user's lints.

mod body;
mod operand;
mod reborrow;
mod verb;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{ReturnType, Type};

use self::body::Failures;
use crate::errors::Errors;
use crate::shape::Probes;
use crate::syntax::{self, Krate, PathMacro, PrefabFn, Scene, Subject};

/// Returns a span for the macro's own tokens, which the compiler reports at the user's `span`.
fn near(span: Span) -> Span {
    Span::mixed_site().located_at(span)
}

fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

fn private(krate: &Krate) -> TokenStream {
    quote!(#krate::__private)
}

/// Returns the attribute that lets a function have a capitalised name. Another name gets none,
/// because an `allow` clashes with a `forbid`.
pub(crate) fn allow_case_of(name: &Ident) -> Option<TokenStream> {
    name.to_string().contains(char::is_uppercase).then(|| quote!(#[allow(non_snake_case)]))
}

fn finish(expansion: TokenStream, repaired: bool) -> TokenStream {
    if repaired { syntax::unrepair(expansion) } else { expansion }
}

pub(crate) fn scene(scene: Scene, probes: Probes, errors: &Errors) -> TokenStream {
    let Scene { krate, subject, body } = scene;
    let (private, repaired) = (private(&krate), body.repaired);
    let (guard, tree, result) = (local("scene"), local("tree"), local("result"));
    let body = body::expand(body, probes, &private, Failures::AsWritten);
    // A `match` keeps the temporaries of `target` alive, such as a lock's guard.
    let edit = |target: TokenStream, span: Span| {
        let begin = quote_spanned!(near(span)=> #private::Scene::begin((#target).__builder()));
        quote! {
            {
                use #private::Target as _;
                match #begin {
                    mut #guard => { #body #errors #guard.finish() }
                }
            }
        }
    };
    let expansion = match subject {
        Subject::Existing { tree: target, .. } if operand::is_unknown(&target) => {
            quote!({ #errors #krate::Result::<_>::Ok(#private::unknown()) })
        }
        Subject::Existing { tree: target, .. } => edit(target.to_token_stream(), target.span()),
        Subject::New(root) => {
            let root = root
                .map_or_else(|| operand::default(Span::call_site()), ToTokens::into_token_stream);
            let edit = edit(tree.to_token_stream(), Span::call_site());
            // The dead branch takes `T` from the type that is expected of the result, if there is
            // one. The root's value and the body then come after it, and can coerce to `T`.
            let (value, new) = (local("value"), local("new"));
            quote! {
                match (#root, #private::NewTree::EMPTY) {
                    (#value, #new) => if false {
                        #new.expected()
                    } else {
                        let mut #tree = #new.with_root(#value);
                        let #result = #edit;
                        #result.map(|()| #tree)
                    }
                }
            }
        }
    };
    finish(expansion, repaired)
}

pub(crate) fn path_macro(
    input: &PathMacro,
    probe: Option<&TokenStream>,
    errors: &Errors,
) -> TokenStream {
    let PathMacro { krate, path, .. } = input;
    let private = private(krate);
    let (absolute, names) = operand::standalone_path(path, &private);
    let is_constant = matches!(path, syntax::Path::Names { names, .. } if names.iter().all(|name| name.text().is_some()));
    // The checks go inside a field, because a block around the literal would drop its temporaries.
    let names = if is_constant { quote!(const { &[#(#names),*] }) } else { quote!(&[#(#names),*]) };
    finish(
        quote!(#krate::PathRef { __absolute: { #probe #errors #absolute }, __names: #names }),
        true,
    )
}

pub(crate) fn prefab(
    prefab: PrefabFn,
    probes: Probes,
    shape: &TokenStream,
    errors: &Errors,
) -> TokenStream {
    let PrefabFn { krate, attrs, vis, mut sig, value, braces, body } = prefab;
    let (private, repaired, guard) = (private(&krate), body.repaired, local("scene"));
    let body = body::expand(body, probes, &private, Failures::Converted);
    (sig.asyncness, sig.constness) = (None, None);
    if let ReturnType::Type(_, returned) = &mut sig.output
        && let Type::ImplTrait(returned) = &mut **returned
    {
        // This span gives the type this crate's edition, in which `impl Trait` captures borrowed
        // arguments.
        returned.impl_token.span = near(returned.impl_token.span);
    }
    let code = match value {
        Some(value) => quote! {
            #private::prefab::<#value, _>(move |#guard| { #body #krate::Result::Ok(()) })
        },
        None => {
            sig.output = syn::parse_quote!(-> #private::Unknown);
            quote!(#private::Unknown)
        }
    };
    let (code, allow) = (quote_spanned!(braces=> { #code }), allow_case_of(&sig.ident));
    finish(quote!(#(#attrs)* #allow #vis #sig #code #shape #errors), repaired)
}
