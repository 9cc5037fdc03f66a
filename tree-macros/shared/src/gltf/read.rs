//! Turns the JSON into a [`Model`], and checks each index and number on the way.

use super::accessor::Accessors;
use super::buffers::Buffers;
use super::document::Document;
use super::extents::Extents;
use super::json::{Index, Json, Object, finite};
use super::{Camera, Light, Local, Mesh, MeshBoxes, Model, Node, Scene, Skin, hierarchy, skinning};
use crate::Problem;

pub(super) fn model<'a>(
    document: &Document<'a>,
    mut buffers: Buffers<'a>,
) -> Result<Model, Problem> {
    let extensions = document.top.at("extensions");
    let lights = extensions.object().at("KHR_lights_punctual").object().at("lights").array();
    let mut extents = Extents::new(document, Accessors::new(document, &mut buffers));
    let mut nodes =
        each(document.nodes.len(), |at| node(document, at, lights.len(), &mut extents))?;
    hierarchy::link(&mut nodes)?;
    let default_scene = document.top.at("scene").parse();
    let default_scene = default_scene
        .map_err(|why| format!("the file's `scene` is malformed: {why}"))?
        .map(|Index(scene)| document.scenes.check(scene, "scene", || "the file".into()));
    let mut model = Model {
        nodes,
        scenes: each(document.scenes.len(), |index| scene(document, index))?,
        default_scene: default_scene.transpose()?,
        skins: each(document.skins.len(), |index| skin(document, index))?,
        meshes: document.meshes.entries.iter().map(|entry| mesh(&entry.object())).collect(),
        cameras: document.cameras.entries.iter().map(Camera::read).collect(),
        lights: lights.iter().map(Light::read).collect(),
        extensions: object_text(extensions),
        files: Vec::new(),
    };
    skinning::add_to(&mut model, document, extents.reader);
    Ok(Model { files: buffers.files, ..model })
}

fn each<E>(
    count: usize,
    mut read: impl FnMut(usize) -> Result<E, Problem>,
) -> Result<Vec<E>, Problem> {
    let mut entries = Vec::with_capacity(count);
    for index in 0..count {
        entries.push(read(index)?);
    }
    Ok(entries)
}

fn object_text(value: Json<'_>) -> Option<String> {
    value.text().filter(|text| text.starts_with('{')).map(str::to_owned)
}

fn indices(list: Json<'_>) -> Result<Vec<usize>, String> {
    Ok(list.parse::<Vec<Index>>()?.unwrap_or_default().into_iter().map(|Index(it)| it).collect())
}

fn node(
    document: &Document<'_>,
    index: usize,
    light_count: usize,
    extents: &mut Extents<'_, '_>,
) -> Result<Node, Problem> {
    let Document { nodes, meshes, skins, cameras, .. } = document;
    let (name, children, transform, [mesh, skin, camera], entry) = nodes.read(index, |entry| {
        let link = |name| entry.at(name).parse::<Index>();
        let (name, children) = (entry.at("name").parse()?, indices(entry.at("children"))?);
        Ok((
            name,
            children,
            transform(&entry)?,
            [link("mesh")?, link("skin")?, link("camera")?],
            entry,
        ))
    })?;
    let label = || nodes.label(index);
    let transform =
        transform.ok_or_else(|| format!("{} has a transform that is not finite", label()))?;
    children.iter().try_for_each(|&child| nodes.check(child, "child", label).map(drop))?;
    let mesh = mesh.map(|mesh| meshes.check(mesh.0, "mesh", label)).transpose()?;
    let skin = skin.map(|skin| skins.check(skin.0, "skin", label)).transpose()?;
    let camera = camera.map(|camera| cameras.check(camera.0, "camera", label)).transpose()?;

    let (extensions, weights) =
        (entry.at("extensions").object(), entry.at("weights").number_list());
    let extension = |name| extensions.at(name).object();
    let instances = extension("EXT_mesh_gpu_instancing").at("attributes").get();
    let extent = mesh.map(|mesh| extents.of_node(mesh, weights.as_deref(), instances.as_ref()));
    let boxes = extent
        .transpose()?
        .map(|it| Box::new(MeshBoxes { drawn: it.drawn.filter(|_| skin.is_none()), ..it }));
    Ok(Node {
        index,
        name,
        parent: None,
        children,
        transform,
        mesh,
        skin,
        camera,
        light: extension("KHR_lights_punctual").at("light").index().filter(|&it| it < light_count),
        is_visible: extension("KHR_node_visibility").at("visible").get().unwrap_or(true),
        weights,
        boxes,
        extras: entry.at("extras").text().map(str::to_owned),
        extensions: object_text(entry.at("extensions")),
    })
}

fn mesh(entry: &Object<'_>) -> Mesh {
    Mesh {
        name: entry.at("name").get(),
        weights: entry.at("weights").number_list(),
        joint_boxes: None,
    }
}

fn scene(document: &Document<'_>, index: usize) -> Result<Scene, Problem> {
    let Document { scenes, nodes, .. } = document;
    let scene = scenes.read(index, |entry| {
        Ok(Scene { name: entry.at("name").parse()?, nodes: indices(entry.at("nodes"))? })
    })?;
    for &node in &scene.nodes {
        nodes.check(node, "node", || scenes.label(index))?;
    }
    Ok(scene)
}

fn skin(document: &Document<'_>, index: usize) -> Result<Skin, Problem> {
    let Document { skins, nodes, .. } = document;
    let joints = skins.read(index, |entry| indices(entry.at("joints")))?;
    for &joint in &joints {
        nodes.check(joint, "joint", || skins.label(index))?;
    }
    Ok(Skin { joints, inverse_binds: None })
}

/// Returns `None` if the transform, or the length of one of its axes, is not finite.
fn transform(node: &Object<'_>) -> Result<Option<Local>, String> {
    if let Some(matrix) = node.at("matrix").parse::<[f64; 16]>()? {
        let lengths = finite([0, 4, 8].map(|at| length(&matrix[at..at + 3])));
        let columns = finite(std::array::from_fn(|at| matrix[at / 3 * 4 + at % 3]));
        return Ok(lengths.and(columns).map(Local::Matrix));
    }
    let translation = finite(node.at("translation").parse()?.unwrap_or_default());
    let rotation = finite(unit(node.at("rotation").parse()?.unwrap_or_default()));
    let scale = finite(node.at("scale").parse()?.unwrap_or([1.0; 3]));
    let parts = translation.zip(rotation).zip(scale);
    Ok(parts.map(|((translation, rotation), scale)| Local::Parts { translation, rotation, scale }))
}

fn length(numbers: &[f64]) -> f64 {
    numbers.iter().map(|number| number * number).sum::<f64>().sqrt()
}

/// Returns `rotation` with a length of 1. One that is off only by rounding keeps its exact numbers.
fn unit(rotation: [f64; 4]) -> [f64; 4] {
    let largest = rotation.iter().fold(0.0, |largest, part| part.abs().max(largest));
    if largest == 0.0 {
        [0.0, 0.0, 0.0, 1.0]
    } else if (length(&rotation) - 1.0).abs() < 5e-7 {
        rotation
    } else {
        // This division comes first so that the squares neither overflow nor vanish.
        let scaled = rotation.map(|part| part / largest);
        scaled.map(|part| part / length(&scaled))
    }
}
