//! A folder of Lua files and glTF models, each of which is a template.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use stage::Node;
use stage::draw::{Meshes, Triangle};
use tree_core::glam::{Vec3, Vec4};
use tree_core::gltf::Model;
use tree_core::live::Template;
use tree_core::lua::Runtime;
use tree_core::{Builder, Error, ErrorKind, Result, Tree};

pub(crate) struct Palette {
    folder: PathBuf,
    /// By the file's name, which is also the template's.
    pub(crate) items: BTreeMap<String, Item>,
    pub(crate) meshes: Meshes,
}

#[derive(Default)]
pub(crate) struct Item {
    /// The last version that could be read.
    pub(crate) template: Option<Template<Node>>,
    /// The Lua that built that version, if it defines `on_tick`.
    behaviour: Option<Runtime<Node>>,
    /// Why the file cannot be read now.
    pub(crate) error: Option<Error>,
}

/// Returns an error that names its file.
pub(crate) fn about(file: &Path, why: impl Display) -> Error {
    Error::other(format!("{}: {why}", file.display()))
}

impl Palette {
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        let (items, meshes) = Default::default();
        let mut palette = Self { folder: folder.to_owned(), items, meshes };
        palette.refresh().map(|_| palette)
    }

    /// Reads every file again, and returns the templates that have changed. Files in sub-folders are
    /// left for `require`.
    pub(crate) fn refresh(&mut self) -> Result<Vec<Template<Node>>> {
        let files = self.folder.read_dir().map_err(|why| about(&self.folder, why))?;
        let mut pending: BTreeMap<String, _> = files
            .flatten()
            .map(|it| (it.file_name().to_string_lossy().into(), it.path()))
            .collect();
        self.items.retain(|name, _| pending.contains_key(name));
        let (before, mut built) = (self.templates(), Vec::new());
        // A script may mount another file. So one that fails is tried again once more are built.
        loop {
            let count = built.len();
            pending.retain(|name, file| self.read(name, file, &mut built));
            if built.len() == count {
                break;
            }
        }
        built.retain(|new| !before.iter().any(|it| it.is_same(new)));
        Ok(built)
    }

    /// Reads one file, and adds its template to `built`. Returns whether it is worth another try.
    fn read(&mut self, name: &str, file: &Path, built: &mut Vec<Template<Node>>) -> bool {
        let read = match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            _ if name.starts_with('.') => return false,
            Some("lua") => script(name, file, built),
            Some("gltf" | "glb") => model(name, file, &mut self.meshes),
            _ => return false,
        };
        let item = self.items.entry(name.to_owned()).or_default();
        match read {
            Ok(new) => {
                built.extend(new.template.clone());
                *item = new;
                false
            }
            Err(why) => item.error.insert(why).kind() == ErrorKind::Script,
        }
    }

    pub(crate) fn template(&self, name: &str) -> Result<Template<Node>> {
        let template = self.items.get(name).and_then(|item| item.template.clone());
        template.ok_or_else(|| about(name.as_ref(), "the palette has no such template"))
    }

    pub(crate) fn templates(&self) -> Vec<Template<Node>> {
        self.items.values().filter_map(|item| item.template.clone()).collect()
    }

    /// Calls `on_tick(instance, seconds)` for each instance whose file defines it.
    pub(crate) fn tick(&mut self, tree: &mut Tree<Node>, seconds: f32) -> Result<()> {
        for id in tree.descendants(tree.root()).collect::<Vec<_>>() {
            let item = tree.template_of(id).and_then(|name| self.items.get_mut(name));
            if let Some(Item { behaviour: Some(lua), .. }) = item {
                lua.call::<()>(tree, "on_tick", (id, seconds))?;
            }
        }
        Ok(())
    }
}

/// Lets a script write `mount("lamp.lua")`.
pub(crate) fn offer(templates: &[Template<Node>], lua: &mut Runtime<Node>) -> Result<()> {
    templates.iter().try_for_each(|template| {
        let copy = template.clone();
        lua.register(template.name(), move || copy.clone())
    })
}

/// Each version has a Lua of its own, so a broken file cannot spoil the one before it.
fn script(name: &str, file: &Path, others: &[Template<Node>]) -> Result<Item> {
    let mut lua = stage::runtime()?;
    offer(others, &mut lua)?;
    lua.set_module_folder(stage::folder_of(file));
    let template = Template::new(name, |b: &mut Builder<Node>| lua.run_file(b, file))?;
    let ticks = lua.lua().globals().contains_key("on_tick").map_err(Error::from_lua)?;
    Ok(Item { template: Some(template), behaviour: ticks.then_some(lua), error: None })
}

/// A model's meshes are drawn at rest, each in the base colour of its first material.
fn model(name: &str, file: &Path, meshes: &mut Meshes) -> Result<Item> {
    let model = Model::open(file)?;
    let looks = stage::draw::read_gltf(file, || {
        let gltf::Gltf { document, blob } = gltf::Gltf::open(file)?;
        let buffers = gltf::import_buffers(&document, file.parent(), blob)?;
        Ok(document.meshes().map(|mesh| look(name, &mesh, &buffers)).collect::<Vec<_>>())
    })?;
    let prefab = model.prefab(|node| {
        let look = node.mesh.and_then(|mesh| looks.get(mesh));
        Node { transform: node.transform, ..look.map(|it| it.0.clone()).unwrap_or_default() }
    });
    let template = Template::new(name, prefab)?;
    meshes.0.extend(looks.into_iter().map(|(node, triangles)| (node.mesh.into(), triangles)));
    Ok(Item { template: Some(template), ..Item::default() })
}

/// Returns a node that draws `mesh`, and the triangles that it needs.
fn look(file: &str, mesh: &gltf::Mesh, buffers: &[gltf::buffer::Data]) -> (Node, Vec<Triangle>) {
    let mut corners = Vec::new();
    for primitive in mesh.primitives().filter(|it| it.mode() == gltf::mesh::Mode::Triangles) {
        let reader = primitive.reader(|buffer| Some(&buffers[buffer.index()]));
        let points: Vec<_> =
            reader.read_positions().into_iter().flatten().map(Vec3::from).collect();
        match reader.read_indices() {
            Some(all) => corners.extend(all.into_u32().filter_map(|at| points.get(at as usize))),
            None => corners.extend(points),
        }
    }
    corners.retain(|it: &Vec3| it.is_finite());
    let [min, max] = [Vec3::min, Vec3::max].map(|pick| corners.iter().copied().reduce(pick));
    let (min, max) = (min.unwrap_or_default(), max.unwrap_or_default());
    let (size, offset) = ((max - min).max(Vec3::splat(1e-6)), min.midpoint(max).with_y(min.y));
    let triangles = corners.as_chunks().0.iter().map(|it| it.map(|at| (at - offset) / size));

    let material = mesh.primitives().next().map(|it| it.material().pbr_metallic_roughness());
    let paint = material.map_or(Vec4::ONE, |it| it.base_color_factor().into());
    let [r, g, b, _] = (paint.clamp(Vec4::ZERO, Vec4::ONE) * 255.0).as_uvec4().to_array();
    let (mesh, colour) = (format!("{file}#{}", mesh.index()).into(), r << 16 | g << 8 | b);
    (Node { mesh, size, offset, colour, ..Node::default() }, triangles.collect())
}
