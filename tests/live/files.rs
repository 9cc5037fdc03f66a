//! Sources that come from Lua and glTF files.

use std::fs;

use tree_core::gltf::{Instance, Model};
use tree_core::live::Live;
use tree_core::lua::Runtime;
use tree_core::spatial::Transform;
use tree_core::{Builder, Result, Tree};

#[test]
fn a_reload_runs_the_modules_that_have_changed_and_those_that_use_them() -> Result<()> {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("live-modules");
    let save = |name: &str, text: &str| fs::write(folder.join(name), text).unwrap();
    fs::create_dir_all(&folder).unwrap();
    save("paint.lua", "return { x = 1 }");
    save(
        "house.lua",
        "local x = require('paint').x return function(self) self.translation.x = x end",
    );
    save("state.lua", "return { runs = 0 }");
    save(
        "level.lua",
        "create('house', require('house'))
         local state = require('state') state.runs = state.runs + 1
         function runs() return require('state').runs end",
    );
    let (mut tree, mut live, mut lua) = (Tree::<Transform>::new(), Live::new(), Runtime::new()?);
    lua.set_module_folder(&folder);
    let mut reload = |tree: &mut Tree<_>| {
        live.apply(tree, "root", |b: &mut Builder<_>| lua.run_file(b, folder.join("level.lua")))
    };
    reload(&mut tree)?;
    tree["house"].scale.y = 3.0;
    save("paint.lua", "return { x = ");
    assert!(reload(&mut tree).unwrap_err().to_string().contains("paint.lua:1"));
    save("paint.lua", "return { x = 2 }");
    assert_eq!(reload(&mut tree)?.to_string(), "updated 1: `house`");
    assert_eq!(
        tree["house"],
        Transform::from_xyz(2.0, 0.0, 0.0).with_scale([1.0, 3.0, 1.0].into())
    );
    assert_eq!(lua.call::<u8>(&mut tree, "runs", ())?, 2);
    Ok(())
}

#[test]
fn a_model_keeps_what_hangs_on_its_bones_and_its_instance_follows() -> Result<()> {
    let (mut tree, mut live, mut instance) = (Tree::new(), Live::new(), Instance::default());
    let mut reload = |tree: &mut Tree<Transform>, nodes: &str| -> Result<Instance> {
        let text = format!(r#"{{"asset": {{"version": "2.0"}}, "nodes": [{nodes}]}}"#);
        let model = Model::from_slice(text.as_bytes())?;
        live.apply(tree, "root", model.prefab(|node| node.transform).report(&mut instance))?;
        live.map_ids(&mut instance);
        live.map_ids(&mut instance);
        Ok(instance.clone())
    };
    let before = reload(&mut tree, r#"{"name": "hand"}"#)?;
    tree_core::scene!(tree, { with(hand, { create(sword) }) })?;
    let after = reload(&mut tree, r#"{"children": [1]}, {"name": "hand", "scale": [2, 2, 2]}"#)?;
    assert_eq!([before.id(0), after.id(1)], [Some(tree.find("hand")?); 2]);
    assert_eq!(tree.parent(tree.find("hand")?), after.id(0));
    assert!(tree.contains("hand.sword") && tree["hand"].scale == [2.0; 3].into());
    Ok(())
}

#[test]
fn a_level_that_lacks_a_name_is_reported_at_the_callers_line() {
    #[tree_core::shape]
    struct Level {
        well: (),
    }
    let nothing = Level(|_: &mut Builder<u32>| Ok(()));
    let error = Live::new().apply(&mut Tree::new(), "root", nothing).unwrap_err();
    assert!(error.to_string().starts_with(file!()), "{error}");
}
