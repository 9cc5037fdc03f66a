-- The values `vec2`, `vec3`, `vec4` and `quat`, which are tables with the fields `x`, `y`, `z` and `w`.
--
-- One that was read from a field must notice each write, so it keeps its numbers under `_x`, `_y`, `_z`
-- and `_w`, and a handle of its field under `LINK`. Each operation also takes a plain table and
-- Luau's `vector`.

---@alias tree.VectorKind "vec2"|"vec3"|"vec4"|"quat"

---What `vectors.rs` provides.
---@class tree.VectorHost
---@field describe fun(kind: tree.VectorKind, ...: number?): string
---@field metamethod fun(value: any, event: string): function?
---@field to_single fun(number: number): number Rounds as an `f32` does.
---@field fail fun(message: string) Raises an error at the script's line.

---@type tree.VectorHost
local host = ...
local describe, metamethod, to_single, fail = host.describe, host.metamethod, host.to_single, host.fail
local getmetatable, pairs, rawget, setmetatable, type = getmetatable, pairs, rawget, setmetatable, type

local LINK = {}
local VEC2, VEC3, VEC4, QUAT = {}, {}, {}, {}
local metatables = { vec2 = VEC2, vec3 = VEC3, vec4 = VEC4, quat = QUAT }

-- `getmetatable` gives a script a twin of each. With the real one, it could add a `__gc` handler.
local kind_of = {}
for kind, meta in pairs(metatables) do
  meta.__metatable = {}
  kind_of[meta.__metatable] = kind
end
local VEC3_TWIN = VEC3.__metatable

---Parts that `kind` does not have are ignored.
---@param kind tree.VectorKind
---@param x number
---@param y number
---@param z number
---@param w number
---@return table
local function new(kind, x, y, z, w)
  if kind == "vec3" then
    return setmetatable({ x = x, y = y, z = z }, VEC3)
  elseif kind == "vec2" then
    return setmetatable({ x = x, y = y }, VEC2)
  end
  return setmetatable({ x = x, y = y, z = z, w = w }, metatables[kind])
end

---@param value table
---@param key any
---@return any
local function index(value, key)
  return value[key]
end

---Returns the kind of a vector and four numbers, of which those that it lacks are 1. A number has the
---kind "number", and is all four. Any other value has no kind.
---@param value any
---@return string? kind
---@return number x, number y, number z, number w
local function parts(value)
  local form = type(value)
  if form == "table" then
    local kind = kind_of[getmetatable(value)]
    if kind then
      return kind, value._x or value.x, value._y or value.y, value.z or 1, value.w or 1
    end
    local get = rawget(value, LINK) and index or rawget
    local x, y = get(value, "x") or get(value, 1), get(value, "y") or get(value, 2)
    local z, w = get(value, "z") or get(value, 3), get(value, "w") or get(value, 4)
    if type(x) == "number" and type(y) == "number" and type(z or 1) == "number" and type(w or 1) == "number" then
      return w and z and "vec4" or z and "vec3" or "vec2", x, y, z or 1, w or 1
    end
  elseif form == "number" then
    return form, value, value, value, value
  elseif form == "vector" then
    return "vec3", value.x, value.y, value.z, 1
  end
  return nil, 1, 1, 1, 1
end

---@param operation string
---@param a any
---@param b any
local function mismatch(operation, a, b)
  fail("cannot apply `" .. operation .. "` to a " .. (parts(a) or type(a)) .. " and a " .. (parts(b) or type(b)))
end

local operators = {}

---Defines an operator that works part by part.
---@param event string
---@param symbol string
---@param combine fun(a: number, b: number): number
local function by_parts(event, symbol, combine)
  operators[event] = function(a, b)
    local kind, x, y, z, w = parts(a)
    local other, bx, by, bz, bw = parts(b)
    -- A value from another vector library knows best what to do with ours.
    local is_foreign = not other or other ~= "number" and type(b) == "table" and not kind_of[getmetatable(b)]
    local theirs = is_foreign and metamethod(b, event)
    if theirs then
      return theirs(a, b)
    end
    if kind == "number" then
      kind = other
    elseif other ~= "number" and other ~= kind then
      kind = nil
    end
    if not kind then
      mismatch(symbol, a, b)
    end
    return new(kind, combine(x, bx), combine(y, by), combine(z, bz), combine(w, bw))
  end
end

by_parts("__add", "+", function(a, b) return a + b end)
by_parts("__sub", "-", function(a, b) return a - b end)
by_parts("__mul", "*", function(a, b) return a * b end)
by_parts("__div", "/", function(a, b) return a / b end)

local add_parts, subtract_parts, multiply_parts = operators.__add, operators.__sub, operators.__mul

-- A game does most of its arithmetic on `vec3`s, so each of these has a short way for them.

function operators.__add(a, b)
  if getmetatable(a) ~= VEC3_TWIN or getmetatable(b) ~= VEC3_TWIN then
    return add_parts(a, b)
  end
  local ax, bx = a._x, b._x
  if ax then
    if bx then
      return setmetatable({ x = ax + bx, y = a._y + b._y, z = a._z + b._z }, VEC3)
    end
    return setmetatable({ x = ax + b.x, y = a._y + b.y, z = a._z + b.z }, VEC3)
  elseif bx then
    return setmetatable({ x = a.x + bx, y = a.y + b._y, z = a.z + b._z }, VEC3)
  end
  return setmetatable({ x = a.x + b.x, y = a.y + b.y, z = a.z + b.z }, VEC3)
end

function operators.__sub(a, b)
  if getmetatable(a) ~= VEC3_TWIN or getmetatable(b) ~= VEC3_TWIN then
    return subtract_parts(a, b)
  end
  local ax, bx = a._x, b._x
  if ax then
    if bx then
      return setmetatable({ x = ax - bx, y = a._y - b._y, z = a._z - b._z }, VEC3)
    end
    return setmetatable({ x = ax - b.x, y = a._y - b.y, z = a._z - b.z }, VEC3)
  elseif bx then
    return setmetatable({ x = a.x - bx, y = a.y - b._y, z = a.z - b._z }, VEC3)
  end
  return setmetatable({ x = a.x - b.x, y = a.y - b.y, z = a.z - b.z }, VEC3)
end

---A quaternion turns a `vec3`, or follows another quaternion.
function operators.__mul(a, b)
  if type(b) == "number" then
    if a._is_plain_vec3 then
      return setmetatable({ x = a.x * b, y = a.y * b, z = a.z * b }, VEC3)
    elseif getmetatable(a) == VEC3_TWIN then
      return setmetatable({ x = a._x * b, y = a._y * b, z = a._z * b }, VEC3)
    end
  end
  local kind, x, y, z, w = parts(a)
  if kind == "quat" then
    local other, bx, by, bz, bw = parts(b)
    if other == "vec3" then
      local tx, ty, tz = 2 * (y * bz - z * by), 2 * (z * bx - x * bz), 2 * (x * by - y * bx)
      return new(other, bx + w * tx + y * tz - z * ty, by + w * ty + z * tx - x * tz, bz + w * tz + x * ty - y * tx, 1)
    elseif other == "quat" then
      return new(kind, w * bx + x * bw + y * bz - z * by, w * by + y * bw + z * bx - x * bz,
        w * bz + z * bw + x * by - y * bx, w * bw - x * bx - y * by - z * bz)
    end
  end
  return multiply_parts(a, b)
end

---Like `parts`, for the vector that the method `name` is called on.
---@param name string
---@param value any
---@return tree.VectorKind kind
---@return number x, number y, number z, number w
local function own_parts(name, value)
  local kind, x, y, z, w = parts(value)
  if not metatables[kind] then
    fail("`" .. name .. "` needs a vector, and got a " .. type(value) .. "; call a method with a colon")
  end
  return kind --[[@as tree.VectorKind]], x, y, z, w
end

function operators.__unm(a)
  local kind, x, y, z, w = own_parts("-", a)
  return new(kind, -x, -y, -z, -w)
end

function operators.__tostring(a)
  return describe(own_parts("tostring", a))
end

---@param kind tree.VectorKind
---@param x number
---@param y number
---@param z number
---@param w number
---@return number
local function sum(kind, x, y, z, w)
  return kind == "vec3" and x + y + z or kind == "vec2" and x + y or x + y + z + w
end

local methods = {}

function methods.length(a)
  if a and a._is_plain_vec3 then
    return (a.x ^ 2 + a.y ^ 2 + a.z ^ 2) ^ 0.5
  end
  local kind, x, y, z, w = own_parts("length", a)
  return sum(kind, x ^ 2, y ^ 2, z ^ 2, w ^ 2) ^ 0.5
end

function methods.normalize(a)
  if a and a._is_plain_vec3 then
    local x, y, z = a.x, a.y, a.z
    local length = (x ^ 2 + y ^ 2 + z ^ 2) ^ 0.5
    if length ~= 0 then
      return setmetatable({ x = x / length, y = y / length, z = z / length }, VEC3)
    end
  end
  local kind, x, y, z, w = own_parts("normalize", a)
  local length = sum(kind, x ^ 2, y ^ 2, z ^ 2, w ^ 2) ^ 0.5
  if length == 0 then
    length = 1
  end
  return new(kind, x / length, y / length, z / length, w / length)
end

function methods.cross(a, b)
  local kind, x, y, z = own_parts("cross", a)
  local other, bx, by, bz = parts(b)
  if kind ~= "vec3" or other ~= kind then
    mismatch("cross", a, b)
  end
  return new(kind, y * bz - z * by, z * bx - x * bz, x * by - y * bx, 1)
end

---Like `own_parts`, for the other vector that the method `name` is given.
---@param name string
---@param a any
---@param b any
---@param kind tree.VectorKind
---@return number x, number y, number z, number w
local function other_parts(name, a, b, kind)
  local other, x, y, z, w = parts(b)
  if other ~= kind then
    mismatch(name, a, b)
  end
  return x, y, z, w
end

function methods.dot(a, b)
  local kind, x, y, z, w = own_parts("dot", a)
  local bx, by, bz, bw = other_parts("dot", a, b, kind)
  return sum(kind, x * bx, y * by, z * bz, w * bw)
end

function methods.distance(a, b)
  local kind, x, y, z, w = own_parts("distance", a)
  local bx, by, bz, bw = other_parts("distance", a, b, kind)
  return sum(kind, (x - bx) ^ 2, (y - by) ^ 2, (z - bz) ^ 2, (w - bw) ^ 2) ^ 0.5
end

---Two rotations are blended the short way round, and give a rotation.
function methods.lerp(a, b, share)
  local kind, x, y, z, w = own_parts("lerp", a)
  local bx, by, bz, bw = other_parts("lerp", a, b, kind)
  if type(share) ~= "number" then
    fail("`lerp` takes a vector and a number, and got a " .. type(share) .. " for the number")
  end
  local rest = 1 - share
  if kind == "quat" and x * bx + y * by + z * bz + w * bw < 0 then
    share = -share
  end
  local blend = new(kind, x * rest + bx * share, y * rest + by * share, z * rest + bz * share, w * rest + bw * share)
  return kind == "quat" and methods.normalize(blend) or blend
end

function methods.copy(a)
  return new(own_parts("copy", a))
end

---A vector from a field of `f32`s equals each vector that would be stored as the same numbers.
function methods.equals(a, b)
  local kind, x, y, z, w = own_parts("equals", a)
  local other, bx, by, bz, bw = parts(b)
  local is_ours = kind_of[getmetatable(b)]
  if kind ~= other and (is_ours or kind ~= "quat" or other ~= "vec4") then
    return false
  elseif x == bx and y == by and z == bz and w == bw then
    return true
  end
  return (a._is_single or is_ours and b._is_single or false)
    and to_single(x) == to_single(bx) and to_single(y) == to_single(by)
    and to_single(z) == to_single(bz) and to_single(w) == to_single(bw)
end

---@param a any
---@param b any
---@return boolean
local function are_equal(a, b)
  return getmetatable(a) == getmetatable(b) and methods.equals(a, b)
end

---@param meta table
---@param find table|function its `__index`
local function equip(meta, find)
  meta.__index, meta.__eq = find, are_equal
  for event, operator in pairs(operators) do
    meta[event] = operator
  end
end

local constructors, vec3_members = {}, setmetatable({ _is_plain_vec3 = true, _x = false }, { __index = methods })
for name, method in pairs(methods) do
  vec3_members[name] = method
end

for kind, size in pairs({ vec2 = 2, vec3 = 3, vec4 = 4, quat = 4 }) do
  equip(metatables[kind], kind == "vec3" and vec3_members or methods)
  equip(metatables[kind].__metatable, metatables[kind].__index)
  constructors[kind] = function(x, y, z, w, extra)
    local has_all = type(x) == "number" and type(y) == "number"
      and (size < 3 and z == nil or size >= 3 and type(z) == "number")
      and (size < 4 and w == nil or size == 4 and type(w) == "number")
    if not has_all or extra ~= nil then
      fail("`" .. kind .. "` takes " .. size .. " numbers")
    end
    return new(kind, x, y, z, w)
  end
end

---The metatables of vectors that were read from fields, by the numbers of `Vectors::tag`.
local read_metatables = {}

---For each name that some type of vector has a method of, a function that returns the method of a
---field's own type, if it has one.
---@type table<string, fun(link: lightuserdata): function?>
local own_methods = {}

for tag, kind in pairs({ "vec2", "vec3", "vec4", "quat", "vec2", "vec3", "vec4", "quat" }) do
  local hidden = { x = "_x", y = "_y", z = kind ~= "vec2" and "_z" or nil }
  hidden.w = hidden.z and kind ~= "vec3" and "_w" or nil
  local meta = { __metatable = metatables[kind].__metatable }
  equip(meta, function(vector, key)
    local part = hidden[key]
    if part then
      return vector[part]
    elseif key == "_is_single" then
      return tag > 4
    end
    return own_methods[key] and own_methods[key](vector[LINK]) or methods[key]
  end)
  local following = { x = "y", y = hidden.z and "z", z = hidden.w and "w" }
  local function next_part(vector, key)
    key = key == nil and "x" or following[key]
    return key, key and vector[key]
  end
  function meta.__pairs(vector)
    return next_part, vector, nil
  end
  meta.__iter = meta.__pairs
  read_metatables[tag] = meta
end

return {
  constructors = constructors,
  copy = methods.copy,
  link = LINK,
  metatables = metatables,
  own_methods = own_methods,
  read_metatables = read_metatables,
}
