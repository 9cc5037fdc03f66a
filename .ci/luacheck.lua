-- The binding runs on every version of Lua.
std = "max"
max_line_length = 120
-- Definition files only declare things, and the language server checks them.
exclude_files = { "**/*.d.lua" }

-- The sandbox replaces parts of the standard library.
files["**/sandbox/*.lua"] = { ignore = { "121", "122" } }

files["**/examples"] = {
  globals = { "tasks", "on_tick" },
  read_globals = {
    "create", "with", "clear", "delete", "move", "mount", "anonymous", "exists",
    "root", "here", "ref", "path_of", "world_position", "vec3", "nearest",
  },
  -- A nested block names its node `self` too.
  ignore = { "43./self" },
}
