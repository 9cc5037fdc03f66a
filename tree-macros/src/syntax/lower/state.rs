//! What the walk knows at each point of a body.

use std::collections::BTreeSet;
use std::mem;

use proc_macro2::{Ident, TokenStream};

use super::mention::Mention;
use crate::errors::Errors;
use crate::syntax::ast::{Binder, BinderId, Hole, HoleId, Label, Step};

pub(super) struct Lower<'a> {
    pub(super) errors: &'a mut Errors,
    pub(super) holes: Vec<Hole>,
    /// The steps of the innermost branch, loop or block so far.
    pub(super) steps: Vec<Step>,
    pub(super) binders: Vec<Binder>,
    /// The binders that are in scope and the variables declared since, oldest first.
    pub(super) variables: Vec<Variable>,
    /// The loops and labelled blocks around this point, outermost first.
    pub(super) targets: Vec<Target>,
    pub(super) labels: usize,
    /// How many jumps there have been, and macro calls that may hold one.
    pub(super) jumps: usize,
    pub(super) depth: usize,
    /// Each use of a binder so far.
    pub(super) uses: Vec<BinderId>,
    pub(super) in_closure: bool,
    /// The conditions of the `#[cfg]`s on the current statement and those around it.
    pub(super) conditions: Vec<TokenStream>,
    pub(super) items: BTreeSet<String>,
    pub(super) hidden_jumps: Vec<Ident>,
    pub(super) is_unreadable: bool,
    pub(super) repaired: bool,
}

impl Lower<'_> {
    /// The steps that `walk` finds.
    pub(super) fn apart(&mut self, walk: impl FnOnce(&mut Self)) -> Vec<Step> {
        let outer = mem::take(&mut self.steps);
        walk(self);
        mem::replace(&mut self.steps, outer)
    }

    pub(super) fn maybe(&mut self, walk: impl FnOnce(&mut Self)) {
        let steps = self.apart(walk);
        self.either(vec![steps, Vec::new()]);
    }

    pub(super) fn either(&mut self, branches: Vec<Vec<Step>>) {
        if branches.iter().any(|branch| !branch.is_empty()) {
            self.steps.push(Step::Either(branches));
        }
    }

    pub(super) fn unreadable(&mut self) {
        self.is_unreadable = true;
        self.steps.push(Step::Unreadable);
    }

    pub(super) fn hole(&mut self, hole: Hole) -> HoleId {
        self.holes.push(hole);
        HoleId(self.holes.len() - 1)
    }

    pub(super) fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }
}

/// A binder that is in scope, or a variable that may shadow one.
pub(super) struct Variable {
    pub(super) name: Mention,
    pub(super) binder: Option<BinderId>,
    /// Whether a `#[cfg]` may remove it.
    pub(super) is_optional: bool,
    /// Whether a local `macro_rules!` names it, so that any macro call may use it.
    pub(super) in_macro: bool,
}

/// A loop or a labelled block.
pub(super) struct Target {
    pub(super) label: Label,
    pub(super) name: Option<Ident>,
    pub(super) is_loop: bool,
    /// Whether it stands for the arguments of a macro, which may go on after a `break`.
    pub(super) is_macro: bool,
}

impl Target {
    pub(super) fn new(label: Label, name: Option<&syn::Label>, is_loop: bool) -> Self {
        Self { label, name: name.map(|label| label.name.ident.clone()), is_loop, is_macro: false }
    }

    pub(super) fn of_macro(label: Label) -> Self {
        Self { label, name: None, is_loop: true, is_macro: true }
    }

    pub(super) fn break_step(&self) -> Step {
        if self.is_macro { Step::Continue(self.label) } else { Step::Break(self.label) }
    }
}
