//! Copy and paste that keeps the references inside a subtree.

use hashbrown::HashMap;

use super::{Editor, Position};
use crate::builder::{Builder, Prefab};
use crate::error::Result;
use crate::id::NodeId;
use crate::map_ids::MapIds;
use crate::message;
use crate::name::{AsName, Name, NameKey, checked_name};
use crate::path::AsPath;
use crate::storage::{Among, Place, Preorder};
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
    /// Parents first, and siblings in order.
    nodes: Vec<Copied<T>>,
    /// The index of each node, by the id of its original.
    index_of: HashMap<NodeId, usize>,
}

#[derive(Clone)]
struct Copied<T> {
    /// `None` for the top.
    parent: Option<usize>,
    name: Option<Name>,
    value: T,
}

impl<T: Clone> Tree<T> {
    /// Copies the node at `top`, with its name and all that is below it, for [`Editor::paste`].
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
        let (store, mut walk) = (self.store(), Preorder::new(self.resolve(&top)?));
        let (mut nodes, mut index_of) = (Vec::new(), HashMap::new());
        while let Some(key) = walk.next(store) {
            let parent = store.parent(key).and_then(|it| index_of.get(&store.id(it)).copied());
            index_of.insert(store.id(key), nodes.len());
            let (name, value) = (store.name(key).cloned(), store.value(key).clone());
            nodes.push(Copied { parent, name, value });
        }
        Ok(Subtree { nodes, index_of })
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

    fn name(&self) -> Option<Name> {
        self.nodes[0].name.clone()
    }

    /// Creates the nodes, in a transaction that the caller has opened. Returns the top.
    #[track_caller]
    fn create(
        &self,
        builder: &mut Builder<T>,
        (at, among): (Place, Among),
        mut top_name: Option<Name>,
    ) -> Result<NodeId> {
        let (store, mut ids) = (builder.store_mut(), Vec::<NodeId>::new());
        for node in &self.nodes {
            let (at, among, name) = match node.parent {
                Some(parent) => (store.place(ids[parent].key), Among::Last, node.name.clone()),
                None => (at, among, top_name.take()),
            };
            let created = store.create(at, among, name, node.value.clone());
            ids.push(message::unless_refused(store, at.scope, created)?);
        }
        let mut map = |id| self.index_of.get(&id).map_or(id, |&index| ids[index]);
        ids.iter().for_each(|id| store.value_mut_unnoted(id.key).map_ids(&mut map));
        Ok(ids[0])
    }
}

#[diagnostic::do_not_recommend]
impl<T: Clone + MapIds> Prefab<T> for &Subtree<T> {
    #[track_caller]
    fn mount_into(self, builder: &mut Builder<T>) -> Result<()> {
        self.create(builder, (builder.place(), Among::Last), self.name()).map(drop)
    }
}

impl<T> std::fmt::Debug for Subtree<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let name = self.nodes[0].name.as_ref().map(Name::as_str);
        f.debug_struct("Subtree")
            .field("name", &name)
            .field("len", &self.nodes.len())
            .finish_non_exhaustive()
    }
}

impl<T: Clone + MapIds> Editor<'_, T> {
    /// Creates the nodes of `subtree` at `position`, and returns the top. The top has the name of
    /// its original, if that had one.
    ///
    /// ```
    /// use tree_core::editor::Position;
    ///
    /// let mut tree = tree_core::scene!({ create(orc = "green"); create(camp) })?;
    /// let (orc, camp) = (tree.copy("orc")?, tree.find("camp")?);
    /// tree.edit(|editor| editor.paste(Position::LastIn(camp), &orc))?;
    /// assert_eq!(tree["camp.orc"], "green");
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`create`](Self::create), and [`DuplicateName`](crate::ErrorKind::DuplicateName) if
    /// the scope has a name that the copy brings.
    #[track_caller]
    pub fn paste(&mut self, position: Position, subtree: &Subtree<T>) -> Result<NodeId> {
        self.paste_with_name(position, subtree.name(), subtree)
    }

    /// Like [`paste`](Self::paste), and gives the top this name.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = 30, { create(club) }) })?;
    /// let (orc, last) = (tree.copy("orc")?, tree_core::editor::Position::LastIn(tree.root()));
    /// tree.edit(|editor| editor.paste_as(last, "chief", &orc))?;
    /// assert!(tree.contains("chief.club"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`create_named`](Self::create_named).
    #[track_caller]
    pub fn paste_as(
        &mut self,
        position: Position,
        name: impl AsName,
        subtree: &Subtree<T>,
    ) -> Result<NodeId> {
        self.paste_with_name(position, Some(checked_name(&name)?), subtree)
    }

    /// Pastes a copy of `id` right after it, and returns the copy.
    ///
    /// The copy of a node named `orc` or `orc_2` is named `orc_2`, `orc_3` and so on, whichever is
    /// the first that is free. The copy of an anonymous node is anonymous.
    ///
    /// ```
    /// let mut tree = tree_core::scene!({ create(orc = "green") })?;
    /// let copy = tree.edit(|editor| editor.duplicate(editor.find("orc")?))?;
    /// assert_eq!(tree.name(copy), Some("orc_2"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Root`](crate::ErrorKind::Root) for the root, and
    /// [`DuplicateName`](crate::ErrorKind::DuplicateName) for an anonymous node with names below it.
    #[track_caller]
    pub fn duplicate(&mut self, id: NodeId) -> Result<NodeId> {
        self.parent_of("duplicate", id)?;
        let name = self.name(id).map(|name| checked_name(&self.free_name_like(id, name)));
        self.paste_with_name(Position::After(id), name.transpose()?, &self.copy(id)?)
    }

    fn free_name_like(&self, id: NodeId, name: &str) -> String {
        let numbered = name.rsplit_once('_').filter(|(_, end)| end.parse::<u32>().is_ok());
        let (stem, scope) = (numbered.map_or(name, |(stem, _)| stem), self.store().scope(id.key));
        let is_free = |name: &String| {
            NameKey::new(name).and_then(|it| self.store().find(scope, it)).is_none()
        };
        (2..u32::MAX).map(|number| format!("{stem}_{number}")).find(is_free).unwrap_or_default()
    }

    #[track_caller]
    fn paste_with_name(
        &mut self,
        position: Position,
        name: Option<Name>,
        subtree: &Subtree<T>,
    ) -> Result<NodeId> {
        let place = self.tree.settled().locate(position)?;
        let mut builder = self.tree.builder().guard();
        builder.begin()?;
        let top = subtree.create(&mut builder, place, name)?;
        builder.commit();
        Ok(top)
    }
}
