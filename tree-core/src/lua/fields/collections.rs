//! Arrays, lists and maps. An item moves whole from one place to another, as it would in a Lua table.

use std::any::Any;
use std::borrow::Borrow;
use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};

use mlua::MaybeSend;

use super::description::{Description, LuaNode};
use super::schema::{Collection, Form, cast, unbox};
use crate::lua::data::Atom;

/// The items are numbered from 1, as in Lua.
impl<F: LuaNode + Default + Clone + MaybeSend, const N: usize> LuaNode for [F; N] {
    fn describe(this: &mut Description<'_, Self>) {
        this.ty.name = format!("Array{N}");
        this.ty.form = Form::Vector;
        this.starts_as(|| std::array::from_fn(|_| F::default()));
        for at in 0..N {
            this.add_field(&(at + 1).to_string(), None, move |items| items.get_mut(at));
            this.schema.allow_clones::<F>();
        }
    }
}

fn index(key: &Atom) -> Option<usize> {
    let Atom::Integer(number) = *key else { return None };
    usize::try_from(number).ok()?.checked_sub(1)
}

/// The items are numbered from 1, as in Lua.
impl<F: LuaNode + Clone + MaybeSend> LuaNode for Vec<F> {
    fn describe(this: &mut Description<'_, Self>) {
        let list = Collection {
            is_list: true,
            item: this.schema.add::<F>(),
            len: |list| cast::<Self>(list).len(),
            keys: |list| (1..).take(cast::<Self>(list).len()).map(Atom::Integer).collect(),
            get: |list, key| Some(cast::<Self>(list).get_mut(index(key)?)?),
            set: |list, key, item| {
                let list = cast::<Self>(list);
                match (item.map(unbox), index(key).and_then(|at| list.get_mut(at))) {
                    (Some(item), Some(place)) => *place = item,
                    (Some(item), None) => list.push(item),
                    (None, _) => drop(list.pop()),
                }
            },
        };
        this.built_in("Vec", Form::Collection(list))
            .starts_as(Self::new)
            .schema
            .allow_clones::<F>();
    }
}

fn text(key: &Atom) -> Option<&str> {
    if let Atom::Text(text) = key { Some(text) } else { None }
}

macro_rules! maps {
    ($([$($generics:tt)*] $map:ty),*) => {$(
        /// Scripts go through its keys in sorted order.
        impl<K, F, $($generics)*> LuaNode for $map
        where
            K: Borrow<str> + From<String> + Ord + Hash + Clone + MaybeSend + 'static,
            F: LuaNode + Clone + MaybeSend,
        {
            fn describe(this: &mut Description<'_, Self>) {
                let map = Collection {
                    is_list: false,
                    item: this.schema.add::<F>(),
                    len: |map| cast::<Self>(map).len(),
                    keys: |map| {
                        let keys = cast::<Self>(map).keys();
                        let mut keys: Vec<_> = keys.map(|key| Atom::Text(key.borrow().into())).collect();
                        keys.sort_unstable();
                        keys
                    },
                    get: |map, key| Some(cast::<Self>(map).get_mut(text(key)?)? as &mut dyn Any),
                    set: |map, key, item| {
                        let (map, key) = (cast::<Self>(map), text(key).unwrap_or_default());
                        match item {
                            Some(item) => map.insert(key.to_owned().into(), unbox(item)),
                            None => map.remove(key),
                        };
                    },
                };
                this.built_in("Map", Form::Collection(map)).starts_as(Self::default);
                this.schema.allow_clones::<F>();
            }
        }
    )*};
}

maps!([] BTreeMap<K, F>, [S: BuildHasher + Default + Clone + MaybeSend + 'static] HashMap<K, F, S>);
