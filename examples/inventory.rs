//! A GUI list that is kept in step with its data by a `Live`.
//!
//! The list is described afresh after each sort, filter and edit. Each row keeps its id and its
//! hover state, and the record shows how little a renderer has to do.

use tree_core::live::{Live, MapIds, Merge, Report};
use tree_core::{Prefab, Result, Tree, path, prefab, scene};

#[derive(Clone, Default, MapIds, Merge)]
struct Widget {
    text: String,
    /// The mouse sets this, and the description never does.
    is_hovered: bool,
}

struct Item {
    key: u32,
    name: &'static str,
    count: u32,
}

fn label(text: impl Into<String>) -> Widget {
    Widget { text: text.into(), ..Widget::default() }
}

#[prefab]
fn Row(item: &Item) -> impl Prefab<Widget> {
    create(_ = label(item.name));
    create(count = label(item.count.to_string()));
}

/// A row is named after its item's key, so it is the same row wherever it goes.
#[prefab]
fn Inventory(items: &[Item], filter: &str) -> impl Prefab<Widget> {
    create(search = label(filter));
    create(rows as [Row], {
        for item in items.iter().filter(|item| item.name.contains(filter)) {
            create([item.key], { mount(Row(item)) });
        }
    });
}

struct Window {
    tree: Tree<Widget>,
    live: Live<Widget>,
    items: Vec<Item>,
    filter: &'static str,
}

impl Window {
    fn open() -> Result<Self> {
        let stock = [("sword", 1), ("apple", 12), ("arrow", 40), ("rope", 2), ("torch", 3)];
        let items = (1..).zip(stock).map(|(key, (name, count))| Item { key, name, count });
        let mut window =
            Self { tree: Tree::new(), live: Live::new(), items: items.collect(), filter: "" };
        window.refresh()?;
        window.tree.start_recording();
        Ok(window)
    }

    fn refresh(&mut self) -> Result<Report> {
        self.live.apply(&mut self.tree, "root", Inventory(&self.items, self.filter))
    }

    fn hover(&mut self, key: u32) -> Result<()> {
        scene!(self.tree as Inventory, { with(rows[key], |row| row.is_hovered = true) })
    }

    /// Changes the data, refreshes the list and prints it.
    fn step(&mut self, title: &str, change: impl FnOnce(&mut Self)) -> Result<()> {
        change(self);
        let report = self.refresh()?;
        let changes = self.tree.drain_changes().count();
        println!("== {title} (recorded changes: {changes})\n{report}");
        for row in self.tree.children(self.tree.find(path!(Inventory, rows))?) {
            let cells: Vec<_> = self.tree.children(row).map(|it| &*self.tree[it].text).collect();
            let pointer = if self.tree[row].is_hovered { ">" } else { " " };
            println!("{pointer} {row}  {}", cells.join(" × "));
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let mut window = Window::open()?;
    window.hover(3)?;
    window.step("hover over the arrows", |_| ())?;
    window.step("sort by name", |it| it.items.sort_by_key(|item| item.name))?;
    window.step("shoot an arrow", |it| it.items[1].count -= 1)?;
    window.step("search for \"ro\"", |it| it.filter = "ro")?;
    window.step("clear the search", |it| it.filter = "")
}

#[test]
fn a_row_keeps_its_id_and_hover_state_through_a_sort_an_edit_and_a_filter() -> Result<()> {
    let mut window = Window::open()?;
    window.hover(3)?;
    let arrows = window.tree.find("rows[3]")?;
    window.items.sort_by_key(|item| item.name);
    assert_eq!(window.refresh()?.moved(), [window.tree.find("rows[1]")?]);
    (window.items[1].count, window.filter) = (39, "ro");
    window.refresh()?;
    assert!(window.tree[arrows].is_hovered && !window.tree.contains("rows[1]"));
    assert_eq!(window.tree[&(arrows, "count")].text, "39");
    Ok(())
}
