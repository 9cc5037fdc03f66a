//! Mounting a model: which nodes come in, and which of them keep their names.

use std::fmt;

use hashbrown::HashSet;

use tree_shared::Nearest;

use super::{Model, Node};
use crate::builder::{Builder, Prefab};
use crate::error::{Error, ErrorKind, Result};
use crate::finally::Finally;
use crate::id::NodeId;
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

/// What became of a model's nodes in one mount, from [`Import::report`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Instance {
    ids: Vec<Option<NodeId>>,
    lost_names: Vec<usize>,
}

impl Instance {
    /// The id of the node with this index in the file. `None` if it was not in the scene.
    #[must_use]
    pub fn id(&self, index: usize) -> Option<NodeId> {
        *self.ids.get(index)?
    }

    /// The indices of the nodes that could not keep their names and are anonymous, depth first. An
    /// earlier node in their scope has the same name, or it is longer than 65,535 bytes.
    #[must_use]
    pub fn lost_names(&self) -> &[usize] {
        &self.lost_names
    }
}

impl Model {
    /// The default scene as a prefab, or else the first, or else every node without a parent.
    ///
    /// `make` gives the value for each node. Nodes keep their order and their names. One with no name
    /// or an empty one is anonymous, and so is one whose name an earlier node has in its scope.
    /// As with any prefab, a name that the scope had before the mount is a `DuplicateName`.
    pub fn prefab<'a, T, F: FnMut(&'a Node) -> T>(&'a self, make: F) -> Import<'a, F> {
        Import { model: self, make, scene: None, slots: None, instance: None }
    }
}

impl<'a, F> Import<'a, F> {
    /// Imports this one of the [scenes](Model::scenes). The mount fails with `NotFound` if there is
    /// no such scene.
    pub fn scene(self, index: usize) -> Self {
        Self { scene: Some(index), ..self }
    }

    /// Names only the nodes that have one of these names, so that paths skip all the bones between.
    /// The mount fails with `NotFound` if the scene lacks one. A further call adds to the names.
    pub fn slots(mut self, names: impl IntoIterator<Item: AsName>) -> Self {
        let names = names.into_iter().map(|name| name.as_name().to_string());
        self.slots.get_or_insert_default().extend(names);
        self
    }

    /// Fills in `instance` if the mount succeeds.
    pub fn report(self, instance: &'a mut Instance) -> Self {
        Self { instance: Some(instance), ..self }
    }

    /// The nodes of the scene, depth first, each with its depth.
    #[track_caller]
    fn nodes(&self) -> Result<Vec<(usize, &'a Node)>> {
        let count = self.model.scenes.len();
        if let Some(scene) = self.scene.filter(|&scene| scene >= count) {
            let message = format!("the model has no scene {scene}: it has {count}, counted from 0");
            return Err(Error::new(ErrorKind::NotFound, message));
        }
        let tops = self.model.tops(self.scene);
        let mut pending: Vec<_> = tops.into_iter().rev().map(|top| (0, top)).collect();
        let mut nodes = Vec::new();
        while let Some((depth, index)) = pending.pop() {
            let node = &self.model.nodes[index];
            pending.extend(node.children.iter().rev().map(|&child| (depth + 1, child)));
            nodes.push((depth, node));
        }
        Ok(nodes)
    }
}

#[track_caller]
fn check_slots(slots: &[String], nodes: &[(usize, &Node)]) -> Result<()> {
    let names = || nodes.iter().filter_map(|(_, node)| node.name.as_deref());
    let present: HashSet<_> = names().collect();
    let Some(missing) = slots.iter().find(|&slot| !present.contains(slot.as_str())) else {
        return Ok(());
    };
    let mut nearest = Nearest::to(missing);
    names().for_each(|name| nearest.consider(name));
    let message = format!("the model's scene has no node `{missing}`{}", nearest.hint());
    Err(Error::new(ErrorKind::NotFound, message))
}

#[diagnostic::do_not_recommend]
impl<'a, T, F: FnMut(&'a Node) -> T> Prefab<T> for Import<'a, F> {
    #[track_caller]
    fn mount_into(mut self, builder: &mut Builder<T>) -> Result<()> {
        let nodes = self.nodes()?;
        if let Some(slots) = &self.slots {
            check_slots(slots, &nodes)?;
        }
        let slots: Option<HashSet<_>> =
            self.slots.as_ref().map(|slots| slots.iter().map(String::as_str).collect());
        let is_wanted = |name: &&str| slots.as_ref().is_none_or(|slots| slots.contains(name));

        let base = builder.depth();
        let mut builder = Finally::new(builder, |builder| builder.close_to(base));
        let mut instance =
            Instance { ids: vec![None; self.model.nodes.len()], lost_names: Vec::new() };
        // For each open node, the named node whose scope its children are in.
        let (mut owners, mut taken) = (Vec::new(), HashSet::new());
        for (depth, node) in nodes {
            builder.close_to(base + depth);
            owners.truncate(depth);
            let owner = owners.last().copied().flatten();
            let wanted = node.name.as_deref().filter(|name| !name.is_empty()).filter(is_wanted);
            let name = wanted.filter(|&name| taken.insert((owner, name)));
            let name = name.and_then(|name| name.as_name().to_name());
            if wanted.is_some() && name.is_none() {
                instance.lost_names.push(node.index);
            }
            owners.push(if name.is_some() { Some(node.index) } else { owner });
            let id = builder.insert(name, (self.make)(node))?;
            builder.open_new(id);
            instance.ids[node.index] = Some(id);
        }
        if let Some(report) = self.instance {
            *report = instance;
        }
        Ok(())
    }
}

impl<F> fmt::Debug for Import<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scene, slots, .. } = self;
        f.debug_struct("Import").field("scene", scene).field("slots", slots).finish_non_exhaustive()
    }
}
