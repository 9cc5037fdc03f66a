-- Lets the raw functions see through a value that stands in for a part of a node.
--
-- A vector that was read from a field, and a table of a `Data`, must notice each write. So they have no
-- raw entries, and serialisers that use `next` or `rawget` would take them for empty.

---@type tree.SandboxHost
local host = ...
local is_stand_in, next_of_stand_in = host.stand_ins.is_stand_in, host.stand_ins.next
local getmetatable, type = getmetatable, type
local ipairs, next, pairs, rawget, rawlen, rawset = ipairs, next, pairs, rawget, rawlen, rawset

function _G.next(list, key)
  if getmetatable(list) ~= nil and is_stand_in(list) then
    return next_of_stand_in(list, key)
  end
  return next(list, key)
end

function _G.rawget(list, key)
  if getmetatable(list) == nil or not is_stand_in(list) then
    return rawget(list, key)
  elseif type(list[key]) == "function" then
    return nil
  end
  return list[key]
end

function _G.rawlen(list)
  return is_stand_in(list) and #list or rawlen(list)
end

function _G.rawset(list, key, value)
  if getmetatable(list) ~= nil and is_stand_in(list) then
    list[key] = value
    return list
  end
  return rawset(list, key, value)
end

function _G.ipairs(list)
  -- Only a userdata has this, and `pairs` fails for a path.
  if getmetatable(list) == false then
    pairs(list)
  end
  return ipairs(list)
end
