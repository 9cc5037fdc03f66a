//! How an instance differs from its template, and taking that back.

use std::sync::Arc;

use hashbrown::HashMap;

use super::merge::Merge;
use super::plan::with_ids;
use super::report::Report;
use crate::editor::{Editor, Position, longest_rising};
use crate::error::{ErrorKind, Result};
use crate::id::{NodeId, SlabKey};
use crate::map_ids::MapIds;
use crate::message;
use crate::name::Name;
use crate::path::AsPath;
use crate::storage::{At, Link, LinkKind, PerNode, Preorder, Source, Store, TOP};
use crate::tree::Tree;

/// An instance's nodes, beside those that its template has.
struct Instance<'a, T> {
    store: &'a Store<T>,
    link: &'a Link,
    /// The instance's live nodes, each with its number in the template.
    members: HashMap<SlabKey, At>,
}

#[track_caller]
fn link_of<'a, T>(store: &'a Store<T>, verb: &str, key: SlabKey) -> Result<&'a Link> {
    match store.source_link(key).filter(|link| link.layout.template.is_some()) {
        Some(link) => Ok(link),
        None => Err(message::cannot(
            store,
            ErrorKind::Other,
            verb,
            key,
            "it is not an instance of a template",
        )),
    }
}

/// Returns the name that the instance's node `at` should have.
fn name_in(link: &Link, at: At) -> Option<&Name> {
    link.layout.nodes[at].name.as_ref().filter(|_| link.kind != LinkKind::NamelessInstance)
}

impl<'a, T> Instance<'a, T> {
    fn new(store: &'a Store<T>, link: &'a Link) -> Self {
        let members =
            link.ids.iter().zip(TOP..).filter_map(|(&id, at)| Some((store.key(id).ok()?, at)));
        Self { store, link, members: members.collect() }
    }

    fn key(&self, at: At) -> Option<SlabKey> {
        self.store.key(self.link.ids[at as usize]).ok().filter(|key| self.members.contains_key(key))
    }

    fn has_own_parent(&self, key: SlabKey, at: At) -> bool {
        self.store
            .parent(key)
            .is_some_and(|it| Some(it) == self.key(self.link.layout.nodes[at].parent))
    }

    /// Returns for each node whether it is under its parent, and need not move to be in order there.
    fn in_order(&self) -> PerNode<bool> {
        let mut is_in_order = PerNode::new(&self.link.layout, false);
        for (parent, at) in &self.members {
            let children =
                self.store.children(*parent).filter_map(|key| self.members.get(&key).copied());
            let children: Vec<_> = children
                .filter(|&it| it != TOP && self.link.layout.nodes[it].parent == *at)
                .collect();
            children
                .iter()
                .zip(longest_rising(&children))
                .for_each(|(&it, is)| is_in_order[it] = is);
        }
        is_in_order
    }

    /// Returns the members and all nodes below them, parents first.
    fn with_descendants(&self) -> Vec<SlabKey> {
        let (mut seen, mut runs) = (hashbrown::HashSet::new(), Vec::new());
        for top in (0..self.link.layout.len()).filter_map(|at| self.key(at)) {
            let (mut walk, mut run) = (Preorder::new(top), Vec::new());
            while let Some(key) = walk.current() {
                let is_new = seen.insert(key);
                run.extend(is_new.then_some(key));
                walk.advance(self.store, is_new);
            }
            runs.push(run);
        }
        // A later walk may have passed above an earlier one, but never below it.
        runs.into_iter().rev().flatten().collect()
    }
}

impl<T: Merge + MapIds> Tree<T> {
    /// Returns how the instance at `path` differs from its template, as the changes that would turn
    /// a fresh mount into it.
    ///
    /// | List | Has the nodes |
    /// | --- | --- |
    /// | [`updated`](Report::updated) | with an override, the instance's own node among them |
    /// | [`created`](Report::created) | that are below the instance's nodes, and are not the template's |
    /// | [`deleted`](Report::deleted) | of the template that the instance lacks |
    /// | [`moved`](Report::moved), [`renamed`](Report::renamed) | with another place or another name |
    ///
    /// ```
    /// let lamp = tree_core::live::Template::new("lamp", &tree_core::scene!({ create(bulb = 60) })?)?;
    /// let mut tree = tree_core::scene!({ create(porch, { mount(&lamp) }) })?;
    /// tree["porch.bulb"] = 100;
    /// assert_eq!(tree.overrides("porch")?.updated(), [tree.find("porch.bulb")?]);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`find`](Self::find), and [`Other`](ErrorKind::Other) if the node is not an instance.
    #[track_caller]
    pub fn overrides(&self, path: impl AsPath) -> Result<Report> {
        let (store, mut report) = (self.store(), Report::default());
        let link = link_of(store, "list the overrides of", self.resolve(&path)?)?;
        let (instance, content) =
            (Instance::new(store, link), store.sources().content(&link.layout));
        let is_in_order = instance.in_order();
        for (at, &id) in (TOP..).zip(&*link.ids) {
            let describe = || super::report::describe(&link.layout, at);
            let Some(key) = instance.key(at) else {
                report.deleted.push(id, describe);
                continue;
            };
            if at != TOP && !is_in_order[at] {
                report.moved.push(id, describe);
            }
            if at != TOP && store.name(key) != name_in(link, at) {
                report.renamed.push(id, describe);
            }
            if !store.value(key).is_same(&with_ids(content, at, |id| Link::game_id(&link.ids, id)))
            {
                report.updated.push(id, describe);
            }
        }
        for key in
            instance.with_descendants().into_iter().filter(|it| !instance.members.contains_key(it))
        {
            report.created.push(store.id(key), || message::node(store, key));
        }
        Ok(report)
    }

    /// Returns the value that the node at `path` has in the template that made it. An inspector
    /// compares the two to mark the overridden fields, and writes a field back to revert it.
    ///
    /// Returns `None` for a node that no template made, such as the one that a template was mounted on.
    /// It may search all instances.
    ///
    /// ```
    /// let lamp = tree_core::live::Template::new("lamp", &tree_core::scene!({ create(bulb = 60) })?)?;
    /// let mut tree = tree_core::scene!({ create(porch, { mount(&lamp) }) })?;
    /// tree["porch.bulb"] = 100;
    /// assert_eq!((tree.template_value("porch.bulb"), tree.template_value("porch")), (Some(60), None));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn template_value(&self, path: impl AsPath) -> Option<T> {
        let store = self.store();
        let id = store.id(self.follow(&path)?);
        let above = self.ancestors(id).filter_map(|it| store.source_link(it.key));
        let links = above.chain(store.source_links());
        links.filter(|link| link.layout.template.is_some()).find_map(|link| {
            let (at, _) = (TOP..).zip(&*link.ids).skip(1).find(|(_, it)| **it == id)?;
            let content = store.sources().content(&link.layout);
            Some(with_ids(content, at, |id| Link::game_id(&link.ids, id)).into_owned())
        })
    }
}

impl<T> Editor<'_, T> {
    /// Makes the instance `id` plain nodes, which no reload changes. It frees a node from its `Live` too.
    ///
    /// ```
    /// let lamp = tree_core::live::Template::new("lamp", &tree_core::scene!({ create(bulb = 60) })?)?;
    /// let mut tree = tree_core::scene!({ create(porch, { mount(&lamp) }) })?;
    /// tree.edit(|editor| editor.unlink(editor.find("porch")?))?;
    /// assert!(tree.template_of("porch").is_none() && tree.contains("porch.bulb"));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Other`](ErrorKind::Other) if the node follows no source.
    #[track_caller]
    pub fn unlink(&mut self, id: NodeId) -> Result<()> {
        let key = self.key(id)?;
        if self.store().source_link(key).is_none() {
            link_of(self.store(), "unlink", key)?;
        }
        self.store_mut().set_source_link(key, None);
        Ok(())
    }
}

impl<T: Merge + MapIds> Editor<'_, T> {
    /// Takes back all [overrides](Tree::overrides) of the instance `id`, but for the value of that
    /// node itself, which holds the instance's place in the world.
    ///
    /// The instance's nodes keep their ids, and those that were deleted are created anew. Any other
    /// node below them is deleted, and a template that was mounted on one of them is unlinked.
    ///
    /// ```
    /// let lamp = tree_core::live::Template::new("lamp", &tree_core::scene!({ create(bulb = 60) })?)?;
    /// let mut tree = tree_core::scene!({ create(porch, { mount(&lamp) }) })?;
    /// tree["porch.bulb"] = 100;
    /// tree.edit(|editor| editor.revert(editor.find("porch")?))?;
    /// assert_eq!(tree["porch.bulb"], 60);
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Other`](ErrorKind::Other) if the node is not an instance.
    /// [`DuplicateName`](ErrorKind::DuplicateName) if it is anonymous, and a node beside it has taken
    /// one of its names.
    #[track_caller]
    pub fn revert(&mut self, id: NodeId) -> Result<()> {
        let key = self.key(id)?;
        let link = link_of(self.store(), "revert", key)?.clone();
        let reverted = self.all_or_nothing(|editor| {
            editor.with_source(&link.layout, |editor, source| {
                let ids = editor.revert_structure(&link, source)?;
                editor.revert_values(&link, source, &ids);
                let store = editor.store_mut();
                // What another source had built on one of these nodes is gone now.
                for id in &ids[1..] {
                    if store.source_link(id.key).is_some() {
                        store.set_source_link(id.key, None);
                    }
                }
                store.set_source_link(key, Some(Link { ids, ..link.clone() }));
                Ok(())
            })
        });
        match reverted {
            Ok(()) => Ok(()),
            Err(error) => Err(error.at_caller()),
        }
    }

    /// Returns the instance's ids afterwards.
    fn revert_structure(&mut self, link: &Link, source: &Source<T>) -> Result<Arc<[NodeId]>> {
        let (layout, mut ids) = (&link.layout, link.ids.to_vec());
        // A node in a bag comes back too, with all that is below it.
        let is_in_bag = PerNode(ids.iter().map(|&id| self.store().anchor(id).is_some()).collect());
        for at in (1..layout.len()).filter(|&at| is_in_bag[at]) {
            self.store_mut().restore_apart(ids[at as usize].key);
        }
        let store = self.store();
        let mut instance = Instance::new(store, link);
        // A node that the instance has been moved into cannot go back below it.
        self.ancestors(ids[0]).for_each(|above| _ = instance.members.remove(&above.key));
        let (mut is_member, mut strays) = (PerNode::new(layout, false), Vec::new());
        for key in instance.with_descendants() {
            match instance.members.get(&key) {
                Some(&at) => {
                    is_member[at] = true;
                    let is_right =
                        instance.has_own_parent(key, at) && store.name(key) == name_in(link, at);
                    strays.extend(
                        (at != TOP && (is_in_bag[at] || !is_right)).then_some((key, Some(at))),
                    );
                }
                None if store.parent(key).is_some_and(|it| instance.members.contains_key(&it)) => {
                    strays.push((key, None));
                }
                None => {}
            }
        }
        let is_in_order = instance.in_order();

        // With every stray node out of the way, no name can clash while they are put back.
        for &(key, at) in strays.iter().rev() {
            match at {
                Some(_) => self.builder().detach_node(key)?,
                None => self.builder().delete_node(key)?,
            }
        }
        for parent in 0..layout.len() {
            let mut position = Position::FirstIn(ids[parent as usize]);
            for at in layout.children(parent) {
                let (id, name) = (&mut ids[at as usize], name_in(link, at).cloned());
                if !is_member[at] {
                    *id = self.insert(position, name, source.content.values[at].clone())?;
                } else if !self.contains(*id) {
                    self.builder().rename_node(id.key, name)?;
                    self.restore_at(*id, position)?;
                } else if !is_in_order[at] {
                    self.move_to(*id, position)?;
                }
                position = Position::After(*id);
            }
        }
        Ok(ids.into())
    }

    fn revert_values(&mut self, old: &Link, source: &Source<T>, ids: &[NodeId]) {
        let store = self.store_mut();
        for (at, id) in (TOP..).zip(ids).skip(1) {
            let wanted = with_ids(&source.content, at, |id| Link::game_id(ids, id));
            if *id != old.ids[at as usize] {
                *store.value_mut_unnoted(id.key) = wanted.into_owned();
            } else if !store.value(id.key).is_same(&wanted) {
                let current = store.value(id.key).clone();
                store.saved_value_mut(id.key).merge(&current, &wanted);
            }
        }
        // The instance's own value may refer to a node that has been created anew.
        let renewed: HashMap<_, _> =
            old.ids.iter().zip(ids).filter(|(old, new)| old != new).collect();
        if !renewed.is_empty() {
            store
                .saved_value_mut(ids[0].key)
                .map_ids(&mut |id| renewed.get(&id).map_or(id, |&&new| new));
        }
    }
}
