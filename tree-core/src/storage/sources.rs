//! The links of a tree, and its one copy of each source that they use.
//!
//! A link is a part of its node, as the value is: the journal saves it, and it stays with a deleted
//! node until that is freed.
//!
//! The values of a source are not shared between trees, since a tree that shared them would be
//! `Send` only if they were `Sync`. Only the [`Layout`] is, and its count of references tells when
//! no link, journal or template needs the values any more.

use std::sync::{Arc, Weak};

use hashbrown::HashMap;

use super::bits::KeySet;
use super::source::{Content, Layout, Link, Source, TOP};
use crate::id::{NodeId, SlabKey};

#[derive(Clone)]
enum Kept<T> {
    Content(Content<T>),
    /// An equal source stands for this one.
    SameAs(Weak<Layout>),
}

#[derive(Clone)]
pub(crate) struct Sources<T> {
    links: HashMap<SlabKey, Link>,
    /// The keys of `links`, which can be listed in order and tested quickly.
    linked: KeySet,
    /// By the address of each layout, which the weak reference keeps from being used again.
    kept: HashMap<usize, (Weak<Layout>, Kept<T>)>,
    /// For each template's name, the addresses of its versions, oldest first.
    versions: HashMap<String, Vec<usize>>,
    /// How many nodes of sources have been linked or unlinked since the last sweep.
    work: usize,
}

fn address(layout: &Arc<Layout>) -> usize {
    Arc::as_ptr(layout).addr()
}

impl<T> Default for Sources<T> {
    fn default() -> Self {
        let (links, linked, kept, versions, work) = Default::default();
        Self { links, linked, kept, versions, work }
    }
}

impl<T> Sources<T> {
    #[inline]
    pub(super) fn link(&self, key: SlabKey) -> Option<&Link> {
        self.linked.contains(key).then(|| &self.links[&key])
    }

    /// Returns every link in the order of the keys, also those of deleted nodes.
    pub(super) fn links(&self) -> impl Iterator<Item = (SlabKey, &Link)> {
        self.linked.iter().map(|key| (key, &self.links[&key]))
    }

    #[inline]
    pub(super) fn replace_link(&mut self, key: SlabKey, link: Option<Link>) -> Option<Link> {
        let old = if let Some(link) = link {
            self.linked.insert(key);
            self.links.insert(key, link)
        } else {
            self.linked.remove(key);
            self.links.remove(&key)
        };
        self.work += old.as_ref().map_or(0, |old| old.ids.len());
        old
    }

    /// Removes the links of nodes that are about to be freed.
    pub(super) fn unlink_all(&mut self, keys: &[SlabKey]) {
        for &key in keys {
            if self.linked.contains(key) {
                self.replace_link(key, None);
            }
        }
    }

    /// Returns the values of a source that a link uses.
    pub(crate) fn content(&self, layout: &Arc<Layout>) -> &Content<T> {
        match self.kept.get(&address(layout)) {
            Some((_, Kept::Content(content))) => content,
            _ => unreachable!("the source of a link is kept"),
        }
    }

    /// Returns the layout that a link to this source is to have, if the source is kept.
    #[inline]
    pub(crate) fn find(&self, layout: &Arc<Layout>) -> Option<Arc<Layout>> {
        match &self.kept.get(&address(layout))?.1 {
            Kept::Content(_) => Some(Arc::clone(layout)),
            Kept::SameAs(other) => other.upgrade(),
        }
    }

    /// Returns the versions of a template that are kept and may still be in use.
    pub(crate) fn versions(&self, name: &str) -> impl Iterator<Item = (Arc<Layout>, &Content<T>)> {
        let addresses = self.versions.get(name).into_iter().flatten();
        addresses.filter_map(|address| self.kept.get(address)).filter_map(|(layout, kept)| {
            match kept {
                Kept::Content(content) => Some((layout.upgrade()?, content)),
                Kept::SameAs(_) => None,
            }
        })
    }

    /// Keeps `source`, in place of any other values for its layout.
    pub(crate) fn keep(&mut self, Source { layout, content }: Source<T>) {
        self.work += layout.nodes.0.len();
        if let Some(name) = &layout.template {
            let versions = self.versions.entry_ref(name.as_str()).or_default();
            if !versions.contains(&address(&layout)) {
                versions.push(address(&layout));
            }
        }
        self.kept.insert(address(&layout), (Arc::downgrade(&layout), Kept::Content(content)));
    }

    /// Lets the kept source `equal` stand for that of `layout`.
    pub(crate) fn keep_as(&mut self, layout: &Arc<Layout>, equal: &Arc<Layout>) {
        let kept = Kept::SameAs(Arc::downgrade(equal));
        self.kept.insert(address(layout), (Arc::downgrade(layout), kept));
    }

    /// Takes out a source that a link uses. The caller must [keep](Self::keep) it again.
    pub(crate) fn take(&mut self, layout: &Arc<Layout>) -> Source<T> {
        match self.kept.remove(&address(layout)) {
            Some((_, Kept::Content(content))) => Source { layout: Arc::clone(layout), content },
            _ => unreachable!("the source of a link is kept"),
        }
    }

    /// Drops the sources that nothing uses, once that costs no more than the work done since the
    /// last time.
    #[inline]
    pub(crate) fn tidy(&mut self) {
        if self.work > self.kept.len() {
            self.sweep();
        }
    }

    pub(super) fn sweep(&mut self) {
        self.work = 0;
        let is_used = |(layout, _): &(Weak<Layout>, _)| layout.strong_count() > 0;
        self.versions.retain(|_, versions| {
            versions.retain(|address| self.kept.get(address).is_some_and(is_used));
            !versions.is_empty()
        });
        self.kept.retain(|_, kept| is_used(kept));
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.sweep();
        self.kept.shrink_to_fit();
        self.versions.shrink_to_fit();
        self.links.shrink_to_fit();
        self.linked.shrink_to_fit();
    }

    /// Converts the values of each source in use. `f` gets the ids of the source's first link.
    pub(super) fn map<U>(mut self, mut f: impl FnMut(NodeId, T) -> U) -> Sources<U> {
        let (mut mapped, mut layouts) = (Sources::default(), HashMap::new());
        let links: Vec<_> = self.links().map(|(key, link)| (key, link.clone())).collect();
        for (key, link) in links {
            debug_assert_eq!(link.ids[TOP as usize].key, key);
            let layout = layouts.entry(address(&link.layout)).or_insert_with(|| {
                let source = self.take(&link.layout).map(|at, it| f(link.ids[at as usize], it));
                let layout = Arc::clone(&source.layout);
                mapped.keep(source);
                layout
            });
            mapped.replace_link(key, Some(Link { layout: Arc::clone(layout), ..link }));
        }
        mapped
    }
}
