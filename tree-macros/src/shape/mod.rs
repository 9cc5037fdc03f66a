//! Shapes: the names that a prefab, a model or a `#[shape]` has. The compiler checks paths against
//! them.
//!
//! Each shape starts as a [`graph`]. [`define`] gives it a type and writes it as a [`table`], which
//! is a `static` that points at the tables of what it mounts. For each path, [`probe`] picks a
//! [`trail`]: the list of names to follow from a shape. The trail becomes a constant that walks the
//! tables, and panics at a missing name. The walk itself is in `tree-core`. Other constants look for a
//! [`clash`] of names around a `mount`. An editor gets the structs of [`completion`] instead.

mod body;
mod clash;
mod completion;
mod define;
mod graph;
mod lookup;
mod probe;
mod required;
mod table;
mod trail;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use self::body::Outlined;
pub(crate) use self::define::{Definition, module_of};
#[cfg(feature = "gltf")]
pub(crate) use self::graph::Source;
pub(crate) use self::graph::{ROOT, ShapeGraph};
pub(crate) use self::lookup::own;
use self::probe::Subject;
pub(crate) use self::probe::{Probes, probe_path};
use crate::check::Checked;
use crate::syntax::{self, PrefabFn, Scene, is_capitalised, words};

pub(crate) fn probe_scene(Scene { krate, subject, body }: &Scene, checked: &Checked) -> Probes {
    let (is_existing, shape) = match subject {
        syntax::Subject::New(_) => (false, None),
        syntax::Subject::Existing { shape, .. } => (true, shape.as_deref()),
    };
    probe::probe_body(
        body,
        &Outlined::of(body, is_existing),
        &Subject { krate, shape, table: None },
        checked,
    )
}

/// Also returns the definition of the prefab's shape, which only a capitalised free function has.
pub(crate) fn probe_prefab(prefab: &PrefabFn, checked: &Checked) -> (Probes, TokenStream) {
    let PrefabFn { krate, vis, sig, body, .. } = prefab;
    let is_method = sig.receiver().is_some() || words(sig.to_token_stream()).contains("Self");
    let (name, mut analysed) = (&sig.ident, Outlined::of(body, false));
    let (mut table, mut definition) = (None, TokenStream::new());
    if is_capitalised(name) && !is_method {
        // A prefab that may return early has no required names.
        if body.hidden_jumps.is_empty() {
            required::mark(&mut analysed, &body.steps);
        }
        let (module, ty) = (module_of(name), own(name));
        table = Some(quote!(<#module::#ty>::__table()));
        definition =
            Definition { krate, attrs: &[], vis, name, graph: &analysed.graph }.to_tokens();
    }
    (
        probe::probe_body(body, &analysed, &Subject { krate, shape: None, table }, checked),
        definition,
    )
}
