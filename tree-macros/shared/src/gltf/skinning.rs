//! Reads what is needed to put a box around a skinned mesh in any pose.
//!
//! A skinned vertex is a weighted mean of the places to which its joints would each carry it. So it
//! stays within the box around all joints' own boxes, each moved by that joint's matrix.

use super::accessor::Accessors;
use super::document::Document;
use super::json::{Json, Object};
use super::{Bounds, JointBoxes, Model};

/// The most sets of four joints that a vertex may have.
const MAX_SETS: usize = 8;

pub(super) fn add_to(model: &mut Model, document: &Document<'_>, mut accessors: Accessors<'_, '_>) {
    for (skin, entry) in model.skins.iter_mut().zip(document.skins.entries.iter()) {
        let accessor = entry.object().at("inverseBindMatrices");
        skin.inverse_binds = inverse_binds(&mut accessors, accessor, skin.joints.len());
    }
    let mut is_read = vec![false; model.meshes.len()];
    for mesh in model.nodes.iter().filter_map(|node| node.skin.and(node.mesh)) {
        if !std::mem::replace(&mut is_read[mesh], true) {
            let entry = document.meshes.entries.at(mesh).object();
            model.meshes[mesh].joint_boxes = joint_boxes(&mut accessors, &entry);
        }
    }
}

/// Returns `None` if the file has them but they cannot be read, and an empty list if what it names are
/// no matrices for these joints.
fn inverse_binds(
    accessors: &mut Accessors<'_, '_>,
    accessor: Json<'_>,
    count: usize,
) -> Option<Vec<[f32; 12]>> {
    const IDENTITY: [f32; 12] = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0];
    let Some(index) = accessor.index() else {
        accessors.spend(count.checked_mul(IDENTITY.len())?)?;
        return Some(vec![IDENTITY; count]);
    };
    if accessors.count_matrices(index)? < count {
        return Some(Vec::new());
    }
    let without_last_row =
        |matrix: &[f32; 16]| std::array::from_fn(|at| matrix[at / 3 * 4 + at % 3]);
    Some(accessors.read(accessor)?.get(..count)?.iter().map(without_last_row).collect())
}

#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "checked to be in range"
)]
fn joint_boxes(accessors: &mut Accessors<'_, '_>, mesh: &Object<'_>) -> Option<JointBoxes> {
    let (mut boxes, mut weight_error) = (Vec::<Option<Bounds>>::new(), 0.0_f32);
    for primitive in mesh.at("primitives").array().iter() {
        let attributes = primitive.object().at("attributes").object();
        if attributes.at("POSITION").index().is_none() {
            continue;
        }
        let positions = accessors.read::<3>(attributes.at("POSITION"))?;
        let mut sums = vec![0.0_f32; positions.len()];
        for set in 0.. {
            let [joints, weights] =
                ["JOINTS", "WEIGHTS"].map(|name| attributes.at(&format!("{name}_{set}")));
            if set > 0 && joints.index().is_none() {
                break;
            }
            let (joints, weights) = (accessors.read::<4>(joints)?, accessors.read::<4>(weights)?);
            if set == MAX_SETS || joints.len().min(weights.len()) < positions.len() {
                return None;
            }
            for (at, &position) in positions.iter().enumerate() {
                for (joint, weight) in
                    joints[at].into_iter().zip(weights[at]).filter(|it| it.1 != 0.0)
                {
                    if weight < 0.0 || !(0.0..=u16::MAX.into()).contains(&joint) {
                        return None;
                    }
                    let (joint, point) = (joint as usize, Bounds::point(position));
                    if joint >= boxes.len() {
                        accessors.spend(joint + 1 - boxes.len())?;
                        boxes.resize(joint + 1, None);
                    }
                    boxes[joint] = Some(boxes[joint].map_or(point, |it| it.union(point)));
                    sums[at] += weight;
                }
            }
        }
        weight_error = sums.iter().fold(weight_error, |most, sum| most.max((sum - 1.0).abs()));
    }
    let boxes: Vec<_> =
        (0..=u16::MAX).zip(boxes).filter_map(|(joint, it)| Some((joint, it?))).collect();
    (!boxes.is_empty() && weight_error.is_finite()).then_some(JointBoxes { boxes, weight_error })
}
