//! The manual. Start with the [`tutorial`]. [`scenes`] has the rules, and [`verbs`] every form.
//!
//! A listing without a `main` is the body of a function that returns a `Result`.

macro_rules! pages {
    ($($module:ident = $file:literal,)*) => {$(
        #[doc = tree_macros::manual_page!($file)]
        pub mod $module {}
    )*};
}

pages! {
    tutorial = "tutorial",
    verbs = "verbs",
    scenes = "scenes",
    prefabs = "prefabs",
    shapes = "shapes",
    checks = "checks",
    recipes = "recipes",
    engine = "engine",
    transforms = "transforms",
    editor = "editor",
    history = "history",
    live = "live",
    templates = "templates",
    gltf = "gltf",
    characters = "characters",
    saving = "saving",
    lua = "lua",
    lua_embedding = "lua-embedding",
    limits = "limits",
    performance = "performance",
    macros = "macros",
}
