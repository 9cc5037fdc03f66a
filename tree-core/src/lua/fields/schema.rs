//! The descriptions of a node's type and of every type in it, with the types erased.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::ops::Index;

use mlua::{Lua, MaybeSend, Value};
use tree_shared::Nearest;

use crate::lua::data::Atom;
use crate::lua::values::VectorKind;

/// The field in which an enum shows its variant.
pub(crate) const KIND: &str = "kind";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeIndex(pub(super) usize);

/// A member's name, as an index into [`Schema::keys`].
pub(crate) type MemberId = usize;

/// Leads from a value to a field of it, which may be absent.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Accessor(usize);

/// Leads from a value to a part of it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Field(Accessor),
    /// In a list, a map or a table of a `Data`.
    Item(Atom),
}

/// A clone of a part of a node, which a run may keep.
pub(crate) trait Kept: Any + MaybeSend {}

impl<S: Any + MaybeSend> Kept for S {}

type Cloner = fn(&mut dyn Any) -> Box<dyn Kept>;
type Call = dyn Fn(&mut dyn Any, Vec<Box<dyn Any>>) -> crate::Result<Box<dyn Any>> + Send + Sync;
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
    pub(super) types: Vec<Option<Type>>,
    pub(super) known: HashMap<TypeId, TypeIndex>,
    pub(crate) keys: Vec<String>,
    projections: Vec<Box<Project>>,
    /// By type. A value that has one is copied whole, with the fields that scripts cannot write.
    pub(super) cloners: Vec<Option<Cloner>>,
}

#[allow(missing_debug_implementations, reason = "public only for a sealed trait")]
pub struct Type {
    pub(crate) name: String,
    pub(crate) id: TypeId,
    pub(crate) size: usize,
    pub(crate) form: Form,
    pub(crate) fields: Vec<Field>,
    pub(crate) methods: Vec<Erased>,
    pub(crate) variants: Vec<Variant>,
    pub(crate) has_hidden_fields: bool,
    /// It is there if the fields are the numbers of a vector.
    pub(crate) vector_kind: Option<VectorKind>,
    /// Whether those numbers are `f32`s that scripts may write.
    pub(crate) is_single: bool,
    /// Gives a rotation the length 1. Returns `false` if it has no length.
    pub(crate) normalize: Option<fn(&mut dyn Any) -> bool>,
    /// Returns the bytes that a value holds besides its own size.
    pub(super) held_bytes: Option<fn(&mut dyn Any) -> usize>,
    /// The `Transforms` of this type, if it is spatial.
    #[cfg(feature = "glam")]
    pub(super) transforms: Option<Box<dyn Any + Send + Sync>>,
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
    Collection(Collection),
    Path,
    Reference,
    Data,
}

pub(crate) struct Leaf {
    pub(crate) get: Box<Get>,
    pub(crate) set: Box<Set>,
    pub(super) make: Box<Convert>,
    pub(crate) is_float: bool,
}

/// A list, whose keys count from 1, or a map with text as its keys.
pub(crate) struct Collection {
    pub(crate) is_list: bool,
    pub(crate) item: TypeIndex,
    pub(crate) len: fn(&mut dyn Any) -> usize,
    /// They come sorted.
    pub(crate) keys: fn(&mut dyn Any) -> Vec<Atom>,
    pub(crate) get: for<'a> fn(&'a mut dyn Any, &Atom) -> Option<&'a mut dyn Any>,
    /// Replaces, adds or removes an item. A list grows and shrinks only at its end.
    pub(crate) set: fn(&mut dyn Any, &Atom, Option<Box<dyn Any>>),
}

/// A method.
#[allow(missing_debug_implementations, reason = "public only for a sealed trait")]
pub struct Erased {
    pub(crate) key: MemberId,
    pub(crate) arguments: Vec<TypeIndex>,
    pub(crate) result: TypeIndex,
    /// Whether it takes `&mut self`.
    pub(crate) changes: bool,
    pub(crate) call: Box<Call>,
}

pub(crate) struct Wrapper {
    pub(crate) inner: TypeIndex,
    pub(crate) at: Accessor,
    pub(crate) wrap: Box<Wrap>,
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
    pub(crate) is: Box<Test>,
    pub(crate) make: Box<Make>,
}

pub(crate) fn cast<S: 'static>(value: &mut dyn Any) -> &mut S {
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

    pub(crate) fn find<S: 'static>(&self) -> Option<TypeIndex> {
        self.known.get(&TypeId::of::<S>()).copied()
    }

    /// Lets values of `S`, which must have been added, be copied whole.
    pub(crate) fn allow_clones<S: Clone + Kept>(&mut self) {
        let index = self.known[&TypeId::of::<S>()];
        self.cloners[index.0] = Some(|value| Box::new(cast::<S>(value).clone()));
    }

    #[inline]
    pub(crate) fn cloner(&self, index: TypeIndex) -> Option<Cloner> {
        self.cloners[index.0]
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

    pub(crate) fn projection<S: 'static, F: 'static>(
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

    /// Returns the part of `value` that `step` leads to. All of a `Data` counts as one part.
    #[inline]
    pub(crate) fn step<'a>(
        &self,
        ty: TypeIndex,
        value: &'a mut dyn Any,
        step: &Step,
    ) -> Option<&'a mut dyn Any> {
        match (step, &self[ty].form) {
            (Step::Field(at), _) => self.project(value, *at),
            (Step::Item(key), Form::Collection(collection)) => (collection.get)(value, key),
            (Step::Item(_), _) => Some(value),
        }
    }

    /// Returns what is inside the wrappers of `value`, whose type is `ty`, down to the type `inner`.
    #[inline]
    pub(crate) fn unwrap<'a>(
        &self,
        mut ty: TypeIndex,
        mut value: &'a mut dyn Any,
        inner: TypeIndex,
    ) -> Option<&'a mut dyn Any> {
        while ty != inner
            && let Form::Wrapper(wrapper) = &self[ty].form
        {
            (ty, value) = (wrapper.inner, self.project(value, wrapper.at)?);
        }
        Some(value)
    }

    /// Returns the type inside all the wrappers of `ty`.
    #[inline]
    pub(crate) fn innermost(&self, mut ty: TypeIndex) -> TypeIndex {
        while let Form::Wrapper(wrapper) = &self[ty].form {
            ty = wrapper.inner;
        }
        ty
    }

    /// Returns a member's name as a table's key. Those of arrays and tuples are numbers.
    pub(crate) fn lua_key(&self, key: MemberId, lua: &Lua) -> mlua::Result<Value> {
        match self.atom(key) {
            Atom::Integer(number) => lua.pack(number),
            _ => lua.pack(self.keys[key].as_str()),
        }
    }

    /// Like [`lua_key`](Self::lua_key), as the key of an item.
    pub(crate) fn atom(&self, key: MemberId) -> Atom {
        let name = self.keys[key].as_str();
        name.parse::<u32>().map_or_else(|_| Atom::Text(name.into()), |it| Atom::Integer(it.into()))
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

    /// Returns whether it has a field or a method of this name.
    pub(crate) fn has_member(&self, key: MemberId) -> bool {
        self.fields.iter().any(|it| it.key == key) || self.method(key).is_some()
    }

    #[inline]
    pub(crate) fn method(&self, key: MemberId) -> Option<&Erased> {
        self.methods.iter().find(|method| method.key == key)
    }

    /// Returns whether its keys are not known beforehand, as those of a map are not.
    #[inline]
    pub(crate) fn has_items(&self) -> bool {
        matches!(self.form, Form::Collection(_) | Form::Data)
    }

    /// Returns whether it is an enum that Lua sees as text.
    pub(crate) fn is_plain_enum(&self) -> bool {
        let has_members =
            self.has_hidden_fields || !self.fields.is_empty() || !self.methods.is_empty();
        !self.variants.is_empty() && !has_members
    }

    fn parts(&self) -> impl Iterator<Item = TypeIndex> {
        let inner = match &self.form {
            Form::Wrapper(wrapper) => Some(wrapper.inner),
            Form::Collection(collection) => Some(collection.item),
            _ => None,
        };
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
