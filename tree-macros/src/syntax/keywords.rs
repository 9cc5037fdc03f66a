//! The words that are verbs.

/// Each verb, with its full form.
pub(super) const VERBS: [(&str, &str); 9] = [
    ("create", "create(name = value, { … })"),
    ("with", "with(path, { … })"),
    ("clear", "clear(path)"),
    ("delete", "delete(path)"),
    ("move_to", "move_to(path, parent)"),
    ("move_keeping_world", "move_keeping_world(path, parent)"),
    ("mount", "mount(prefab)"),
    ("anonymous", "anonymous({ … })"),
    ("exists", "exists(path)"),
];

pub(super) fn is_verb(word: &str) -> bool {
    VERBS.iter().any(|(verb, _)| word == *verb)
}
