//! The scene in Bevy, with its own `TransformPlugin`, and a system that does the writes.

use bevy_app::{App, TaskPoolPlugin, Update};
use bevy_ecs::prelude::*;
use bevy_transform::TransformPlugin;
use bevy_transform::prelude::{GlobalTransform, Transform};

use crate::scene::Scene;

/// `None` stands for all nodes.
#[derive(Resource)]
struct ToWrite(Option<Vec<Entity>>);

#[derive(Component)]
struct Layer;

fn write(to_write: Res<ToWrite>, mut nodes: Query<&mut Transform, Without<Layer>>) {
    match &to_write.0 {
        Some(ids) => ids.iter().for_each(|&id| nodes.get_mut(id).unwrap().translation.x += 1.0),
        None => nodes.par_iter_mut().for_each(|mut node| node.translation.x += 1.0),
    }
}

pub struct Bevy {
    app: App,
    layer: Option<Entity>,
}

impl Bevy {
    /// The NPCs are children of one entity if `has_layer`, and otherwise roots.
    pub fn new(has_layer: bool) -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TransformPlugin)).add_systems(Update, write);
        let layer = has_layer.then(|| app.world_mut().spawn((Layer, Transform::IDENTITY)).id());
        Self { app, layer }
    }
}

impl Scene for Bevy {
    type Id = Entity;

    fn add(&mut self, parent: Option<Entity>, _: Option<&str>, [x, y, z]: [f32; 3]) -> Entity {
        let (world, transform) = (self.app.world_mut(), Transform::from_xyz(x, y, z));
        match parent.or(self.layer) {
            Some(parent) => world.spawn((transform, ChildOf(parent))).id(),
            None => world.spawn(transform).id(),
        }
    }

    fn remove(&mut self, id: Entity) {
        self.app.world_mut().despawn(id);
    }

    fn frame(&mut self, nodes: Option<&[Entity]>) {
        self.app.insert_resource(ToWrite(nodes.map(<[_]>::to_vec))).update();
    }

    fn world_x(&self, id: Entity) -> f32 {
        self.app.world().get::<GlobalTransform>(id).unwrap().translation().x
    }
}
