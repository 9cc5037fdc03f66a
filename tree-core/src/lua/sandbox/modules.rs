//! `require`, which loads Lua source from one folder and from nowhere else.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use mlua::{Lua, Table, Value};

use crate::lua::failure::{CallbackError, Outcome, exceeded, lock};
use crate::lua::script::{Catcher, compile, read_source, wrong};

/// How many modules may load inside one another. Each takes some of the thread's stack.
const MAX_NESTING: usize = 32;

struct Origin {
    file: PathBuf,
    text: Vec<u8>,
    /// The modules that required this one while they were loading, and so may have kept it.
    users: BTreeSet<String>,
    /// Whether it used the tree as it loaded, or drew one of a build's random numbers.
    has_effects: bool,
}

pub(crate) struct Modules {
    folder: Mutex<Option<PathBuf>>,
    /// What each module returned, by its name.
    loaded: Table,
    /// Where each module came from, by its name.
    origins: Mutex<BTreeMap<String, Origin>>,
    /// Lua's own libraries, which a file of the same name hides.
    libraries: Table,
    catcher: Arc<Catcher>,
    has_used_tree: Arc<AtomicBool>,
    /// The modules that are running now, outermost first.
    loading: Mutex<Vec<String>>,
}

impl Modules {
    pub(super) fn install(
        lua: &Lua,
        catcher: Arc<Catcher>,
        has_used_tree: Arc<AtomicBool>,
    ) -> mlua::Result<Arc<Self>> {
        let (loaded, libraries) = (lua.create_table()?, lua.create_table()?);
        for name in ["_G", "coroutine", "math", "string", "table", "utf8"] {
            libraries.raw_set(name, lua.globals().raw_get::<Table>(name)?)?;
        }
        #[allow(clippy::arc_with_non_send_sync, reason = "it is `Send` with `mlua`'s `send`")]
        let modules = Arc::new(Self {
            folder: Mutex::default(),
            loaded,
            libraries,
            origins: Mutex::default(),
            catcher,
            has_used_tree,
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
            self.note_user_of(&name);
            return Ok(known);
        }
        if lock(&self.loading).contains(&name) {
            let chain = lock(&self.loading).join("\" requires \"");
            return Err(CallbackError::script(format!(
                "\"{chain}\" requires \"{name}\", which is a loop"
            )));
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
        let text = read_source(&path)?;
        let module = compile(lua, &path.display().to_string(), &text);
        // Noted even if it fails, so that a module which caught the error runs again once it is mended.
        let origin = Origin { file: path, text, users: BTreeSet::new(), has_effects: false };
        lock(&self.origins).entry(name.clone()).or_insert(origin);
        self.note_user_of(&name);
        let module = module?;
        lock(&self.loading).push(name.clone());
        let had_used_tree = self.has_used_tree.swap(false, Relaxed);
        let done = scopeguard::guard(had_used_tree, |had_used_tree| {
            lock(&self.loading).pop();
            let has_effects = self.has_used_tree.fetch_or(had_used_tree, Relaxed);
            lock(&self.origins)
                .get_mut(&name)
                .into_iter()
                .for_each(|it| it.has_effects = has_effects);
        });
        let value = match self.catcher.call(lua, &module, name.as_str())? {
            Value::Nil => Value::Boolean(true),
            value => value,
        };
        drop(done);
        self.loaded.raw_set(name.as_str(), &value)?;
        Ok(value)
    }

    fn note_user_of(&self, name: &str) {
        if let Some(user) = lock(&self.loading).last()
            && let Some(origin) = lock(&self.origins).get_mut(name)
        {
            origin.users.insert(user.clone());
        }
    }

    pub(crate) fn set_folder(&self, folder: &Path) {
        *lock(&self.folder) = Some(folder.to_owned());
        self.forget(|_| true);
    }

    /// Makes each module that has effects, or whose file has changed, run again at its next `require`.
    pub(crate) fn forget_outdated(&self) {
        self.forget(|it| it.has_effects || read_source(&it.file).is_ok_and(|text| text != it.text));
    }

    /// Forgets the modules for which `is_outdated` returns `true`, and the modules that required
    /// them.
    fn forget(&self, is_outdated: impl Fn(&Origin) -> bool) {
        let mut origins = lock(&self.origins);
        let outdated = origins.iter().filter(|(_, origin)| is_outdated(origin));
        let mut pending: Vec<_> = outdated.map(|(name, _)| name.clone()).collect();
        while let Some(name) = pending.pop() {
            pending.extend(origins.remove(&name).into_iter().flat_map(|origin| origin.users));
            // It fails only if Lua has no memory left, and the run that follows reports that.
            let _ = self.loaded.raw_set(name, Value::Nil);
        }
    }

    fn find(&self, name: &str) -> Outcome<PathBuf> {
        let refuse =
            |why: String| CallbackError::script(format!("cannot require \"{name}\": {why}"));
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
