//! `require`, which loads Lua source from one folder and from nowhere else.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use mlua::{Lua, Table, Value};

use super::arguments::wrong;
use super::fault::{Fault, Outcome};
use super::fuse::lock;
use super::limits::exceeded;
use super::source;
use super::thrown::Catcher;
use crate::finally::Finally;

/// Each takes some of the thread's stack.
const MAX_NESTING: usize = 32;

pub(super) struct Modules {
    pub(super) folder: Mutex<Option<PathBuf>>,
    /// What each module returned, by its name.
    pub(super) loaded: Table,
    /// Lua's own libraries, which a file of the same name hides.
    libraries: Table,
    catcher: Arc<Catcher>,
    /// The modules that are running now, outermost first.
    loading: Mutex<Vec<String>>,
}

impl Modules {
    pub(super) fn install(lua: &Lua, catcher: Arc<Catcher>) -> mlua::Result<Arc<Self>> {
        let (loaded, libraries) = (lua.create_table()?, lua.create_table()?);
        for name in ["_G", "coroutine", "math", "string", "table", "utf8"] {
            libraries.raw_set(name, lua.globals().raw_get::<Table>(name)?)?;
        }
        #[allow(clippy::arc_with_non_send_sync, reason = "it is `Send` with `mlua`'s `send`")]
        let modules = Arc::new(Self {
            folder: Mutex::default(),
            loaded,
            libraries,
            catcher,
            loading: Mutex::default(),
        });
        let shared = Arc::clone(&modules);
        let require = lua.create_function(move |lua, name: Value| {
            shared.require(lua, &name).map_err(|fault| fault.raise(lua))
        });
        lua.globals().set("require", require?)?;
        Ok(modules)
    }

    fn require(&self, lua: &Lua, name: &Value) -> Outcome<Value> {
        let text = name.as_string().and_then(|name| name.to_str().ok());
        let is_word = |part: &str| {
            !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c))
        };
        let name = text
            .filter(|name| name.len() <= 255 && name.split(['.', '/']).all(is_word))
            .ok_or_else(|| wrong("require", "a module's name, such as \"props.house\"", name))?
            .replace('/', ".");
        let known: Value = self.loaded.raw_get(name.as_str())?;
        if !known.is_nil() {
            return Ok(known);
        }
        if lock(&self.loading).contains(&name) {
            let chain = lock(&self.loading).join("\" requires \"");
            return Err(Fault::script(format!("\"{chain}\" requires \"{name}\", which is a loop")));
        }
        if lock(&self.loading).len() == MAX_NESTING {
            return Err(exceeded(MAX_NESTING, "modules loading inside one another").into());
        }
        let path = match self.find(&name) {
            Ok(path) => path,
            Err(fault) => {
                let library: Option<Table> = self.libraries.raw_get(name)?;
                return library.map(Value::Table).ok_or(fault);
            }
        };
        let module = source::compile(lua, &path.display().to_string(), &source::read(&path)?)?;
        lock(&self.loading).push(name.clone());
        let mut loading = &self.loading;
        let _done = Finally::new(&mut loading, |loading| drop(lock(loading).pop()));
        let value = match lua.unpack_multi(self.catcher.call(lua, &module, name.as_str())?)? {
            Value::Nil => Value::Boolean(true),
            value => value,
        };
        self.loaded.raw_set(name, &value)?;
        Ok(value)
    }

    fn find(&self, name: &str) -> Outcome<PathBuf> {
        let refuse = |why: String| Fault::script(format!("cannot require \"{name}\": {why}"));
        let folder = lock(&self.folder).clone();
        let folder =
            folder.ok_or_else(|| refuse("the game has named no folder for modules".into()))?;
        let stem: PathBuf = name.split('.').collect();
        let files =
            [stem.with_extension("lua"), stem.join("init.lua")].map(|file| folder.join(file));
        let Some(file) = files.iter().find(|file| file.is_file()) else {
            return Err(refuse(format!("there is no file {}", files[0].display())));
        };
        if !is_inside(file, &folder) {
            return Err(refuse(format!("{} is a link out of its folder", file.display())));
        }
        Ok(file.clone())
    }
}

fn is_inside(file: &Path, folder: &Path) -> bool {
    let folder = folder.join(".").canonicalize();
    matches!((file.canonicalize(), folder), (Ok(file), Ok(folder)) if file.starts_with(&folder))
}
