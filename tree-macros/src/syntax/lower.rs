//! Walks the Rust of a body, takes the verbs out of it, and writes down its control flow.

use std::collections::BTreeSet;
use std::mem;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, BinOp, Expr, ExprCall, Lifetime, Stmt};

use super::{
    Action, Binder, BinderId, Block, Body, Hole, HoleId, Label, Name, NameKind, Operand, Path,
    Step, Verb, repair, verb,
};
use crate::errors::Errors;

pub(super) fn body(code: &TokenStream, errors: &mut Errors) -> Body {
    let (mut stmts, repaired) = repair::parse_block(code, errors);
    let mut lower = Lower {
        errors,
        holes: Vec::new(),
        steps: Vec::new(),
        binders: Vec::new(),
        visible: Vec::new(),
        targets: Vec::new(),
        labels: 0,
        depth: 0,
        uses: 0,
        in_closure: false,
        conditions: Vec::new(),
        items: BTreeSet::new(),
    };
    lower.stmts(&mut stmts, false);
    Body {
        stmts,
        holes: lower.holes,
        steps: lower.steps,
        binders: lower.binders,
        items: lower.items,
        repaired,
    }
}

pub(super) struct Lower<'a> {
    pub(super) errors: &'a mut Errors,
    pub(super) holes: Vec<Hole>,
    /// The steps of the innermost branch, loop or block so far.
    pub(super) steps: Vec<Step>,
    pub(super) binders: Vec<Binder>,
    /// The binders of the blocks around this point, outermost first.
    pub(super) visible: Vec<Visible>,
    /// The loops and labelled blocks around this point, outermost first.
    pub(super) targets: Vec<Target>,
    labels: usize,
    depth: usize,
    /// How many uses of a binder there have been.
    uses: usize,
    pub(super) in_closure: bool,
    /// The conditions of the `#[cfg]`s on the current statement and those around it.
    conditions: Vec<TokenStream>,
    items: BTreeSet<String>,
}

pub(super) struct Visible {
    pub(super) id: BinderId,
    pub(super) name: String,
    /// Whether a local `macro_rules!` names it, so that any macro call may use it.
    pub(super) in_macro: bool,
}

pub(super) struct Target {
    pub(super) label: Label,
    pub(super) name: Option<Ident>,
    pub(super) is_loop: bool,
}

impl Lower<'_> {
    /// The steps that `walk` finds.
    pub(super) fn apart(&mut self, walk: impl FnOnce(&mut Self)) -> Vec<Step> {
        let outer = mem::take(&mut self.steps);
        walk(self);
        mem::replace(&mut self.steps, outer)
    }

    fn maybe(&mut self, walk: impl FnOnce(&mut Self)) {
        let steps = self.apart(walk);
        self.either(vec![steps, Vec::new()]);
    }

    pub(super) fn either(&mut self, branches: Vec<Vec<Step>>) {
        if branches.iter().any(|branch| !branch.is_empty()) {
            self.steps.push(Step::Either(branches));
        }
    }

    /// Marks what `walk` finds as [`Step::Configured`] if it passes a `#[cfg]` of its own.
    fn configurable(&mut self, walk: impl FnOnce(&mut Self)) {
        let (outer, start) = (self.conditions.len(), self.steps.len());
        walk(self);
        if self.conditions.len() > outer {
            self.conditions.truncate(outer);
            let steps = self.steps.split_off(start);
            self.steps.push(Step::Configured(steps));
        }
    }

    pub(super) fn hole(&mut self, hole: Hole) -> HoleId {
        self.holes.push(hole);
        HoleId(self.holes.len() - 1)
    }

    pub(super) fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }

    pub(super) fn use_binder(&mut self, id: BinderId) {
        self.uses += 1;
        self.steps.push(Step::Use(id));
    }

    pub(super) fn stmts(&mut self, stmts: &mut [Stmt], is_used: bool) {
        let count = stmts.len();
        for (index, stmt) in stmts.iter_mut().enumerate() {
            self.configurable(|lower| lower.stmt(stmt, is_used && index + 1 == count));
        }
    }

    fn stmt(&mut self, stmt: &mut Stmt, is_used: bool) {
        match stmt {
            Stmt::Expr(expr, semi) => self.expr(expr, is_used && semi.is_none()),
            Stmt::Local(local) => {
                self.visit_attributes_mut(&mut local.attrs);
                let Some(init) = &mut local.init else { return };
                self.expr(&mut init.expr, true);
                if let Some((_, otherwise)) = &mut init.diverge {
                    self.maybe(|lower| {
                        lower.expr(otherwise, false);
                        // It never falls through, even if it ends in a call that this cannot see into.
                        lower.steps.extend((!lower.in_closure).then_some(Step::Return));
                    });
                }
            }
            Stmt::Macro(call) => {
                if let Some(hole) = self.macro_call(&mut call.attrs, &call.mac) {
                    *stmt = Stmt::Expr(hole.to_expr(), call.semi_token);
                }
            }
            Stmt::Item(syn::Item::Macro(definition)) => self.macro_definition(&definition.mac),
            Stmt::Item(syn::Item::Use(import)) => {
                let tokens = import.tree.to_token_stream();
                self.items.extend(tokens.to_string().contains('*').then(|| "*".to_owned()));
                self.items.extend(super::words(tokens));
            }
            Stmt::Item(syn::Item::Fn(function)) => {
                self.items.extend([function.sig.ident.to_string()]);
            }
            Stmt::Item(
                syn::Item::Struct(syn::ItemStruct { ident, .. })
                | syn::Item::Mod(syn::ItemMod { ident, .. }),
            ) => self.items.extend([ident.to_string()]),
            Stmt::Item(_) => {}
        }
    }

    pub(super) fn expr(&mut self, expr: &mut Expr, is_used: bool) {
        match expr {
            Expr::Call(call) => match verb::keyword(call) {
                Some(keyword) => {
                    if let Expr::Call(call) = mem::replace(expr, Expr::PLACEHOLDER) {
                        self.configurable(|lower| *expr = lower.verb(keyword, call, is_used));
                    }
                }
                None => visit_mut::visit_expr_call_mut(self, call),
            },
            Expr::Path(path) => {
                self.visit_attributes_mut(&mut path.attrs);
                if let Some(ident) = path.path.get_ident().filter(|_| !self.visible.is_empty()) {
                    self.mention(&ident.to_string());
                }
            }
            Expr::Macro(call) => {
                if let Some(hole) = self.macro_call(&mut call.attrs, &call.mac) {
                    *expr = hole.to_expr();
                }
            }
            Expr::Group(group) => {
                self.expr(&mut group.expr, is_used);
                keep_precedence(expr);
            }
            Expr::Closure(_) | Expr::Async(_) | Expr::Const(_) => {
                let outer = mem::replace(&mut self.in_closure, true);
                visit_mut::visit_expr_mut(self, expr);
                self.in_closure = outer;
            }
            _ if self.in_closure => visit_mut::visit_expr_mut(self, expr),
            Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) => self.jump(expr),
            _ => self.control_flow(expr, is_used),
        }
    }

    fn control_flow(&mut self, expr: &mut Expr, is_used: bool) {
        match expr {
            Expr::Block(block) => {
                self.visit_attributes_mut(&mut block.attrs);
                let stmts = &mut block.block.stmts;
                if block.label.is_none() {
                    return self.stmts(stmts, is_used);
                }
                let (label, steps) = self
                    .target(block.label.as_ref(), false, |lower, _| lower.stmts(stmts, is_used));
                self.steps.push(Step::Labelled(label, steps));
            }
            Expr::Unsafe(block) => {
                self.visit_attributes_mut(&mut block.attrs);
                self.stmts(&mut block.block.stmts, is_used);
            }
            Expr::If(branch) => {
                self.visit_attributes_mut(&mut branch.attrs);
                self.expr(&mut branch.cond, true);
                let is_used = is_used && has_final_else(branch);
                let then = self.apart(|lower| lower.stmts(&mut branch.then_branch.stmts, is_used));
                let otherwise = branch
                    .else_branch
                    .as_mut()
                    .map(|(_, otherwise)| self.apart(|lower| lower.expr(otherwise, is_used)));
                self.either(vec![then, otherwise.unwrap_or_default()]);
            }
            Expr::Match(branch) => {
                self.visit_attributes_mut(&mut branch.attrs);
                self.expr(&mut branch.expr, true);
                // Any of the guards may run before the one arm that does.
                for arm in &mut branch.arms {
                    self.maybe(|lower| lower.visit_pat_mut(&mut arm.pat));
                }
                let arms = branch.arms.iter_mut().map(|arm| {
                    self.apart(|lower| {
                        lower.configurable(|lower| {
                            lower.visit_attributes_mut(&mut arm.attrs);
                            lower.expr(&mut arm.body, is_used);
                        });
                    })
                });
                let arms = arms.collect();
                self.either(arms);
            }
            Expr::Loop(repeat) => {
                self.repeat(&mut repeat.attrs, repeat.label.as_ref(), &mut repeat.body, |_| false);
            }
            Expr::While(repeat) => {
                self.repeat(&mut repeat.attrs, repeat.label.as_ref(), &mut repeat.body, |lower| {
                    lower.expr(&mut repeat.cond, true);
                    true
                });
            }
            Expr::ForLoop(repeat) => {
                self.expr(&mut repeat.expr, true);
                self.repeat(&mut repeat.attrs, repeat.label.as_ref(), &mut repeat.body, |_| true);
            }
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                self.expr(&mut binary.left, true);
                self.maybe(|lower| lower.expr(&mut binary.right, true));
            }
            Expr::Assign(assign) => {
                self.visit_attributes_mut(&mut assign.attrs);
                self.expr(&mut assign.right, true);
                self.expr(&mut assign.left, true);
            }
            Expr::Binary(binary) if is_compound_assignment(binary.op) => {
                // Which side runs first depends on the types, so the left one's uses count twice.
                let left = self.apart(|lower| lower.expr(&mut binary.left, true));
                let uses = left.iter().filter_map(|step| {
                    if let Step::Use(id) = step { Some(Step::Use(*id)) } else { None }
                });
                let uses: Vec<_> = uses.collect();
                self.steps.extend(left);
                self.expr(&mut binary.right, true);
                self.steps.extend(uses);
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn target(
        &mut self,
        name: Option<&syn::Label>,
        is_loop: bool,
        walk: impl FnOnce(&mut Self, Label),
    ) -> (Label, Vec<Step>) {
        let label = self.label();
        self.targets.push(Target {
            label,
            name: name.map(|label| label.name.ident.clone()),
            is_loop,
        });
        let steps = self.apart(|lower| walk(lower, label));
        self.targets.pop();
        (label, steps)
    }

    /// Any loop. `head` walks what runs before each pass, and says whether that can end the loop.
    fn repeat(
        &mut self,
        attrs: &mut Vec<Attribute>,
        name: Option<&syn::Label>,
        body: &mut syn::Block,
        head: impl FnOnce(&mut Self) -> bool,
    ) {
        self.visit_attributes_mut(attrs);
        let (label, body) = self.target(name, true, |lower, label| {
            if head(lower) {
                lower.either(vec![vec![Step::Break(label)], Vec::new()]);
            }
            lower.stmts(&mut body.stmts, false);
        });
        self.steps.push(Step::Loop { label, body, is_written: true });
    }

    fn jump(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        let find = |name: &Option<Lifetime>| {
            let is_meant = |target: &&Target| {
                name.as_ref()
                    .map_or(target.is_loop, |name| target.name.as_ref() == Some(&name.ident))
            };
            self.targets.iter().rfind(is_meant).map(|target| target.label)
        };
        let (step, word) = match expr {
            Expr::Break(jump) => {
                (find(&jump.label).map(Step::Break), Ident::new("break", jump.break_token.span))
            }
            Expr::Continue(jump) => (
                find(&jump.label).map(Step::Continue),
                Ident::new("continue", jump.continue_token.span),
            ),
            Expr::Return(jump) => {
                let error = jump.expr.as_deref_mut().and_then(error_of);
                let step = error.map(|error| {
                    let taken = mem::replace(error, Expr::PLACEHOLDER);
                    *error = self.hole(Hole::Failure(Box::new(taken))).to_expr();
                    Step::Return
                });
                (step, Ident::new("return", jump.return_token.span))
            }
            _ => return,
        };
        if step.is_none() {
            let help = if word == "return" {
                "to skip the rest, use `if` or a labelled block; to fail, write `return Err(…)`"
                    .to_owned()
            } else {
                format!("set a flag here, and `{word}` after the macro")
            };
            self.errors
                .on(&word, format!("this `{word}` would leave the scene code and silently undo it"))
                .help(help);
            *expr = Expr::Verbatim(quote!(loop {}));
        }
        self.steps.push(step.unwrap_or(Step::Return));
    }

    fn verb(&mut self, keyword: Ident, mut call: ExprCall, is_used: bool) -> Expr {
        let mut attrs = mem::take(&mut call.attrs);
        self.visit_attributes_mut(&mut attrs);
        if self.in_closure {
            self.errors
                .on(
                    &keyword,
                    format!("`{keyword}` cannot run inside a closure or an `async` block"),
                )
                .help("use a `for` loop, or give the closure a `scene!` of its own")
                .note(format!(
                    "a function of your own with this name is called as `self::{keyword}(…)`"
                ));
            self.steps.push(Step::Unreadable);
            return Expr::Verbatim(if keyword == "exists" {
                quote!(false)
            } else {
                quote!(loop {})
            });
        }
        let (mut action, block) = verb::parse(&keyword, call, self.errors);
        let before = (self.holes.len(), self.uses);
        self.operands(&mut action);
        let is_entangled = before != (self.holes.len(), self.uses);

        let mut steps = Vec::new();
        let block = block.map(|verb::RawBlock { binder, mut body }| {
            self.depth += 1;
            let binder = binder.map(|(ident, ty)| {
                let id = BinderId(self.binders.len());
                self.visible.push(Visible { id, name: ident.to_string(), in_macro: false });
                self.binders.push(Binder { ident, ty, depth: self.depth });
                id
            });
            steps = self.apart(|lower| lower.expr(&mut body, is_used && keyword != "create"));
            self.visible.pop_if(|_| binder.is_some());
            self.depth -= 1;
            Block { binder, body }
        });
        let (order, conditions) = ((before.0, self.depth), self.conditions.clone());
        let verb = Verb {
            attrs,
            keyword,
            action,
            block,
            order,
            conditions,
            depth: self.depth,
            is_used,
            is_entangled,
        };
        let hole = self.hole(Hole::Verb(Box::new(verb)));
        self.steps.push(Step::Verb(hole, steps));
        hole.to_expr()
    }

    fn operands(&mut self, action: &mut Action) {
        match action {
            Action::Create { name, value } => {
                name.iter_mut().for_each(|name| self.name(name));
                value.iter_mut().for_each(|value| self.expr(value, true));
            }
            Action::With { path, .. }
            | Action::Clear(path)
            | Action::Delete(path)
            | Action::Exists(path) => self.path(path),
            Action::Move { path, parent } => {
                self.path(path);
                self.path(parent);
            }
            Action::Mount(prefab) => self.expr(prefab, true),
            Action::WithLast | Action::Anonymous => {}
        }
    }

    fn path(&mut self, path: &mut Path) {
        match path {
            Path::Names { names, .. } => names.iter_mut().for_each(|name| self.name(name)),
            Path::Value(value) => self.operand(value),
            Path::Invalid => {}
        }
    }

    fn name(&mut self, name: &mut Name) {
        if let NameKind::Computed(operand) = &mut name.kind {
            self.operand(operand);
        }
    }

    fn operand(&mut self, operand: &mut Operand) {
        let before = self.uses;
        self.expr(&mut operand.expr, true);
        operand.uses_binder = self.uses != before;
    }

    /// Notes a use if `word` is a binder's name. A local that shadows it costs only a spare reborrow.
    pub(super) fn mention(&mut self, word: &str) {
        if let Some(id) =
            self.visible.iter().rfind(|binder| binder.name == word).map(|binder| binder.id)
        {
            self.use_binder(id);
        }
    }
}

impl VisitMut for Lower<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        self.expr(expr, true);
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.stmts(&mut block.stmts, true);
    }

    fn visit_attributes_mut(&mut self, attrs: &mut Vec<Attribute>) {
        let lists = attrs.iter().filter_map(|attr| attr.meta.require_list().ok());
        self.conditions
            .extend(lists.filter(|list| list.path.is_ident("cfg")).map(|list| list.tokens.clone()));
    }

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}

fn has_final_else(mut branch: &syn::ExprIf) -> bool {
    loop {
        match branch.else_branch.as_ref().map(|(_, otherwise)| &**otherwise) {
            Some(Expr::If(next)) => branch = next,
            otherwise => return otherwise.is_some(),
        }
    }
}

fn is_compound_assignment(op: BinOp) -> bool {
    let text = op.to_token_stream().to_string();
    text.ends_with('=') && !matches!(text.as_str(), "==" | "!=" | "<=" | ">=")
}

/// The `error` of `Err(error)`.
fn error_of(expr: &mut Expr) -> Option<&mut Expr> {
    match expr {
        Expr::Group(syn::ExprGroup { expr, .. }) | Expr::Paren(syn::ExprParen { expr, .. }) => {
            error_of(expr)
        }
        Expr::Call(call) => {
            let Expr::Path(function) = &*call.func else { return None };
            (function.path.segments.last()?.ident == "Err").then(|| call.args.first_mut())?
        }
        _ => None,
    }
}

/// The compiler ignores the invisible group round an `$e:expr` once it has been through a procedural
/// macro, and would read `$e * 2` as `a + b * 2`. Real parentheses keep the meaning.
fn keep_precedence(expr: &mut Expr) {
    let Expr::Group(group) = expr else { return };
    if matches!(
        *group.expr,
        Expr::Assign(_)
            | Expr::Binary(_)
            | Expr::Cast(_)
            | Expr::Closure(_)
            | Expr::Range(_)
            | Expr::Reference(_)
            | Expr::Struct(_)
            | Expr::Unary(_)
    ) {
        *expr = Expr::Paren(syn::ExprParen {
            attrs: mem::take(&mut group.attrs),
            paren_token: syn::token::Paren(Span::mixed_site().located_at(group.group_token.span)),
            expr: mem::replace(&mut group.expr, Box::new(Expr::PLACEHOLDER)),
        });
    }
}
