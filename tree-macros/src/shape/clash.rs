//! Writes the checker's history as constants, by which the compiler finds a clash of names.

use std::collections::{BTreeSet, HashMap};

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use tree_shared::name_hash;

use super::trail::reported_at;
use crate::check::{Checked, Deed, Event, Question};
use crate::syntax::{Action, Body, HoleId, mention};

/// Returns the `static` of the events, and a constant to put in front of each verb that may clash.
///
/// `own` is the body's table, and `mount_of` gives the entry and the index that a mount has there.
pub(super) fn checks(
    body: &Body,
    Checked { rejected, history }: &Checked,
    (own, private): (&TokenStream, &TokenStream),
    mount_of: impl Fn(HoleId) -> (usize, usize),
) -> (TokenStream, HashMap<HoleId, TokenStream>) {
    let questions: Vec<_> =
        history.questions.iter().filter(|((verb, _), _)| !rejected.contains(verb)).collect();
    let used = questions.iter().flat_map(|(_, it)| it.earlier.iter().chain([&it.this]));
    let used = Vec::from_iter(used.copied().collect::<BTreeSet<_>>());
    let number = |event: &usize| Literal::usize_unsuffixed(used.partition_point(|it| it < event));

    let mut calls = HashMap::<_, TokenStream>::new();
    for (&(verb, _), Question { this, earlier, scope }) in questions {
        let (this, earlier) = (number(this), earlier.iter().map(number));
        let span = reported_at(match &body.verb(verb).action {
            Action::Create { name: Some(name), .. } => name.span,
            Action::Mount(prefab) => prefab.span(),
            _ => continue,
        });
        let arguments = quote!(#own, &__TREE_CORE_EVENTS, #this, &[#(#earlier),*], #scope);
        calls.entry(verb).or_default().extend(quote_spanned!(span=> __refuse(#arguments);));
    }
    // One constant stops at its first error, so a verb gets no more than one.
    let constant =
        |calls| quote!(const _: () = { use #private::refuse_clash as __refuse; #calls };);
    let constants = calls.into_iter().map(|(verb, calls)| (verb, constant(calls))).collect();

    let events = used.iter().map(|&index| event(body, &history.events[index], &mount_of));
    let events = (!used.is_empty()).then(|| {
        let count = used.len();
        quote!(static __TREE_CORE_EVENTS: [#private::Event; #count] = [#(#private::Event::#events),*];)
    });
    (events.unwrap_or_default(), constants)
}

fn event(body: &Body, event: &Event, mount_of: impl Fn(HoleId) -> (usize, usize)) -> TokenStream {
    let hashes = event.route.iter().map(|name| name.as_deref().map_or(0, name_hash));
    let route = quote!(&[#(#hashes),*]);
    match event.deed {
        Deed::Creates(verb) => {
            let (name, verb) = (event.route.last().cloned().flatten(), mention(body.verb(verb)));
            quote!(Creates { node: #route, name: #name, verb: #verb })
        }
        Deed::Mounts(verb) => {
            let ((entry, mount), verb) = (mount_of(verb), mention(body.verb(verb)));
            quote!(Mounts { scope: #route, mount: (#entry, #mount), verb: #verb })
        }
        Deed::MayMount(verb) => {
            let (entry, mount) = mount_of(verb);
            quote!(MayMount { scope: #route, mount: (#entry, #mount) })
        }
        Deed::MayRemove => quote!(MayRemove { node: #route }),
    }
}
