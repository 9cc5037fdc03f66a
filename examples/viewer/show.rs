//! What is on screen, and what keeps it moving.

use std::path::{Path, PathBuf};

use stage::{Level, Node, Watch};
use tree_core::{Result, Tree};

use crate::camera::Orbit;
use crate::rig::Rig;
use crate::village::Village;

pub(crate) struct Show {
    pub(crate) tree: Tree<Node>,
    pub(crate) source: Source,
    watch: Option<Watch>,
    /// The last thing that went wrong. The tree is as it was before that.
    error: Option<String>,
}

pub(crate) enum Source {
    Village(Village),
    Script(Box<Level>),
    Model(Box<Rig>, PathBuf),
}

impl Show {
    pub(crate) fn open(file: Option<&Path>) -> Result<Self> {
        let mut tree = Tree::new();
        let source = match file {
            None => Source::Village(Village::build(&mut tree)?),
            Some(file) if stage::is_lua(file) => {
                Source::Script(Level::load(&mut tree, file)?.into())
            }
            Some(file) => {
                let mut rig = Rig::default();
                rig.load(&mut tree, file)?;
                Source::Model(rig.into(), file.to_owned())
            }
        };
        tree.update_spatial();
        Ok(Self { tree, source, watch: file.map(Watch::new).transpose()?, error: None })
    }

    pub(crate) fn camera(&self) -> Orbit {
        match self.source {
            Source::Village(_) => Orbit::over_village(),
            _ => Orbit::around(&self.tree),
        }
    }

    pub(crate) fn advance(&mut self, seconds: f32) {
        if self.watch.as_mut().is_some_and(Watch::was_saved) {
            self.reload();
        }
        let result = match &mut self.source {
            Source::Village(village) => village.advance(&mut self.tree, seconds),
            Source::Script(level) => level.tick(&mut self.tree, seconds).pop().map_or(Ok(()), Err),
            Source::Model(..) => Ok(()),
        };
        self.note(result);
    }

    fn reload(&mut self) {
        let report = match &mut self.source {
            Source::Village(_) => return,
            Source::Script(level) => level.reload(&mut self.tree),
            Source::Model(rig, file) => rig.load(&mut self.tree, file),
        };
        self.error = None;
        self.note(report.map(|report| println!("{report}")));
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
            _ => "   save the file: reload",
        };
        self.error.clone().unwrap_or_else(|| format!("drag: orbit   wheel: zoom{hint}"))
    }
}
