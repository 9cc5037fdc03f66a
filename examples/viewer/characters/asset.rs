//! A glTF file's geometry, images and animations, which the `gltf` crate reads.

use std::cell::OnceCell;
use std::error::Error;
use std::path::Path;

use gltf::image::{Data, Format};
use macroquad::prelude::{FilterMode, Texture2D};
use tree_core::glam::{Vec3, Vec4};
use tree_core::gltf::Model;

use super::clip::Clip;

/// Both crates count nodes and meshes as the file does, so one index serves for both.
pub(super) struct Asset {
    pub(super) model: Model,
    pub(super) meshes: Vec<Vec<Primitive>>,
    pub(super) clips: Vec<Clip>,
    /// A texture needs a window, so it is made when it is first drawn.
    images: Vec<(Data, OnceCell<Option<Texture2D>>)>,
}

pub(super) struct Primitive {
    pub(super) positions: Vec<Vec3>,
    pub(super) uvs: Vec<[f32; 2]>,
    /// Sets of four joints and their weights for each vertex. A mesh without a skin has none.
    pub(super) joints: Vec<Vec<([u16; 4], [f32; 4])>>,
    pub(super) indices: Vec<u32>,
    pub(super) colour: Vec4,
    pub(super) image: Option<usize>,
}

impl Asset {
    pub(super) fn open(path: &Path) -> Result<Self, Box<dyn Error>> {
        let model = Model::open(path)?;
        let (meshes, clips, images) = stage::draw::read_gltf(path, || {
            let (file, buffers, images) = gltf::import(path)?;
            let primitives = |mesh: gltf::Mesh<'_>| {
                mesh.primitives().filter_map(|it| primitive(&it, &buffers)).collect()
            };
            let clips = file.animations().map(|it| Clip::read(&it, &buffers)).collect();
            Ok((file.meshes().map(primitives).collect(), clips, images))
        })?;
        let images = images.into_iter().map(|image| (image, OnceCell::new())).collect();
        Ok(Self { model, meshes, clips, images })
    }

    pub(super) fn texture(&self, image: usize) -> Option<&Texture2D> {
        let (image, texture) = &self.images[image];
        texture.get_or_init(|| upload(image)).as_ref()
    }
}

fn primitive(primitive: &gltf::Primitive<'_>, buffers: &[gltf::buffer::Data]) -> Option<Primitive> {
    let reader = primitive.reader(|buffer| Some(&buffers[buffer.index()]));
    let positions: Vec<_> = reader.read_positions()?.map(Vec3::from).collect();
    let material = primitive.material().pbr_metallic_roughness();
    let joints = (0..).map_while(|set| {
        Some(
            reader.read_joints(set)?.into_u16().zip(reader.read_weights(set)?.into_f32()).collect(),
        )
    });
    let joints = joints.filter(|set: &Vec<_>| set.len() == positions.len()).collect();
    let indices: Vec<_> = match reader.read_indices() {
        Some(indices) => indices.into_u32().collect(),
        None => (0..).take(positions.len()).collect(),
    };
    let is_sound = indices.iter().all(|&index| (index as usize) < positions.len());
    (is_sound && primitive.mode() == gltf::mesh::Mode::Triangles).then(|| Primitive {
        positions,
        uvs: reader.read_tex_coords(0).map_or_else(Vec::new, |it| it.into_f32().collect()),
        joints,
        indices,
        colour: material.base_color_factor().into(),
        image: material.base_color_texture().map(|it| it.texture().source().index()),
    })
}

fn upload(image: &Data) -> Option<Texture2D> {
    let pixels = match image.format {
        Format::R8G8B8A8 => image.pixels.clone(),
        Format::R8G8B8 => {
            image.pixels.chunks(3).flat_map(|it| [it[0], it[1], it[2], 255]).collect()
        }
        _ => return None,
    };
    let texture =
        Texture2D::from_rgba8(image.width.try_into().ok()?, image.height.try_into().ok()?, &pixels);
    texture.set_filter(FilterMode::Nearest);
    Some(texture)
}
