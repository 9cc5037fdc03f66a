//! The level that is being edited, and all that can be done to it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};

use atomic_write_file::AtomicWriteFile;
use stage::Node;
use tree_core::editor::{Editor, Position, Subtree};
use tree_core::glam::{Quat, Vec3};
use tree_core::live::Template;
use tree_core::lua::Runtime;
use tree_core::lua::mlua::{Value, Variadic};
use tree_core::{Error, NodeId, Result, Tree, scene};

use crate::palette::{Palette, about, offer};

const STEPS: usize = 200;
/// A play is one open step, which is cancelled to stop it.
const PLAY: &str = "Play";

pub(crate) enum Command {
    Select(Option<NodeId>),
    /// Makes an instance of a template, at a point of the world.
    Place(String, Vec3),
    /// An empty name makes the node anonymous.
    Rename(NodeId, String),
    Reparent(NodeId, Position),
    Duplicate(NodeId),
    Delete(NodeId),
    Copy(NodeId),
    Paste,
    Revert(NodeId),
    Lua(String),
    /// A frame of a drag. The frames are one step, up to the `Release`.
    Adjust(NodeId, Adjustment),
    Release,
    Play,
    /// A frame of a play, with its seconds.
    Tick(f32),
    /// Takes back the drag or the play.
    Cancel,
    Undo,
    Redo,
    Reload,
    Save(PathBuf),
    Open(PathBuf),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Adjustment {
    Translation(Vec3),
    Rotation(Quat),
    Scale(Vec3),
    Colour(u32),
}

pub(crate) struct Document {
    pub(crate) tree: Tree<Node>,
    pub(crate) palette: Palette,
    /// It may be stale, until an undo brings its node back.
    selected: Option<NodeId>,
    clipboard: Option<Subtree<Node>>,
    console: Console,
    pub(crate) file: PathBuf,
    saved: Saved,
}

/// What was last opened or saved.
#[derive(Default)]
struct Saved {
    tree: Tree<Node>,
    bytes: Vec<u8>,
}

struct Console {
    lua: Runtime<Node>,
    printed: Receiver<String>,
}

impl Document {
    /// Opens `file`. If there is none yet, the script `new_level` builds the level.
    pub(crate) fn new(folder: &Path, file: &Path, new_level: &str) -> Result<Self> {
        let palette = Palette::open(folder)?;
        let mut console = Console::new(&palette)?;
        let mut saved = Saved::default();
        if file.exists() {
            saved = read(file)?;
        } else {
            console.lua.run(&mut saved.tree, "new level", new_level)?;
        }
        let (tree, file) = (saved.tree.clone(), file.to_owned());
        let mut this =
            Self { tree, palette, selected: None, clipboard: None, console, file, saved };
        this.update_instances(&this.palette.templates()).map(|()| this)
    }

    /// A command that fails changes nothing. One that edits the level first stops a play.
    pub(crate) fn run(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Select(id) => self.selected = id,
            Command::Place(template, at) => {
                let (template, last) = (self.palette.template(&template)?, self.last_in_root());
                let stem = template.name().split('.').next().unwrap_or_default();
                self.selected = Some(self.step(&format!("Place {stem}"), |editor| {
                    let name = editor.free_name(last, stem)?;
                    scene!(editor, { create([name], { mount(&template) }) })?;
                    let id = editor.find(tree_core::path!([name]))?;
                    let to_root = editor.world_transform("root")?.inverse();
                    let at = Some(to_root.transform_point3(at)).filter(|it| it.is_finite());
                    editor[id].transform.translation += at.unwrap_or_default();
                    Ok(id)
                })?);
            }
            Command::Rename(id, name) => self.step_on("Rename", id, |editor| match &*name {
                "" => editor.unname(id),
                name => editor.rename(id, name),
            })?,
            Command::Reparent(id, to) => {
                self.step_on("Reparent", id, |editor| editor.move_keeping_world(id, to))?;
                self.selected = Some(id);
            }
            Command::Duplicate(id) => {
                self.selected = Some(self.step_on("Duplicate", id, |editor| editor.duplicate(id))?);
            }
            Command::Delete(id) => self.step_on("Delete", id, |editor| editor.delete(id))?,
            Command::Copy(id) => self.clipboard = Some(self.tree.copy(id)?),
            Command::Paste => self.paste()?,
            Command::Revert(id) => self.step_on("Revert", id, |editor| editor.revert(id))?,
            Command::Lua(line) => self.run_lua(&line)?,
            Command::Adjust(id, adjustment) => self.adjust(id, adjustment)?,
            Command::Release if self.is_playing() => {}
            Command::Release => self.tree.end_step(),
            Command::Play => self.begin(PLAY),
            Command::Tick(seconds) if self.is_playing() => {
                self.palette.tick(&mut self.tree, seconds).inspect_err(|_| self.stop())?;
            }
            Command::Tick(_) => {}
            Command::Cancel => self.tree.cancel_step(),
            Command::Undo | Command::Redo if self.is_playing() => self.stop(),
            Command::Undo => _ = self.tree.undo(),
            Command::Redo => _ = self.tree.redo(),
            Command::Reload => {
                let changed = self.palette.refresh()?;
                offer(&changed, &mut self.console.lua)?;
                self.update_instances(&changed)?;
            }
            Command::Save(file) => {
                self.stop();
                let bytes = write(&file, &self.tree).map_err(|why| about(&file, why))?;
                (self.saved, self.file) = (Saved { tree: self.tree.clone(), bytes }, file);
            }
            Command::Open(file) => {
                (self.saved, self.console) = (read(&file)?, Console::new(&self.palette)?);
                (self.tree, self.file, self.selected) = (self.saved.tree.clone(), file, None);
                self.clipboard.iter_mut().for_each(Subtree::forget_outside_ids);
                self.update_instances(&self.palette.templates())?;
            }
        }
        Ok(())
    }

    pub(crate) fn selected(&self) -> Option<NodeId> {
        self.selected.filter(|&id| self.tree.contains(id))
    }

    /// Returns the nearest instance that is `id` or is above it.
    pub(crate) fn instance_of(&self, id: NodeId) -> Option<NodeId> {
        let mut lineage = [id].into_iter().chain(self.tree.ancestors(id));
        lineage.find(|&it| self.tree.template_of(it).is_some())
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.tree.open_step() == Some(PLAY)
    }

    pub(crate) fn is_saved(&self) -> bool {
        self.tree == self.saved.tree
    }

    /// Returns whether `file` holds anything but what was last opened or saved here.
    pub(crate) fn is_foreign(&self, file: &Path) -> bool {
        file.exists() && !std::fs::read(file).is_ok_and(|bytes| bytes == self.saved.bytes)
    }

    /// Returns what the console has printed since the last call.
    pub(crate) fn printed(&self) -> impl Iterator<Item = String> {
        self.console.printed.try_iter()
    }

    fn stop(&mut self) {
        if self.is_playing() {
            self.tree.cancel_step();
        }
    }

    fn begin(&mut self, label: &str) {
        self.stop();
        self.tree.begin_step(label);
    }

    fn step<R>(
        &mut self,
        label: &str,
        edit: impl FnOnce(&mut Editor<'_, Node>) -> Result<R>,
    ) -> Result<R> {
        self.begin(label);
        let result = self.tree.edit(edit);
        self.tree.end_step();
        result
    }

    fn step_on<R>(
        &mut self,
        verb: &str,
        id: NodeId,
        edit: impl FnOnce(&mut Editor<'_, Node>) -> Result<R>,
    ) -> Result<R> {
        self.step(&self.label(verb, id), edit)
    }

    fn label(&self, verb: &str, id: NodeId) -> String {
        format!("{verb} {}", self.tree.name(id).unwrap_or("a node"))
    }

    fn last_in_root(&self) -> Position {
        Position::LastIn(self.tree.root())
    }

    fn run_lua(&mut self, line: &str) -> Result<()> {
        self.begin(line);
        let lua = &mut self.console.lua;
        let result = self.tree.edit(|editor| {
            lua.run(&mut *editor, "console", line)?;
            // The whole level would count as that instance's overrides.
            let Some(name) = editor.template_of("root") else { return Ok(()) };
            let fix = format!(r#"create("name", function() mount("{name}") end)"#);
            Err(Error::other(format!("an instance needs a node of its own: {fix}")))
        });
        self.tree.end_step();
        result
    }

    /// Pastes beside the selected node.
    fn paste(&mut self) -> Result<()> {
        let Some(copy) = self.clipboard.clone() else { return Ok(()) };
        let beside = self.selected().filter(|&id| id != self.tree.root());
        let to = beside.map_or(self.last_in_root(), Position::After);
        self.begin("Paste");
        let pasted = self.tree.edit(|editor| match copy.name() {
            Some(name) => editor.paste_as(to, editor.free_name(to, name)?, &copy),
            None => editor.paste(to, &copy),
        });
        // A template may have been saved since the copy was made.
        let pasted = pasted.and_then(|id| {
            self.palette.templates().iter().try_for_each(|it| self.tree.reload(it).map(drop))?;
            Ok(id)
        });
        self.selected = Some(pasted.inspect_err(|_| self.tree.cancel_step())?);
        self.tree.end_step();
        Ok(())
    }

    fn adjust(&mut self, id: NodeId, adjustment: Adjustment) -> Result<()> {
        let verb = match adjustment {
            Adjustment::Translation(_) => "Move",
            Adjustment::Rotation(_) => "Turn",
            Adjustment::Scale(_) => "Scale",
            Adjustment::Colour(_) => "Paint",
        };
        let label = self.label(verb, id);
        if self.tree.open_step() != Some(&label) {
            self.begin(&label);
        }
        let [node] = self.tree.get_disjoint_mut([id])?;
        match adjustment {
            Adjustment::Translation(to) => node.transform.translation = to,
            Adjustment::Rotation(to) => node.transform.rotation = to,
            Adjustment::Scale(to) => node.transform.scale = to,
            Adjustment::Colour(to) => node.colour = to,
        }
        Ok(())
    }

    /// A template whose instances are up to date leaves no step.
    fn update_instances(&mut self, templates: &[Template<Node>]) -> Result<()> {
        self.tree.start_history(STEPS);
        // From its first update on, a tree keeps the nodes that a reload rescues in their places.
        self.tree.update_transforms();
        for template in templates {
            self.begin(&format!("Reload {}", template.name()));
            let report = self.tree.reload(template);
            self.tree.end_step();
            report?;
        }
        Ok(())
    }
}

impl Console {
    fn new(palette: &Palette) -> Result<Self> {
        let (mut lua, (sender, printed)) = (stage::runtime()?, channel());
        let print = lua.lua().create_function(move |_, values: Variadic<Value>| {
            let words = values.iter().map(Value::to_string).collect::<Result<Vec<_>, _>>()?;
            _ = sender.send(words.join("  "));
            Ok(())
        });
        print.and_then(|print| lua.lua().globals().set("print", print)).map_err(Error::from_lua)?;
        offer(&palette.templates(), &mut lua).map(|()| Self { lua, printed })
    }
}

fn read(file: &Path) -> Result<Saved> {
    let bytes = std::fs::read(file).map_err(|why| about(file, why))?;
    Ok(Saved { tree: serde_json::from_slice(&bytes).map_err(|why| about(file, why))?, bytes })
}

fn write(file: &Path, tree: &Tree<Node>) -> std::io::Result<Vec<u8>> {
    let (bytes, mut file) = (serde_json::to_vec(tree)?, AtomicWriteFile::open(file)?);
    file.write_all(&bytes)?;
    file.commit().map(|()| bytes)
}
