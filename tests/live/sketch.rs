//! Sources that are written as one line of text, and a game to apply them to.

use tree_core::editor::Position;
use tree_core::live::{Live, MapIds, Merge, Report};
use tree_core::{Builder, NodeId, Result, Tree};
use tree_tests::Mirror;

#[derive(Clone, Debug, Default, PartialEq, MapIds, Merge, serde::Serialize, serde::Deserialize)]
pub(crate) struct Node {
    pub(crate) number: u32,
    /// Only the game sets this.
    pub(crate) is_marked: bool,
    pub(crate) target: Option<NodeId>,
}

/// Builds text such as `a(1 b=2) 3(c)`. A word is a named node, and a number an anonymous one.
pub(crate) fn build(b: &mut Builder<Node>, text: &str) -> Result<()> {
    fn list<'a>(b: &mut Builder<Node>, words: &mut impl Iterator<Item = &'a str>) -> Result<()> {
        let mut last = b.id();
        while let Some(word) = words.next().filter(|&word| word != ")") {
            let (name, number) = word.split_once('=').unwrap_or((word, word));
            let value = Node { number: number.parse().unwrap_or(0), ..Node::default() };
            match name {
                "(" => b.with(last, |b| list(b, words))?,
                _ if name.parse::<u32>().is_ok() => last = b.create(value)?,
                _ => last = b.create_named(name, value)?,
            }
        }
        Ok(())
    }
    list(b, &mut text.replace('(', " ( ").replace(')', " ) ").split_whitespace())
}

/// The reverse of [`build`], with a `*` after each marked node.
pub(crate) fn show(tree: &Tree<Node>, id: NodeId) -> String {
    let child = |id| {
        let (node, below) = (&tree[id], show(tree, id));
        let word = match tree.name(id) {
            Some(name) if node.number > 0 => format!("{name}={}", node.number),
            name => name.map_or(node.number.to_string(), str::to_owned),
        };
        let word = if node.is_marked { word + "*" } else { word };
        if below.is_empty() { word } else { format!("{word}({below})") }
    };
    tree.children(id).map(child).collect::<Vec<_>>().join(" ")
}

pub(crate) struct Game {
    pub(crate) tree: Tree<Node>,
    pub(crate) live: Live<Node>,
    mirror: Mirror,
}

impl Game {
    /// Applies `source` to the root, and marks every node.
    pub(crate) fn new(source: &str) -> Self {
        let mut tree = Tree::new();
        let mut game = Self { mirror: Mirror::of(&mut tree), tree, live: Live::new() };
        game.apply(source).unwrap();
        game.tree.iter_mut().for_each(|(_, node)| node.is_marked = true);
        game
    }

    pub(crate) fn apply(&mut self, source: &str) -> Result<Report> {
        let report = self.live.apply(&mut self.tree, "root", |b: &mut Builder<_>| build(b, source));
        tree_core::__private::verify(&self.tree);
        self.mirror.catch_up(&mut self.tree);
        report
    }

    /// Returns the node with this name or number, wherever it is.
    pub(crate) fn id(&self, word: &str) -> NodeId {
        let is_it = |&(id, node): &(NodeId, &Node)| {
            self.tree.name(id).map_or(node.number.to_string() == word, |name| name == word)
        };
        self.tree.iter().find(is_it).map_or(self.tree.root(), |(id, _)| id)
    }

    /// Does what the game does, written as `add 7(x) to a`, `move a to b`, `rename a to b`,
    /// `delete a` or `detach a`, with commas between.
    pub(crate) fn play(&mut self, actions: &str) {
        for action in actions.split(", ").filter(|action| !action.is_empty()) {
            let (verb, rest) = action.split_once(' ').unwrap();
            let (subject, object) = rest.split_once(" to ").unwrap_or((rest, ""));
            let (id, other) = (self.id(subject), self.id(object));
            let done = self.tree.edit(|editor| match verb {
                "add" => editor.build(|b| b.with(other, |b| build(b, subject))),
                "move" => editor.move_to(id, Position::LastIn(other)),
                "rename" => editor.rename(id, object),
                "delete" => editor.delete(id),
                _ => editor.detach(id),
            });
            done.unwrap();
        }
    }

    pub(crate) fn show(&self) -> String {
        show(&self.tree, self.tree.root())
    }
}

/// Applies `old`, lets the game act, applies `new`, and compares the tree with `expected`.
#[track_caller]
pub(crate) fn check(old: &str, actions: &str, new: &str, expected: &str) -> Report {
    let mut game = Game::new(old);
    game.play(actions);
    let report = game.apply(new).unwrap();
    assert_eq!(game.show(), expected);
    report
}
