//! Cameras and lights. `tree-core` offers these types as they are.

use std::f32::consts::FRAC_PI_4;

use serde::{Deserialize, Serialize};

use super::json::{Json, Object};

/// One camera of a model. It looks along the −z of its node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Camera {
    /// Its name in the file.
    pub name: Option<String>,
    /// `None` if the type is unknown, or a required number is missing.
    pub projection: Option<Projection>,
}

/// How a [`Camera`] maps space to a picture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Projection {
    /// Things look smaller from further away.
    Perspective {
        /// The vertical field of view, in radians.
        y_fov: f32,
        /// The width divided by the height. Without it, use that of the window.
        aspect_ratio: Option<f32>,
        /// The distance to the near plane.
        near: f32,
        /// The distance to the far plane, or `None` for no limit.
        far: Option<f32>,
    },
    /// Things have the same size at any distance.
    Orthographic {
        /// Half the width of the view.
        x_mag: f32,
        /// Half the height of the view.
        y_mag: f32,
        /// The distance to the near plane.
        near: f32,
        /// The distance to the far plane.
        far: f32,
    },
}

/// One light of a model, from `KHR_lights_punctual`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Light {
    /// Its name in the file.
    pub name: Option<String>,
    /// `None` if the type is missing or unknown.
    pub kind: Option<LightKind>,
    /// Linear red, green and blue.
    pub color: [f32; 3],
    /// In lux for a directional light, and in candela for any other.
    pub intensity: f32,
    /// How far it reaches, or `None` for no limit.
    pub range: Option<f32>,
}

/// Where a [`Light`] shines.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LightKind {
    /// Along the −z of its node, from infinitely far away.
    Directional,
    /// From its node in all directions.
    Point,
    /// From its node, in a cone around −z.
    Spot {
        /// The angle from the axis at which the light starts to fade, in radians.
        inner_cone_angle: f32,
        /// The angle at which it ends.
        outer_cone_angle: f32,
    },
}

impl Camera {
    pub(super) fn read(entry: Json<'_>) -> Self {
        let camera = entry.object();
        Self { name: camera.at("name").get(), projection: projection(&camera) }
    }
}

fn projection(camera: &Object<'_>) -> Option<Projection> {
    let kind: String = camera.at("type").get()?;
    let numbers = camera.at(&kind).object();
    let number = |name| numbers.at(name).number();
    let (near, far) = (number("znear")?, number("zfar"));
    match kind.as_str() {
        "perspective" => Some(Projection::Perspective {
            y_fov: number("yfov")?,
            aspect_ratio: number("aspectRatio"),
            near,
            far,
        }),
        "orthographic" => Some(Projection::Orthographic {
            x_mag: number("xmag")?,
            y_mag: number("ymag")?,
            near,
            far: far?,
        }),
        _ => None,
    }
}

impl Light {
    pub(super) fn read(entry: Json<'_>) -> Self {
        let light = entry.object();
        let angle = |name| light.at("spot").object().at(name).number();
        let kind = match light.at("type").get::<String>().as_deref() {
            Some("directional") => Some(LightKind::Directional),
            Some("point") => Some(LightKind::Point),
            Some("spot") => Some(LightKind::Spot {
                inner_cone_angle: angle("innerConeAngle").unwrap_or(0.0),
                outer_cone_angle: angle("outerConeAngle").unwrap_or(FRAC_PI_4),
            }),
            _ => None,
        };
        Self {
            name: light.at("name").get(),
            kind,
            color: light.at("color").numbers().unwrap_or([1.0; 3]),
            intensity: light.at("intensity").number().unwrap_or(1.0),
            range: light.at("range").number(),
        }
    }
}
