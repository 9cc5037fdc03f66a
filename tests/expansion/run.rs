//! Carries a plan out with the `Builder`, and resolves its variables as Rust does.
//!
//! A node's value here is an index into a list of numbers, so that a block can write to an outer one.

use std::collections::HashSet;

use tree_core::{Builder, Error, Result, Tree};
use tree_tests::{layout, values};

use crate::plan::{Head, Name, Path, Program, Stmt, Value, Variable};

/// Returns the tree and the path as text, or `None` if the program would not compile or would fail.
pub(crate) fn outcome(program: &Program) -> Option<String> {
    let mut run = Run::default();
    let root = run.value(&program.root).ok()?;
    let mut tree = Tree::with_root(run.cell(root));
    tree.build(|b| run.block(b, &program.make)).ok()?;
    let (mut is_valid, cells_before) = (false, run.cells.clone());
    let edited = tree.build(|b| {
        run.block(b, &program.edit)?;
        is_valid = true;
        if program.fails { b.delete("-1") } else { Ok(()) }
    });
    // The checker may refuse a verb that is never reached here.
    let is_valid = is_valid && run.reached.len() == count(&program.make) + count(&program.edit);
    let path = run.path(&program.path).ok().filter(|_| is_valid)?;
    if edited.is_err() {
        run.cells = cells_before;
    }
    let values: Vec<_> = values(&tree).into_iter().map(|cell| run.cells[cell]).collect();
    Some(format!("{} {} {values:?} {} {path}", run.cells[0], layout(&tree), edited.is_ok()))
}

fn count(stmts: &[Stmt]) -> usize {
    stmts.iter().map(|stmt| 1 + count(&stmt.block)).sum()
}

struct Binding {
    variable: Variable,
    cell: usize,
    is_used: bool,
    /// Whether an outer parameter of the same node is used inside this one's block.
    has_rival: bool,
}

#[derive(Default)]
struct Run {
    cells: Vec<i64>,
    bindings: Vec<Binding>,
    pass: Option<i64>,
    reached: HashSet<*const Stmt>,
}

impl Run {
    fn cell(&mut self, number: i64) -> usize {
        self.cells.push(number);
        self.cells.len() - 1
    }

    fn block(&mut self, b: &mut Builder<usize>, stmts: &[Stmt]) -> Result<()> {
        stmts.iter().try_for_each(|stmt| self.stmt(b, stmt))
    }

    fn stmt(&mut self, b: &mut Builder<usize>, stmt: &Stmt) -> Result<()> {
        self.reached.insert(stmt);
        let block = &stmt.block;
        match &stmt.head {
            Head::Create(name, value, node) => {
                let name = name.as_ref().map(|name| self.name(name)).transpose()?;
                let value = self.value(value).map(|number| self.cell(number))?;
                let id = match name {
                    Some(name) => b.create_named(name, value)?,
                    None => b.create(value)?,
                };
                b.with(id, |b| self.bound(b, *node, *b.value(), block))
            }
            Head::With(path, node) => {
                b.with(self.path(path)?, |b| self.bound(b, *node, *b.value(), block))
            }
            Head::WithLast(node) => b.with_last(|b| self.bound(b, *node, *b.value(), block)),
            Head::Clear(path) => b.clear(self.path(path)?),
            Head::Delete(path) => b.delete(self.path(path)?),
            Head::Move(path, parent) => b.move_to(self.path(path)?, self.path(parent)?),
            Head::Mount(name) => {
                let id = b.create_named(self.name(name)?, self.cell(0))?;
                let outer = (std::mem::take(&mut self.bindings), self.pass.take());
                b.with(id, |b| b.mount(|b: &mut Builder<usize>| self.block(b, block)))?;
                (self.bindings, self.pass) = outer;
                Ok(())
            }
            Head::Anonymous => b.anonymous(|b| self.block(b, block)),
            Head::IfExists(path) if b.exists(self.path(path)?) => self.block(b, block),
            Head::IfExists(_) => Ok(()),
            Head::Loop { is_macro } => {
                if *is_macro {
                    // For all that `scene!` knows, the macro uses every parameter.
                    (0..self.bindings.len()).for_each(|at| self.mark_as_used(at));
                }
                let outer = self.pass;
                for pass in 1..3 {
                    self.pass = Some(pass);
                    self.block(b, block)?;
                }
                self.pass = outer;
                Ok(())
            }
            Head::Add(to, value) => {
                let (number, cell) = (self.value(value)?, self.resolve(*to)?);
                self.cells[cell] += number;
                Ok(())
            }
            Head::Shadow(variable, number) => {
                let cell = self.cell(*number);
                self.bound(b, Some(*variable), cell, block)
            }
            Head::Absent(_) | Head::Present => self.block(b, block),
        }
    }

    fn bound(
        &mut self,
        b: &mut Builder<usize>,
        variable: Option<Variable>,
        cell: usize,
        block: &[Stmt],
    ) -> Result<()> {
        let Some(variable) = variable else { return self.block(b, block) };
        self.bindings.push(Binding { variable, cell, is_used: false, has_rival: false });
        self.block(b, block)?;
        match self.bindings.pop() {
            Some(Binding { is_used: true, has_rival: true, .. }) => {
                Err(Error::other("it may be `Locked`"))
            }
            _ => Ok(()),
        }
    }

    fn resolve(&mut self, variable: Variable) -> Result<usize> {
        let at = self.bindings.iter().rposition(|binding| binding.variable == variable);
        let at = at.ok_or_else(|| Error::other("no such variable"))?;
        self.mark_as_used(at);
        Ok(self.bindings[at].cell)
    }

    fn mark_as_used(&mut self, at: usize) {
        let cell = self.bindings[at].cell;
        self.bindings[at].is_used = true;
        self.bindings[at + 1..].iter_mut().for_each(|inner| inner.has_rival |= inner.cell == cell);
    }

    fn value(&mut self, value: &Value) -> Result<i64> {
        Ok(match *value {
            Value::Number(number) | Value::Field(number) | Value::Matched(number @ (1 | 2)) => {
                number
            }
            Value::Matched(_) => 0,
            Value::TwiceSum(a, b) | Value::InItem(a, b) => (a + b) * 2,
            Value::Read(variable) | Value::Formatted(variable) => {
                let cell = self.resolve(variable)?;
                self.cells[cell]
            }
            Value::Pass => self.pass.ok_or_else(|| Error::other("no loop"))?,
        })
    }

    fn name(&mut self, name: &Name) -> Result<String> {
        Ok(match name {
            Name::Word(word) => (*word).to_owned(),
            Name::Padded => "001".to_owned(),
            Name::Computed(value) => self.value(value)?.to_string(),
        })
    }

    fn path(&mut self, path: &Path) -> Result<tree_core::Path> {
        let start = if path.root { tree_core::Path::root() } else { tree_core::Path::default() };
        path.names.iter().try_fold(start, |path, name| path.join(self.name(name)?))
    }
}
