//! Writes a plan as Rust.

use crate::plan::{Head, Name, Path, Program, Stmt, Value, Variable};

/// Text that enough of the programs must have.
pub(crate) const FORMS: [&str; 21] = [
    "create(_",
    "with(root",
    "with(self",
    "with(|",
    "clear(",
    "delete(",
    "move_to(",
    "mount(part",
    "anonymous(",
    "if exists(",
    "vec![exists",
    "_ if exists",
    "three_times!(",
    "*$a +=",
    "*a +=",
    "let $a",
    "Some(a)",
    "format!(\"{a }",
    "#[cfg(all())]",
    "root.001",
    "* 2]",
];

/// Returns the body of a function that gives what [`crate::run::outcome`] gives.
pub(crate) fn program(program: &Program) -> String {
    let mut printer = Printer { sums: Vec::new() };
    let (root, path) = (printer.value(&program.root), printer.path(&program.path));
    let (make, edit) = (printer.block(&program.make), printer.block(&program.edit));
    let end = if program.fails { "delete([-one]);" } else { "" };
    let sums = printer.sums.iter().enumerate();
    let parameters: Vec<_> = sums.map(|(number, _)| format!("$sum{number}:expr")).collect();
    let (parameters, arguments) = (parameters.join(", "), printer.sums.join(", "));
    format!(
        "macro_rules! program {{ ($a:ident, $b:ident, $either:pat, {parameters}) => {{{{
            let mut tree: Tree<i64> = scene!(root = {root}, {{ {make} }}).unwrap();
            let one = 1;
            let edited = scene!(tree, {{ {edit} {end} }}).is_ok();
            format!(\"{{}} {{}} {{:?}} {{edited}} {{}}\", tree[\"root\"], layout(&tree), values(&tree), path!({path}))
        }}}} }}
        program!(a, b, 1 | 2, {arguments})"
    )
}

struct Printer {
    /// The fragments that the caller passes.
    sums: Vec<String>,
}

fn variable(Variable { spelling, is_callers }: Variable) -> String {
    format!("{}{spelling}", if is_callers { "$" } else { "" })
}

fn parameter(parameter: Option<Variable>) -> String {
    parameter.map(|it| format!("|{}|", variable(it))).unwrap_or_default()
}

impl Printer {
    fn block(&mut self, stmts: &[Stmt]) -> String {
        stmts.iter().map(|stmt| self.stmt(stmt) + "\n").collect()
    }

    fn stmt(&mut self, Stmt { head, block, style }: &Stmt) -> String {
        let block = self.block(block);
        match head {
            Head::Create(name, value, node) => {
                let name = name.as_ref().map_or("_".to_owned(), |name| self.name(name));
                format!(
                    "create({name} = {}, {} {{ {block} }});",
                    self.value(value),
                    parameter(*node)
                )
            }
            Head::With(path, node) => {
                format!("with({}, {} {{ {block} }});", self.path(path), parameter(*node))
            }
            Head::WithLast(node) => format!("with({} {{ {block} }});", parameter(*node)),
            Head::Clear(path) => format!("clear({});", self.path(path)),
            Head::Delete(path) => format!("delete({});", self.path(path)),
            Head::Move(path, parent) => {
                format!("move_to({}, {});", self.path(path), self.path(parent))
            }
            Head::Mount(name) => format!(
                "create({} = 0, {{ #[prefab] fn part() -> impl Prefab<i64> {{ {block} }} mount(part()); }});",
                self.name(name)
            ),
            Head::Anonymous => format!("anonymous({{ {block} }});"),
            Head::IfExists(path) => match (self.path(path), style % 3) {
                (path, 0) => format!("if exists({path}) {{ {block} }}"),
                (path, 1) => format!("if vec![exists({path}); 2][1] {{ {block} }}"),
                (path, _) => format!("if matches!((), _ if exists({path})) {{ {block} }}"),
            },
            Head::Loop { is_macro } => {
                let body = format!("{{ if pass == 0 {{ continue; }} {block} }}");
                if *is_macro {
                    format!("three_times!(pass, {body});")
                } else {
                    format!("for pass in 0..3_i64 {body}")
                }
            }
            Head::Add(to, value) => format!("*{} += {};", variable(*to), self.value(value)),
            Head::Shadow(name, number) => {
                match (variable(*name), format!("&mut {number}_i64"), style % 4) {
                    (name, new, 0) => format!("{{ let {name} = {new}; {block} }}"),
                    (name, new, 1) => format!("if let Some({name}) = Some({new}) {{ {block} }}"),
                    (name, new, 2) => format!(
                        "match Some({new}) {{ Some({name}) => {{ {block} }} None => {{}} }}"
                    ),
                    (name, new, _) => {
                        format!("{{ let Some({name}) = Some({new}) else {{ panic!() }}; {block} }}")
                    }
                }
            }
            Head::Absent(name) => format!(
                "{{ #[cfg(any())] let {} = &mut 0; #[cfg(any())] {{ clear(root); mount(Nowhere()); }} {block} }}",
                variable(*name)
            ),
            Head::Present => format!("#[cfg(all())] {{ {block} }}"),
        }
    }

    fn sum(&mut self, a: i64, b: i64) -> String {
        self.sums.push(format!("{a} + {b}"));
        format!("$sum{}", self.sums.len() - 1)
    }

    fn value(&mut self, value: &Value) -> String {
        match *value {
            Value::Number(number) => number.to_string(),
            Value::TwiceSum(a, b) => format!("{} * 2", self.sum(a, b)),
            Value::InItem(a, b) => {
                format!("{{ const TWICE: i64 = {} * 2; TWICE }}", self.sum(a, b))
            }
            Value::Matched(number) => {
                format!("match {number} {{ found @ $either => found, _ => 0 }}")
            }
            Value::Field(number) => {
                format!("Fields {{ #[cfg(any())] absent: 0, present: {number} }}.present")
            }
            Value::Read(name) => format!("*{}", variable(name)),
            Value::Formatted(name) => {
                format!("format!(\"{{{} }}\").parse::<i64>().unwrap()", name.spelling)
            }
            Value::Pass => "pass".to_owned(),
        }
    }

    fn name(&mut self, name: &Name) -> String {
        match name {
            Name::Word(word) => (*word).to_owned(),
            Name::Padded => "[\"001\"]".to_owned(),
            Name::Computed(value) => format!("[{}]", self.value(value)),
        }
    }

    fn path(&mut self, path: &Path) -> String {
        let mut text = String::from(if path.root { "root" } else { "" });
        for name in &path.names {
            match name {
                Name::Word(word) if !text.is_empty() => text.extend([".", word]),
                Name::Padded if !text.is_empty() => text.push_str(".001"),
                _ => text.push_str(&self.name(name)),
            }
        }
        if text.is_empty() { "self".to_owned() } else { text }
    }
}
