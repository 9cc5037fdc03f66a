//! Works out the boxes of meshes from the `min` and `max` of their accessors, or else from their
//! numbers.
//!
//! Here a box of `None` means that the file does not say enough.

use super::accessor::{Accessors, Component};
use super::document::Document;
use super::json::{Array, Index, Json, Object};
use super::{Bounds, MeshBoxes};
use crate::Problem;

struct MeshExtent {
    plain: Option<Bounds>,
    /// For each morph target, its offsets and zero.
    targets: Vec<Option<Bounds>>,
    /// The offsets at weights from 0 to 1, and at the mesh's own.
    morph: Option<Bounds>,
}

/// Reads each mesh and accessor once, since many nodes may share it.
pub(super) struct Extents<'a, 'b> {
    document: &'b Document<'a>,
    pub(super) reader: Accessors<'a, 'b>,
    meshes: Vec<Option<MeshExtent>>,
    accessors: Vec<Option<Result<Option<Bounds>, String>>>,
}

impl<'a, 'b> Extents<'a, 'b> {
    pub(super) fn new(document: &'b Document<'a>, reader: Accessors<'a, 'b>) -> Self {
        Self {
            meshes: (0..document.meshes.len()).map(|_| None).collect(),
            accessors: vec![None; document.accessors.len()],
            document,
            reader,
        }
    }

    /// `instances` has the attributes of the node's `EXT_mesh_gpu_instancing`.
    pub(super) fn of_node(
        &mut self,
        mesh: usize,
        weights: Option<&[f32]>,
        instances: Option<&Object<'_>>,
    ) -> Result<MeshBoxes, Problem> {
        let extent = match &self.meshes[mesh] {
            Some(extent) => extent,
            None => {
                let extent = self.mesh(mesh)?;
                self.meshes[mesh].insert(extent)
            }
        };
        let (plain, weights) = (extent.plain, weights.unwrap_or_default());
        let morph = extent.morph.and_then(|morph| widen(morph, &extent.targets, weights));
        let mut drawn = plain.zip(morph).and_then(|(plain, morph)| plain.plus(morph));
        if let Some(instances) = instances {
            drawn = drawn.and_then(|one| self.instanced(one, instances));
        }
        Ok(MeshBoxes { plain, drawn, morph: morph.filter(|_| instances.is_none()) })
    }

    fn instanced(&mut self, mut bounds: Bounds, attributes: &Object<'_>) -> Option<Bounds> {
        if let Some(scales) = self.accessor_of(attributes.at("SCALE")) {
            bounds = bounds.times(self.accessor(scales).ok()??)?;
        }
        if self.accessor_of(attributes.at("ROTATION")).is_some() {
            bounds = bounds.in_any_rotation()?;
        }
        if let Some(translations) = self.accessor_of(attributes.at("TRANSLATION")) {
            bounds = bounds.plus(self.accessor(translations).ok()??)?;
        }
        Some(bounds)
    }

    fn accessor_of(&self, attribute: Json<'_>) -> Option<usize> {
        attribute.index().filter(|&index| index < self.accessors.len())
    }

    fn mesh(&mut self, index: usize) -> Result<MeshExtent, Problem> {
        let Document { meshes, accessors, .. } = self.document;
        let (primitives, weights) = meshes.read(index, |mesh| {
            let primitives = mesh.at("primitives").parse::<Array<'_>>()?;
            let primitives = primitives.ok_or("missing field `primitives`")?;
            let parts = primitives.iter().map(Json::object).map(|primitive| {
                let positions = primitive.at("attributes").object().at("POSITION").parse()?;
                Ok((positions, primitive.at("targets")))
            });
            Ok((parts.collect::<Result<Vec<_>, String>>()?, mesh.at("weights").number_list()))
        })?;
        let (mut parts, mut targets) = (Vec::new(), Vec::new());
        for (positions, own_targets) in primitives {
            let Some(Index(positions)) = positions else { continue };
            parts.push(
                self.accessor(accessors.check(positions, "accessor", || meshes.label(index))?)?,
            );
            let own_targets = own_targets.array();
            targets.resize(targets.len().max(own_targets.len()), Some(Bounds::default()));
            for (all, target) in targets.iter_mut().zip(own_targets.iter()) {
                if let Some(offsets) = self.accessor_of(target.object().at("POSITION")) {
                    *all = all.zip(self.accessor(offsets).ok().flatten()).map(|(a, b)| a.union(b));
                }
            }
        }
        let morph = targets.iter().try_fold(Bounds::default(), |sum, &target| sum.plus(target?));
        Ok(MeshExtent {
            plain: parts.into_iter().reduce(|a, b| Some(a?.union(b?))).flatten(),
            morph: morph.and_then(|morph| widen(morph, &targets, &weights.unwrap_or_default())),
            targets,
        })
    }

    fn accessor(&mut self, index: usize) -> Result<Option<Bounds>, String> {
        let read = |accessor: Object<'_>| {
            // The extent of quantised positions is given in their stored units.
            let is_normalized = accessor.at("normalized").parse()?.unwrap_or(false);
            let component = accessor.at("componentType").parse()?.filter(|_| is_normalized);
            let component = component.and_then(|Index(code)| Component::of(code));
            let [min, max] = ["min", "max"].map(|name| {
                let corner = accessor.at(name).numbers::<3>()?;
                Some(Bounds::point(
                    corner.map(|it| component.map_or(it, |kind| kind.normalize(it))),
                ))
            });
            Ok(min.zip(max).map(|(a, b)| a.union(b)))
        };
        let read = || {
            let stated =
                self.document.accessors.read(index, read).map_err(|problem| problem.why)?;
            let measured =
                || self.reader.read_at(index)?.into_iter().map(Bounds::point).reduce(Bounds::union);
            Ok(stated.or_else(measured))
        };
        self.accessors[index].get_or_insert_with(read).clone()
    }
}

/// Widens `morph`, which covers weights from 0 to 1, to cover any of `weights` outside that range.
fn widen(morph: Bounds, targets: &[Option<Bounds>], weights: &[f32]) -> Option<Bounds> {
    targets.iter().zip(weights).try_fold(morph, |sum, (&target, weight)| {
        sum.plus(target?.times(Bounds::point([weight - weight.clamp(0.0, 1.0); 3]))?)
    })
}
