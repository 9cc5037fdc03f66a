//! Lets `#[derive(LuaNode)]` use a type's `Default` and `Spatial` where it has them, and do without elsewhere.
//!
//! Method lookup tries `Probe` before `&Probe`, and skips an impl whose bounds do not hold.

use std::marker::PhantomData;

use crate::lua::Description;

pub struct Probe<S>(PhantomData<S>);

impl<S> Probe<S> {
    pub const NEW: Self = Self(PhantomData);
}

pub trait WithDefault<S> {
    fn tell(&self, description: &mut Description<'_, S>);
}

impl<S: Default + 'static> WithDefault<S> for Probe<S> {
    fn tell(&self, description: &mut Description<'_, S>) {
        description.starts_as(S::default);
    }
}

pub trait WithoutDefault<S> {
    fn tell(&self, _: &mut Description<'_, S>) {}
}

impl<S> WithoutDefault<S> for &Probe<S> {}

pub trait WithSpatial<S> {
    fn tell_spatial(&self, description: &mut Description<'_, S>);
}

#[cfg(feature = "glam")]
impl<S: crate::spatial::Spatial + 'static> WithSpatial<S> for Probe<S> {
    fn tell_spatial(&self, description: &mut Description<'_, S>) {
        description.spatial();
    }
}

pub trait WithoutSpatial<S> {
    fn tell_spatial(&self, _: &mut Description<'_, S>) {}
}

impl<S> WithoutSpatial<S> for &Probe<S> {}
