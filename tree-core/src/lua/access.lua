-- The metatable of light userdata, through which `self` has fields.
--
-- A table picks the Rust function for a key, which is quicker than comparing text in Rust. Each of
-- those functions first returns whether the userdata is ours. If not, the host's metatable decides.
local getters, setters, missing, length, is_ours, host = ...
local error, type = error, type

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

if host_tostring then
  function meta.__tostring(self)
    return is_ours(self) and "self" or host_tostring(self)
  end
end

return meta
