//! Turns the JSON into a [`Model`], and checks each index and number on the way.

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf_json::accessor::{ComponentType, GenericComponentType};
use gltf_json::mesh::Semantic;
use gltf_json::validation::Checked;
use serde::Deserialize;

use super::document::{self, Document, List, Preamble};
use super::{Fault, Model, Node, Scene, Skin, hierarchy};
use crate::spatial::{Aabb, Transform};

pub(super) fn model(json: &str) -> Result<Model, Fault> {
    check_version(&parse(json)?)?;
    let document: Document<'_> = parse(json)?;
    document.check_lengths()?;
    let mut reader = Reader {
        mesh_bounds: vec![Extent::Unread; document.meshes.len()],
        accessor_bounds: vec![Extent::Unread; document.accessors.len()],
        document: &document,
    };
    let mut nodes = each(&document.nodes, |index| reader.node(index))?;
    hierarchy::link(&mut nodes)?;
    let default_scene: Option<usize> = document::parse_value(document.scene.clone())
        .map_err(|error| format!("the file's `scene` is malformed: {error}"))?;
    let default_scene =
        default_scene.map(|scene| document.scenes.check(scene, "scene", || "the file".into()));
    Ok(Model {
        nodes,
        scenes: each(&document.scenes, |index| reader.scene(index))?,
        default_scene: default_scene.transpose()?,
        skins: each(&document.skins, |index| reader.skin(index))?,
    })
}

fn each<E>(
    list: &List<'_>,
    mut read: impl FnMut(usize) -> Result<E, Fault>,
) -> Result<Vec<E>, Fault> {
    let mut entries = Vec::with_capacity(list.len());
    for index in 0..list.len() {
        entries.push(read(index)?);
    }
    Ok(entries)
}

fn parse<'a, Part: Deserialize<'a>>(json: &'a str) -> Result<Part, Fault> {
    serde_json::from_str(json).map_err(|error| {
        // A cut inside a number does not count as the end of input.
        let is_cut =
            error.is_eof() || (error.is_syntax() && json.ends_with(['.', '-', '+', 'e', 'E']));
        let what = if is_cut { "the file is truncated" } else { "the JSON is malformed" };
        format!("{what}: {error}").into()
    })
}

fn check_version(preamble: &Preamble) -> Result<(), Fault> {
    let Some(version) = preamble.asset.as_ref().and_then(|asset| asset.version.as_ref()) else {
        return Err("this is not a glTF 2.0 file: it has no `asset.version`".into());
    };
    let version = version.as_str().map_or_else(|| version.to_string(), str::to_owned);
    if version.split('.').next() == Some("2") {
        Ok(())
    } else {
        Err(Fault::other_version(&version))
    }
}

/// The bounds of a mesh or an accessor, which many others may share.
#[derive(Clone, Copy)]
enum Extent {
    Unread,
    Read(Option<Aabb>),
}

struct Reader<'a> {
    document: &'a Document<'a>,
    mesh_bounds: Vec<Extent>,
    accessor_bounds: Vec<Extent>,
}

impl Reader<'_> {
    fn node(&mut self, index: usize) -> Result<Node, Fault> {
        let Document { nodes, meshes, skins, cameras, .. } = self.document;
        let (node, extras) = nodes.parse_with_extras::<gltf_json::Node>("node", index)?;
        let label = || nodes.label("node", index);
        let transform = transform(&node)
            .ok_or_else(|| format!("{} has a transform that is not finite", label()))?;
        let children = node.children.iter().flatten();
        let children = children.map(|child| nodes.check(child.value(), "child", label));
        let mesh = node.mesh.map(|mesh| meshes.check(mesh.value(), "mesh", label)).transpose()?;
        let skin = node.skin.map(|skin| skins.check(skin.value(), "skin", label));
        let camera = node.camera.map(|camera| cameras.check(camera.value(), "camera", label));
        Ok(Node {
            index,
            parent: None,
            children: children.collect::<Result<_, _>>()?,
            transform,
            mesh,
            skin: skin.transpose()?,
            camera: camera.transpose()?,
            bounds: mesh.map_or(Ok(None), |mesh| self.mesh(mesh))?,
            extras: extras.map(|extras| extras.get().to_owned()),
            name: node.name,
        })
    }

    fn mesh(&mut self, index: usize) -> Result<Option<Aabb>, Fault> {
        if let Extent::Read(bounds) = self.mesh_bounds[index] {
            return Ok(bounds);
        }
        let Document { meshes, accessors, .. } = self.document;
        let mesh: gltf_json::Mesh = meshes.parse("mesh", index)?;
        let mut parts = Vec::new();
        for primitive in &mesh.primitives {
            if let Some(at) = primitive.attributes.get(&Checked::Valid(Semantic::Positions)) {
                let at = accessors.check(at.value(), "accessor", || meshes.label("mesh", index))?;
                parts.push(self.accessor(at)?);
            }
        }
        let bounds = parts.into_iter().reduce(|a, b| Some(a?.union(b?))).flatten();
        self.mesh_bounds[index] = Extent::Read(bounds);
        Ok(bounds)
    }

    fn accessor(&mut self, index: usize) -> Result<Option<Aabb>, Fault> {
        if let Extent::Read(bounds) = self.accessor_bounds[index] {
            return Ok(bounds);
        }
        let accessor: gltf_json::Accessor = self.document.accessors.parse("accessor", index)?;
        // The extent of quantised positions is given in their stored units.
        let one = match accessor.component_type {
            Checked::Valid(GenericComponentType(stored)) if accessor.normalized => match stored {
                ComponentType::I8 => i8::MAX.into(),
                ComponentType::U8 => u8::MAX.into(),
                ComponentType::I16 => i16::MAX.into(),
                ComponentType::U16 => u16::MAX.into(),
                ComponentType::U32 | ComponentType::F32 => 1.0_f32,
            },
            _ => 1.0,
        };
        let [min, max] = [accessor.min, accessor.max].map(|corner| {
            let corner = Vec3::from_array(serde_json::from_value(corner?).ok()?) / one;
            corner.is_finite().then_some(corner)
        });
        let bounds = min.zip(max).map(|(a, b)| Aabb { min: a.min(b), max: a.max(b) });
        self.accessor_bounds[index] = Extent::Read(bounds);
        Ok(bounds)
    }

    fn scene(&self, index: usize) -> Result<Scene, Fault> {
        let Document { scenes, nodes: all, .. } = self.document;
        let document::Scene { name, nodes } = scenes.parse("scene", index)?;
        for &node in &nodes {
            all.check(node, "node", || scenes.label("scene", index))?;
        }
        Ok(Scene { name, nodes })
    }

    fn skin(&self, index: usize) -> Result<Skin, Fault> {
        let Document { skins, nodes, .. } = self.document;
        let skin: gltf_json::Skin = skins.parse("skin", index)?;
        let joints = skin.joints.iter();
        let joints =
            joints.map(|at| nodes.check(at.value(), "joint", || skins.label("skin", index)));
        Ok(Skin { joints: joints.collect::<Result<_, _>>()? })
    }
}

/// `None` if it is not finite.
fn transform(node: &gltf_json::Node) -> Option<Transform> {
    let transform = if let Some(columns) = &node.matrix {
        let matrix = Affine3A::from_mat4(Mat4::from_cols_array(columns));
        matrix.is_finite().then(|| Transform::from_affine(matrix))?
    } else {
        Transform::from_translation(node.translation.map_or(Vec3::ZERO, Vec3::from_array))
            .with_rotation(node.rotation.map_or(Quat::IDENTITY, |it| Quat::from_array(it.0)))
            .with_scale(node.scale.map_or(Vec3::ONE, Vec3::from_array))
    };
    transform.is_finite().then_some(transform)
}
