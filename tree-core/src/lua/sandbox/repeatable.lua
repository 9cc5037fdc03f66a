-- Makes the same script give the same source in any process, while a `Live` or a template builds.
--
-- A script may keep `pairs` or `math.random` in a local, so the same functions serve in and out of a build.
---@diagnostic disable: duplicate-set-field

---@type tree.SandboxHost
local host = ...
local note_chance, of_builds = host.note_chance, host.second_math
local of_game = { random = math.random, randomseed = math.randomseed }
local pairs, rawequal, rawget, sort, tostring, type = pairs, rawequal, rawget, table.sort, tostring, type
local move, raw_next = table.move, pairs({})

local is_building = false
local random, randomseed = of_game.random, of_game.randomseed

---Paths and references go by how they print. Tables and functions have no order, and come last.
local RANKS = { number = 1, string = 2, boolean = 3, userdata = 4 }

---@param list table
---@return function
local function in_order(list)
  local groups, printed = { {}, {}, {}, {}, {} }, {}
  for key in raw_next, list do
    local rank = RANKS[type(key)] or 5
    local group = groups[rank]
    group[#group + 1] = key
    printed[key] = (rank == 3 or rank == 4) and tostring(key) or nil
  end
  local function by_print(a, b)
    return printed[a] < printed[b]
  end
  sort(groups[1])
  sort(groups[2])
  sort(groups[3], by_print)
  sort(groups[4], by_print)
  local first, following, last = nil, {}, nil
  for rank = 1, #groups do
    for _, key in raw_next, groups[rank] do
      if last == nil then
        first = key
      else
        following[last] = key
      end
      last = key
    end
  end
  return function(state, key)
    -- A script may take this function for `next`, and use it on any table.
    if not rawequal(state, list) then
      return raw_next(state, key)
    end
    repeat
      if key == nil then
        key = first
      else
        key = following[key]
      end
    until key == nil or rawget(list, key) ~= nil
    return key, rawget(list, key)
  end
end

function _G.pairs(list)
  if is_building then
    local iterate, state, start = pairs(list)
    if iterate == raw_next and type(state) == "table" and start == nil then
      return in_order(state), state, nil
    end
    return iterate, state, start
  end
  return pairs(list)
end

---Lua sorts a longer list than this around pivots that it takes from the clock.
local SHORT = 100

---In a build, equal items of a long list keep their order.
function table.sort(list, is_before)
  local is_list = is_building and (type(list) == "table" or host.stand_ins.is_stand_in(list))
  if not (is_list and #list > SHORT and type(is_before or sort) == "function") then
    return sort(list, is_before)
  end
  is_before = is_before or function(a, b) return a < b end
  local items, order = move(list, 1, #list, 1, {}), {}
  for at = 1, #list do
    order[at] = at
  end
  sort(order, function(a, b)
    return is_before(items[a], items[b]) or (a < b and not is_before(items[b], items[a]))
  end)
  for at = 1, #order do
    list[at] = items[order[at]]
  end
end

function math.random(...)
  if is_building then
    note_chance()
  end
  return random(...)
end

function math.randomseed(...)
  if is_building then
    note_chance()
    if ... == nil then
      -- Lua would take a seed from the clock.
      return randomseed(0)
    end
  end
  return randomseed(...)
end

---@param is_in_build boolean
---@param is_new boolean whether it is the first run of its build
return function(is_in_build, is_new)
  local library = is_in_build and of_builds or of_game
  is_building, random, randomseed = is_in_build, library.random, library.randomseed
  if is_new then
    randomseed(0)
  end
end
