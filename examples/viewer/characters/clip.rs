//! Samples an animation, and writes the pose into a tree.

use gltf::animation::Interpolation;
use gltf::animation::util::ReadOutputs;
use tree_core::Tree;
use tree_core::glam::{Quat, Vec3, Vec4};
use tree_core::gltf::Instance;
use tree_core::spatial::Spatial;

pub(super) struct Clip {
    pub(super) name: String,
    channels: Vec<Channel>,
    duration: f32,
}

enum Property {
    Translation,
    Rotation,
    Scale,
}

/// The key frames of one property of one node.
struct Channel {
    node: usize,
    property: Property,
    keys: Vec<(f32, Vec4)>,
    is_stepped: bool,
}

impl Clip {
    pub(super) fn read(animation: &gltf::Animation<'_>, buffers: &[gltf::buffer::Data]) -> Self {
        let channels: Vec<_> =
            animation.channels().filter_map(|it| Channel::read(&it, buffers)).collect();
        let duration =
            channels.iter().flat_map(|it| &it.keys).fold(f32::EPSILON, |end, key| end.max(key.0));
        Self { name: animation.name().unwrap_or("no name").to_owned(), channels, duration }
    }

    pub(super) fn pose(&self, tree: &mut Tree<impl Spatial>, instance: &Instance, seconds: f32) {
        for channel in &self.channels {
            let Some(node) = instance.id(channel.node).and_then(|id| tree.get_mut(id)) else {
                continue;
            };
            let (transform, value) =
                (node.transform_mut(), channel.sample(seconds % self.duration));
            match channel.property {
                Property::Translation => transform.translation = value.truncate(),
                Property::Rotation => {
                    transform.rotation = Quat::from_vec4(value.normalize_or(Vec4::W));
                }
                Property::Scale => transform.scale = value.truncate(),
            }
        }
    }
}

impl Channel {
    fn read(
        channel: &gltf::animation::Channel<'_>,
        buffers: &[gltf::buffer::Data],
    ) -> Option<Self> {
        let reader = channel.reader(|buffer| Some(&buffers[buffer.index()]));
        let extend = |it| Vec3::from_array(it).extend(0.0);
        let (property, values): (_, Vec<_>) = match reader.read_outputs()? {
            ReadOutputs::Translations(it) => (Property::Translation, it.map(extend).collect()),
            ReadOutputs::Rotations(it) => {
                (Property::Rotation, it.into_f32().map(Vec4::from).collect())
            }
            ReadOutputs::Scales(it) => (Property::Scale, it.map(extend).collect()),
            ReadOutputs::MorphTargetWeights(_) => return None,
        };
        // A spline has a tangent on each side of a value. It is played as straight lines here.
        let interpolation = channel.sampler().interpolation();
        let tangents = usize::from(interpolation == Interpolation::CubicSpline);
        let values = values.into_iter().skip(tangents).step_by(1 + 2 * tangents);
        let keys: Vec<_> = reader.read_inputs()?.zip(values).collect();
        let (node, is_stepped) =
            (channel.target().node().index(), interpolation == Interpolation::Step);
        (!keys.is_empty()).then_some(Self { node, property, keys, is_stepped })
    }

    fn sample(&self, time: f32) -> Vec4 {
        let next = self.keys.partition_point(|key| key.0 <= time);
        let (start, from) = self.keys[next.saturating_sub(1)];
        let Some(&(end, to)) = self.keys.get(next).filter(|_| next > 0 && !self.is_stepped) else {
            return from;
        };
        // A quaternion and its negative are one rotation. This takes the shorter way.
        let is_far = matches!(self.property, Property::Rotation) && from.dot(to) < 0.0;
        from.lerp(if is_far { -to } else { to }, (time - start) / (end - start))
    }
}
