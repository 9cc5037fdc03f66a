-- The metatable of light userdata, through which `self` has fields.
--
-- A table picks the Rust function for a key, which is quicker than comparing text in Rust. Each of
-- those functions first returns whether the userdata is ours. If not, the host's metatable decides.
-- `is_ours` returns `nil` for a value that is no light userdata at all.
local getters, setters, missing, length, is_ours, operators, vector_parts, host = ...
local error, pcall, tostring, type = error, pcall, tostring, type

local meta = {}
for name, value in pairs(host or { __metatable = "self" }) do
  meta[name] = value
end
local host_index, host_newindex, host_tostring = meta.__index, meta.__newindex, meta.__tostring

function meta.__index(self, key)
  local ours, value = (getters[key] or missing)(self, key)
  if ours then
    return value
  elseif type(host_index) == "function" then
    return host_index(self, key)
  end
  return (host_index or error("attempt to index a light userdata value", 2))[key]
end

function meta.__newindex(self, key, value)
  local set = setters[key]
  if set and set(self, value) or missing(self, key, true) then
    return
  elseif type(host_newindex) == "function" then
    return host_newindex(self, key, value)
  end
  (host_newindex or error("attempt to index a light userdata value", 2))[key] = value
end

local host_len = meta.__len

function meta.__len(self)
  local count = length(self)
  if count then
    return count
  end
  return (host_len or error("attempt to get length of a light userdata value", 2))(self)
end

---@param array lightuserdata
---@param index integer
---@return integer?, any
local function next_item(array, index)
  if index < #array then
    return index + 1, array[index + 1]
  end
end

-- Lua 5.2 asks for the first two, later versions for `__pairs`, and Luau for `__iter`.
for _, event in pairs({ "__ipairs", "__pairs", "__iter" }) do
  local host_iterate = meta[event]
  meta[event] = function(self)
    if is_ours(self) then
      return next_item, self, 0
    end
    return (host_iterate or error("attempt to iterate over a light userdata value", 2))(self)
  end
end

for event, operator in pairs(operators) do
  local host_operator = meta[event]
  meta[event] = function(a, b)
    if host_operator and (is_ours(a) == false or is_ours(b) == false or not (vector_parts(a) or vector_parts(b))) then
      return host_operator(a, b)
    end
    return operator(a, b)
  end
end

local function to_string(self)
  if is_ours(self) then
    -- Printing must not fail, even after the block has ended.
    local is_open, kind = pcall(vector_parts, self)
    return is_open and kind and operators.__tostring(self) or "self"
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

return meta
