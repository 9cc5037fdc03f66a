//! Between transforms and matrices in double precision, so that a move adds no visible error.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::Transform;

/// Below this, a shear or the remainder of an axis is the rounding of single precision.
const NOISE: f64 = 1e-6;

pub(super) fn compose(transform: &Transform) -> DAffine3 {
    let Transform { translation, rotation, scale, shear, .. } = transform;
    let mut matrix = DAffine3::from_scale_rotation_translation(
        scale.as_dvec3(),
        rotation.as_dquat(),
        translation.as_dvec3(),
    );
    let (DMat3 { x_axis: x, y_axis: y, z_axis: z }, lean) = (matrix.matrix3, shear.as_dvec3());
    matrix.matrix3 = DMat3::from_cols(x, y + x * lean.x, z + x * lean.y + y * lean.z);
    matrix
}

/// Splits `matrix` into a rotation and an upper triangle, which holds the scale and the shear.
pub(super) fn decompose(matrix: DAffine3) -> Transform {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = matrix.matrix3;
    let mut axes = directions([x, y, z]);
    if axes[0].cross(axes[1]).dot(axes[2]) < 0.0 {
        axes[0] = -axes[0];
    }
    let scale = DVec3::new(axes[0].dot(x), axes[1].dot(y), axes[2].dot(z));
    let lean = |axis: usize, column: DVec3| {
        let along = axes[axis].dot(column);
        if along.abs() > NOISE * column.length() { along / scale[axis] } else { 0.0 }
    };
    Transform {
        translation: matrix.translation.as_vec3(),
        rotation: DQuat::from_mat3(&DMat3::from_cols(axes[0], axes[1], axes[2])).as_quat(),
        scale: scale.as_vec3(),
        shear: DVec3::new(lean(0, y), lean(0, z), lean(1, z)).as_vec3(),
        ..Transform::IDENTITY
    }
}

/// Three perpendicular unit vectors, each along what its column adds to the columns before it. A
/// column that adds nothing gets a direction that no other column has a part in.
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
