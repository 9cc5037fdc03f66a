//! Turns a saved list back into a tree. Nodes come in through `create`, so its rules hold for them.

use super::{Saved, SavedNode};
use crate::error::Error;
use crate::id::{NodeId, Slot};
use crate::message;
use crate::name::checked_name;
use crate::storage::{Among, Store, Vacancies};
use crate::tree::Tree;

type Node<T> = SavedNode<String, T>;

pub(super) fn tree<T>(saved: Saved<Vec<Node<T>>>) -> Result<Tree<T>, String> {
    let ids: Vec<_> = saved.nodes.iter().map(|node| node.id).collect();
    let retired = saved.retired.iter().map(|&slot| NodeId::from_bits(slot.into()).slot).collect();
    let vacancies = Vacancies { vacant: saved.vacant, retired };
    let mut nodes = saved.nodes.into_iter();
    let root = nodes.next().ok_or("it has no root")?;
    if root.id.to_bits() != 0 || root.parent.is_some() || root.name.is_some() {
        let root = describe(&root);
        return Err(format!(
            "{root} comes first, and is not the root: #0v0 with no parent or name"
        ));
    }
    check_slots(&ids, &vacancies)?;

    let mut tree = Tree::from_store(Store::with_ids(&ids, &vacancies, root.value));
    let loaded = tree.build(|builder| {
        nodes.try_for_each(|node| add(builder.store_mut(), node)).map_err(Error::other)
    });
    loaded.map(|()| tree).map_err(|error| error.reason().to_string())
}

/// Each slot must be listed once, so no number in the file can ask for more memory than the file has.
fn check_slots(ids: &[NodeId], Vacancies { vacant, retired }: &Vacancies) -> Result<(), String> {
    let count = ids.len() + vacant.len() + retired.len();
    if count > Slot::LIMIT {
        return Err(format!("it lists {count} slots, and a tree has at most {}", Slot::LIMIT));
    }
    let mut is_listed = vec![false; count];
    let retired = retired.iter().map(|&slot| NodeId { slot, generation: u32::MAX });
    for id in ids.iter().chain(vacant).copied().chain(retired) {
        let slot = id.slot.number();
        match is_listed.get_mut(id.slot.index()).map(|listed| std::mem::replace(listed, true)) {
            Some(false) => {}
            Some(true) => return Err(format!("{id:?} is in slot {slot}, which is listed twice")),
            None => {
                return Err(format!(
                    "{id:?} is in slot {slot}, but only {count} slots are listed, so one is missing"
                ));
            }
        }
    }
    Ok(())
}

fn add<T>(store: &mut Store<T>, node: Node<T>) -> Result<(), String> {
    let parent = match node.parent.map(|parent| (parent, store.slot(parent))) {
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
