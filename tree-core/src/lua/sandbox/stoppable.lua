-- Versions of the library's slow functions that a time limit can stop.
--
-- Each works in pieces, or reads the clock before it starts on a large value. Arguments of a wrong
-- type go to the original, whose local variable has the function's name so that its error does too.
---@diagnostic disable: duplicate-set-field

---@type tree.SandboxHost
local host = ...
local check_time, is_native = host.check_time, host.is_native
local error, getmetatable, select, type = error, getmetatable, select, type
local tointeger, maxinteger, ult, sub = math.tointeger, math.maxinteger, math.ult, string.sub
local concat, insert, move, remove = table.concat, table.insert, table.move, table.remove
local sort, unpack, rep, len, offset = table.sort, table.unpack, string.rep, utf8.len, utf8.offset
local load, next, print, tonumber = load, next, print, tonumber

-- How many items of a list, and how many bytes of a text, are handled between two looks at the clock.
local ITEMS, BYTES = 512, 16384

local stoppable = {}

---@param value any
---@param default? integer what `nil` stands for
---@return integer?
local function integer(value, default)
  if value == nil then
    return default
  end
  return tointeger(value)
end

local is_list = { table = true, userdata = true }
local is_text = { string = true, number = true }

---Returns the length of the first argument of the function `name`.
---@param name string
---@param list any
---@return integer
local function length(name, list)
  if not is_list[type(list)] then
    error("bad argument #1 to '" .. name .. "' (table expected, got " .. type(list) .. ")", 3)
  end
  return tointeger(#list) or error("object length is not an integer", 3)
end

---Does what `table.move` does, in pieces.
---@param from table
---@param first integer
---@param last integer
---@param at integer
---@param to table
local function shift(from, first, last, at, to)
  while last >= first and last - first >= ITEMS do
    check_time()
    if at > last or at <= first or from ~= to then
      move(from, first, first + ITEMS - 1, at, to)
      first, at = first + ITEMS, at + ITEMS
    else
      move(from, last - ITEMS + 1, last, at + (last - first) - ITEMS + 1, to)
      last = last - ITEMS
    end
  end
  move(from, first, last, at, to)
end

function stoppable.move(...)
  local from, first, last, at, to = ...
  first, last, at = integer(first), integer(last), integer(at)
  local is_valid = first and last and at and (first > 0 or last < maxinteger + first)
  if not is_valid or last < first or at > maxinteger - (last - first) then
    return move(...)
  end
  if to == nil then
    to = from
  end
  shift(from, first, last, at, to)
  return to
end

function stoppable.insert(...)
  local list, at, value = ...
  if select("#", ...) ~= 3 or not integer(at) then
    return insert(...)
  end
  local size = length("insert", list)
  at = tointeger(at)
  if not ult(at - 1, size + 1) then
    error("bad argument #2 to 'insert' (position out of bounds)", 2)
  end
  if at <= size and size < maxinteger then
    shift(list, at, size, at + 1, list)
  end
  list[at] = value
end

function stoppable.remove(...)
  local list, at = ...
  if at == nil or not tointeger(at) then
    return remove(...)
  end
  local size = length("remove", list)
  at = tointeger(at)
  if at ~= size and ult(size, at - 1) then
    error("bad argument #2 to 'remove' (position out of bounds)", 2)
  end
  local value = list[at]
  if at < size then
    shift(list, at + 1, size, at, list)
    at = size
  end
  list[at] = nil
  return value
end

function stoppable.concat(list, separator, first, last)
  local size = length("concat", list)
  local from, to, pieces = integer(first, 1), integer(last, size), nil
  if not (from and to) then
    return concat(list, separator, first, last)
  end
  while to > from and ult(ITEMS, to - from) do
    check_time()
    pieces = pieces or {}
    pieces[#pieces + 1], from = concat(list, separator, from, from + ITEMS - 1), from + ITEMS
  end
  local rest = concat(list, separator, from, to)
  if not pieces then
    return rest
  end
  pieces[#pieces + 1] = rest
  return concat(pieces, separator)
end

function stoppable.unpack(...)
  local list, first, last = ...
  if last == nil and first == nil and getmetatable(list) == nil and type(list) == "table" and #list < ITEMS then
    return unpack(list)
  end
  first = integer(first, 1)
  last = first and (last == nil and tointeger(#list) or integer(last))
  if not last then
    return unpack(list, (select(2, ...)), select(3, ...) or false)
  elseif last < first or ult(last - first, ITEMS) or not ult(last - first, 1000000) then
    return unpack(list, first, last)
  end
  local items = {}
  shift(list, first, last, 1, items)
  return unpack(items, 1, last - first + 1)
end

---Returns whether `list` is so short, and `<` on its items so quick, that sorting needs no clock.
---@param list any
---@return boolean
local function is_quick_to_sort(list)
  if type(list) ~= "table" or getmetatable(list) ~= nil or #list > 8 * ITEMS then
    return false
  end
  for at = 1, #list do
    local form = type(list[at])
    if form ~= "number" and (form ~= "string" or #list[at] > 256) then
      return false
    end
  end
  check_time()
  return true
end

---The hook runs only in Lua code, so the comparison has to be that.
function stoppable.sort(list, is_before)
  if is_before == nil and not is_quick_to_sort(list) then
    return sort(list, function(a, b) return a < b end)
  elseif type(is_before) == "function" and is_native(is_before) then
    return sort(list, function(a, b) return is_before(a, b) end)
  end
  return sort(list, is_before)
end

function stoppable.rep(...)
  local text, count, separator = ...
  count = integer(count)
  if not count or count < BYTES or not is_text[type(text)] or not (separator == nil or is_text[type(separator)]) then
    return rep(...)
  end
  local unit = text .. (separator or "")
  if unit == "" then
    return ""
  elseif #unit > 64 then
    return rep(...)
  end
  return rep(rep(unit, ITEMS), (count - 1) // ITEMS) .. rep(text, (count - 1) % ITEMS + 1, separator)
end

---Hands the compiler a long text in pieces.
function stoppable.load(...)
  local chunk, name = ...
  local text, read, at = chunk, nil, 1
  if type(chunk) == "function" then
    text, read = "", chunk
  elseif type(chunk) ~= "string" or #chunk < BYTES then
    return load(...)
  elseif name == nil then
    name = sub(chunk, 1, BYTES)
  end
  local function next_piece()
    check_time()
    if read and at > #text then
      text, at = read(), 1
      if type(text) ~= "string" then
        local other = text
        text = ""
        return other
      end
    end
    at = at + BYTES
    return sub(text, at - BYTES, at - 1)
  end
  return load(next_piece, name, select(3, ...))
end

---@param value any
local function check_if_long(value)
  if type(value) == "string" and #value > BYTES then
    check_time()
  end
end

function stoppable.tonumber(...)
  check_if_long((...))
  return tonumber(...)
end

function stoppable.len(...)
  check_if_long((...))
  return len(...)
end

function stoppable.offset(...)
  check_if_long((...))
  return offset(...)
end

function stoppable.print(...)
  check_time()
  return print(...)
end

for library, names in next, {
  [_G] = { "load", "print", "tonumber" },
  [string] = { "rep" },
  [table] = { "concat", "insert", "move", "remove", "sort", "unpack" },
  [utf8] = { "len", "offset" },
} do
  for _, name in next, names do
    library[name] = stoppable[name]
  end
end

-- An object that is finalised, and marked for that again, in each garbage collection.
local watch, setmetatable = {}, host.raw_setmetatable
function watch.__gc(object)
  setmetatable(object, watch)
  check_time()
end
setmetatable({}, watch)
