//! The tree as a list. A click selects, a double click renames, and a drag gives another parent.

use std::collections::HashSet;

use egui_macroquad::egui::text::CursorRange;
use egui_macroquad::egui::text_edit::TextEditOutput;
use egui_macroquad::egui::{
    self, Key, Response, RichText, Sense, Stroke, StrokeKind, TextEdit, Ui,
};
use macroquad::prelude as mq;
use tree_core::NodeId;
use tree_core::editor::Position;
use tree_core::engine::{Flow, Visit};

use super::ACCENT;
use crate::document::{Command, Document};

#[derive(Default)]
pub(super) struct Outline {
    unfolded: HashSet<NodeId>,
    /// The selection that was last brought into view, and its ancestors.
    shown: Vec<NodeId>,
    renaming: Option<(NodeId, String)>,
}

impl Outline {
    pub(super) fn show(&mut self, ui: &mut Ui, document: &Document, out: &mut Vec<Command>) {
        let (tree, selected) = (&document.tree, document.selected());
        self.unfolded.insert(tree.root());
        let above = selected.into_iter().flat_map(|id| tree.ancestors(id));
        let lineage: Vec<_> = selected.into_iter().chain(above).collect();
        if lineage != self.shown {
            self.unfolded.extend(lineage.iter().skip(1));
            self.shown = lineage;
        }
        let (mut rows, mut indent) = (Vec::new(), 0.0);
        let walked = tree.walk(tree.root(), |visit, id, _| {
            rows.extend((visit == Visit::Enter).then_some((id, indent)));
            indent += if visit == Visit::Enter { 12.0 } else { -12.0 };
            if self.unfolded.contains(&id) { Flow::Continue } else { Flow::SkipSubtree }
        });
        walked.expect("a tree has a root");

        ui.heading("Outline");
        let (area, height) = (egui::ScrollArea::both(), ui.spacing().interact_size.y);
        area.auto_shrink(false).drag_to_scroll(false).show_rows(
            ui,
            height,
            rows.len(),
            |ui, range| {
                for &(id, indent) in &rows[range] {
                    ui.push_id(id, |ui| {
                        ui.horizontal(|ui| {
                            ui.add_space(indent);
                            self.row(ui, document, id, out);
                        })
                    });
                }
            },
        );
    }

    fn row(&mut self, ui: &mut Ui, document: &Document, id: NodeId, out: &mut Vec<Command>) {
        let tree = &document.tree;
        let arrow = egui::Button::new(if self.unfolded.contains(&id) { "⏷" } else { "⏵" });
        let has_children = tree.children(id).next().is_some();
        if ui.add_visible(has_children, arrow.frame(false)).clicked() && !self.unfolded.remove(&id)
        {
            self.unfolded.insert(id);
        }

        if let Some((_, name)) = self.renaming.as_mut().filter(|it| it.0 == id) {
            let TextEditOutput { response: field, mut state, galley, .. } =
                TextEdit::singleline(name).show(ui);
            if field.lost_focus() {
                let is_kept = !ui.input(|it| it.key_pressed(Key::Escape));
                out.extend(is_kept.then(|| Command::Rename(id, name.clone())));
                self.renaming = None;
            } else if !field.has_focus() {
                field.request_focus();
                state.cursor.set_range(Some(CursorRange::select_all(&galley)));
                state.store(ui.ctx(), field.id);
            }
            return;
        }

        let text = match (tree.name(id), &*tree[id].mesh) {
            _ if id == tree.root() => RichText::new("root"),
            (Some(name), _) => RichText::new(name),
            (None, mesh) => RichText::new(format!("_ {mesh}")).weak(),
        };
        let text = if tree.template_of(id).is_some() { text.color(ACCENT) } else { text };
        let is_selected = document.selected() == Some(id);
        let row = ui.selectable_label(is_selected, text).interact(Sense::drag());
        let is_f2 = is_selected && mq::is_key_pressed(mq::KeyCode::F2);
        if row.double_clicked() || is_f2 {
            self.renaming = Some((id, tree.name(id).unwrap_or_default().to_owned()));
        } else if row.clicked() {
            out.push(Command::Select(Some(id)));
        }
        row.dnd_set_drag_payload(id);
        out.extend(drop_on(ui, &row, id));
    }
}

/// A node that is dropped on a row goes into that node, or before it if dropped on the row's top edge.
fn drop_on(ui: &Ui, row: &Response, id: NodeId) -> Option<Command> {
    let dragged = *row.dnd_hover_payload::<NodeId>().filter(|it| **it != id)?;
    let is_before = ui.ctx().pointer_interact_pos()?.y < row.rect.top() + 4.0;
    let marked = if is_before { row.rect.with_max_y(row.rect.top()) } else { row.rect };
    ui.painter().rect_stroke(marked, 2.0, Stroke::new(1.0, ACCENT), StrokeKind::Outside);
    let to = if is_before { Position::Before(id) } else { Position::LastIn(id) };
    row.dnd_release_payload::<NodeId>().map(|_| Command::Reparent(dragged, to))
}
