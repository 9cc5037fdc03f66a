//! Turns a saved list back into a tree. Nodes come in through `create`, so its rules hold for them.

use super::{Saved, SavedNode};
use crate::error::Error;
use crate::id::{NodeId, SlabKey};
use crate::message;
use crate::name::checked_name;
use crate::storage::{Among, Store, Vacancies};
use crate::tree::Tree;

type Node<T> = SavedNode<String, T>;

pub(super) fn tree<T>(saved: Saved<Vec<Node<T>>>) -> Result<Tree<T>, String> {
    let ids: Vec<_> = saved.nodes.iter().map(|node| node.id).collect();
    let retired = saved.retired.iter().map(|&key| NodeId::from_bits(key.into()).key).collect();
    let vacancies = Vacancies { vacant: saved.vacant, retired };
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
    let loaded = tree.build(|builder| {
        nodes.try_for_each(|node| add(builder.store_mut(), node)).map_err(Error::other)
    });
    loaded.map(|()| tree).map_err(|error| error.reason().to_string())
}

/// Each key must be listed once, so no number in the file can ask for more memory than the file has.
fn check_keys(ids: &[NodeId], Vacancies { vacant, retired }: &Vacancies) -> Result<(), String> {
    let count = ids.len() + vacant.len() + retired.len();
    if count > SlabKey::LIMIT {
        return Err(format!("it lists {count} indices, and a tree has at most {}", SlabKey::LIMIT));
    }
    let mut is_listed = vec![false; count];
    let retired = retired.iter().map(|&key| NodeId { key, generation: u32::MAX });
    for id in ids.iter().chain(vacant).copied().chain(retired) {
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

fn add<T>(store: &mut Store<T>, node: Node<T>) -> Result<(), String> {
    let parent = match node.parent.map(|parent| (parent, store.key(parent))) {
        Some((_, Ok(parent))) => store.place(parent),
        Some((parent, Err(_))) => {
            let node = describe(&node);
            return Err(format!("{node} has the parent {parent:?}, which is no node before it"));
        }
        None => return Err(format!("{} has no parent, and is not the root", describe(&node))),
    };
    let created = node.name.as_ref().map(checked_name).transpose().and_then(|name| {
        let created = store.create(parent, Among::Last, name, node.value);
        message::unless_refused(store, parent.scope, created)
    });
    created.map(drop).map_err(|error| format!("node {:?}: {}", node.id, error.reason()))
}

fn describe<T>(node: &Node<T>) -> String {
    format!("node {:?}{}", node.id, tree_shared::name_suffix(node.name.as_deref()))
}
