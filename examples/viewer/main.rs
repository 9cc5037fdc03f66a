//! Shows a scene in 3D: the village, or a `.lua`, `.gltf` or `.glb` file.
//!
//! `viewer [FILE] [--screenshot PICTURE.png]`. Drag or use the arrow keys to orbit, and scroll to zoom.

mod camera;
mod meshes;
mod paint;
mod rig;
mod show;
mod village;

use std::error::Error;
use std::fs::File;
use std::path::PathBuf;
use std::process::ExitCode;

use macroquad::prelude::*;

use crate::paint::Painter;
use crate::show::Show;

const USAGE: &str = "usage: viewer [FILE] [--screenshot PICTURE.png]";

fn main() -> ExitCode {
    stage::report(start())
}

fn start() -> Result<(), Box<dyn Error>> {
    let (mut file, mut screenshot) = (None, None);
    let mut arguments = std::env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        if argument == "--screenshot" {
            let picture = arguments.next().and_then(|it| it.into_string().ok());
            let is_png = |it: &String| PathBuf::from(it).extension().is_some_and(|it| it == "png");
            screenshot = Some(picture.filter(is_png).ok_or(USAGE)?);
        } else if argument.to_string_lossy().starts_with('-') || file.is_some() {
            return Err(USAGE.into());
        } else {
            file = Some(PathBuf::from(argument));
        }
    }
    let show = Show::open(file.as_deref())?;

    // macroquad would panic at either of these.
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none() {
        return Err("there is no display; without a screen, run it under `xvfb-run`".into());
    }
    if let Some(picture) = &screenshot {
        File::create(picture).map_err(|error| format!("cannot write {picture}: {error}"))?;
    }
    let window = Conf {
        window_title: "tree-core".to_owned(),
        window_width: 1280,
        window_height: 720,
        sample_count: 4,
        ..Conf::default()
    };
    macroquad::Window::from_config(window, run(show, screenshot));
    Ok(())
}

async fn run(mut show: Show, screenshot: Option<String>) {
    let (mut camera, mut painter) = (show.camera(), Painter::new());
    if screenshot.is_some() {
        (0..360).for_each(|_| show.advance(1.0 / 60.0));
    }
    while !is_key_pressed(KeyCode::Escape) {
        if screenshot.is_none() {
            camera.steer(get_frame_time());
            if is_key_pressed(KeyCode::Space) {
                show.swap_weapon();
            }
            show.advance(get_frame_time().min(0.1));
        }
        show.tree.update_spatial();

        let drawn = painter.paint(&show, &camera);
        let meshes = show.tree.iter().filter(|(_, node)| !node.mesh.is_empty()).count();
        let nodes = show.tree.len();
        let counts = format!("{nodes} nodes   {drawn} drawn   {} culled", meshes - drawn);
        caption(&counts, 12.0);
        caption(&show.status(), screen_height() - 44.0);

        if let Some(picture) = &screenshot {
            let mut image = get_screen_data();
            image.get_image_data_mut().iter_mut().for_each(|pixel| pixel[3] = u8::MAX);
            return image.export_png(picture);
        }
        next_frame().await;
    }
}

fn caption(text: &str, y: f32) {
    let width = measure_text(text, None, 16, 1.0).width;
    draw_rectangle(12.0, y, width + 24.0, 32.0, Color::new(0.08, 0.07, 0.14, 0.75));
    draw_text(text, 24.0, y + 20.0, 16.0, WHITE);
}
