//! Copies of nodes, whose ids refer to each other and not to the originals.

use std::fmt;

use hashbrown::HashMap;

use crate::builder::{Builder, Destination, Prefab};
use crate::error::Result;
use crate::id::{NodeId, SlabKey};
use crate::map_ids::MapIds;
use crate::name::Name;
use crate::path::AsPath;
use crate::tree::Tree;

/// A copy of a node and all that is below it, from [`Tree::copy`].
///
/// Each paste creates new nodes. An id in a value that referred to a copied node then refers to
/// that node's new copy, and any other id stays as it is. A `&Subtree` is also a [`Prefab`], which
/// pastes it as the last child of the current node.
///
/// ```
/// use tree_core::editor::Position;
///
/// // Each value is the node that it looks at.
/// let mut tree = tree_core::scene!({
///     create(owl = None, |owl| *owl = Some(create(chick = None)));
/// })?;
/// let owl = tree.copy("owl")?;
/// tree.edit(|editor| editor.paste_as(Position::LastIn(editor.root()), "twin", &owl))?;
/// assert_eq!(tree["twin"], Some(tree.find("twin.chick")?));
/// # Ok::<(), tree_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Subtree<T> {
    /// Depth first.
    nodes: Vec<Copied<T>>,
    /// The index of each node, by the id of its original.
    index_of: HashMap<NodeId, usize>,
}

#[derive(Clone)]
struct Copied<T> {
    /// 0 for the top.
    depth: usize,
    name: Option<Name>,
    value: T,
}

impl<T: Clone> Tree<T> {
    /// Copies the node at `top`, with its name and all that is below it, for
    /// [`Editor::paste`](crate::editor::Editor::paste).
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = "green"); create(camp) })?;
    /// let orc = tree.copy("orc")?;
    /// tree_core::scene!(tree, { with(camp, { mount(&orc) }) })?;
    /// assert_eq!(tree["camp.orc"], "green");
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find).
    #[track_caller]
    pub fn copy(&self, top: impl AsPath) -> Result<Subtree<T>> {
        let (store, mut nodes, mut index_of) = (self.store(), Vec::new(), HashMap::new());
        for (depth, key) in store.with_depths(self.resolve(&top)?) {
            index_of.insert(store.id(key), nodes.len());
            let (name, value) = (store.name(key).cloned(), store.value(key).clone());
            nodes.push(Copied { depth, name, value });
        }
        Ok(Subtree { nodes, index_of })
    }
}

impl<T> Subtree<T> {
    pub(crate) fn name(&self) -> Option<&Name> {
        self.nodes[0].name.as_ref()
    }
}

impl<T: Clone + MapIds> Subtree<T> {
    /// Replaces each id that refers to a node outside the copy with a stale id.
    ///
    /// Call it before you paste into another tree, where such an id could mean an unrelated node.
    ///
    /// ```
    /// use tree_core::{NodeId, Tree, scene};
    ///
    /// let world = scene!({ let hero = create(hero = None); create(wolf = Some(hero)) })?;
    /// let mut wolf = world.copy("wolf")?;
    /// wolf.forget_outside_ids();
    /// let zoo: Tree<Option<NodeId>> = scene!({ create(keeper); mount(&wolf) })?;
    /// assert!(zoo["wolf"].is_some_and(|prey| !zoo.contains(prey)));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    pub fn forget_outside_ids(&mut self) {
        let mut map = |id| if self.index_of.contains_key(&id) { id } else { NodeId::NOWHERE };
        self.nodes.iter_mut().for_each(|node| node.value.map_ids(&mut map));
    }

    /// Creates the nodes, in a transaction that the caller has opened. Returns the top.
    #[track_caller]
    pub(crate) fn paste(
        &self,
        builder: &mut Builder<T>,
        to: Destination,
        mut top_name: Option<Name>,
    ) -> Result<NodeId> {
        let nodes = self.nodes.iter().map(|Copied { depth, name, value }| {
            (*depth, if *depth == 0 { top_name.take() } else { name.clone() }, value.clone())
        });
        let copies = builder.create_nodes(to, nodes)?;
        builder.map_ids_in(&copies, |id| self.index_of.get(&id).map_or(id, |&at| copies[at]));
        Ok(copies[0])
    }
}

#[diagnostic::do_not_recommend]
impl<T: Clone + MapIds> Prefab<T> for &Subtree<T> {
    #[track_caller]
    fn mount_into(self, builder: &mut Builder<T>) -> Result<()> {
        self.paste(builder, builder.here(), self.name().cloned()).map(drop)
    }
}

impl<T> fmt::Debug for Subtree<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Subtree")
            .field("name", &self.name().map(Name::as_str))
            .field("len", &self.nodes.len())
            .finish_non_exhaustive()
    }
}

/// Clones the root's children, with their names and subtrees.
///
/// In the cloned values, the id of a node becomes that of its clone, and the root's id becomes that
/// of the current node. The id of a deleted or detached node becomes a stale one.
#[diagnostic::do_not_recommend]
impl<T: Clone + MapIds> Prefab<T> for &Tree<T> {
    #[track_caller]
    fn mount_into(self, builder: &mut Builder<T>) -> Result<()> {
        let (store, top) = (self.store(), builder.id());
        let originals = || store.with_depths(SlabKey::ROOT).skip(1);
        let nodes = originals()
            .map(|(depth, key)| (depth - 1, store.name(key).cloned(), store.value(key).clone()));
        let copies = builder.create_nodes(builder.here(), nodes)?;
        // Most values hold no id, so the map is made only once one turns up.
        let mut copy_of = None::<HashMap<SlabKey, NodeId>>;
        let pair_up = || originals().map(|(_, key)| key).zip(copies.iter().copied()).collect();
        builder.map_ids_in(&copies, |id| match store.key(id) {
            Ok(SlabKey::ROOT) => top,
            Ok(key) => copy_of.get_or_insert_with(pair_up)[&key],
            Err(_) if store.has_given_out(id) => NodeId::NOWHERE,
            Err(_) => id,
        });
        Ok(())
    }
}

impl<T: MapIds> Builder<T> {
    /// Replaces the ids in the values of `nodes`, which the open transaction has created.
    fn map_ids_in(&mut self, nodes: &[NodeId], mut map: impl FnMut(NodeId) -> NodeId) {
        let store = self.store_mut();
        nodes.iter().for_each(|id| store.value_mut_unnoted(id.key).map_ids(&mut map));
    }
}
