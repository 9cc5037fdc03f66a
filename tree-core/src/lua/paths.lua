-- The path values `root` and `here`. Indexing one gives a longer one, so each is an empty table,
-- and its keys are kept aside.

---@type fun(keys_of: table, value: table): string, fun(keys_of: table, a: any, b: any): boolean, fun(key: any): boolean
local print_path, are_equal, is_large_integer = ...
local error, setmetatable, type = error, setmetatable, type

---From each path value to its keys. The first item says whether the path starts at `root`.
---@type table<table, any[]>
local keys_of = setmetatable({}, { __mode = "k" })
local meta = { __metatable = "path" }

---@param keys any[]
---@return table
local function path(keys)
  local value = setmetatable({}, meta)
  keys_of[value] = keys
  return value
end

function meta.__index(value, key)
  if type(key) ~= "string" and type(key) ~= "number" and not is_large_integer(key) then
    local got = key == nil and "nil" or "a " .. type(key)
    error("expected a name after `" .. print_path(keys_of, value) .. "`, got " .. got, 2)
  end
  local keys, longer = keys_of[value], {}
  for at = 1, #keys do
    longer[at] = keys[at]
  end
  longer[#keys + 1] = key
  return path(longer)
end

function meta.__newindex(value)
  local text = print_path(keys_of, value)
  error("`" .. text .. "` is a path, not a node; open the node with `with` to set its fields", 2)
end

function meta.__tostring(value)
  return print_path(keys_of, value)
end

function meta.__eq(a, b)
  return are_equal(keys_of, a, b)
end

return keys_of, path
