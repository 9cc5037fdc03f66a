//! Turns the JSON into a [`Model`], and checks each index and number on the way.

use serde::Deserialize;

use super::document::{Document, List, Preamble};
use super::entries::{self, Index};
use super::{Bounds, Local, Model, Node, Scene, Skin, hierarchy};
use crate::Problem;

pub(super) fn model(json: &str) -> Result<Model, Problem> {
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
    let default_scene = Option::<Index>::deserialize(&document.scene)
        .map_err(|error| format!("the file's `scene` is malformed: {error}"))?;
    let default_scene = default_scene
        .map(|Index(scene)| document.scenes.check(scene, "scene", || "the file".into()));
    Ok(Model {
        nodes,
        scenes: each(&document.scenes, |index| reader.scene(index))?,
        default_scene: default_scene.transpose()?,
        skins: each(&document.skins, |index| reader.skin(index))?,
    })
}

fn each<E>(
    list: &List<'_>,
    mut read: impl FnMut(usize) -> Result<E, Problem>,
) -> Result<Vec<E>, Problem> {
    let mut entries = Vec::with_capacity(list.len());
    for index in 0..list.len() {
        entries.push(read(index)?);
    }
    Ok(entries)
}

fn parse<'a, Part: Deserialize<'a>>(json: &'a str) -> Result<Part, Problem> {
    serde_json::from_str(json).map_err(|error| {
        // A cut inside a number does not count as the end of input.
        let is_cut =
            error.is_eof() || (error.is_syntax() && json.ends_with(['.', '-', '+', 'e', 'E']));
        let what = if is_cut { "the file is truncated" } else { "the JSON is malformed" };
        format!("{what}: {error}").into()
    })
}

fn check_version(preamble: &Preamble) -> Result<(), Problem> {
    let Some(version) = preamble.asset.as_ref().and_then(|asset| asset.version.as_ref()) else {
        return Err("this is not a glTF 2.0 file: it has no `asset.version`".into());
    };
    let version = version.as_str().map_or_else(|| version.to_string(), str::to_owned);
    if version.split('.').next() == Some("2") {
        Ok(())
    } else {
        Err(super::other_version(&version))
    }
}

/// The bounds of a mesh or an accessor, which many others may share.
#[derive(Clone, Copy)]
enum Extent {
    Unread,
    Read(Option<Bounds>),
}

struct Reader<'a> {
    document: &'a Document<'a>,
    mesh_bounds: Vec<Extent>,
    accessor_bounds: Vec<Extent>,
}

impl Reader<'_> {
    fn node(&mut self, index: usize) -> Result<Node, Problem> {
        let Document { nodes, meshes, skins, cameras, .. } = self.document;
        let node: entries::Node<'_> = nodes.parse("node", index)?;
        let label = || nodes.label("node", index);
        let transform = transform(&node)
            .ok_or_else(|| format!("{} has a transform that is not finite", label()))?;
        let children = node.children.iter().flatten();
        let children = children.map(|child| nodes.check(child.0, "child", label));
        let mesh = node.mesh.map(|mesh| meshes.check(mesh.0, "mesh", label)).transpose()?;
        let skin = node.skin.map(|skin| skins.check(skin.0, "skin", label));
        let camera = node.camera.map(|camera| cameras.check(camera.0, "camera", label));
        Ok(Node {
            index,
            parent: None,
            children: children.collect::<Result<_, _>>()?,
            transform,
            mesh,
            skin: skin.transpose()?,
            camera: camera.transpose()?,
            bounds: mesh.map_or(Ok(None), |mesh| self.mesh(mesh))?,
            extras: node.extras.map(|extras| extras.get().to_owned()),
            name: node.name,
        })
    }

    fn mesh(&mut self, index: usize) -> Result<Option<Bounds>, Problem> {
        if let Extent::Read(bounds) = self.mesh_bounds[index] {
            return Ok(bounds);
        }
        let Document { meshes, accessors, .. } = self.document;
        let mesh: entries::Mesh = meshes.parse("mesh", index)?;
        let mut parts = Vec::new();
        for primitive in &mesh.primitives {
            if let Some(at) = primitive.attributes.position {
                let at = accessors.check(at.0, "accessor", || meshes.label("mesh", index))?;
                parts.push(self.accessor(at)?);
            }
        }
        let bounds = parts.into_iter().reduce(|a, b| Some(a?.union(b?))).flatten();
        self.mesh_bounds[index] = Extent::Read(bounds);
        Ok(bounds)
    }

    fn accessor(&mut self, index: usize) -> Result<Option<Bounds>, Problem> {
        if let Extent::Read(bounds) = self.accessor_bounds[index] {
            return Ok(bounds);
        }
        let accessor: entries::Accessor = self.document.accessors.parse("accessor", index)?;
        // The extent of quantised positions is given in their stored units.
        let one = match accessor.component_type.filter(|_| accessor.normalized) {
            Some(Index(5120)) => i8::MAX.into(),
            Some(Index(5121)) => u8::MAX.into(),
            Some(Index(5122)) => i16::MAX.into(),
            Some(Index(5123)) => u16::MAX.into(),
            _ => 1.0_f32,
        };
        let [min, max] = [accessor.min, accessor.max].map(|corner| {
            let corner = finite(<[f64; 3]>::deserialize(corner?).ok()?)?.map(|number| number / one);
            Some(Bounds { min: corner, max: corner })
        });
        let bounds = min.zip(max).map(|(a, b)| a.union(b));
        self.accessor_bounds[index] = Extent::Read(bounds);
        Ok(bounds)
    }

    fn scene(&self, index: usize) -> Result<Scene, Problem> {
        let Document { scenes, nodes: all, .. } = self.document;
        let entries::Scene { name, nodes } = scenes.parse("scene", index)?;
        let nodes = nodes.iter().map(|at| all.check(at.0, "node", || scenes.label("scene", index)));
        let nodes = nodes.collect::<Result<_, _>>()?;
        Ok(Scene { name, nodes })
    }

    fn skin(&self, index: usize) -> Result<Skin, Problem> {
        let Document { skins, nodes, .. } = self.document;
        let skin: entries::Skin = skins.parse("skin", index)?;
        let joints = skin.joints.iter();
        let joints = joints.map(|at| nodes.check(at.0, "joint", || skins.label("skin", index)));
        Ok(Skin { joints: joints.collect::<Result<_, _>>()? })
    }
}

/// Returns the numbers in single precision, unless one is too large for that.
#[expect(clippy::cast_possible_truncation, reason = "checked afterwards")]
fn finite<const N: usize>(numbers: [f64; N]) -> Option<[f32; N]> {
    Some(numbers.map(|number| number as f32))
        .filter(|numbers| numbers.iter().all(|it| it.is_finite()))
}

/// Returns `None` if the transform, or the length of one of its axes, is not finite.
fn transform(node: &entries::Node<'_>) -> Option<Local> {
    let square = |numbers: &[f64]| numbers.iter().map(|number| number * number).sum::<f64>();
    if let Some(matrix) = node.matrix {
        finite([0, 4, 8].map(|at| square(&matrix[at..at + 3]).sqrt()))?;
        return finite(std::array::from_fn(|at| matrix[at / 3 * 4 + at % 3])).map(Local::Matrix);
    }
    let (rotation, scale) =
        (node.rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]), node.scale.unwrap_or([1.0; 3]));
    finite(scale.map(|factor| factor * square(&rotation)))?;
    Some(Local::Parts {
        translation: finite(node.translation.unwrap_or_default())?,
        rotation: finite(rotation)?,
        scale: finite(scale)?,
    })
}
