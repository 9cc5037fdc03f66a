//! How a type describes itself into a schema.

use std::any::{Any, TypeId, type_name};
use std::marker::PhantomData;

use mlua::{Lua, Value};

use super::schema::{
    Field, Form, KIND, Leaf, Schema, Type, TypeIndex, Variant, Wrapper, cast, unbox,
};
use crate::lua::values::VectorKind;

/// A type that scripts can see: a node's value, or one of its fields.
///
/// It is implemented for numbers, `bool`, text, `Option`s, arrays, `Vec`s, maps with text as their keys,
/// [`NodeId`](crate::NodeId)s, [`Path`](crate::Path)s, [`Data`](crate::lua::Data) and, with the feature `glam`, for
/// vectors and transforms. [Derive](macro@crate::lua::LuaNode) it for your own types, or write it by hand:
///
/// ```
/// use tree_core::lua::{Description, LuaNode};
///
/// struct Lamp {
///     watts: u32,
/// }
///
/// impl LuaNode for Lamp {
///     fn describe(lamp: &mut Description<'_, Self>) {
///         lamp.field("watts", |lamp| &mut lamp.watts).doc("How bright it is.");
///         lamp.method("dim", |lamp: &mut Self, by: u32| lamp.watts /= by.max(1));
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be shown to Lua",
    note = "derive `LuaNode` for it, or hide the field with `#[lua(skip)]`"
)]
pub trait LuaNode: Sized + 'static {
    /// Lists what scripts see of the type. A runtime calls it once, when it is made.
    fn describe(this: &mut Description<'_, Self>);
}

/// What scripts see of the type `S`, as [`LuaNode::describe`] fills it in.
pub struct Description<'a, S> {
    pub(super) schema: &'a mut Schema,
    pub(super) ty: Type,
    subject: PhantomData<fn(S)>,
}

impl<S: 'static> Description<'_, S> {
    /// Adds a field. `at` returns that field of a value.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// # use tree_core::lua::{Description, LuaNode};
    /// struct Orc { hp: u32 }
    /// impl LuaNode for Orc {
    ///     fn describe(this: &mut Description<'_, Self>) {
    ///         this.field("hp", |orc| &mut orc.hp);
    ///     }
    /// }
    /// # }
    /// ```
    pub fn field<F: LuaNode>(&mut self, name: &str, at: fn(&mut S) -> &mut F) -> &mut Self {
        self.add_field(name, None, move |value| Some(at(value)))
    }

    /// Makes the field that was added last read-only, with all of its parts.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// # use tree_core::lua::{Description, LuaNode};
    /// struct Orc { id: u32 }
    /// impl LuaNode for Orc {
    ///     fn describe(this: &mut Description<'_, Self>) {
    ///         this.field("id", |orc| &mut orc.id).read_only();
    ///     }
    /// }
    /// # }
    /// ```
    pub fn read_only(&mut self) -> &mut Self {
        if let Some(field) = self.ty.fields.last_mut() {
            field.is_read_only = true;
        }
        self
    }

    /// Says that the type has fields that Lua does not see. It is then never taken for a vector or for a
    /// bare name, which would lose those fields when a script moves it along a list.
    pub fn hides_fields(&mut self) -> &mut Self {
        self.ty.has_hidden_fields = true;
        self
    }

    /// Gives the field that was added last a text for editors to show.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// # use tree_core::lua::{Description, LuaNode};
    /// struct Orc { hp: u32 }
    /// impl LuaNode for Orc {
    ///     fn describe(this: &mut Description<'_, Self>) {
    ///         this.field("hp", |orc| &mut orc.hp).doc("Hit points.");
    ///     }
    /// }
    /// # }
    /// ```
    pub fn doc(&mut self, text: &str) -> &mut Self {
        if let Some(field) = self.ty.fields.last_mut() {
            field.doc = text.split_whitespace().collect::<Vec<_>>().join(" ");
        }
        self
    }

    /// Adds a variant of an enum. `is` tests for it, and `make` returns a new value of it.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// # use tree_core::lua::{Description, LuaNode};
    /// enum Door { Open, Shut }
    /// impl LuaNode for Door {
    ///     fn describe(this: &mut Description<'_, Self>) {
    ///         this.variant("Open", |it| matches!(it, Self::Open), || Self::Open);
    ///         this.variant("Shut", |it| matches!(it, Self::Shut), || Self::Shut);
    ///     }
    /// }
    /// # }
    /// ```
    pub fn variant(&mut self, name: &str, is: fn(&S) -> bool, make: fn() -> S) -> &mut Self {
        self.schema.key(KIND);
        self.ty.variants.push(Variant {
            name: name.to_owned(),
            is: Box::new(move |value| is(cast(value))),
            make: Box::new(move || Box::new(make())),
        });
        self
    }

    /// Adds a field to the variant that was added last. `at` returns `None` for any other variant.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// # use tree_core::lua::{Description, LuaNode};
    /// enum Shape { Point, Ball(f32) }
    /// impl LuaNode for Shape {
    ///     fn describe(this: &mut Description<'_, Self>) {
    ///         this.variant("Point", |it| matches!(it, Self::Point), || Self::Point);
    ///         this.variant("Ball", |it| matches!(it, Self::Ball(_)), || Self::Ball(1.0));
    ///         this.variant_field("radius", |it| if let Self::Ball(r) = it { Some(r) } else { None });
    ///     }
    /// }
    /// # }
    /// ```
    pub fn variant_field<F: LuaNode>(
        &mut self,
        name: &str,
        at: fn(&mut S) -> Option<&mut F>,
    ) -> &mut Self {
        self.add_field(name, self.ty.variants.len().checked_sub(1), at)
    }

    /// Sets the starting value for when a script gives a table and there is no existing value to
    /// write its fields into. That happens for an `Option` that is `None`, and for a method's
    /// argument. The derive passes `Default::default` if the type has it.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// # use tree_core::lua::{Description, LuaNode};
    /// struct Light { power: f32 }
    /// impl LuaNode for Light {
    ///     fn describe(this: &mut Description<'_, Self>) {
    ///         this.starts_as(|| Self { power: 1.0 }).field("power", |it| &mut it.power);
    ///     }
    /// }
    /// # }
    /// ```
    pub fn starts_as(&mut self, make: fn() -> S) -> &mut Self {
        self.ty.blank = Some(Box::new(move || Box::new(make())));
        self
    }

    /// Makes scripts see the one field that this type wraps, in place of the type itself.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// # use tree_core::lua::{Description, LuaNode};
    /// struct Metres(f32);
    /// impl LuaNode for Metres {
    ///     fn describe(this: &mut Description<'_, Self>) {
    ///         this.wraps(|it| &mut it.0, Self);
    ///     }
    /// }
    /// # }
    /// ```
    pub fn wraps<F: LuaNode>(&mut self, at: fn(&mut S) -> &mut F, wrap: fn(F) -> S) -> &mut Self {
        self.wrapper(move |value| Some(at(value)), wrap, false)
    }

    /// Makes scripts see the type as one plain Lua value, such as a file name for a texture handle.
    /// `lua_type` is the type for editors, such as `string`.
    ///
    /// ```
    /// # #[cfg(feature = "lua")] {
    /// # use tree_core::lua::{Description, LuaNode};
    /// struct Texture(String);
    /// impl LuaNode for Texture {
    ///     fn describe(this: &mut Description<'_, Self>) {
    ///         this.converts("string", |it, lua| lua.pack(&*it.0), |value, lua| lua.unpack(value).map(Self));
    ///     }
    /// }
    /// # }
    /// ```
    pub fn converts(
        &mut self,
        lua_type: &str,
        to_lua: fn(&S, &Lua) -> mlua::Result<Value>,
        from_lua: fn(Value, &Lua) -> mlua::Result<S>,
    ) -> &mut Self {
        lua_type.clone_into(&mut self.ty.name);
        self.ty.form = Form::Leaf(Leaf {
            get: Box::new(move |target, lua| to_lua(cast(target), lua)),
            set: Box::new(move |target, value, lua| {
                from_lua(value, lua).map(|new| *cast(target) = new)
            }),
            is_float: [TypeId::of::<f32>(), TypeId::of::<f64>()].contains(&TypeId::of::<S>()),
            make: Box::new(move |value, lua| Ok(Box::new(from_lua(value, lua)?))),
        });
        self
    }

    pub(super) fn add_field<F: LuaNode>(
        &mut self,
        name: &str,
        variant: Option<usize>,
        at: impl Fn(&mut S) -> Option<&mut F> + Send + Sync + 'static,
    ) -> &mut Self {
        self.ty.fields.push(Field {
            key: self.schema.key(name),
            ty: self.schema.add::<F>(),
            at: self.schema.projection(at),
            variant,
            is_read_only: false,
            doc: String::new(),
        });
        self
    }

    pub(super) fn wrapper<F: LuaNode>(
        &mut self,
        at: impl Fn(&mut S) -> Option<&mut F> + Send + Sync + 'static,
        wrap: fn(F) -> S,
        is_optional: bool,
    ) -> &mut Self {
        self.ty.form = Form::Wrapper(Wrapper {
            inner: self.schema.add::<F>(),
            at: self.schema.projection(at),
            wrap: Box::new(move |inner: Box<dyn Any>| Box::new(wrap(unbox(inner)))),
            is_optional,
        });
        self
    }
}

impl Schema {
    pub(crate) fn add<S: LuaNode>(&mut self) -> TypeIndex {
        if let Some(index) = self.find::<S>() {
            return index;
        }
        let index = TypeIndex(self.types.len());
        self.known.insert(TypeId::of::<S>(), index);
        self.types.push(None);
        self.cloners.push(None);
        let path = type_name::<S>().split('<').next().unwrap_or_default();
        let ty = Type {
            name: path.rsplit("::").next().unwrap_or_default().to_owned(),
            id: TypeId::of::<S>(),
            size: size_of::<S>(),
            form: Form::Record,
            fields: Vec::new(),
            methods: Vec::new(),
            variants: Vec::new(),
            vector_kind: None,
            has_hidden_fields: false,
            is_single: false,
            normalize: None,
            held_bytes: None,
            #[cfg(feature = "glam")]
            transforms: None,
            blank: None,
            assign: |target, value| *cast::<S>(target) = unbox(value),
        };
        let mut description = Description { schema: self, ty, subject: PhantomData };
        S::describe(&mut description);
        let ty = description.ty;
        let (vector_kind, single) = (self.vector_kind(&ty), self.find::<f32>());
        let is_single = ty.fields.iter().all(|it| Some(it.ty) == single && !it.is_read_only);
        self.types[index.0] = Some(Type { vector_kind, is_single, ..ty });
        index
    }

    fn vector_kind(&self, ty: &Type) -> Option<VectorKind> {
        let is_part = |(field, name): (&Field, &str)| {
            let part =
                self.types[field.ty.0].as_ref().filter(|it| matches!(it.form, Form::Leaf(_)));
            self.keys[field.key] == name
                && part.is_some_and(|it| it.name == "number" || it.name == "integer")
        };
        let kind = match ty.fields.len() {
            2 => VectorKind::Vec2,
            3 => VectorKind::Vec3,
            4 if ty.normalize.is_some() => VectorKind::Quat,
            4 => VectorKind::Vec4,
            _ => return None,
        };
        (ty.variants.is_empty()
            && !ty.has_hidden_fields
            && ty.fields.iter().zip(VectorKind::PARTS).all(is_part))
        .then_some(kind)
    }
}

impl<S> std::fmt::Debug for Description<'_, S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Description of {}", self.ty.name)
    }
}
