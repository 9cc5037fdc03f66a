//! Brings links up to a new source, in one transaction. `Live` and templates both come through here.

use std::borrow::Cow;
use std::sync::Arc;

use hashbrown::HashSet;

use super::merge::Merge;
use super::plan::Plan;
use super::reload::Reload;
use super::report::Report;
use super::rescued::Rescued;
use crate::editor::Editor;
use crate::error::Result;
use crate::id::{NodeId, SlabKey};
use crate::map_ids::MapIds;
use crate::storage::{Layout, Link, Source, TOP};

/// What the links of one transaction have in common.
#[derive(Default)]
pub(super) struct Update {
    pub(super) report: Report,
    written: Vec<NodeId>,
}

impl<T> Editor<'_, T> {
    /// Passes `f` the source of `layout`, which the tree keeps, beside the editor.
    pub(super) fn with_source<R>(
        &mut self,
        layout: &Arc<Layout>,
        f: impl FnOnce(&mut Self, &mut Source<T>) -> R,
    ) -> R {
        let source = self.store_mut().sources_mut().take(layout);
        let (editor, source) = &mut *scopeguard::guard((self, source), |(editor, source)| {
            editor.store_mut().sources_mut().keep(source);
        });
        f(editor, source)
    }
}

impl Update {
    /// Updates `links`, which all have the source `old`. They get the layout `kept_as`, under which
    /// the tree must keep `new` by the commit. Returns whether the source has changed.
    #[track_caller]
    pub(super) fn run<T: Merge + MapIds>(
        &mut self,
        editor: &mut Editor<'_, T>,
        links: &[Link],
        (old, new): (&mut Source<T>, &Source<T>),
        kept_as: &Arc<Layout>,
    ) -> Result<bool> {
        let mut plan = Plan::new(old, new);
        if plan.is_unchanged && plan.to_merge.is_empty() {
            return Ok(false);
        }
        let (in_tree, in_bags): (Vec<_>, Vec<_>) =
            links.iter().partition(|link| editor.store().has_live(link.ids[TOP as usize]));
        self.update_links(editor, &in_tree, &plan, kept_as)?;

        // Only nodes in the tree can be created, moved and deleted. So an instance in a bag is taken
        // out for as long as that lasts. The others come first, since to them a bag must stay one.
        let bags = if plan.has_same_nodes { Vec::new() } else { detached_tops(editor, &in_bags) };
        let anchors: Vec<_> =
            bags.iter().map(|&top| editor.store().anchor(editor.store().id(top))).collect();
        bags.iter().for_each(|&top| editor.store_mut().restore_apart(top));
        self.update_links(editor, &in_bags, &plan, kept_as)?;
        for (top, anchor) in bags.into_iter().zip(anchors) {
            editor.store_mut().detach(top);
            editor.store_mut().set_anchor(top, anchor);
        }

        let (is_unchanged, to_merge) = (plan.is_unchanged, std::mem::take(&mut plan.to_merge));
        drop(plan);
        // The links keep the old source then, and a revert must find the new `#[merge(source)]` fields in it.
        for at in to_merge.into_iter().filter(|_| is_unchanged) {
            old.content.may_hold_ids[at] |= new.content.may_hold_ids[at];
            old.content.values[at].merge(&new.content.values[at], &new.content.values[at]);
        }
        Ok(!is_unchanged)
    }

    #[track_caller]
    fn update_links<T: Merge + MapIds>(
        &mut self,
        editor: &mut Editor<'_, T>,
        links: &[&Link],
        plan: &Plan<'_, T>,
        kept_as: &Arc<Layout>,
    ) -> Result<()> {
        let mut rescued = Rescued::default();
        for link in links {
            let top = link.ids[TOP as usize];
            // The reload of another instance may have dropped this one's node.
            if !editor.store().is_kept(top) {
                continue;
            }
            let mut reload = Reload {
                editor,
                plan,
                report: &mut self.report,
                written: &mut self.written,
                rescued: &mut rescued,
                link,
                matching: Cow::Borrowed(&plan.matching),
                adopted: Vec::new(),
                new_ids: Arc::clone(&link.ids),
            };
            if !plan.has_same_nodes {
                reload.place_nodes()?;
                reload.drop_nodes()?;
            }
            reload.merge_values();
            if !plan.is_unchanged {
                let link =
                    Link { layout: Arc::clone(kept_as), ids: reload.new_ids, kind: link.kind };
                editor.store_mut().set_source_link(top.key, Some(link));
            }
        }
        rescued.put_in_place(editor, &mut self.written);
        Ok(())
    }

    /// Notes the writes. That comes last, so that a reload which fails shows a renderer nothing.
    pub(super) fn finish<T>(self, editor: &mut Editor<'_, T>) -> Report {
        let store = editor.store_mut();
        self.written.iter().for_each(|id| store.note_write(id.key));
        self.report
    }
}

/// Returns the tops of the detached subtrees that hold the nodes of `links`.
fn detached_tops<T>(editor: &Editor<'_, T>, links: &[&Link]) -> Vec<SlabKey> {
    let (store, mut seen, mut tops) = (editor.store(), HashSet::new(), Vec::new());
    for id in links.iter().map(|link| link.ids[TOP as usize]).filter(|&id| store.is_kept(id)) {
        let lineage = std::iter::successors(Some(id.key), |&key| store.parent(key));
        let last = lineage.take_while(|&key| seen.insert(key)).last();
        tops.extend(last.filter(|&key| store.parent(key).is_none()));
    }
    tops
}
