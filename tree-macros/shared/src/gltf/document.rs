//! The top level of the JSON, with each list split into entries that are not yet parsed.
//!
//! So a mistake can name its entry, and one in a part that is never read, such as an animation,
//! does not keep the hierarchy from loading.

use super::json::{Array, MAX_ITEMS, Object};
use crate::{Problem, ProblemKind, name_suffix};

/// The lists that the hierarchy needs, each with the word for one entry.
const LISTS: [(&str, &str); 6] = [
    ("scenes", "scene"),
    ("nodes", "node"),
    ("meshes", "mesh"),
    ("accessors", "accessor"),
    ("skins", "skin"),
    ("cameras", "camera"),
];

pub(super) struct Document<'a> {
    pub(super) top: Object<'a>,
    pub(super) scenes: List<'a>,
    pub(super) nodes: List<'a>,
    pub(super) meshes: List<'a>,
    pub(super) accessors: List<'a>,
    pub(super) skins: List<'a>,
    pub(super) cameras: List<'a>,
}

pub(super) struct List<'a> {
    pub(super) entries: Array<'a>,
    /// What one entry is called.
    noun: &'static str,
}

impl<'a> Document<'a> {
    pub(super) fn parse(json: &'a str) -> Result<Self, Problem> {
        let mut lists = LISTS.map(|(name, _)| (name, Array::default()));
        let top = Object::with_arrays(json, &mut lists).map_err(|error| explain(json, &error))?;
        check_version(&top)?;
        if let Some((name, _)) = lists.iter().find(|(_, entries)| entries.is_too_long) {
            let why = format!("it has more {name} than the limit of {MAX_ITEMS}");
            return Err(Problem { kind: ProblemKind::Limit, why });
        }
        let [scenes, nodes, meshes, accessors, skins, cameras] = std::array::from_fn(|at| List {
            entries: std::mem::take(&mut lists[at].1),
            noun: LISTS[at].1,
        });
        Ok(Self { top, scenes, nodes, meshes, accessors, skins, cameras })
    }
}

fn explain(json: &str, error: &serde_json::Error) -> Problem {
    // Version 1 has objects where version 2 has arrays, and the version is the better message.
    if let Ok(Err(problem)) = serde_json::from_str(json).map(|top| check_version(&top)) {
        return problem;
    }
    // A cut inside a number does not count as the end of input.
    let is_cut = error.is_eof() || (error.is_syntax() && json.ends_with(['.', '-', '+', 'e', 'E']));
    let what = if is_cut { "the file is truncated" } else { "the JSON is malformed" };
    format!("{what}: {error}").into()
}

fn check_version(top: &Object<'_>) -> Result<(), Problem> {
    let version = top.at("asset").object().at("version");
    let Some(text) = version.text().filter(|&text| text != "null") else {
        return Err("this is not a glTF 2.0 file: it has no `asset.version`".into());
    };
    let number = || version.get::<f64>().map(|number| number.to_string());
    let version = version.get().or_else(number).unwrap_or_else(|| text.to_owned());
    if version.split('.').next() != Some("2") {
        return Err(super::other_version(&version));
    }
    let needed = top.at("asset").object().at("minVersion");
    match needed.get().or_else(|| needed.get::<String>()?.parse().ok()) {
        Some(needed @ 2.001_f64..) => {
            Err(format!("this file needs a loader for glTF {needed:?}, and this one reads 2.0")
                .into())
        }
        _ => Ok(()),
    }
}

impl<'a> List<'a> {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Returns text such as "node 3 `Shared`".
    pub(super) fn label(&self, index: usize) -> String {
        let name: Option<String> = self.entries.at(index).object().at("name").get();
        format!("{} {index}{}", self.noun, name_suffix(name.as_deref()))
    }

    /// Passes the entry `index` to `read`, and names the entry in any error.
    pub(super) fn read<E>(
        &self,
        index: usize,
        read: impl FnOnce(Object<'a>) -> Result<E, String>,
    ) -> Result<E, Problem> {
        let entry = self.entries.at(index).get().ok_or_else(|| "it is not an object".to_owned());
        entry
            .and_then(read)
            .map_err(|why| format!("{} is malformed: {why}", self.label(index)).into())
    }

    /// Fails unless there is an entry `index`, which `owner` has as its `role`.
    pub(super) fn check(
        &self,
        index: usize,
        role: &str,
        owner: impl FnOnce() -> String,
    ) -> Result<usize, Problem> {
        let range = match self.len() {
            len if index < len => return Ok(index),
            0 => "the file has none".to_owned(),
            len => format!("the last is {}", len - 1),
        };
        Err(format!("{} lists {role} {index}, which is out of range: {range}", owner()).into())
    }
}
