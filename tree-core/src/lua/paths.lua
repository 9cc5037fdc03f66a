-- The path values `root` and `here`. Indexing one gives a longer one, so each is an empty table,
-- and its keys are kept aside.
local print_path, is_large_integer = ...
local error, setmetatable, type = error, setmetatable, type

local keys_of = setmetatable({}, { __mode = "k" })
local meta = { __metatable = "path" }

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

return keys_of, path({ true }), path({ false })
