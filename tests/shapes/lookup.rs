//! Whatever a mounted name shadows, the mount compiles, and its own shape is the one that counts.

use tree_core::{Builder, Prefab, Result, Tree, path, prefab, scene};
use tree_tests::layout;

mod engine {
    use tree_core::{Prefab, prefab};

    pub(super) struct Button;
    pub(super) struct Slider;

    #[prefab]
    pub(super) fn Window() -> impl Prefab<u8> {
        create(frame);
    }

    #[prefab]
    pub(super) fn Label() -> impl Prefab<u8> {
        create(text);
    }

    #[prefab]
    pub(super) fn Icon() -> impl Prefab<u8> {
        create(image);
    }
}

#[allow(clippy::wildcard_imports)]
use engine::*;

#[prefab]
fn Button() -> impl Prefab<u8> {
    create(label);
}

#[prefab]
fn Window() -> impl Prefab<u8> {
    create(title);
}

#[derive(Debug)]
struct Slider(&'static str);

#[derive(Debug)]
struct Icon(&'static str);

impl Prefab<u8> for Slider {
    fn mount_into(self, builder: &mut Builder<u8>) -> Result<()> {
        builder.create_named(self.0, 0).map(drop)
    }
}

impl Prefab<u8> for Icon {
    fn mount_into(self, builder: &mut Builder<u8>) -> Result<()> {
        Slider(self.0).mount_into(builder)
    }
}

#[prefab]
fn Dialog() -> impl Prefab<u8> {
    create(ok, { mount(Button()) });
    mount(Window());
    mount(Label());
}

#[test]
fn a_prefab_may_shadow_a_glob_import() -> Result<()> {
    let _ = (engine::Button, engine::Slider);
    let tree: Tree<u8> = scene!({
        create(a, { mount(Button()) });
        create(b, { mount(Window()) });
        create(c, { mount(Slider("knob")) });
        create(d, { mount(Icon("dot")) });
        create(e, { mount(engine::Window()) });
        create(f, { mount(engine::Icon()) });
        delete(a.label);
        delete(b.title);
        delete(c.knob);
        delete(d.dot);
        delete(e.frame);
        delete(f.image);
        mount(Dialog());
    })?;
    assert_eq!(layout(&tree), "a b c d e f ok(label) title text");
    assert!(tree.contains(path!(Dialog, ok.label)) && tree.contains(path!(Dialog, title)));
    Ok(())
}

impl Dialog {
    fn ok() -> String {
        path!(Self, ok.label).to_string()
    }
}

#[test]
fn a_shape_may_be_imported_in_a_function_or_be_an_alias_or_self() -> Result<()> {
    use engine::Label as Caption;
    type Alias = Dialog;
    let mut tree = scene!({ mount(Dialog()) })?;
    scene!(tree as Alias, {
        with(ok, { mount(Caption()) });
        delete(ok.text);
    })?;
    assert!(tree.contains(Dialog::ok()));
    Ok(())
}

#[test]
fn shapes_work_across_crates_with_the_crate_renamed() -> Result<()> {
    let mut tree = scene!({ mount(tree_foreign::Inn(tree_foreign::Yard())) })?;
    scene!(tree as tree_foreign::Inn, { delete(sign.board.nail) })?;
    tree.find(path!(tree_foreign::Yard, keeper.hand))?;
    Ok(())
}

#[test]
fn two_hundred_prefabs_may_be_mounted_on_one_node() {
    let each = |line: &dyn Fn(usize) -> String| (0..200).map(line).collect::<String>();
    let parts = each(&|n| {
        format!(
            "#[prefab] fn Part{n}() -> impl Prefab<u8> {{ create(part{n}, {{ create(tip) }}); }}\n"
        )
    });
    let mounts = each(&|n| format!("mount(Part{n}());"));
    crate::scratch("two-hundred").run(&format!(
        "use tree_core::*;
        {parts}
        #[prefab] fn All() -> impl Prefab<u8> {{ {mounts} with(part199.tip, {{ create(added) }}); }}
        fn main() -> Result<()> {{
            let mut tree = scene!({{ mount(All()); clear(part0.tip) }})?;
            tree.check_shape::<All>(\"root\").map(drop)?;
            scene!(tree as All, {{ delete(part199.tip.added); delete(part100.tip) }})
        }}"
    ));
}
