-- The metatables through which `self`, references and views have fields.
--
-- A table picks the Rust function for a key, which is quicker than comparing text in Rust. `self` is a
-- light userdata, so it shares its metatable with the host's own. Each Rust function first returns
-- whether the value is ours. If not, the host's metatable decides.

---What `access.rs` provides.
---@class tree.AccessHost
---@field getters table<any, fun(self: any): ...> Each returns a `Reading`.
---@field setters table<any, fun(self: any, value: any): boolean>
---@field self_setters table<any, fun(self: lightuserdata, value: any): boolean>
---@field get_other fun(self: any, key: any): ...
---@field set_other fun(self: any, value: any, key: any): boolean
---@field set_part fun(link: lightuserdata, at: integer, value: any): number Returns the number as stored.
---@field length fun(self: any): integer
---@field keys fun(self: any, last: any): any[]? Those after `last`. Nothing for a list.
---@field first_key fun(self: table): any May return nothing, and leave the answer to `keys`.
---@field is_ours fun(value: any): boolean
---@field are_equal fun(a: any, b: any): boolean
---@field describe fun(reference: userdata): string
---@field vectors table What `vectors.lua` has returned.
---@field metatable table? The host's, for light userdata.
---@field has_stand_ins boolean Whether `next` and `rawget` can be taught about a table that stands in for another.

---@type tree.AccessHost
local host = ...
local getters, setters, get_other, set_other = host.getters, host.setters, host.get_other, host.set_other
local set_part, length, keys_of, is_ours = host.set_part, host.length, host.keys, host.is_ours
local self_setters, LINK, read_metatables = host.self_setters, host.vectors.link, host.vectors.read_metatables
local first_key, getmetatable = host.first_key, getmetatable
local error, pairs, rawget, setmetatable, tostring, type = error, pairs, rawget, setmetatable, tostring, type

local meta = {}
for name, value in pairs(host.metatable or { __metatable = "self" }) do
  meta[name] = value
end
local host_index, host_newindex, host_len, host_tostring = meta.__index, meta.__newindex, meta.__len, meta.__tostring

---A table of a `Data` is a table to `type`, so an empty one stands in for its view.
local STAND_IN = { __metatable = {} }
local stand_ins = setmetatable({}, { __mode = "v" })

---@param view lightuserdata
---@return table|lightuserdata
local function stand_in(view)
  if not host.has_stand_ins then
    return view
  end
  local known = stand_ins[view] or setmetatable({ [LINK] = view }, STAND_IN)
  stand_ins[view] = known
  return known
end

local function get(self, key)
  local tag, x, y, z, w, link = (getters[key] or get_other)(self, key)
  if tag == true then
    return x
  elseif w then
    return setmetatable({ _x = x, _y = y, _z = z, _w = w, [LINK] = link }, read_metatables[tag])
  elseif link then
    return setmetatable({ _x = x, _y = y, _z = z, [LINK] = link }, read_metatables[tag])
  elseif tag then
    return stand_in(x)
  elseif type(host_index) == "function" then
    return host_index(self, key)
  end
  return (host_index or error("attempt to index a light userdata value", 2))[key]
end

local function set(self, key, value)
  (setters[key] or set_other)(self, value, key)
end

function meta.__newindex(self, key, value)
  if (self_setters[key] or set_other)(self, value, key) then
    return
  elseif type(host_newindex) == "function" then
    return host_newindex(self, key, value)
  end
  (host_newindex or error("attempt to index a light userdata value", 2))[key] = value
end

---@param list any
---@param index integer?
---@return integer?, any
local function next_item(list, index)
  for at = (index or 0) + 1, length(list) do
    local item = list[at]
    if item ~= nil then
      return at, item
    end
  end
  return nil
end

---Returns what `pairs` does. Its function works as `next`, on the keys that `self` has now.
---@param self any
---@return function, any, nil
local function entries(self)
  local keys, position = keys_of(self), 0
  if not keys then
    return next_item, self, nil
  end
  return function(_, last)
    if last ~= keys[position] then
      keys, position = keys_of(self, last), 0
      keys[0] = last
    end
    for at = position + 1, #keys do
      local key = keys[at]
      local value = self[key]
      if value ~= nil then
        position = at
        return key, value
      end
    end
    return nil
  end, self, nil
end

meta.__index = get
STAND_IN.__index, STAND_IN.__newindex, STAND_IN.__len, STAND_IN.__pairs = get, set, length, entries

function meta.__len(self)
  if is_ours(self) then
    return length(self)
  end
  return (host_len or error("attempt to get length of a light userdata value", 2))(self)
end

-- Lua 5.2 asks for the first two, later versions for `__pairs`, and Luau for `__iter`.
for event, iterate in pairs({
  __ipairs = function(self) return next_item, self, 0 end,
  __pairs = entries,
  __iter = entries,
}) do
  local host_iterate = meta[event]
  meta[event] = function(self)
    if is_ours(self) then
      return iterate(self)
    end
    return (host_iterate or error("attempt to iterate over a light userdata value", 2))(self)
  end
end

local function to_string(self)
  if is_ours(self) then
    return "self"
  elseif host_tostring then
    return host_tostring(self)
  end
  -- Each backend has its own way to print an address.
  meta.__tostring = nil
  local text = tostring(self)
  meta.__tostring = to_string
  return text
end
meta.__tostring = to_string

local PARTS, HIDDEN = { x = 0, y = 1, z = 2, w = 3 }, { x = "_x", y = "_y", z = "_z", w = "_w" }

---@param vector table one that was read from a field
local function write_back(vector, key, value)
  local hidden = HIDDEN[key]
  if not hidden then
    error("a vector has no field `" .. tostring(key) .. "`; to add one, take a `:copy()`", 2)
  end
  vector[hidden] = set_part(vector[LINK], PARTS[key], value)
end

for _, metatable in pairs(read_metatables) do
  metatable.__newindex = write_back
end

local for_references = {
  __index = get,
  __newindex = set,
  __len = length,
  __pairs = entries,
  __iter = entries,
  __eq = host.are_equal,
  __tostring = host.describe,
  __name = "reference",
}

---The iterator that `next` has last started, for each value.
local iterators = setmetatable({}, { __mode = "kv" })

return meta, for_references, {
  ---@param value any
  ---@return boolean
  is_stand_in = function(value)
    if type(value) == "table" then
      return rawget(value, LINK) ~= nil
    end
    return type(value) == "userdata" and is_ours(value)
  end,
  ---@param value any one for which `is_stand_in` is true
  next = function(value, key)
    if key == nil then
      iterators[value] = nil
      -- This is how a script asks whether a table is empty, so it must not list all keys.
      local first = getmetatable(value) == STAND_IN.__metatable and first_key(value)
      if first then
        return first, value[first]
      end
    end
    local iterate = iterators[value] or pairs(value)
    iterators[value] = iterate
    return iterate(value, key)
  end,
}
