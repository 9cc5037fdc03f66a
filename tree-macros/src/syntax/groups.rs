//! Expressions inside the invisible groups of a `macro_rules!`.

use syn::Expr;

/// Looks through the invisible groups that `macro_rules!` puts round its fragments.
pub(super) fn ungroup(mut expr: Expr) -> Expr {
    while let Expr::Group(group) = expr {
        expr = *group.expr;
    }
    expr
}

/// Like [`ungroup`], for a reference.
pub(super) fn visible(mut expr: &Expr) -> &Expr {
    while let Expr::Group(group) = expr {
        expr = &group.expr;
    }
    expr
}
