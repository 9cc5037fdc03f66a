//! The selected node's transform and colour, and how its instance differs from its template.

use egui_macroquad::egui::{Color32, DragValue, Grid, RichText, Ui};
use stage::Node;
use tree_core::glam::{EulerRot, Quat, Vec3};

use super::ACCENT;
use crate::document::{Adjustment, Command, Document};

type Field = fn(&Node) -> Adjustment;

const FIELDS: [(&str, Field); 4] = [
    ("Position", |node| Adjustment::Translation(node.transform.translation)),
    ("Rotation", |node| Adjustment::Rotation(node.transform.rotation)),
    ("Scale", |node| Adjustment::Scale(node.transform.scale)),
    ("Colour", |node| Adjustment::Colour(node.colour)),
];

pub(super) fn show(ui: &mut Ui, document: &Document, out: &mut Vec<Command>) {
    ui.heading("Inspector");
    let (tree, Some(id)) = (&document.tree, document.selected()) else {
        ui.weak("Click a node, in the view or the outline.");
        return;
    };
    ui.monospace(tree.path_of(id).map_or("an anonymous node".to_owned(), |it| it.to_string()));

    if document.is_playing() {
        ui.disable();
    }
    let original = tree.template_value(id);
    Grid::new(id).min_col_width(0.0).show(ui, |ui| {
        for (title, field) in FIELDS {
            let value = field(&tree[id]);
            if matches!(value, Adjustment::Colour(_)) && tree[id].mesh.is_empty() {
                continue;
            }
            let overridden = original.as_ref().map(field).filter(|it| *it != value);
            let title = RichText::new(title);
            ui.label(if overridden.is_some() { title.color(ACCENT) } else { title });
            let edited = ui.horizontal(|ui| edit(ui, value)).inner;
            let reverted = overridden.filter(|_| ui.button("⟲").on_hover_text("Revert").clicked());
            out.extend(reverted.or(edited).map(|to| Command::Adjust(id, to)));
            ui.end_row();
        }
    });

    let Some(instance) = document.instance_of(id) else { return };
    let (Some(template), Ok(overrides)) = (tree.template_of(instance), tree.overrides(instance))
    else {
        return;
    };
    ui.separator();
    ui.label(format!("An instance of {template}"));
    if !document.palette.items.contains_key(template) {
        ui.colored_label(Color32::LIGHT_RED, "That file is not in the palette's folder.");
    }
    // The instance's own value is its place in the level, which stays.
    let changed = overrides.updated().iter().filter(|&&it| it != instance).count();
    let counts = [
        (changed, "changed"),
        (overrides.created().len(), "added"),
        (overrides.deleted().len(), "deleted"),
        (overrides.moved().len(), "moved"),
        (overrides.renamed().len(), "renamed"),
    ];
    let counts: Vec<_> =
        counts.iter().filter(|it| it.0 > 0).map(|(count, how)| format!("{count} {how}")).collect();
    if !counts.is_empty() {
        ui.colored_label(ACCENT, format!("Its parts: {}", counts.join(", ")));
        out.extend(ui.button("Revert them").clicked().then_some(Command::Revert(instance)));
    }
}

/// Returns the new value, if the user has changed it.
fn edit(ui: &mut Ui, value: Adjustment) -> Option<Adjustment> {
    match value {
        Adjustment::Translation(it) => numbers(ui, it, 0.05).map(Adjustment::Translation),
        Adjustment::Scale(it) => numbers(ui, it, 0.01).map(Adjustment::Scale),
        Adjustment::Rotation(it) => angles(ui, it).map(Adjustment::Rotation),
        Adjustment::Colour(it) => {
            let [_, mut rgb @ ..] = it.to_be_bytes();
            let is_changed = ui.color_edit_button_srgb(&mut rgb).changed();
            is_changed.then(|| Adjustment::Colour(u32::from_be_bytes([0, rgb[0], rgb[1], rgb[2]])))
        }
    }
}

/// Several sets of angles give one rotation. Keeping the user's own lets a drag go on past 90°.
fn angles(ui: &mut Ui, old: Quat) -> Option<Quat> {
    let (y, x, z) = old.to_euler(EulerRot::YXZ);
    let last = ui.data(|it| it.get_temp::<(Quat, Vec3)>("angles".into())).filter(|it| it.0 == old);
    let degrees =
        numbers(ui, last.map_or(Vec3::new(x, y, z).map(f32::to_degrees), |it| it.1), 1.0)?;
    let Vec3 { x, y, z } = degrees.map(f32::to_radians);
    let new = Quat::from_euler(EulerRot::YXZ, y, x, z);
    ui.data_mut(|it| it.insert_temp("angles".into(), (new, degrees)));
    Some(new)
}

fn numbers(ui: &mut Ui, old: Vec3, speed: f32) -> Option<Vec3> {
    // Adding zero turns -0 into 0.
    let mut new = old + 0.0;
    for number in new.as_mut() {
        ui.add_sized([52.0, 18.0], DragValue::new(number).speed(speed).max_decimals(2));
    }
    (new != old && new.is_finite()).then_some(new)
}
