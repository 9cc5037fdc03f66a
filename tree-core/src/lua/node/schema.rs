//! The descriptions of a node's type and of every type in it, with the types erased.

use std::any::{Any, TypeId, type_name};
use std::collections::HashMap;
use std::marker::PhantomData;
use std::ops::Index;

use mlua::{Lua, Value};
use tree_shared::Nearest;

use super::method::Erased;
use super::{Description, LuaNode};

/// The field in which an enum shows its variant.
pub(crate) const KIND: &str = "kind";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeIndex(usize);

/// A member's name, as an index into [`Schema::keys`].
pub(crate) type MemberId = usize;

/// One step from a value to a part of it, which may be absent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Accessor(usize);

type Project = dyn Fn(&mut dyn Any) -> Option<&mut dyn Any> + Send + Sync;
type Make = dyn Fn() -> Box<dyn Any> + Send + Sync;
type Get = dyn Fn(&mut dyn Any, &Lua) -> mlua::Result<Value> + Send + Sync;
pub(crate) type Set = dyn Fn(&mut dyn Any, Value, &Lua) -> mlua::Result<()> + Send + Sync;
type Convert = dyn Fn(Value, &Lua) -> mlua::Result<Box<dyn Any>> + Send + Sync;
type Wrap = dyn Fn(Box<dyn Any>) -> Box<dyn Any> + Send + Sync;
type Test = dyn Fn(&mut dyn Any) -> bool + Send + Sync;

#[derive(Default)]
#[allow(missing_debug_implementations, reason = "public only for a sealed trait")]
pub struct Schema {
    /// `None` while a type is being described. No type contains itself, so walks over values end.
    types: Vec<Option<Type>>,
    known: HashMap<TypeId, TypeIndex>,
    pub(crate) keys: Vec<String>,
    projections: Vec<Box<Project>>,
}

#[allow(missing_debug_implementations, reason = "public only for a sealed trait")]
pub struct Type {
    pub(crate) name: String,
    pub(crate) form: Form,
    pub(crate) fields: Vec<Field>,
    pub(crate) methods: Vec<Erased>,
    pub(crate) variants: Vec<Variant>,
    /// The error for a Lua list with fewer items than the type has fields. `None` if a shorter list
    /// is allowed.
    pub(super) whole_list: Option<&'static str>,
    /// The name of the constructor in Lua, such as `vec3`, if the fields are the numbers of a vector.
    pub(crate) vector_kind: Option<&'static str>,
    #[cfg(feature = "glam")]
    pub(super) transform: Option<fn(&dyn Any) -> &crate::spatial::Transform>,
    pub(super) blank: Option<Box<Make>>,
    pub(super) assign: fn(&mut dyn Any, Box<dyn Any>),
}

pub(crate) enum Form {
    /// A struct or an enum.
    Record,
    /// A record that a list can fill, as `{1, 2, 3}` does a vector.
    Vector,
    Leaf(Leaf),
    Wrapper(Wrapper),
}

pub(crate) struct Leaf {
    pub(crate) get: Box<Get>,
    /// `None` if a value needs the checks of [`Schema::prepare`].
    pub(crate) set: Option<Box<Set>>,
    pub(super) make: Box<Convert>,
}

pub(crate) struct Wrapper {
    pub(crate) inner: TypeIndex,
    pub(crate) at: Accessor,
    pub(super) wrap: Box<Wrap>,
    /// Whether `nil` stands for the type's blank value.
    pub(crate) is_optional: bool,
}

pub(crate) struct Field {
    pub(crate) key: MemberId,
    pub(crate) ty: TypeIndex,
    pub(crate) at: Accessor,
    pub(crate) variant: Option<usize>,
    pub(crate) is_read_only: bool,
    pub(crate) doc: String,
}

pub(crate) struct Variant {
    pub(crate) name: String,
    pub(super) is: Box<Test>,
    pub(super) make: Box<Make>,
}

pub(super) fn cast<S: 'static>(value: &mut dyn Any) -> &mut S {
    value.downcast_mut().expect("the schema knows each value's type")
}

pub(crate) fn unbox<S: 'static>(value: Box<dyn Any>) -> S {
    *value.downcast().expect("the schema knows each value's type")
}

impl Schema {
    /// Returns the schema of the types that `add` adds, or what is wrong with their descriptions.
    pub(crate) fn of<R>(add: impl FnOnce(&mut Self) -> R) -> Result<(Self, R), String> {
        let mut schema = Self::default();
        let top = add(&mut schema);
        for (index, ty) in schema.types() {
            schema.check(index, ty)?;
        }
        Ok((schema, top))
    }

    pub(super) fn find<S: 'static>(&self) -> Option<TypeIndex> {
        self.known.get(&TypeId::of::<S>()).copied()
    }

    pub(crate) fn add<S: LuaNode>(&mut self) -> TypeIndex {
        if let Some(index) = self.find::<S>() {
            return index;
        }
        let index = TypeIndex(self.types.len());
        self.known.insert(TypeId::of::<S>(), index);
        self.types.push(None);
        let path = type_name::<S>().split('<').next().unwrap_or_default();
        let ty = Type {
            name: path.rsplit("::").next().unwrap_or_default().to_owned(),
            form: Form::Record,
            fields: Vec::new(),
            methods: Vec::new(),
            variants: Vec::new(),
            whole_list: None,
            vector_kind: None,
            #[cfg(feature = "glam")]
            transform: None,
            blank: None,
            assign: |target, value| *cast::<S>(target) = unbox(value),
        };
        let mut description = Description { schema: self, ty, subject: PhantomData };
        S::describe(&mut description);
        let ty = description.ty;
        self.types[index.0] = Some(Type { vector_kind: self.vector_kind(&ty), ..ty });
        index
    }

    fn vector_kind(&self, ty: &Type) -> Option<&'static str> {
        let is_part = |(field, name): (&Field, &str)| {
            let part =
                self.types[field.ty.0].as_ref().filter(|it| matches!(it.form, Form::Leaf(_)));
            self.keys[field.key] == name
                && part.is_some_and(|it| it.name == "number" || it.name == "integer")
        };
        let kind = match ty.fields.len() {
            2 => "vec2",
            3 => "vec3",
            4 if ty.whole_list.is_some() => "quat",
            4 => "vec4",
            _ => return None,
        };
        (ty.variants.is_empty() && ty.fields.iter().zip(["x", "y", "z", "w"]).all(is_part))
            .then_some(kind)
    }

    pub(crate) fn key(&mut self, name: &str) -> MemberId {
        self.find_key(name).unwrap_or_else(|| {
            self.keys.push(name.to_owned());
            self.keys.len() - 1
        })
    }

    pub(crate) fn find_key(&self, name: &str) -> Option<MemberId> {
        self.keys.iter().position(|key| key == name)
    }

    pub(super) fn projection<S: 'static, F: 'static>(
        &mut self,
        at: impl Fn(&mut S) -> Option<&mut F> + Send + Sync + 'static,
    ) -> Accessor {
        self.projections.push(Box::new(move |value| Some(at(cast(value))?)));
        Accessor(self.projections.len() - 1)
    }

    #[inline]
    pub(crate) fn project<'a>(
        &self,
        value: &'a mut dyn Any,
        at: Accessor,
    ) -> Option<&'a mut dyn Any> {
        self.projections[at.0](value)
    }

    pub(crate) fn types(&self) -> impl Iterator<Item = (TypeIndex, &Type)> {
        (0..).map(TypeIndex).zip(self.types.iter().flatten())
    }

    /// Returns how many items `ty` has, if it is an array or a tuple struct.
    pub(crate) fn item_count(&self, ty: &Type) -> Option<usize> {
        let is_item =
            |(field, number): &(&Field, usize)| self.keys[field.key].parse() == Ok(*number);
        let count = ty.fields.iter().zip(1..).take_while(is_item).count();
        let is_list = count > 0 || matches!(ty.form, Form::Vector);
        (is_list && count == ty.fields.len() && ty.variants.is_empty()).then_some(count)
    }

    /// Returns the message for a member `name` that `ty` lacks while it is `variant`.
    pub(crate) fn no_such(&self, ty: &Type, variant: Option<usize>, name: &str) -> String {
        let fields = ty.fields_of(variant).map(|field| field.key);
        let keys = fields.chain(ty.methods.iter().map(|method| method.key));
        let mut nearest = Nearest::to(name);
        keys.for_each(|key| nearest.consider(&self.keys[key]));
        let owner = match variant {
            Some(variant) => {
                nearest.consider(KIND);
                format!("`{}` of the kind \"{}\"", ty.name, ty.variants[variant].name)
            }
            None => format!("`{}`", ty.name),
        };
        format!("{owner} has no field `{name}`{}", nearest.hint())
    }

    fn check(&self, index: TypeIndex, ty: &Type) -> Result<(), String> {
        let (mut parts, mut seen) = (ty.parts().collect::<Vec<_>>(), Vec::new());
        while let Some(part) = parts.pop() {
            if part == index {
                return Err(format!("`{}` contains itself; hide that field from Lua", ty.name));
            } else if !seen.contains(&part) {
                seen.push(part);
                parts.extend(self[part].parts());
            }
        }
        for variant in (0..ty.variants.len()).map(Some).chain([None]) {
            let mut keys: Vec<_> = ty.fields_of(variant).map(|field| field.key).collect();
            keys.extend(ty.methods.iter().map(|method| method.key));
            keys.extend(variant.and(self.find_key(KIND)));
            keys.sort_unstable();
            if let Some(pair) = keys.windows(2).find(|pair| pair[0] == pair[1]) {
                let (ty, name) = (&ty.name, &self.keys[pair[0]]);
                return Err(format!("`{ty}` has two members named `{name}` in Lua; rename one"));
            }
        }
        Ok(())
    }
}

impl Type {
    #[inline]
    pub(crate) fn fields_of(&self, variant: Option<usize>) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(move |field| field.variant.is_none() || field.variant == variant)
    }

    #[inline]
    pub(crate) fn variant_of(&self, value: &mut dyn Any) -> Option<usize> {
        self.variants.iter().position(|variant| (variant.is)(value))
    }

    /// Returns whether it is an enum that Lua sees as text.
    pub(crate) fn is_plain_enum(&self) -> bool {
        !self.variants.is_empty() && self.fields.is_empty() && self.methods.is_empty()
    }

    fn parts(&self) -> impl Iterator<Item = TypeIndex> {
        let inner =
            if let Form::Wrapper(wrapper) = &self.form { Some(wrapper.inner) } else { None };
        self.fields.iter().map(|field| field.ty).chain(inner)
    }
}

impl Index<TypeIndex> for Schema {
    type Output = Type;

    #[inline]
    fn index(&self, index: TypeIndex) -> &Type {
        self.types[index.0].as_ref().expect("every description has ended")
    }
}
