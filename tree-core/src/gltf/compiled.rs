//! The prefab of a `#[model]`, whose hierarchy was read when the program was compiled.

use std::fmt;
use std::sync::OnceLock;

use tree_shared::gltf::{Compiled, Planned};

use super::{Instance, Model, Node, convert, import};
use crate::builder::{Builder, Prefab};
use crate::error::Result;

/// The bytes that the macro wrote, which are unpacked when they are first needed.
#[allow(missing_debug_implementations, reason = "only expansions use it")]
pub struct CompiledModel {
    bytes: &'static [u8],
    unpacked: OnceLock<(Model, Vec<Planned<String>>)>,
}

#[allow(missing_docs, clippy::must_use_candidate, reason = "only expansions use it")]
impl CompiledModel {
    pub const fn new(bytes: &'static [u8]) -> Self {
        Self { bytes, unpacked: OnceLock::new() }
    }

    pub fn model(&self) -> &Model {
        &self.unpack().0
    }

    fn unpack(&self) -> &(Model, Vec<Planned<String>>) {
        self.unpacked.get_or_init(|| {
            let Compiled { model, plan } = Compiled::from_bytes(self.bytes);
            (convert::model(model), plan)
        })
    }
}

#[allow(missing_docs, reason = "only expansions use it")]
pub fn model_prefab<T, F: FnMut(&'static Node) -> T>(
    compiled: &'static CompiledModel,
    make: F,
) -> ModelPrefab<'static, F> {
    ModelPrefab { compiled, make, instance: None }
}

/// The prefab that a [`#[model]`](macro@crate::model) function returns.
#[must_use = "a prefab does nothing until it is mounted"]
pub struct ModelPrefab<'a, F> {
    compiled: &'static CompiledModel,
    make: F,
    instance: Option<&'a mut Instance>,
}

impl<F> ModelPrefab<'_, F> {
    /// Fills in `instance` if the mount succeeds. After `mount(Knight().report(&mut instance))`,
    /// paths are still checked against the shape `Knight`.
    pub fn report(self, instance: &mut Instance) -> ModelPrefab<'_, F> {
        ModelPrefab { compiled: self.compiled, make: self.make, instance: Some(instance) }
    }
}

#[diagnostic::do_not_recommend]
impl<T, F: FnMut(&'static Node) -> T> Prefab<T> for ModelPrefab<'_, F> {
    #[track_caller]
    fn mount_into(self, builder: &mut Builder<T>) -> Result<()> {
        let (model, plan) = self.compiled.unpack();
        import::mount(model, plan, self.make, self.instance, builder)
    }
}

impl<F> fmt::Debug for ModelPrefab<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ModelPrefab").finish_non_exhaustive()
    }
}
