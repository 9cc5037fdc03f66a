//! The slots that hold no node, which a saved tree lists so that stale ids stay stale.

use super::Store;
use super::nodes::Nodes;
use crate::id::{NodeId, Slot};

#[derive(Default)]
pub(crate) struct Vacancies {
    /// For each free slot, the id that its next node will get.
    pub(crate) vacant: Vec<NodeId>,
    /// The slots whose stamps have run out.
    pub(crate) retired: Vec<Slot>,
}

impl<T> Store<T> {
    /// The slots without a live node. A detached node counts as freed.
    pub(crate) fn vacancies(&self) -> Vacancies {
        let mut vacancies = Vacancies::default();
        for id in self.nodes.ids().filter(|&id| self.slot(id).is_err()) {
            match id.stamp.checked_add(self.nodes.is_occupied(id.slot).into()) {
                Some(stamp) => vacancies.vacant.push(NodeId { stamp, ..id }),
                None => vacancies.retired.push(id.slot),
            }
        }
        vacancies
    }

    /// A store whose root and next nodes get `ids`, in order. Together with the vacancies, those
    /// must have each slot below their number once, the root's first.
    pub(crate) fn dealing(ids: &[NodeId], vacancies: &Vacancies, root: T) -> Self {
        let to_come = ids.iter().chain(&vacancies.vacant).copied();
        Self::planted(Nodes::dealing(to_come, &vacancies.retired), root)
    }
}
