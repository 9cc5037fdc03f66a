//! The window. Each part reads the `Document`, and asks for changes as `Command`s.

mod inspector;
mod keys;
mod outline;
mod panels;
mod view;

use egui_macroquad::egui::{self, Color32, Context, SidePanel, TopBottomPanel};
use macroquad::prelude as mq;
use stage::Watch;

use crate::document::{Command, Document};

/// The colour of overrides, and of instances.
const ACCENT: Color32 = Color32::from_rgb(0xff, 0xb1, 0x3b);

pub(crate) async fn run(mut document: Document, mut watch: Watch) {
    let (mut view, mut keys) = (view::View::new(), keys::Keys::new());
    let (mut outline, mut toolbar) = (outline::Outline::default(), panels::Toolbar::new(&document));
    let mut console = panels::Console::default();
    mq::prevent_quit();
    egui_macroquad::cfg(|ctx| {
        ctx.style_mut(|it| it.visuals.widgets.noninteractive.fg_stroke.color = Color32::LIGHT_GRAY);
    });
    while !toolbar.may_quit {
        document.tree.update_spatial();
        view.draw(&document);

        let mut commands = vec![Command::Tick(mq::get_frame_time().min(0.1))];
        // A reload is a step, so it waits for the end of a drag.
        if !mq::is_mouse_button_down(mq::MouseButton::Left) && watch.was_saved() {
            commands.push(Command::Reload);
        }
        egui_macroquad::ui(|ctx: &Context| {
            let (document, out) = (&document, &mut commands);
            keys.read(ctx, document, &mut toolbar, out);
            TopBottomPanel::top("toolbar").show(ctx, |ui| toolbar.show(ui, document, out));
            SidePanel::left("left").exact_width(210.0).show(ctx, |ui| {
                TopBottomPanel::bottom("palette")
                    .show_inside(ui, |ui| panels::palette(ui, document, view.ground(), out));
                outline.show(ui, document, out);
            });
            SidePanel::right("right").exact_width(280.0).show(ctx, |ui| {
                ui.scope(|ui| inspector::show(ui, document, out));
                panels::history(ui, document, out);
            });
            TopBottomPanel::bottom("console").show(ctx, |ui| console.show(ui, out));
            let clear = egui::CentralPanel::default().frame(egui::Frame::NONE);
            clear.show(ctx, |ui| view.interact(ui, document, out));
            if !ctx.input(|it| it.pointer.any_down()) && !ctx.wants_keyboard_input() {
                out.push(Command::Release);
            }
        });
        egui_macroquad::draw();

        for command in commands {
            let result = document.run(command);
            console.log.extend(document.printed().map(Ok).chain(result.err().map(Err)));
        }
        mq::next_frame().await;
    }
}
