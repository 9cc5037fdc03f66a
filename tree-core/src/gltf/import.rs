//! Mounting a model: which nodes come in, and which of them keep their names.

use std::fmt;

use hashbrown::HashSet;
use tree_shared::Problem;
use tree_shared::gltf::{Planned, assign_names, check_slot, depth_first};

use super::{Model, Node};
use crate::builder::{Builder, Prefab};
use crate::error::{Error, Result};
use crate::id::NodeId;
use crate::live::MapIds;
use crate::name::AsName;

/// A [`Model`] as a prefab, from [`Model::prefab`].
#[must_use = "a prefab does nothing until it is mounted"]
pub struct Import<'a, F> {
    model: &'a Model,
    make: F,
    scene: Option<usize>,
    slots: Option<Vec<String>>,
    instance: Option<&'a mut Instance>,
}

/// The ids that a model's nodes got in one mount, from [`Import::report`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Instance {
    ids: Vec<Option<NodeId>>,
    lost_names: Vec<usize>,
}

impl Instance {
    /// Returns the id of the node with this index in the file, or `None` if it was not in the
    /// scene.
    ///
    /// ```
    /// # let model = tree_core::gltf::Model::from_slice(br#"{"asset": {"version": "2.0"},
    /// #     "scenes": [{"nodes": [0]}, {"nodes": [1]}],
    /// #     "nodes": [{"name": "hips", "children": [1, 2]}, {"name": "leg"}, {"name": "leg"}]}"#)?;
    /// // The model has a node `hips` with two children named `leg`. Scene 1 is the first leg.
    /// let mut instance = tree_core::gltf::Instance::default();
    /// let tree = tree_core::scene!({ mount(model.prefab(|_| ()).report(&mut instance)) })?;
    /// assert_eq!(instance.id(1), Some(tree.find("hips.leg")?));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn id(&self, index: usize) -> Option<NodeId> {
        *self.ids.get(index)?
    }

    /// Returns the indices of the nodes that could not keep their names, depth first. Such a node
    /// is anonymous, because an earlier node in its scope has the same name or because its name is
    /// longer than 65,535 bytes.
    ///
    /// ```
    /// # let model = tree_core::gltf::Model::from_slice(br#"{"asset": {"version": "2.0"},
    /// #     "scenes": [{"nodes": [0]}, {"nodes": [1]}],
    /// #     "nodes": [{"name": "hips", "children": [1, 2]}, {"name": "leg"}, {"name": "leg"}]}"#)?;
    /// // The model has a node `hips` with two children named `leg`. Scene 1 is the first leg.
    /// let mut instance = tree_core::gltf::Instance::default();
    /// tree_core::scene!({ mount(model.prefab(|_| ()).report(&mut instance)) })?;
    /// assert_eq!(instance.lost_names(), [2]);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn lost_names(&self) -> &[usize] {
        &self.lost_names
    }
}

impl MapIds for Instance {
    fn map_ids(&mut self, map: &mut dyn FnMut(NodeId) -> NodeId) {
        self.ids.map_ids(map);
    }
}

impl Model {
    /// Returns the default scene as a prefab. Without one it takes the first scene, or else every
    /// node that has no parent.
    ///
    /// `make` returns the value for each node. Nodes keep their order and their names. A node is
    /// anonymous if it has no name, an empty name, or a name that an earlier node has in the same
    /// scope. As with any prefab, the mount fails with
    /// [`DuplicateName`](crate::ErrorKind::DuplicateName) if the scope already had one of the
    /// names.
    ///
    /// ```
    /// # let model = tree_core::gltf::Model::from_slice(br#"{"asset": {"version": "2.0"},
    /// #     "scenes": [{"nodes": [0]}, {"nodes": [1]}],
    /// #     "nodes": [{"name": "hips", "children": [1, 2]}, {"name": "leg"}, {"name": "leg"}]}"#)?;
    /// // The model has a node `hips` with two children named `leg`. Scene 1 is the first leg.
    /// let tree = tree_core::scene!({ mount(model.prefab(|node| node.index)) })?;
    /// assert_eq!(tree["hips.leg"], 1);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn prefab<'a, T, F: FnMut(&'a Node) -> T>(&'a self, make: F) -> Import<'a, F> {
        Import { model: self, make, scene: None, slots: None, instance: None }
    }
}

impl<'a, F> Import<'a, F> {
    /// Imports the [scene](Model::scenes) with this index. The mount fails with
    /// [`NotFound`](crate::ErrorKind::NotFound) if there is no such scene.
    ///
    /// ```
    /// # let model = tree_core::gltf::Model::from_slice(br#"{"asset": {"version": "2.0"},
    /// #     "scenes": [{"nodes": [0]}, {"nodes": [1]}],
    /// #     "nodes": [{"name": "hips", "children": [1, 2]}, {"name": "leg"}, {"name": "leg"}]}"#)?;
    /// // The model has a node `hips` with two children named `leg`. Scene 1 is the first leg.
    /// let tree = tree_core::scene!({ mount(model.prefab(|_| ()).scene(1)) })?;
    /// assert!(tree.contains("leg") && tree.len() == 2);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn scene(self, index: usize) -> Self {
        Self { scene: Some(index), ..self }
    }

    /// Gives names only to the nodes that have one of these names, so that paths skip all the bones
    /// between them. The mount fails with [`NotFound`](crate::ErrorKind::NotFound) if the scene
    /// lacks one. A further call adds to the names.
    ///
    /// ```
    /// # let model = tree_core::gltf::Model::from_slice(br#"{"asset": {"version": "2.0"},
    /// #     "scenes": [{"nodes": [0]}, {"nodes": [1]}],
    /// #     "nodes": [{"name": "hips", "children": [1, 2]}, {"name": "leg"}, {"name": "leg"}]}"#)?;
    /// // The model has a node `hips` with two children named `leg`. Scene 1 is the first leg.
    /// let tree = tree_core::scene!({ mount(model.prefab(|_| ()).slots(["leg"])) })?;
    /// assert!(tree.contains("leg") && !tree.contains("hips"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn slots(mut self, names: impl IntoIterator<Item: AsName>) -> Self {
        let names = names.into_iter().map(|name| name.as_name().to_string());
        self.slots.get_or_insert_default().extend(names);
        self
    }

    /// Fills in `instance` if the mount succeeds.
    ///
    /// ```
    /// # let model = tree_core::gltf::Model::from_slice(br#"{"asset": {"version": "2.0"},
    /// #     "scenes": [{"nodes": [0]}, {"nodes": [1]}],
    /// #     "nodes": [{"name": "hips", "children": [1, 2]}, {"name": "leg"}, {"name": "leg"}]}"#)?;
    /// // The model has a node `hips` with two children named `leg`. Scene 1 is the first leg.
    /// let mut instance = tree_core::gltf::Instance::default();
    /// let tree = tree_core::scene!({ mount(model.prefab(|_| ()).report(&mut instance)) })?;
    /// assert_eq!(tree.name(instance.id(0).unwrap()), Some("hips"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn report(self, instance: &'a mut Instance) -> Self {
        Self { instance: Some(instance), ..self }
    }

    fn plan(&self) -> Result<Vec<Planned<&'a str>>, Problem> {
        let Model { nodes, scenes, default_scene, .. } = self.model;
        let scenes = scenes.iter().map(|scene| &scene.nodes[..]);
        let mut plan = depth_first(nodes, scenes, *default_scene, self.scene)?;
        let name = |index: usize| nodes[index].name.as_deref();
        let Some(slots) = &self.slots else {
            assign_names(&mut plan, name);
            return Ok(plan);
        };
        let names = plan.iter().filter_map(|node| name(node.index));
        let present: HashSet<_> = names.clone().collect();
        if let Some(missing) = slots.iter().find(|slot| !present.contains(slot.as_str())) {
            check_slot(missing, names)?;
        }
        let slots: HashSet<_> = slots.iter().map(String::as_str).collect();
        assign_names(&mut plan, |index| name(index).filter(|name| slots.contains(name)));
        Ok(plan)
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T, F: FnMut(&'a Node) -> T> Prefab<T> for Import<'a, F> {
    #[track_caller]
    fn mount_into(self, builder: &mut Builder<T>) -> Result<()> {
        match self.plan() {
            Ok(plan) => mount(self.model, &plan, self.make, self.instance, builder),
            Err(why) => Err(Error::of_file(why)),
        }
    }
}

/// Creates the nodes of `plan`, and fills in `instance` if that works.
#[track_caller]
pub(super) fn mount<'a, T>(
    model: &'a Model,
    plan: &[Planned<impl AsName>],
    mut make: impl FnMut(&'a Node) -> T,
    instance: Option<&mut Instance>,
    builder: &mut Builder<T>,
) -> Result<()> {
    let nodes = plan.iter().map(|node| {
        let name = node.name.as_ref().and_then(|name| name.as_name().to_name());
        (node.depth, name, make(&model.nodes[node.index]))
    });
    let created = builder.create_nodes(builder.here(), nodes)?;
    if let Some(instance) = instance {
        let mut ids = vec![None; model.nodes.len()];
        plan.iter().zip(created).for_each(|(node, id)| ids[node.index] = Some(id));
        let lost = plan.iter().filter(|node| node.has_lost_name);
        *instance = Instance { ids, lost_names: lost.map(|node| node.index).collect() };
    }
    Ok(())
}

impl<F> fmt::Debug for Import<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scene, slots, .. } = self;
        f.debug_struct("Import").field("scene", scene).field("slots", slots).finish_non_exhaustive()
    }
}
