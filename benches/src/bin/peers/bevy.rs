//! `bevy_ecs` with `ChildOf`: a component for each transform, changed directly on the `World`.

use bevy_ecs::prelude::*;
use tree_core::glam::Affine3A;

use crate::named::Arena;
use crate::scene::{Node, checksum};

#[derive(Component)]
struct Local(Affine3A);

#[derive(Component)]
struct Global(Affine3A);

pub struct Bevy {
    world: World,
    root: Entity,
    all: QueryState<(&'static Local, &'static mut Global, Option<&'static Children>)>,
}

impl Arena for Bevy {
    type Id = Entity;

    /// A `World` has no way to reserve room for components.
    fn with_capacity(_: usize) -> Self {
        let mut world = World::new();
        let root = world.spawn((Local(Affine3A::IDENTITY), Global(Affine3A::IDENTITY))).id();
        Self { root, all: world.query(), world }
    }

    fn root(&self) -> Entity {
        self.root
    }

    fn append(&mut self, parent: Entity, node: Node) -> Entity {
        self.world.spawn((Local(node.local), Global(node.world), ChildOf(parent))).id()
    }

    fn world(&self, id: Entity) -> &Affine3A {
        &self.world.get::<Global>(id).unwrap().0
    }

    fn first_child(&self, id: Entity) -> Option<Entity> {
        self.world.get::<Children>(id)?.first().copied()
    }

    fn remove(&mut self, id: Entity) {
        self.world.despawn(id);
    }

    fn reparent(&mut self, id: Entity, parent: Entity) {
        self.world.entity_mut(id).insert(ChildOf(parent));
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
