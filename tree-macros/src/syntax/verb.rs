//! Reads the arguments of a call as those of a verb.

use proc_macro2::{Ident, Span};
use syn::{Expr, ExprCall, Pat, Type};

use super::ast::{Action, NameKind, Path};
use super::declared::Declared;
use super::groups::{ungroup, visible};
use super::keywords::{VERBS, is_verb};
use super::operand;
use super::placeholders::unknown;
use super::spelling::spell;
use crate::errors::{Errors, excerpt};

/// Returns the verb that `call` calls, if it is one.
pub(super) fn keyword(call: &ExprCall) -> Option<Ident> {
    let Expr::Path(function) = visible(&call.func) else { return None };
    let ident = function.path.get_ident().filter(|_| function.qself.is_none())?;
    is_verb(&ident.to_string()).then(|| ident.clone())
}

/// A block whose code has not been looked at yet.
pub(super) struct RawBlock {
    pub(super) binder: Option<(Ident, Option<Type>)>,
    pub(super) id: Option<Pat>,
    pub(super) body: Expr,
}

pub(super) fn parse(
    keyword: &Ident,
    call: ExprCall,
    errors: &mut Errors,
) -> (Action, Option<RawBlock>) {
    let verb = keyword.to_string();
    let mut rest: Vec<_> = call.args.into_iter().map(ungroup).collect();
    rest.reverse();
    let mut args = Arguments {
        verb: &verb,
        parens: call.paren_token.span.join(),
        rest,
        errors,
        is_short: false,
    };
    let parsed = match verb.as_str() {
        "create" => args.create(),
        "with" => args.with(),
        "anonymous" => (Action::Anonymous, args.block()),
        "clear" => (Action::Clear(args.path("a path")), None),
        "delete" => (Action::Delete(args.path("a path")), None),
        "exists" => (Action::Exists(args.path("a path")), None),
        "move_to" | "move_keeping_world" => {
            let (path, parent) = (args.path("a path"), args.path("the new parent"));
            (Action::Move { path, parent, keeps_world: verb != "move_to" }, None)
        }
        _ => (Action::Mount(args.next("a prefab").unwrap_or_else(unknown)), None),
    };
    if let Some(extra) = args.rest.pop() {
        let form = args.form();
        errors
            .on(extra, format!("too many arguments for `{verb}`"))
            .help(format!("write `{form}`"));
    }
    parsed
}

struct Arguments<'a> {
    verb: &'a str,
    parens: Span,
    /// The arguments that have not been read yet, in reverse order.
    rest: Vec<Expr>,
    errors: &'a mut Errors,
    /// Whether a missing argument has been reported.
    is_short: bool,
}

impl Arguments<'_> {
    fn form(&self) -> &'static str {
        VERBS.iter().find(|(verb, _)| *verb == self.verb).map_or("", |(_, form)| form)
    }

    fn next(&mut self, what: &str) -> Option<Expr> {
        if self.rest.is_empty() && !std::mem::replace(&mut self.is_short, true) {
            let help = format!("write `{}`", self.form());
            self.errors.at(self.parens, format!("`{}` needs {what}", self.verb)).help(help);
        }
        self.rest.pop()
    }

    fn next_is_block(&self) -> bool {
        matches!(self.rest.last(), Some(Expr::Block(_) | Expr::Closure(_)))
    }

    fn path(&mut self, what: &str) -> Path {
        self.next(what).map_or(Path::Invalid, |path| operand::path(path, self.errors))
    }

    fn create(&mut self) -> (Action, Option<RawBlock>) {
        if self.next_is_block() {
            let help = "for an anonymous node, write `create(_, { … })`";
            self.errors.on(self.rest.last(), "expected a name before the block").help(help);
            return (
                Action::Create { name: None, shape: None, value: Some(unknown()) },
                self.block(),
            );
        }
        let (name, mut value) = match self.rest.pop() {
            Some(Expr::Assign(assign)) => (Some(ungroup(*assign.left)), Some(*assign.right)),
            name => (name, None),
        };
        let (name, shape) = match name {
            Some(Expr::Cast(cast)) => (Some(*cast.expr), Some(*cast.ty)),
            name => (name, None),
        };
        let name = name.and_then(|name| operand::name(name, self.errors));
        if let (None, Some(shape)) = (&name, &shape) {
            self.errors
                .on(shape, "an anonymous node has no scope of its own, so it has no shape")
                .help("give it a name");
        }
        let shape = shape.map(|shape| Declared::parse(&shape, self.errors));
        if value.is_none()
            && !self.next_is_block()
            && let Some(misplaced) = self.rest.pop()
        {
            let name = name.as_ref().map_or("_".to_owned(), |name| spell(false, [name]));
            let help =
                format!("a value goes after `=`: `create({name} = {})`", excerpt(&misplaced));
            self.errors.on(&misplaced, "expected a block: `{ … }` or `|node| …`").help(help);
            value = Some(misplaced);
        }
        if value.is_none()
            && name.as_ref().is_some_and(|name| matches!(name.kind, NameKind::Invalid))
        {
            // The argument that was read as a name may have been meant as the value, so no
            // `Default` is required.
            value = Some(unknown());
        }
        let block = if self.rest.is_empty() { None } else { self.block() };
        (Action::Create { name, shape, value }, block)
    }

    fn with(&mut self) -> (Action, Option<RawBlock>) {
        if self.next_is_block() {
            return (Action::WithLast, self.block());
        }
        let (path, shape) = match self.next("a path and a block") {
            Some(Expr::Cast(cast)) => (operand::path(*cast.expr, self.errors), Some(*cast.ty)),
            Some(path) => (operand::path(path, self.errors), None),
            None => (Path::Invalid, None),
        };
        (Action::With { path, shape }, self.block())
    }

    fn block(&mut self) -> Option<RawBlock> {
        match self.next("a block")? {
            body @ Expr::Block(_) => Some(RawBlock { binder: None, id: None, body }),
            Expr::Closure(closure) => Some(self.closure(closure)),
            other => {
                let help = format!("write `{}`", self.form());
                self.errors.on(other, "expected a block: `{ … }` or `|node| …`").help(help);
                None
            }
        }
    }

    fn closure(&mut self, closure: syn::ExprClosure) -> RawBlock {
        let extra =
            closure.capture.map(|token| token.span).or(closure.asyncness.map(|token| token.span));
        let extra = extra.or(match &closure.output {
            syn::ReturnType::Type(arrow, _) => Some(arrow.spans[0]),
            syn::ReturnType::Default => None,
        });
        if let Some(span) = extra {
            self.errors
                .at(span, "a block is not a real closure: it runs in place")
                .help("write just `|node| …`");
        }
        let bars = (closure.inputs_begin.span, closure.inputs_end.span);
        let has_parameters = !closure.inputs.is_empty();
        let mut inputs = closure.inputs.into_iter();
        let (pattern, ty) = match inputs.next() {
            Some(Pat::Type(typed)) => (Some(*typed.pat), Some(*typed.ty)),
            pattern => (pattern, None),
        };
        let binder = match pattern {
            Some(Pat::Ident(name)) if name.by_ref.is_none() && name.subpat.is_none() => {
                Some((name.ident, ty))
            }
            Some(Pat::Wild(_)) if ty.is_none() => None,
            Some(Pat::Wild(wild)) => Some((
                Ident::new("_node", Span::mixed_site().located_at(wild.underscore_token.span)),
                ty,
            )),
            Some(other) => {
                let help = "write `|node|`, and take it apart with `let` inside the block";
                self.errors.on(other, "expected a name for the node's value").help(help);
                // Without the pattern's variables, each use of one would be another error.
                return RawBlock { binder: None, id: None, body: syn::parse_quote!({}) };
            }
            None => {
                let help = "write `|node| …`, or `{ … }` if the value is not needed";
                self.errors
                    .between(bars.0, bars.1, "expected a name for the node's value")
                    .help(help);
                None
            }
        };
        let id = inputs.next();
        if let Some(third) = inputs.next() {
            self.errors
                .on(third, "a block gets its node's value and id, and nothing else")
                .help("write `|node, id| …`");
        } else if self.verb == "anonymous" && has_parameters {
            let help = "write `anonymous({ … })`";
            self.errors
                .between(bars.0, bars.1, "`anonymous` adds no node, so its block gets no value")
                .help(help);
        }
        RawBlock { binder, id, body: *closure.body }
    }
}
