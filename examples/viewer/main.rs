//! Shows a scene in 3D: the village, or a `.lua`, `.gltf` or `.glb` file.
//!
//! Drag or use the arrow keys to orbit, and scroll to zoom. `USAGE` has the options.

mod characters;
mod show;
mod village;

use std::error::Error;
use std::fs::File;
use std::path::PathBuf;
use std::process::ExitCode;

use macroquad::prelude::*;
use stage::draw::{Orbit, open_window};

use crate::characters::{Cast, Characters};
use crate::show::Show;

const USAGE: &str = "usage: viewer [FILE] [--screenshot PICTURE.png]
with a glTF file also: [--crowd 1..65535] [--attach NODE=FILE]...";

/// What is on screen.
trait Scene {
    fn camera(&self) -> Orbit;
    fn advance(&mut self, seconds: f32);
    fn press_space(&mut self);
    /// Returns the captions for the top and the bottom of the window.
    fn draw(&mut self, camera: &Orbit) -> [String; 2];
}

fn main() -> ExitCode {
    stage::report(start())
}

fn start() -> Result<(), Box<dyn Error>> {
    let (mut file, mut screenshot) = (None, None);
    let mut cast = Cast { count: 1, files: Vec::new(), bones: Vec::new() };
    let mut arguments = std::env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().and_then(|it| it.into_string().ok()).ok_or(USAGE);
        match &*argument.to_string_lossy() {
            "--screenshot" => {
                let is_png =
                    |it: &String| PathBuf::from(it).extension().is_some_and(|it| it == "png");
                screenshot = Some(Some(value()?).filter(is_png).ok_or(USAGE)?);
            }
            "--crowd" => cast.count = value()?.parse().ok().filter(|&it| it > 0).ok_or(USAGE)?,
            "--attach" => {
                let value = value()?;
                let (bone, file) = value.split_once('=').ok_or(USAGE)?;
                cast.bones.push(bone.to_owned());
                cast.files.push(file.into());
            }
            other if other.starts_with('-') || file.is_some() => return Err(USAGE.into()),
            _ => file = Some(PathBuf::from(&argument)),
        }
    }
    let scene: Box<dyn Scene> = match file {
        Some(file) if !stage::is_lua(&file) => {
            cast.files.insert(0, file);
            Box::new(Characters::open(cast)?)
        }
        _ if cast.count > 1 || !cast.files.is_empty() => return Err(USAGE.into()),
        script => Box::new(Show::open(script.as_deref())?),
    };

    // macroquad would panic if it could not write the picture.
    if let Some(picture) = &screenshot {
        File::create(picture).map_err(|error| format!("cannot write {picture}: {error}"))?;
    }
    Ok(open_window("tree-core", run(scene, screenshot))?)
}

async fn run(mut scene: Box<dyn Scene>, screenshot: Option<String>) {
    let mut camera = scene.camera();
    if screenshot.is_some() {
        (0..360).for_each(|_| scene.advance(1.0 / 60.0));
    }
    while !is_key_pressed(KeyCode::Escape) {
        if screenshot.is_none() {
            steer(&mut camera, get_frame_time());
            if is_key_pressed(KeyCode::Space) {
                scene.press_space();
            }
            scene.advance(get_frame_time().min(0.1));
        }
        let [top, bottom] = scene.draw(&camera);
        set_default_camera();
        caption(&top, 12.0);
        caption(&bottom, screen_height() - 44.0);

        if let Some(picture) = &screenshot {
            let mut image = get_screen_data();
            image.get_image_data_mut().iter_mut().for_each(|pixel| pixel[3] = u8::MAX);
            return image.export_png(picture);
        }
        next_frame().await;
    }
}

/// Follows the mouse and the arrow keys, and otherwise drifts round.
fn steer(camera: &mut Orbit, seconds: f32) {
    let axis = |less, more| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
    let keys = vec2(0.05 + axis(KeyCode::Left, KeyCode::Right), axis(KeyCode::Down, KeyCode::Up));
    let drag = mouse_delta_position() * vec2(2.0, -1.0);
    let turn = if is_mouse_button_down(MouseButton::Left) { drag } else { keys * seconds };
    camera.steer(turn.x, turn.y, mouse_wheel().1);
}

fn caption(text: &str, y: f32) {
    let width = measure_text(text, None, 16, 1.0).width;
    draw_rectangle(12.0, y, width + 24.0, 32.0, Color::new(0.08, 0.07, 0.14, 0.75));
    draw_text(text, 24.0, y + 20.0, 16.0, WHITE);
}
