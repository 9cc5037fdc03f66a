//! What is on screen, and what keeps it moving.

use std::path::Path;

use stage::{Level, Node};
use tree_core::{Result, Tree};

use crate::camera::Orbit;
use crate::rig::Rig;
use crate::village::Village;

pub(crate) struct Show {
    pub(crate) tree: Tree<Node>,
    pub(crate) source: Source,
    /// The last thing that went wrong. The tree is as it was before that.
    error: Option<String>,
}

pub(crate) enum Source {
    Village(Village),
    Script { level: Box<Level>, since_check: f32 },
    Model(Rig),
}

impl Show {
    pub(crate) fn open(file: Option<&Path>) -> Result<Self> {
        let mut tree = Tree::new();
        let source = match file {
            None => Source::Village(Village::build(&mut tree)?),
            Some(file) if stage::is_lua(file) => {
                Source::Script { level: Level::load(&mut tree, file)?.into(), since_check: 0.0 }
            }
            Some(file) => Source::Model(Rig::import(&mut tree, file)?),
        };
        tree.update_spatial();
        Ok(Self { tree, source, error: None })
    }

    pub(crate) fn camera(&self) -> Orbit {
        match self.source {
            Source::Village(_) => Orbit::over_village(),
            _ => Orbit::around(&self.tree),
        }
    }

    pub(crate) fn advance(&mut self, seconds: f32) {
        let result = match &mut self.source {
            Source::Village(village) => village.advance(&mut self.tree, seconds),
            Source::Script { level, since_check } => {
                *since_check += seconds;
                let is_due = *since_check > 0.25;
                if is_due {
                    *since_check = 0.0;
                }
                match is_due.then(|| level.reload_if_saved(&mut self.tree)).flatten() {
                    Some(reloaded) => reloaded.map(|()| self.error = None),
                    None => level.tick(&mut self.tree, seconds),
                }
            }
            Source::Model(_) => Ok(()),
        };
        self.note(result);
    }

    pub(crate) fn swap_weapon(&mut self) {
        if let Source::Village(village) = &mut self.source {
            let result = village.swap_weapon(&mut self.tree);
            self.note(result);
        }
    }

    fn note(&mut self, result: Result<()>) {
        if let Err(error) = result {
            eprintln!("{error}");
            self.error = Some(error.to_string());
        }
    }

    pub(crate) fn status(&self) -> String {
        let hint = match self.source {
            Source::Village(_) => "   space: swap the hero's weapon",
            Source::Script { .. } => "   save the script: reload",
            Source::Model(_) => "",
        };
        self.error.clone().unwrap_or_else(|| format!("drag: orbit   wheel: zoom{hint}"))
    }
}
