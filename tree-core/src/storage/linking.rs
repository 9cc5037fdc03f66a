//! Reading and changing the link of a node to its source.

use hashbrown::HashSet;

use super::journal::Note;
use super::mark::Part;
use super::source::{Link, LinkKind, TOP};
use super::sources::Sources;
use super::store::Store;
use crate::id::{NodeId, SlabKey};

impl<T> Store<T> {
    #[inline]
    pub(crate) fn source_link(&self, key: SlabKey) -> Option<&Link> {
        self.sources.as_ref()?.link(key)
    }

    /// Returns the links of the live and the detached nodes, in the order of their keys.
    pub(crate) fn source_links(&self) -> impl Iterator<Item = &Link> {
        let links = self.sources.iter().flat_map(|sources| sources.links());
        links.filter(|&(key, _)| self.is_kept(self.id(key))).map(|(_, link)| link)
    }

    /// Returns the sources. Some node must have a link.
    pub(crate) fn sources(&self) -> &Sources<T> {
        self.sources.as_ref().expect("a node has a link")
    }

    #[inline]
    pub(crate) fn sources_mut(&mut self) -> &mut Sources<T> {
        self.sources.get_or_insert_default()
    }

    /// Changes the link of `key`, in a transaction. The link's source must be kept.
    #[inline]
    pub(crate) fn set_source_link(&mut self, key: SlabKey, link: Option<Link>) {
        let old = self.sources_mut().replace_link(key, link);
        if self.open.must_save(Part::Source, key, &mut self.nodes[key]) {
            self.open.journal.notes.push((key, Note::Source(old)));
        }
    }

    /// Returns the kind of link for an instance that is made now.
    #[inline]
    pub(crate) fn kind_of_new_instance(&self) -> LinkKind {
        if self.anonymous_blocks.is_empty() {
            LinkKind::Instance
        } else {
            LinkKind::NamelessInstance
        }
    }

    /// Adds a link that comes from a file, as if its node had always had it. The caller must keep its
    /// source.
    pub(crate) fn load_source_link(&mut self, link: Link) -> Result<(), String> {
        let (ids, len) = (&*link.ids, link.layout.len());
        if ids.len() != len as usize {
            return Err(format!("it has {} ids, and its source has {len} nodes", ids.len()));
        }
        let (top, mut seen) = (ids[TOP as usize], HashSet::new());
        if !self.is_kept(top) {
            return Err(format!("its node {top} is not in the tree"));
        }
        if self.source_link(top.key).is_some() {
            return Err(format!("its node {top} has another link"));
        }
        for &id in ids.iter().filter(|id| !id.is_nowhere()) {
            self.check_member(id, top, seen.insert(id)).map_err(|why| format!("{id} {why}"))?;
        }
        self.sources_mut().replace_link(top.key, Some(link));
        Ok(())
    }

    fn check_member(&self, id: NodeId, top: NodeId, is_first: bool) -> Result<(), &'static str> {
        match () {
            () if !is_first => Err("stands for two of its source's nodes"),
            () if !self.has_given_out(id) => Err("is an id that the tree has never given out"),
            () if id.key == SlabKey::ROOT && id != top => {
                Err("is the root, which no prefab creates")
            }
            () => Ok(()),
        }
    }
}
