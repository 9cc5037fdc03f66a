//! `bevy_ecs` with `ChildOf`: a component for each transform, changed directly on the `World`.

use bevy_ecs::prelude::*;
use tree_core::glam::Affine3A;

use crate::named::{Arena, NameHash};
use crate::scene::{Node, checksum};

#[derive(Component)]
struct Local(Affine3A);

#[derive(Component)]
struct Global(Affine3A);

#[derive(Component)]
struct Label(NameHash);

pub struct Bevy {
    world: World,
    root: Entity,
    labels: QueryState<(Option<&'static Label>, Option<&'static Children>)>,
    all: QueryState<(&'static Local, &'static mut Global, Option<&'static Children>)>,
    pending: Vec<Entity>,
}

impl Arena for Bevy {
    type Id = Entity;

    fn new() -> Self {
        let mut world = World::new();
        let root = world.spawn((Local(Affine3A::IDENTITY), Global(Affine3A::IDENTITY))).id();
        Self { root, labels: world.query(), all: world.query(), world, pending: Vec::new() }
    }

    fn root(&self) -> Entity {
        self.root
    }

    fn append(&mut self, parent: Entity, node: Node, name: NameHash) -> Entity {
        let bundle = (Local(node.local), Global(node.world), ChildOf(parent));
        match name {
            NameHash::None => self.world.spawn(bundle).id(),
            _ => self.world.spawn((bundle, Label(name))).id(),
        }
    }

    fn world(&self, id: Entity) -> &Affine3A {
        &self.world.get::<Global>(id).unwrap().0
    }

    fn first_child(&self, id: Entity) -> Option<Entity> {
        self.world.get::<Children>(id)?.first().copied()
    }

    fn remove(&mut self, id: Entity, mut forget: impl FnMut(Entity, NameHash)) {
        let labels = self.labels.query(&self.world);
        self.pending.push(id);
        while let Some(id) = self.pending.pop() {
            let (label, children) = labels.get(id).unwrap();
            forget(id, label.map_or(NameHash::None, |label| label.0));
            self.pending.extend(children.into_iter().flatten());
        }
        self.world.despawn(id);
    }

    fn reparent(&mut self, id: Entity, parent: Entity, name: NameHash) {
        self.world.entity_mut(id).insert((ChildOf(parent), Label(name)));
    }

    fn propagate(&mut self) {
        let mut all = self.all.query_mut(&mut self.world);
        let mut pending = vec![(Affine3A::IDENTITY, self.root)];
        while let Some((parent, id)) = pending.pop() {
            let (local, mut global, children) = all.get_mut(id).unwrap();
            global.0 = parent * local.0;
            pending.extend(children.into_iter().flatten().rev().map(|&child| (global.0, child)));
        }
    }

    fn tidy(&mut self) {
        self.world.clear_trackers();
    }

    fn checksum(&mut self) -> u64 {
        self.all.iter(&self.world).map(|(_, global, _)| checksum(&global.0)).sum()
    }
}
