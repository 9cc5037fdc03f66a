//! The rules of the tree, written for being obviously right. To roll back is to put a clone back.

use std::collections::BTreeMap;

use tree_core::{ErrorKind, NodeId};

pub(crate) type Outcome<R = ()> = Result<R, ErrorKind>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Node {
    pub(crate) name: Option<String>,
    pub(crate) number: u32,
    pub(crate) parent: Option<NodeId>,
    pub(crate) children: Vec<NodeId>,
    /// The `anonymous` block that it was created in, while that is open. Otherwise 0.
    pub(crate) fence: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Place {
    pub(crate) node: NodeId,
    pub(crate) fence: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Block,
    Mount,
    Anonymous,
}

#[derive(Clone)]
pub(crate) struct Frame {
    pub(crate) place: Place,
    pub(crate) kind: Kind,
    pub(crate) last: Option<NodeId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Route {
    pub(crate) start: Option<NodeId>,
    pub(crate) absolute: bool,
    pub(crate) names: Vec<String>,
}

/// Where a detached subtree was.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Anchor {
    pub(crate) parent: NodeId,
    pub(crate) prev: Option<NodeId>,
    pub(crate) next: Option<NodeId>,
}

#[derive(Clone)]
pub(crate) struct Model {
    pub(crate) root: NodeId,
    pub(crate) nodes: BTreeMap<NodeId, Node>,
    pub(crate) shelf: BTreeMap<NodeId, Anchor>,
    pub(crate) frames: Vec<Frame>,
    /// What the nodes held that were removed since the last comparison.
    pub(crate) last_numbers: BTreeMap<NodeId, u32>,
}

impl Model {
    pub(crate) fn new(root: NodeId) -> Self {
        let node = Node { name: None, number: 0, parent: None, children: Vec::new(), fence: 0 };
        let (shelf, frames, last_numbers) = Default::default();
        Self { root, nodes: [(root, node)].into(), shelf, frames, last_numbers }
    }

    pub(crate) fn node(&mut self, id: NodeId) -> &mut Node {
        self.nodes.get_mut(&id).unwrap()
    }

    pub(crate) fn live(&self, id: NodeId) -> Outcome {
        self.nodes.get(&id).ok_or(ErrorKind::StaleId)?;
        let top = std::iter::successors(Some(id), |at| self.nodes[at].parent).last();
        refuse(top != Some(self.root), ErrorKind::NotFound)
    }

    pub(crate) fn here(&self) -> Place {
        self.frames.last().map_or(self.place(self.root), |frame| frame.place)
    }

    pub(crate) fn place(&self, node: NodeId) -> Place {
        Place { node, fence: self.nodes[&node].fence }
    }

    fn boundary(&self) -> &Frame {
        self.frames.iter().rfind(|frame| frame.kind != Kind::Block).unwrap()
    }

    pub(crate) fn subtree(&self, top: NodeId) -> Vec<NodeId> {
        let below = self.nodes[&top].children.iter().flat_map(|&child| self.subtree(child));
        [top].into_iter().chain(below).collect()
    }

    /// `top`, and what is below it down to the first named nodes.
    pub(crate) fn region(&self, top: NodeId) -> Vec<NodeId> {
        let node = &self.nodes[&top];
        let below = node
            .children
            .iter()
            .filter(|_| node.name.is_none())
            .flat_map(|&child| self.region(child));
        [top].into_iter().chain(below).collect()
    }

    fn owner(&self, mut node: NodeId) -> NodeId {
        while let Node { name: None, parent: Some(parent), .. } = self.nodes[&node] {
            node = parent;
        }
        node
    }

    /// The nodes in the scope that children of `place` go into.
    pub(crate) fn scope(&self, place: Place) -> Vec<NodeId> {
        let members = self.nodes[&self.owner(place.node)]
            .children
            .iter()
            .flat_map(|&child| self.region(child));
        members.filter(|member| self.nodes[member].fence == place.fence).collect()
    }

    pub(crate) fn find(&self, place: Place, name: &str) -> Option<NodeId> {
        self.scope(place)
            .into_iter()
            .find(|member| self.nodes[member].name.as_deref() == Some(name))
    }

    pub(crate) fn resolve(&self, route: &Route) -> Outcome<Place> {
        let boundary = self.boundary();
        let mut place = self.here();
        if let Some(id) = route.start {
            self.live(id)?;
            place = self.place(id);

            let is_inside =
                self.scope(boundary.place).iter().any(|&member| self.subtree(member).contains(&id));
            if !(is_inside || place == boundary.place) {
                return Err(ErrorKind::Locked);
            }
        }
        if route.absolute {
            place = (boundary.kind == Kind::Mount)
                .then_some(boundary.place)
                .ok_or(ErrorKind::Locked)?;
        }
        let found = route.names.iter().try_fold(place, |place, name| {
            Ok(self.place(self.find(place, name).ok_or(ErrorKind::NotFound)?))
        })?;
        let top = route.start.filter(|_| !route.absolute);
        let is_beside = top.is_some_and(|top| !self.subtree(top).contains(&found.node));
        refuse(is_beside, ErrorKind::NotFound).map(|()| found)
    }

    pub(crate) fn may_create(&self, place: Place, name: Option<&str>) -> Outcome {
        refuse(name.is_some_and(|name| self.find(place, name).is_some()), ErrorKind::DuplicateName)
    }

    pub(crate) fn create(&mut self, id: NodeId, place: Place, name: Option<&str>, number: u32) {
        let node = Node {
            name: name.map(str::to_owned),
            number,
            parent: Some(place.node),
            children: Vec::new(),
            fence: place.fence,
        };
        assert!(self.nodes.insert(id, node).is_none());
        self.node(place.node).children.push(id);
    }

    fn holds_open(&self, top: NodeId) -> bool {
        self.frames.iter().any(|frame| self.subtree(top).contains(&frame.place.node))
    }

    fn not_root(&self, node: NodeId) -> Outcome {
        let boundary = self.boundary();
        refuse(
            node == self.root || (boundary.kind == Kind::Mount && boundary.place.node == node),
            ErrorKind::Root,
        )
    }

    pub(crate) fn unlink(&mut self, node: NodeId) {
        if let Some(parent) = self.node(node).parent.take() {
            self.node(parent).children.retain(|&child| child != node);
        }
    }

    pub(crate) fn remove(&mut self, node: NodeId) {
        self.unlink(node);
        for id in self.subtree(node) {
            self.last_numbers.insert(id, self.nodes.remove(&id).unwrap().number);
        }
    }

    pub(crate) fn delete(&mut self, route: &Route) -> Outcome {
        let node = self.resolve(route)?.node;
        self.not_root(node)?;
        refuse(self.holds_open(node), ErrorKind::Locked)?;
        self.remove(node);
        Ok(())
    }

    pub(crate) fn clear(&mut self, route: &Route) -> Outcome {
        let place = self.resolve(route)?;
        let owns_scope = self.owner(place.node) == place.node && place == self.place(place.node);
        let children = self.nodes[&place.node].children.clone();
        refuse(children.iter().any(|&child| self.holds_open(child)), ErrorKind::Locked)?;
        refuse(!owns_scope && self.holds_open(place.node), ErrorKind::Locked)?;
        children.into_iter().for_each(|child| self.remove(child));
        Ok(())
    }

    pub(crate) fn move_to(&mut self, route: &Route, parent: &Route) -> Outcome {
        let (node, to) = (self.resolve(route)?.node, self.resolve(parent)?);
        self.not_root(node)?;
        refuse(self.subtree(node).contains(&to.node), ErrorKind::Cycle)?;
        refuse(self.holds_open(node), ErrorKind::Locked)?;
        if self.nodes[&node].parent == Some(to.node) { Ok(()) } else { self.attach(node, to) }
    }

    /// Makes `node` the last child of `to`.
    pub(crate) fn attach(&mut self, node: NodeId, to: Place) -> Outcome {
        for member in self.region(node) {
            let found = self.nodes[&member].name.as_ref().and_then(|name| self.find(to, name));
            refuse(found.is_some_and(|found| found != member), ErrorKind::DuplicateName)?;
        }
        self.unlink(node);
        self.node(node).parent = Some(to.node);
        self.node(to.node).children.push(node);
        Ok(())
    }

    pub(crate) fn open(&mut self, place: Place, kind: Kind) {
        let fence = if kind == Kind::Anonymous { self.frames.len() } else { place.fence };
        self.frames.push(Frame { place: Place { fence, ..place }, kind, last: None });
    }

    pub(crate) fn close(&mut self) {
        let frame = self.frames.pop().unwrap();
        if frame.kind == Kind::Anonymous {
            let outer = self.here().fence;
            for node in self.nodes.values_mut().filter(|node| node.fence == frame.place.fence) {
                (node.name, node.fence) = (None, outer);
            }
        }
    }
}

pub(crate) fn refuse(condition: bool, kind: ErrorKind) -> Outcome {
    if condition { Err(kind) } else { Ok(()) }
}
