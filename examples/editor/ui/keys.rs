//! The keyboard's shortcuts.

use egui_macroquad::egui::{Context, Event};
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods};

use super::panels::Toolbar;
use crate::document::{Command, Document};

/// It listens to macroquad, because egui keeps Ctrl+C and Ctrl+V for text.
pub(super) struct Keys {
    subscriber: usize,
    pressed: Vec<(KeyCode, KeyMods)>,
}

impl Keys {
    pub(super) fn new() -> Self {
        Self { subscriber: register_input_subscriber(), pressed: Vec::new() }
    }

    pub(super) fn read(
        &mut self,
        ctx: &Context,
        document: &Document,
        toolbar: &mut Toolbar,
        out: &mut Vec<Command>,
    ) {
        let subscriber = self.subscriber;
        repeat_all_miniquad_input(self, subscriber);
        if self.pressed.iter().any(|(_, held)| held.ctrl && !held.alt) {
            // On X11, egui is also told to type the shortcut's letter.
            let is_letter = |event: &Event| matches!(event, Event::Text(text) if text.len() == 1);
            ctx.input_mut(|input| input.events.retain(|event| !is_letter(event)));
        }
        for (key, held) in self.pressed.drain(..) {
            match (held.ctrl || held.logo, key, document.selected()) {
                _ if toolbar.is_asking() => {}
                (_, KeyCode::Escape, _) => out.push(Command::Cancel),
                _ if ctx.dragged_id().is_some() => {}
                (true, KeyCode::S, _) => toolbar.save(document, out),
                (true, KeyCode::O, _) => toolbar.open(document, out),
                (_, KeyCode::F5, _) if document.is_playing() => out.push(Command::Cancel),
                (_, KeyCode::F5, _) => out.push(Command::Play),
                _ if ctx.wants_keyboard_input() => {}
                (true, KeyCode::Z, _) if !held.shift => out.push(Command::Undo),
                (true, KeyCode::Z | KeyCode::Y, _) => out.push(Command::Redo),
                (true, KeyCode::V, _) => out.push(Command::Paste),
                (true, KeyCode::C, Some(id)) => out.push(Command::Copy(id)),
                (true, KeyCode::X, Some(id)) => {
                    out.extend([Command::Copy(id), Command::Delete(id)]);
                }
                (true, KeyCode::D, Some(id)) => out.push(Command::Duplicate(id)),
                (_, KeyCode::Delete | KeyCode::Backspace, Some(id)) => {
                    out.push(Command::Delete(id));
                }
                _ => {}
            }
        }
    }
}

impl EventHandler for Keys {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, key: KeyCode, held: KeyMods, _is_repeat: bool) {
        self.pressed.push((key, held));
    }
}
