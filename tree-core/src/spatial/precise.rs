//! Converts between transforms and matrices in double precision, so that a move adds no visible
//! error.

use glam::{DAffine3, DMat3, DQuat, DVec3, DVec4, Vec3};

use super::Transform;

/// A shear or a length below this share is taken to be rounding error from single precision.
const NOISE: f64 = 1e-6;

pub(super) fn compose(transform: &Transform) -> DAffine3 {
    let Transform { translation, rotation, scale, shear, .. } = transform;
    let matrix3 = super::matrix::double(rotation.as_dquat(), scale.as_dvec3(), shear.as_dvec3());
    DAffine3 { matrix3, translation: translation.as_dvec3() }
}

/// Splits `matrix` into a rotation and an upper triangle, which holds the scale and the shear.
pub(super) fn decompose(matrix: DAffine3) -> Transform {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = matrix.matrix3;
    let mut axes = directions([x, y, z]);
    if axes[0].cross(axes[1]).dot(axes[2]) < 0.0 {
        axes[0] = -axes[0];
    }
    Transform { translation: matrix.translation.as_vec3(), ..along(axes, matrix.matrix3) }
}

/// Returns the rotation to `axes`, with the scale and the shear that `matrix` has along them.
fn along(axes: [DVec3; 3], matrix: DMat3) -> Transform {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = matrix;
    let scale = DVec3::new(axes[0].dot(x), axes[1].dot(y), axes[2].dot(z));
    let lean = |axis: usize, column: DVec3| {
        let along = axes[axis].dot(column);
        if along.abs() > NOISE * column.length() { along / scale[axis] } else { 0.0 }
    };
    Transform {
        rotation: DQuat::from_mat3(&DMat3::from_cols(axes[0], axes[1], axes[2])).as_quat(),
        scale: scale.as_vec3(),
        shear: DVec3::new(lean(0, y), lean(0, z), lean(1, z)).as_vec3(),
        ..Transform::IDENTITY
    }
}

/// Returns `change * own` as a transform, with each part of `own` that need not change as it was.
pub(super) fn apply(change: DAffine3, own: &Transform) -> Transform {
    let translation = change.transform_point3(own.translation.as_dvec3()).as_vec3();
    if change.matrix3.abs_diff_eq(DMat3::IDENTITY, NOISE) {
        return Transform { translation, ..*own };
    }
    let matrix = change.matrix3 * compose(own).matrix3;
    // The node's axes, which it has even where its scale is zero.
    let old = DMat3::from_quat(DQuat::from_vec4(
        DVec4::from(own.rotation.as_dquat()).normalize_or(DVec4::W),
    ));
    let turned = change.matrix3 * old;
    let mut axes = directions([turned.x_axis, turned.y_axis, turned.z_axis]);
    if axes[0].cross(axes[1]).dot(axes[2]) < 0.0 {
        // One axis has to be mirrored. Mirroring the one that has turned furthest needs the
        // smallest rotation.
        let ahead = |&axis: &usize| axes[axis].dot(old.col(axis));
        let back = (0..3).min_by(|a, b| ahead(a).total_cmp(&ahead(b))).unwrap_or_default();
        axes[back] = -axes[back];
    }
    let mut new = along(axes, matrix);
    // A zero scale stays exactly zero. Rounding in the shear could otherwise make it tiny.
    new.scale = Vec3::select(own.scale.cmpeq(Vec3::ZERO), own.scale, new.scale);
    if !new.is_finite() || !is_near(compose(&new).matrix3, matrix) {
        // A node with a zero scale may now need a shear that its own axes cannot express.
        new = decompose(DAffine3::from_mat3(matrix));
    }
    let rotation = if new.rotation.dot(own.rotation) < 0.0 { -new.rotation } else { new.rotation };
    let keep = |old: f32, new: f32, size: f32| {
        if f64::from((new - old).abs()) <= NOISE * f64::from(size) { old } else { new }
    };
    let is_unturned = rotation.as_dquat().abs_diff_eq(own.rotation.as_dquat(), NOISE);
    let scale = |axis: usize| keep(own.scale[axis], new.scale[axis], own.scale[axis].abs());
    let shear = |part: usize| {
        // A shear along an axis of no length does nothing, so any will do.
        let is_idle = new.scale[part / 2] == 0.0 && own.scale[part / 2] == 0.0;
        if is_idle {
            own.shear[part]
        } else {
            keep(own.shear[part], new.shear[part], own.shear[part].abs())
        }
    };
    Transform {
        translation,
        rotation: if is_unturned { own.rotation } else { rotation },
        scale: [0, 1, 2].map(scale).into(),
        shear: [0, 1, 2].map(shear).into(),
        ..*own
    }
}

fn is_near(a: DMat3, b: DMat3) -> bool {
    (0..3).all(|axis| a.col(axis).distance(b.col(axis)) <= 10.0 * NOISE * b.col(axis).length())
}

/// Returns three perpendicular unit vectors, by the Gram-Schmidt process. A column that depends on
/// the earlier ones gets a direction that is perpendicular to all the others.
fn directions(columns: [DVec3; 3]) -> [DVec3; 3] {
    let mut axes = [DVec3::ZERO; 3];
    let beyond = |axes: &[DVec3; 3], column: DVec3| {
        axes.iter().fold(column, |rest, &axis| rest - axis * axis.dot(rest))
    };
    for (at, column) in columns.into_iter().enumerate() {
        let rest = beyond(&axes, column);
        if rest.length() > NOISE * column.length() {
            axes[at] = rest.normalize_or_zero();
        }
    }
    for at in 0..3 {
        if axes[at] == DVec3::ZERO {
            let spare = [at, at + 1, at + 2].map(|axis| beyond(&axes, DVec3::AXES[axis % 3]));
            let free = spare.into_iter().find(|rest| rest.length() > 0.5);
            axes[at] = free.unwrap_or(DVec3::X).normalize();
        }
    }
    axes
}
