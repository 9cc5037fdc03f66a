//! What may stand after the `as` of `create`, or as the type of a field in a `#[shape]`.

use syn::{GenericArgument, PathArguments, Type};

use crate::errors::Errors;

/// `()`, `Shape`, or one of those in brackets.
pub(crate) struct Declared {
    /// How many pairs of brackets there are.
    pub(crate) lists: usize,
    /// `None` for `()`.
    pub(crate) shape: Option<Type>,
}

impl Declared {
    pub(crate) fn parse(mut ty: &Type, errors: &mut Errors) -> Self {
        let mut lists = 0;
        while let Type::Slice(list) = visible(ty) {
            (ty, lists) = (&list.elem, lists + 1);
        }
        let shape = match visible(ty) {
            Type::Tuple(tuple) if tuple.elems.is_empty() => None,
            Type::Path(_) if optional(ty).is_none() => Some(ty.clone()),
            _ => {
                errors.on(ty, "expected a shape").help(if optional(ty).is_some() {
                    "only a field of a `#[shape]` can be an `Option`, and only as a whole"
                } else {
                    "write the name of a shape, `[Shape]` for any names of that shape, or `()` for none"
                });
                None
            }
        };
        Self { lists, shape }
    }
}

fn visible(mut ty: &Type) -> &Type {
    while let Type::Group(syn::TypeGroup { elem, .. }) | Type::Paren(syn::TypeParen { elem, .. }) =
        ty
    {
        ty = elem;
    }
    ty
}

/// Returns the `T` of `Option<T>`.
pub(crate) fn optional(ty: &Type) -> Option<&Type> {
    let Type::Path(path) = visible(ty) else { return None };
    let last = path.path.segments.last().filter(|last| last.ident == "Option")?;
    let PathArguments::AngleBracketed(generics) = &last.arguments else { return None };
    if let GenericArgument::Type(inner) = generics.args.first()? { Some(inner) } else { None }
}
