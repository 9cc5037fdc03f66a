//! The toolbar, the palette, the history and the console.

use std::path::PathBuf;

use egui_macroquad::egui::{self, Button, Color32, Key, ScrollArea, TextEdit, Ui};
use macroquad::prelude as mq;
use tree_core::Result;
use tree_core::glam::Vec3;

use crate::document::{Command, Document};

struct Risk {
    what_is_lost: &'static str,
    accept: &'static str,
}

const UNSAVED: Risk =
    Risk { what_is_lost: "The level has changes that are not saved.", accept: "Discard them" };
const FOREIGN: Risk = Risk {
    what_is_lost: "That file has another level, or changes from elsewhere.",
    accept: "Replace it",
};

pub(super) struct Toolbar {
    file: String,
    /// A risk, and the command that takes it. Without a command it is quitting.
    question: Option<(Risk, Option<Command>)>,
    pub(super) may_quit: bool,
}

impl Toolbar {
    pub(super) fn new(document: &Document) -> Self {
        Self { file: document.file.display().to_string(), question: None, may_quit: false }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, document: &Document, out: &mut Vec<Command>) {
        ui.horizontal(|ui| {
            ui.add(TextEdit::singleline(&mut self.file).desired_width(190.0));
            if ui.button("Open").clicked() {
                self.open(document, out);
            }
            if ui.button("Save").clicked() {
                self.save(document, out);
            }
            ui.separator();
            let play = [("▶ Play", Command::Play), ("⏹ Stop", Command::Cancel)];
            let play = play.into_iter().nth(document.is_playing().into());
            for (title, command) in
                [("Undo", Command::Undo), ("Redo", Command::Redo)].into_iter().chain(play)
            {
                out.extend(ui.button(title).clicked().then_some(command));
            }
            if !document.is_playing() && !document.is_saved() {
                ui.weak("not saved");
            }
        });
        if mq::is_quit_requested() {
            (self.may_quit, self.question) = (document.is_saved(), Some((UNSAVED, None)));
        }
        self.ask(ui, out);
    }

    pub(super) fn open(&mut self, document: &Document, out: &mut Vec<Command>) {
        let open = Command::Open(PathBuf::from(&self.file));
        self.unless(!document.is_saved(), UNSAVED, open, out);
    }

    pub(super) fn save(&mut self, document: &Document, out: &mut Vec<Command>) {
        let file = PathBuf::from(&self.file);
        self.unless(document.is_foreign(&file), FOREIGN, Command::Save(file), out);
    }

    pub(super) fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    fn unless(&mut self, is_risky: bool, why: Risk, then: Command, out: &mut Vec<Command>) {
        if is_risky { self.question = Some((why, Some(then))) } else { out.push(then) }
    }

    fn ask(&mut self, ui: &Ui, out: &mut Vec<Command>) {
        let Some((why, then)) = self.question.take() else { return };
        let answer = egui::Modal::new("question".into()).show(ui.ctx(), |ui| {
            ui.label(why.what_is_lost);
            ui.horizontal(|ui| [why.accept, "Cancel"].map(|it| ui.button(it).clicked())).inner
        });
        match (answer.inner, then) {
            ([true, _], Some(command)) => out.push(command),
            ([true, _], None) => self.may_quit = true,
            ([_, false], then) if !answer.should_close() => self.question = Some((why, then)),
            _ => {}
        }
    }
}

/// A click on a template puts an instance at `point`.
pub(super) fn palette(ui: &mut Ui, document: &Document, point: Vec3, out: &mut Vec<Command>) {
    ui.heading("Palette");
    ScrollArea::vertical().min_scrolled_height(200.0).max_height(200.0).show(ui, |ui| {
        for (name, item) in &document.palette.items {
            let button = Button::new(name).min_size([ui.available_width(), 0.0].into());
            if ui.add_enabled(item.template.is_some(), button).clicked() {
                out.push(Command::Place(name.clone(), point));
            }
            if let Some(error) = &item.error {
                ui.colored_label(Color32::LIGHT_RED, error.message());
            }
        }
    });
}

/// The steps, oldest first. A click undoes or redoes up to that step.
pub(super) fn history(ui: &mut Ui, document: &Document, out: &mut Vec<Command>) {
    ui.separator();
    ui.heading("History");
    if document.is_playing() {
        ui.disable();
    }
    ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        let done: Vec<_> = document.tree.undo_labels().chain(["Start"]).collect();
        for (age, label) in done.into_iter().enumerate().rev() {
            if ui.selectable_label(age == 0, label).clicked() {
                out.extend((0..age).map(|_| Command::Undo));
            }
        }
        for (ahead, label) in document.tree.redo_labels().enumerate() {
            if ui.selectable_label(false, egui::RichText::new(label).weak()).clicked() {
                out.extend((0..=ahead).map(|_| Command::Redo));
            }
        }
    });
}

#[derive(Default)]
pub(super) struct Console {
    line: String,
    /// What scripts have printed, and the errors of all commands.
    pub(super) log: Vec<Result<String>>,
}

impl Console {
    const LINES: usize = 200;

    pub(super) fn show(&mut self, ui: &mut Ui, out: &mut Vec<Command>) {
        self.log.drain(..self.log.len().saturating_sub(Self::LINES));
        let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
        area.max_height(64.0).show(ui, |ui| {
            for line in &self.log {
                match line {
                    Ok(text) => ui.monospace(text),
                    Err(error) => ui.colored_label(Color32::LIGHT_RED, error.message()),
                };
            }
        });
        let field = TextEdit::singleline(&mut self.line).font(egui::TextStyle::Monospace);
        let field = ui.add(field.hint_text("a line of Lua").desired_width(f32::INFINITY));
        if field.lost_focus() && ui.input(|it| it.key_pressed(Key::Enter)) {
            self.log.push(Ok(format!("> {}", self.line)));
            out.push(Command::Lua(std::mem::take(&mut self.line)));
            field.request_focus();
        }
    }
}
