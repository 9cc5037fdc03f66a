//! Characters in a tree: mounting them, posing them, and keeping their boxes right.

use tree_core::glam::Vec3;
use tree_core::gltf::{Instance, Skinned};
use tree_core::live::{MapIds, Merge};
use tree_core::spatial::{Aabb, Frustum, Spatial, Transform};
use tree_core::{Builder, Error, NodeId, Result, Tree};

use super::asset::Asset;
use super::clip::Clip;

#[derive(Clone, Default, MapIds, Merge)]
pub(super) struct Node {
    pub(super) transform: Transform,
    bounds: Option<Aabb>,
    pub(super) is_hidden: bool,
    /// The index of an asset, and of a mesh in it.
    pub(super) mesh: Option<(usize, usize)>,
    pub(super) skinned: Option<Skinned>,
    /// On the top node of a character.
    instance: Instance,
}

impl Spatial for Node {
    fn transform(&self) -> &Transform {
        &self.transform
    }

    fn transform_mut(&mut self) -> &mut Transform {
        &mut self.transform
    }

    fn bounds(&self) -> Option<Aabb> {
        self.bounds
    }
}

/// Mounts one of the assets, and gives each skinned mesh its joints.
fn mount(b: &mut Builder<Node>, assets: &[Asset], asset: usize) -> Result<Instance> {
    let (model, mut instance) = (&assets[asset].model, Instance::default());
    let prefab = model.prefab(|node| Node {
        transform: node.transform,
        bounds: node.cull_bounds,
        is_hidden: !node.is_visible,
        mesh: node.mesh.map(|mesh| (asset, mesh)),
        ..Node::default()
    });
    b.mount(prefab.report(&mut instance))?;
    for skinned in model.nodes().iter().filter_map(|node| instance.skinned(model, node.index)) {
        b.with(skinned.node(), |b| {
            b.value_mut().skinned = Some(skinned);
            Ok(())
        })?;
    }
    Ok(instance)
}

/// Builds a character of the first asset. Each of the `bones` gets a further asset, in place of the
/// meshes that it holds in the file.
pub(super) fn character(b: &mut Builder<Node>, assets: &[Asset], bones: &[String]) -> Result<()> {
    let (nodes, instance) = (assets[0].model.nodes(), mount(b, assets, 0)?);
    for (name, asset) in bones.iter().zip(1..) {
        let bone = nodes.iter().find(|node| node.name.as_ref() == Some(name));
        let (bone, id) =
            bone.and_then(|bone| Some((bone, instance.id(bone.index)?))).ok_or_else(|| {
                Error::other(format!(
                    "the model has no node `{name}`; the example `outline` lists them"
                ))
            })?;
        let held = bone.children.iter().filter(|&&child| nodes[child].mesh.is_some());
        held.filter_map(|&child| instance.id(child))
            .try_for_each(|id| if b.exists(id) { b.delete(id) } else { Ok(()) })?;
        b.with(id, |b| b.anonymous(|b| mount(b, assets, asset)))?;
    }
    b.value_mut().instance = instance;
    Ok(())
}

/// Returns the characters that were in view at the last update.
pub(super) fn in_view(tree: &Tree<Node>, camera: &Frustum) -> Vec<NodeId> {
    let is_in_view =
        |&id: &NodeId| tree[id].transform.subtree_bounds().is_some_and(|it| camera.intersects(it));
    tree.children(tree.root()).filter(is_in_view).collect()
}

pub(super) fn pose(tree: &mut Tree<Node>, character: NodeId, clip: &Clip, seconds: f32) {
    let instance = std::mem::take(&mut tree[character].instance);
    clip.pose(tree, &instance, seconds);
    tree[character].instance = instance;
}

/// Puts each character back in the file's pose, since the next clip may not move every bone.
pub(super) fn rest(tree: &mut Tree<Node>, asset: &Asset) {
    for character in tree.children(tree.root()).collect::<Vec<_>>() {
        for node in asset.model.nodes() {
            if let Some(own) =
                tree[character].instance.id(node.index).and_then(|id| tree.get_mut(id))
            {
                own.transform = node.transform;
            }
        }
    }
}

/// Updates the tree, with new boxes for the skinned meshes of the `posed` characters.
pub(super) fn update(tree: &mut Tree<Node>, posed: &[NodeId]) {
    tree.update_transforms();
    let skinned = posed
        .iter()
        .flat_map(|&it| tree.descendants(it))
        .filter_map(|id| tree[id].skinned.as_ref());
    let boxes: Vec<_> = skinned.map(|it| (it.node(), it.local_bounds(tree))).collect();
    for (id, bounds) in boxes {
        tree[id].bounds = Some(bounds);
    }
    tree.update_spatial();
}

/// Stands the characters in a square, and returns the distance between neighbours.
pub(super) fn spread(tree: &mut Tree<Node>) -> f32 {
    let all: Vec<_> = tree.children(tree.root()).collect();
    update(tree, &all);
    let size = all
        .first()
        .and_then(|&id| tree[id].transform.subtree_bounds())
        .map(|it| it.size().length());
    let gap = size.filter(|size| size.is_normal()).unwrap_or(2.0);
    let rows = i16::try_from(all.len().saturating_sub(1).isqrt() + 1).unwrap_or(i16::MAX);
    let places = (0..rows).flat_map(|z| (0..rows).map(move |x| [x, 0, z].map(f32::from)));
    for (&id, place) in all.iter().zip(places) {
        tree[id].transform.translation =
            (Vec3::from(place) - Vec3::new(1.0, 0.0, 1.0) * f32::from(rows / 2)) * gap;
    }
    tree.update_spatial();
    gap
}
