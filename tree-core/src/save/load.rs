//! Turns a saved list back into a tree. Nodes come in through `create`, so its rules hold for them.

use hashbrown::HashMap;

use super::node::SavedNode;
use super::{Detached, Loaded, sources};
use crate::builder::{Builder, Destination};
use crate::error::Error;
use crate::id::{NodeId, SlabKey};
use crate::name::checked_name;
use crate::storage::{Anchor, Place, Store, Vacancies};
use crate::tree::Tree;

type Node<T> = SavedNode<String, T>;

pub(super) fn tree<T>(saved: Loaded<T>) -> Result<Tree<T>, String> {
    let ids: Vec<_> = saved.nodes.iter().map(|node| node.id).collect();
    let retired = saved.retired.iter().map(|&key| NodeId::from_bits(key.into()).key).collect();
    let Loaded { vacant, reserved, first_generation, .. } = saved;
    let vacancies = Vacancies { vacant, reserved, retired, first_generation };
    let mut nodes = saved.nodes.into_iter();
    let root = nodes.next().ok_or("it has no root")?;
    if root.id.to_bits() != 0 || root.parent.is_some() || root.name.is_some() {
        let root = describe(&root);
        return Err(format!(
            "{root} comes first, and is not the root: #0v0 with no parent or name"
        ));
    }
    check_keys(&ids, &vacancies)?;

    let mut tree = Tree::from_store(Store::with_ids(&ids, &vacancies, root.value));
    let mut anchors = HashMap::new();
    for Detached { id, parent, previous: prev, next } in saved.detached {
        if anchors.insert(id, Anchor { parent, prev, next }).is_some() {
            return Err(format!("{id} is listed as detached twice"));
        }
    }
    let loaded = tree.build(|builder| {
        // Each detached subtree is built under the root, with its names apart, and then taken out.
        let mut tops = Vec::new();
        for node in nodes {
            let anchor = anchors.remove(&node.id);
            tops.extend(anchor.map(|anchor| (node.id.key, anchor)));
            add(builder, node, anchor.is_some()).map_err(Error::other)?;
        }
        for (top, anchor) in tops {
            builder.store_mut().detach(top);
            builder.store_mut().set_anchor(top, Some(anchor));
        }
        Ok(())
    });
    loaded.map_err(|error| error.message())?;
    if let Some(id) = anchors.keys().min() {
        return Err(format!(
            "{id} is listed as detached, and is not among the nodes after the root"
        ));
    }
    sources::load(tree.store_mut(), saved.sources, saved.links)?;
    Ok(tree)
}

/// Each key must be listed once, so no number in the file can ask for more memory than the file has.
fn check_keys(ids: &[NodeId], vacancies: &Vacancies) -> Result<(), String> {
    let (Vacancies { vacant, reserved, retired, .. }, count) =
        (vacancies, ids.len() + vacancies.len());
    if count > SlabKey::LIMIT {
        return Err(format!("it lists {count} indices, and a tree has at most {}", SlabKey::LIMIT));
    }
    let mut is_listed = vec![false; count];
    let retired = retired.iter().map(|&key| NodeId { key, generation: u32::MAX });
    for id in ids.iter().chain(vacant).chain(reserved).copied().chain(retired) {
        let key = id.key.number();
        match is_listed.get_mut(id.key.index()).map(|listed| std::mem::replace(listed, true)) {
            Some(false) => {}
            Some(true) => return Err(format!("{id:?} has the index {key}, which is listed twice")),
            None => {
                return Err(format!(
                    "{id:?} has the index {key}, but only {count} indices are listed, so one is missing"
                ));
            }
        }
    }
    Ok(())
}

fn add<T>(builder: &mut Builder<T>, node: Node<T>, is_detached: bool) -> Result<(), String> {
    let store = builder.store();
    let parent = match node.parent.map(|parent| (parent, store.key(parent))) {
        None if is_detached => Place::apart(node.id.key),
        Some(_) if is_detached => {
            return Err(format!("{} is detached, and has a parent", describe(&node)));
        }
        Some((_, Ok(parent))) => store.place(parent),
        Some((parent, Err(_))) => {
            let node = describe(&node);
            return Err(format!("{node} has the parent {parent:?}, which is no node before it"));
        }
        None => {
            return Err(format!(
                "{} has no parent, and is neither the root nor detached",
                describe(&node)
            ));
        }
    };
    let name = node.name.as_ref().map(checked_name).transpose();
    let created =
        name.and_then(|name| builder.create_node(Destination::under(parent), name, node.value));
    created.map(drop).map_err(|error| format!("node {:?}: {}", node.id, error.message()))
}

fn describe<T>(node: &Node<T>) -> String {
    format!("node {:?}{}", node.id, tree_shared::name_suffix(node.name.as_deref()))
}
