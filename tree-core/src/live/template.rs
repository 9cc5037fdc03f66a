//! Templates: one source for many places.

use std::fmt;
use std::sync::Arc;

use hashbrown::HashMap;

use super::build::build;
use super::merge::{Merge, Winner};
use super::plan::with_ids;
use super::report::Report;
use super::update::Update;
use crate::builder::{Builder, Prefab};
use crate::error::{Error, ErrorKind, Result};
use crate::id::SlabKey;
use crate::map_ids::MapIds;
use crate::message;
use crate::path::AsPath;
use crate::storage::{Layout, Link, LinkKind, Source, Store, TOP};
use crate::tree::Tree;

/// One run of a prefab, whose mounts follow it when it is [reloaded](Tree::reload).
///
/// A template is a prefab, by reference and by value, and is cheap to clone. Mounting it makes the
/// current node an *instance*. A field in which an instance differs from its template is an
/// *override*, and a reload keeps it.
///
/// ```
/// use tree_core::live::Template;
/// use tree_core::{Prefab, prefab, scene};
///
/// /// A value is a colour and a height.
/// #[prefab]
/// fn Lamp(colour: &'static str, height: u8) -> impl Prefab<(&'static str, u8)> {
///     create(bulb = (colour, height));
/// }
///
/// let lamp = Template::new("lamp", Lamp("white", 3))?;
/// let mut tree = scene!({ create(a, { mount(&lamp) }); create(b, { mount(&lamp) }) })?;
/// tree["a.bulb"].0 = "red";
///
/// tree.reload(&Template::new("lamp", Lamp("blue", 4))?)?;
/// assert_eq!([tree["a.bulb"], tree["b.bulb"]], [("red", 4), ("blue", 4)]);
/// # Ok::<(), tree_core::Error>(())
/// ```
pub struct Template<T>(Arc<Built<T>>);

struct Built<T> {
    source: Source<T>,
    /// Whether the prefab has set the value of the node that it was mounted on.
    sets_top: bool,
}

impl<T: Default + Merge + MapIds> Template<T> {
    /// Runs `prefab` once, on a node that holds `T::default()`, and keeps what it has built.
    ///
    /// Templates with the same `name` are versions of one another. The [type](Self) has an example.
    ///
    /// # Errors
    ///
    /// The prefab's own. [`Other`](ErrorKind::Other) if it builds nothing and sets nothing, as a file
    /// does that is empty while it is being saved.
    #[track_caller]
    pub fn new(name: impl Into<String>, prefab: impl Prefab<T>) -> Result<Self> {
        let (source, ..) = build(Some(name.into()), T::default(), prefab)?;
        let top = &source.content.values[TOP];
        let is_top_default = top.is_same(&source.content.start);
        let template = Self(Arc::new(Built {
            sets_top: !is_top_default || top.__has_source_fields(),
            source,
        }));
        if is_top_default && template.source().len() == 1 {
            let why = "its prefab builds nothing and sets nothing";
            let message = format!("cannot make the template `{}`: {why}", template.name());
            return Err(Error::new(ErrorKind::Other, message));
        }
        Ok(template)
    }
}

impl<T> Template<T> {
    /// Returns the template's name.
    #[must_use]
    pub fn name(&self) -> &str {
        self.source().layout.template.as_deref().unwrap_or_default()
    }

    fn source(&self) -> &Source<T> {
        &self.0.source
    }
}

impl<T: Merge> Template<T> {
    /// Returns whether two versions have the same name, nodes and values, so that a reload from one to
    /// the other has nothing to do. It is `false` if a value has a `#[merge(source)]` field, since
    /// those cannot be compared.
    ///
    /// ```
    /// use tree_core::{live::Template, scene};
    ///
    /// let lamp = |watts: u8| Template::new("lamp", &scene!({ create(bulb = watts) })?);
    /// assert!(lamp(60)?.is_same(&lamp(60)?) && !lamp(60)?.is_same(&lamp(40)?));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn is_same(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| &it.source().content.values.0);
        self.source().layout == other.source().layout
            && ours.is_same(theirs)
            && !ours.__has_source_fields()
    }

    /// Makes sure that the tree keeps this version, and returns the layout for links to it.
    #[inline]
    fn kept_in(&self, store: &mut Store<T>) -> Arc<Layout> {
        let found = store.sources_mut().find(&self.source().layout);
        found.unwrap_or_else(|| self.keep_in(store))
    }

    #[cold]
    fn keep_in(&self, store: &mut Store<T>) -> Arc<Layout> {
        let (Source { layout, content }, sources) = (self.source(), store.sources_mut());
        sources.tidy();
        let equal = sources
            .versions(self.name())
            .find(|(it, kept)| it == layout && kept.values.0.is_same(&content.values.0));
        let kept_as = equal.map_or_else(|| Arc::clone(layout), |(equal, _)| equal);
        // The fields that are never compared may still differ, and the newer ones are right.
        sources.keep(Source { layout: Arc::clone(&kept_as), content: content.clone() });
        if !Arc::ptr_eq(layout, &kept_as) {
            sources.keep_as(layout, &kept_as);
        }
        kept_as
    }
}

#[diagnostic::do_not_recommend]
impl<T: Merge + MapIds> Prefab<T> for &Template<T> {
    #[track_caller]
    fn mount_into(self, builder: &mut Builder<T>) -> Result<()> {
        let (Source { layout, content }, top) = (self.source(), builder.id());
        if let Some(link) = builder.store().source_link(top.key) {
            return Err(follows_already(builder.store(), "mount a template on", top.key, link));
        }
        let kept_as = self.kept_in(builder.store_mut());
        let ids = builder.create_from_source(layout, &content.values)?;
        let (store, mut game_id) = (builder.store_mut(), |id| Link::game_id(&ids, id));
        for (id, _) in ids.iter().zip(&content.may_hold_ids.0).skip(1).filter(|it| *it.1) {
            store.value_mut_unnoted(id.key).map_ids(&mut game_id);
        }
        if self.0.sets_top {
            let new = with_ids(content, TOP, game_id);
            let (value, _) = Winner::Game.merge(store.value(top.key), &content.start, &new);
            store.replace_value_unnoted(top.key, value);
            store.note_write(top.key);
        }
        let kind = store.kind_of_new_instance();
        store.set_source_link(top.key, Some(Link { layout: kept_as, ids, kind }));
        Ok(())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Merge + MapIds> Prefab<T> for Template<T> {
    #[track_caller]
    fn mount_into(self, builder: &mut Builder<T>) -> Result<()> {
        (&self).mount_into(builder)
    }
}

/// Returns the error for a node that would get a second source.
#[cold]
#[track_caller]
pub(super) fn follows_already<T>(store: &Store<T>, verb: &str, key: SlabKey, link: &Link) -> Error {
    let why = match (link.kind, &link.layout.template) {
        (LinkKind::Live(_), _) | (_, None) => "it follows a `Live`".to_owned(),
        (_, Some(name)) => format!("it is an instance of `{name}` already"),
    };
    let why = format!("{why}; create a node for each source, or `unlink` this one first");
    message::cannot(store, ErrorKind::Other, verb, key, &why)
}

impl<T> Tree<T> {
    /// Returns the name of the template that the node at `path` is an instance of. Returns `None` for
    /// any other node, also for those below an instance.
    ///
    /// ```
    /// let lamp = tree_core::live::Template::new("lamp", &tree_core::scene!({ create(bulb = 60) })?)?;
    /// let tree = tree_core::scene!({ create(porch, { mount(&lamp) }) })?;
    /// assert_eq!((tree.template_of("porch"), tree.template_of("porch.bulb")), (Some("lamp"), None));
    /// # Ok::<(), tree_core::Error>(())
    /// ```
    #[must_use]
    pub fn template_of(&self, path: impl AsPath) -> Option<&str> {
        self.store().source_link(self.follow(&path)?)?.layout.template.as_deref()
    }
}

impl<T: Merge + MapIds> Tree<T> {
    /// Updates every instance of the template's name to this version, all or nothing.
    ///
    /// The instances keep their ids and their overrides. What cannot be done in one instance is
    /// [skipped](Report::skipped) there. [`Template`] has an example.
    ///
    /// # Errors
    ///
    /// [`Limit`](ErrorKind::Limit) if the tree is full.
    #[track_caller]
    pub fn reload(&mut self, template: &Template<T>) -> Result<Report> {
        let (new, store) = (template.source(), self.store_mut());
        let kept_as = template.kept_in(store);
        let takes_source = new.content.values.0.__has_source_fields();
        // The links that need the update, by their version, in an order that is the same in each run.
        let (mut versions, mut index_of) = (Vec::<Vec<Link>>::new(), HashMap::new());
        for link in store.source_links() {
            let is_current = Arc::ptr_eq(&link.layout, &kept_as) && !takes_source;
            if !is_current && link.layout.template == new.layout.template {
                let index = *index_of.entry(Arc::as_ptr(&link.layout)).or_insert(versions.len());
                versions.resize_with(versions.len().max(index + 1), Vec::new);
                versions[index].push(link.clone());
            }
        }
        let reloaded = self.edit(|editor| {
            let mut update = Update::default();
            update.report.winner = Winner::Game;
            for links in versions {
                editor.with_source(&links[0].layout, |editor, old| {
                    update.run(editor, &links, (old, new), &kept_as)
                })?;
            }
            Ok(update.finish(editor))
        });
        self.store_mut().sources_mut().tidy();
        match reloaded {
            Ok(report) => Ok(report),
            Err(error) => Err(error.at_caller()),
        }
    }
}

impl<T> Clone for Template<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> fmt::Debug for Template<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Template").field("name", &self.name()).finish_non_exhaustive()
    }
}
