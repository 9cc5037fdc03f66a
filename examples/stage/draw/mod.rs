//! Draws a tree of [`Node`](crate::Node)s with macroquad, for the viewer and the editor.

mod camera;
mod meshes;
mod paint;

use std::panic::{UnwindSafe, catch_unwind};
use std::path::Path;

pub use camera::{Orbit, Ray, to_macroquad};
pub use meshes::{Meshes, Triangle};
pub use paint::{Painter, draw_triangles};

/// Opens a window, and runs `frames` in it.
///
/// # Errors
///
/// If there is no display, at which macroquad would panic.
pub fn open_window(title: &str, frames: impl Future<Output = ()> + 'static) -> Result<(), &str> {
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none() {
        return Err("there is no display; without a screen, run it under `xvfb-run`");
    }
    let window = macroquad::window::Conf {
        window_title: title.to_owned(),
        window_width: 1280,
        window_height: 720,
        sample_count: 4,
        ..Default::default()
    };
    macroquad::Window::from_config(window, frames);
    Ok(())
}

/// Runs `read`, which reads `file` with the crate `gltf`.
///
/// # Errors
///
/// Those of `read`, and the panics with which that crate meets some broken files.
pub fn read_gltf<R>(
    file: &Path,
    read: impl FnOnce() -> gltf::Result<R> + UnwindSafe,
) -> tree_core::Result<R> {
    let why = match catch_unwind(read) {
        Ok(Ok(read)) => return Ok(read),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "an accessor or a URI is malformed".to_owned(),
    };
    Err(tree_core::Error::other(format!("{}: cannot read its meshes: {why}", file.display())))
}
