//! Which parts of nodes a script holds.
//!
//! A *view* stands for one place in a node, such as `self.gear` or `self.items[2]`. It knows only its
//! owner and the step from there. So when a view is given another home, the views below it follow.

use hashbrown::HashMap;

use super::handles::Handle;
use crate::error::{Error, ErrorKind, Result};
use crate::id::NodeId;
use crate::lua::fields::{Kept, Step, TypeIndex};

/// Something that has parts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    Node(NodeId),
    View(Handle),
}

pub(super) type Place = (Owner, Step);

#[derive(Clone)]
pub(super) struct View {
    /// `None` if it has a value of its own, because its place was overwritten.
    pub(super) home: Option<Place>,
    /// The type that its home has, and the type inside that one's wrappers.
    pub(super) declared: TypeIndex,
    pub(super) ty: TypeIndex,
    /// The depth of the block at whose end it expires. Its owner lasts at least as long.
    pub(super) depth: usize,
    pub(super) is_read_only: bool,
    /// Whether it only lets the vectors that were read from its place write back.
    pub(super) is_link: bool,
    /// When it got its home, by [`Views::moves`].
    pub(super) since: u64,
}

#[derive(Default)]
pub(super) struct Views {
    /// Each `self`, with its block's depth and its node.
    blocks: Vec<(Handle, usize, NodeId)>,
    pub(super) open: HashMap<Handle, View>,
    by_place: HashMap<Place, Handle>,
    /// The values of the views that have no home.
    pub(super) own_values: HashMap<Handle, Box<dyn Kept>>,
    /// The views that may expire at each depth. The lists from `depths` on are empty.
    by_depth: Vec<Vec<Handle>>,
    depths: usize,
    /// If the latest write copied a view: that view, and where the copy is.
    pub(super) last_copy: Option<(Handle, Place)>,
    /// How often a view has left its home.
    moves: u64,
    /// Each open `mount`, with its depth and the views that have moved in it.
    mounts: Vec<(usize, HashMap<Handle, Former>)>,
}

/// A view and its own value, as they were before their first move in a `mount`.
type Former = (View, Option<Box<dyn Kept>>);

impl Views {
    /// Returns the `self` of a new block.
    #[inline]
    pub(super) fn open_block(&mut self, depth: usize, node: NodeId) -> Result<Handle> {
        let handle = Handle::new()?;
        self.blocks.push((handle, depth, node));
        Ok(handle)
    }

    /// Returns the depth and the node of the block whose `self` this is.
    #[inline]
    pub(super) fn block(&self, handle: Handle) -> Option<(usize, NodeId)> {
        self.blocks.iter().rev().find(|block| block.0 == handle).map(|block| (block.1, block.2))
    }

    #[inline]
    pub(super) fn get(&self, handle: Handle) -> Result<&View> {
        self.open.get(&handle).ok_or_else(locked)
    }

    #[inline]
    pub(super) fn at(&self, place: &Place) -> Option<Handle> {
        if self.by_place.is_empty() { None } else { self.by_place.get(place).copied() }
    }

    /// Returns the view of a place. It is the same one at each read, so a loop uses up no handles.
    #[inline]
    pub(super) fn share(&mut self, view: View) -> Result<Handle> {
        let Some(handle) = view.home.as_ref().and_then(|place| self.at(place)) else {
            return self.add(view);
        };
        let known = &self.open[&handle];
        if (known.ty, known.is_link) != (view.ty, view.is_link) || !self.is_current(known) {
            self.remove(handle);
            return self.add(view);
        }
        if known.depth > view.depth {
            self.prolong(Owner::View(handle), view.depth);
        }
        Ok(handle)
    }

    #[inline]
    pub(super) fn add(&mut self, view: View) -> Result<Handle> {
        let handle = Handle::new()?;
        self.expire_at(view.depth, handle);
        self.by_place.extend(view.home.clone().map(|place| (place, handle)));
        self.open.insert(handle, View { since: self.moves, ..view });
        Ok(handle)
    }

    /// Returns `false` for a link whose owner has left its home since the vector was read.
    #[inline]
    pub(super) fn is_current(&self, view: &View) -> bool {
        !view.is_link
            || view.since == self.moves
            || self.owners(view).all(|it| it.1.since <= view.since)
    }

    /// Returns the views above `view`, nearest first.
    pub(super) fn owners<'a>(
        &'a self,
        view: &View,
    ) -> impl Iterator<Item = (Handle, &'a View)> + use<'a> {
        let above = |view: &View| match view.home {
            Some((Owner::View(handle), _)) => Some((handle, self.open.get(&handle)?)),
            _ => None,
        };
        std::iter::successors(above(view), move |(_, view)| above(view))
    }

    /// Gives a view another home, which no view has and whose type is `declared`.
    pub(super) fn move_to(&mut self, handle: Handle, home: Option<Place>, declared: TypeIndex) {
        let Some(view) = self.open.get_mut(&handle) else { return };
        let own_value = self.own_values.remove(&handle);
        if let Some((_, moved)) = self.mounts.last_mut() {
            moved.entry(handle).or_insert_with(|| (view.clone(), own_value));
        }
        self.moves += 1;
        (view.declared, view.since) = (declared, self.moves);
        let (old, depth) = (std::mem::replace(&mut view.home, home.clone()), view.depth);
        old.map(|old| self.by_place.remove(&old));
        if let Some(place) = home {
            self.prolong(place.0, depth);
            self.by_place.insert(place, handle);
        }
    }

    /// Starts a `mount` inside `depth` blocks. If it is closed without a commit, each view that has
    /// moved goes back, as the values of the nodes do.
    pub(super) fn begin_mount(&mut self, depth: usize) {
        self.reach(depth);
        self.mounts.push((depth, HashMap::new()));
    }

    pub(super) fn commit_mount(&mut self) {
        if let (Some((_, moved)), Some((_, outer))) = (self.mounts.pop(), self.mounts.last_mut()) {
            for (handle, former) in moved.into_iter().filter(|it| self.open.contains_key(&it.0)) {
                outer.entry(handle).or_insert(former);
            }
        }
    }

    fn move_back(&mut self, moved: HashMap<Handle, Former>) {
        let mut moved: Vec<_> =
            moved.into_iter().filter(|it| self.open.contains_key(&it.0)).collect();
        for (handle, _) in &moved {
            self.open[handle].home.as_ref().map(|place| self.by_place.remove(place));
        }
        // If several views have had a place, the earliest keeps it. The others show undone writes.
        moved.sort_unstable_by_key(|(_, (view, _))| std::cmp::Reverse(view.since));
        for (handle, (former, own_value)) in moved {
            let depth = self.open[&handle].depth;
            self.own_values.remove(&handle);
            self.own_values.extend(own_value.map(|value| (handle, value)));
            if let Some(place) = &former.home {
                self.at(place).into_iter().for_each(|later| self.remove(later));
                self.prolong(place.0, depth);
                self.by_place.insert(place.clone(), handle);
            }
            self.open.insert(handle, View { depth, ..former });
        }
    }

    /// Lets `owner` and the views above it last as long as the block at `depth`.
    fn prolong(&mut self, mut owner: Owner, depth: usize) {
        while let Owner::View(handle) = owner
            && let Some(view) = self.open.get_mut(&handle).filter(|view| view.depth > depth)
        {
            view.depth = depth;
            owner = view.home.as_ref().map_or(Owner::Node(NodeId::NOWHERE), |place| place.0);
            self.expire_at(depth, handle);
        }
    }

    /// Says that the end of the block at `depth` has work to do.
    #[inline]
    fn reach(&mut self, depth: usize) {
        if depth >= self.by_depth.len() {
            self.by_depth.resize_with(depth + 1, Vec::new);
        }
        self.depths = self.depths.max(depth + 1);
    }

    #[inline]
    fn expire_at(&mut self, depth: usize, handle: Handle) {
        self.reach(depth);
        let list = &mut self.by_depth[depth];
        // A loop that reads and assigns a vector leaves a dead link behind in each turn.
        if list.len() > 2 * self.open.len() + 64 {
            list.retain(|handle| self.open.contains_key(handle));
        }
        list.push(handle);
    }

    #[inline]
    pub(super) fn remove(&mut self, handle: Handle) {
        match self.open.remove(&handle).map(|view| view.home) {
            Some(Some(place)) => drop(self.by_place.remove(&place)),
            Some(None) => drop(self.own_values.remove(&handle)),
            None => {}
        }
    }

    /// Ends the `self` and the views of all blocks but the outermost `depth`.
    #[inline]
    pub(super) fn close_to(&mut self, depth: usize) {
        while self.blocks.pop_if(|block| block.1 >= depth).is_some() {}
        if self.depths > depth {
            self.close_views(depth);
        }
    }

    fn close_views(&mut self, depth: usize) {
        self.last_copy = None;
        while let Some((_, moved)) = self.mounts.pop_if(|mount| mount.0 >= depth) {
            self.move_back(moved);
        }
        for at in (depth..self.depths).rev() {
            while let Some(handle) = self.by_depth[at].pop() {
                if self.open.get(&handle).is_some_and(|view| view.depth >= depth) {
                    self.remove(handle);
                }
            }
        }
        self.depths = depth;
    }

    /// Ends all of them, and frees the memory of a run that had many.
    pub(super) fn clear(&mut self) {
        self.close_to(0);
        if self.open.capacity() > 1000 {
            *self = Self::default();
        }
    }
}

#[cold]
pub(super) fn locked() -> Error {
    let message = "this `self` or this part of a node is locked, because its block has ended; open the \
                   node again with `with`, or keep `ref(self)` or a `:copy()`";
    Error::new(ErrorKind::Locked, message)
}
