//! The sources and links of a saved tree.

use std::sync::Arc;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::builder::{Builder, Destination};
use crate::error::Error;
use crate::id::NodeId;
use crate::name::{Name, checked_name};
use crate::storage::{At, Link, LinkKind, PerNode, Prints, Source, Store, TOP};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Source", deny_unknown_fields)]
pub(super) struct SavedSource<Text, Value> {
    template: Option<Text>,
    start: Value,
    nodes: Vec<SourceNode<Text, Value>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Node", deny_unknown_fields)]
pub(crate) struct SourceNode<Text, Value> {
    pub(crate) parent: Option<At>,
    pub(crate) name: Option<Text>,
    pub(crate) value: Value,
    #[serde(default)]
    pub(crate) prints: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Link", deny_unknown_fields)]
pub(super) struct SavedLink<Ids> {
    source: usize,
    ids: Ids,
    #[serde(default)]
    is_nameless: bool,
    live: Option<u32>,
}

type Listed<'a, T> = (Vec<SavedSource<&'a str, &'a T>>, Vec<SavedLink<&'a [NodeId]>>);

/// Returns the links of the live and detached nodes, and each source that they use.
pub(super) fn list<T>(store: &Store<T>) -> Listed<'_, T> {
    let (mut sources, mut links, mut index_of) = (Vec::new(), Vec::new(), HashMap::new());
    for Link { layout, ids, kind } in store.source_links() {
        let next = sources.len();
        let source = *index_of.entry(Arc::as_ptr(layout)).or_insert_with(|| {
            let content = store.sources().content(layout);
            let nodes = (TOP..).zip(&layout.nodes.0).map(|(at, node)| SourceNode {
                parent: (at != TOP).then_some(node.parent),
                name: node.name.as_ref().map(Name::as_str),
                value: &content.values[at],
                prints: content.prints_of(at),
            });
            let template = layout.template.as_deref();
            sources.push(SavedSource { template, start: &content.start, nodes: nodes.collect() });
            next
        });
        let live = if let LinkKind::Live(number) = *kind { Some(number) } else { None };
        links.push(SavedLink {
            source,
            ids: &**ids,
            is_nameless: *kind == LinkKind::NamelessInstance,
            live,
        });
    }
    (sources, links)
}

/// Checks the nodes of a source, parents first, by creating them in a tree. Also returns the number
/// that each has got.
pub(crate) fn load_source<T>(
    template: Option<String>,
    start: T,
    nodes: Vec<SourceNode<String, T>>,
) -> Result<(Source<T>, Vec<At>), String> {
    let mut nodes = nodes.into_iter();
    let top = nodes.next().filter(|top| top.parent.is_none() && top.name.is_none());
    let top = top.ok_or("node 0 must be there, with no parent or name")?;
    let (mut scratch, mut prints) = (Builder::new(Store::with_root(top.value)), vec![top.prints]);
    let loaded = scratch.transact(|builder| {
        let mut places = vec![builder.here()];
        for node in nodes {
            let parent = node.parent.and_then(|parent| places.get(parent as usize));
            let parent = *parent.ok_or_else(|| Error::other("its parent is no node before it"))?;
            let name = node.name.as_ref().map(checked_name).transpose()?;
            let id = builder.create_node(parent, name, node.value)?;
            places.push(Destination::under(builder.store().place(id.key)));
            prints.push(node.prints);
        }
        Ok(())
    });
    loaded.map_err(|error| format!("node {}: {}", prints.len(), error.message()))?;
    prints.iter_mut().for_each(|prints| prints.sort_unstable());
    // A new tree hands out its keys in order, so these are the numbers by index.
    Ok(scratch.into_store().into_source(template, start, Prints::Saved(PerNode(prints))))
}

pub(super) fn load<T>(
    store: &mut Store<T>,
    sources: Vec<SavedSource<String, T>>,
    links: Vec<SavedLink<Vec<NodeId>>>,
) -> Result<(), String> {
    let mut layouts = Vec::new();
    for (index, SavedSource { template, start, nodes }) in sources.into_iter().enumerate() {
        let broken = |why| format!("source {index}: {why}");
        let (source, numbers) = load_source(template, start, nodes).map_err(broken)?;
        if let Some(at) = (TOP..).zip(numbers).find_map(|(at, number)| (at != number).then_some(at))
        {
            return Err(broken(format!("node {at} is not in depth-first order")));
        }
        layouts.push(Arc::clone(&source.layout));
        store.sources_mut().keep(source);
    }
    for (index, SavedLink { source, ids, is_nameless, live }) in links.into_iter().enumerate() {
        let broken = |why| format!("link {index}: {why}");
        let layout = layouts.get(source).cloned();
        let layout = layout.ok_or_else(|| broken(format!("there is no source {source}")))?;
        let kind = match (&layout.template, live, is_nameless) {
            (Some(_), None, false) => LinkKind::Instance,
            (Some(_), None, true) => LinkKind::NamelessInstance,
            (None, Some(number), false) => LinkKind::Live(number),
            _ => {
                return Err(broken(
                    "it must be either an instance of a template or a `Live`'s".into(),
                ));
            }
        };
        store.load_source_link(Link { layout, ids: ids.into(), kind }).map_err(broken)?;
    }
    Ok(())
}
