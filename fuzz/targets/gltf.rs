//! Whatever is read can be mounted, with each node once and its children in order. A skin's box
//! has no NaN, whatever its buffers hold.

#![no_main]

use tree_core::gltf::{Instance, Model};
use tree_core::scene;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(model) = Model::from_slice(bytes) else { return };
    for scene in (0..model.scenes().len()).map(Some).chain([None]) {
        let mut instance = Instance::default();
        let import = model.prefab(|node| node.transform).report(&mut instance);
        let import = if let Some(scene) = scene { import.scene(scene) } else { import };
        let mut tree = scene!({ mount(import) }).unwrap();
        tree.update_transforms();
        tree_core::__private::verify(&tree);
        let mut count = 1;
        for node in model.nodes() {
            let Some(id) = instance.id(node.index) else { continue };
            assert!(
                tree.children(id).map(Some).eq(node.children.iter().map(|&at| instance.id(at)))
            );
            assert!(tree[id].local().is_finite());
            if let Some(skinned) = instance.skinned(&model, node.index) {
                assert_eq!(skinned.joint_matrices(&tree).count(), skinned.joints().len());
                for bounds in [skinned.bounds(&tree), skinned.local_bounds(&tree)] {
                    assert!(bounds.min.cmple(bounds.max).all());
                }
            }
            assert!(node.cull_bounds.is_none_or(|it| it.min.cmple(it.max).all()));
            count += 1;
        }
        assert_eq!(tree.len(), count);
    }
});
