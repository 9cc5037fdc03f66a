-- The values `vec2`, `vec3`, `vec4` and `quat`, which are tables with the fields `x`, `y`, `z` and `w`.
--
-- Each operation also takes a view of a vector field, a plain table and Luau's `vector`.

---@alias tree.VectorKind "vec2"|"vec3"|"vec4"|"quat"

---What `vectors.rs` provides.
---@class tree.VectorHost
---@field view_parts fun(value: any): tree.VectorKind?, number, number, number, number Nothing for any other value.
---@field describe fun(kind: tree.VectorKind, ...: number?): string
---@field metamethod fun(value: any, event: string): function?
---@field fail fun(message: string) Raises an error at the script's line.

---@type tree.VectorHost
local host = ...
local view_parts, describe, metamethod, fail = host.view_parts, host.describe, host.metamethod, host.fail
local getmetatable, pairs, rawget, setmetatable, type = getmetatable, pairs, rawget, setmetatable, type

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

---Returns the kind of a vector and four numbers, of which those that it lacks are 1. A number has the
---kind "number", and is all four. Any other value has no kind.
---@param value any
---@return string? kind
---@return number x, number y, number z, number w
local function parts(value)
  local form = type(value)
  if form == "table" then
    local meta = getmetatable(value)
    local kind = kind_of[meta]
    if kind then
      return kind, value.x, value.y, value.z or 1, value.w or 1
    end
    local x, y = rawget(value, "x") or rawget(value, 1), rawget(value, "y") or rawget(value, 2)
    local z, w = rawget(value, "z") or rawget(value, 3), rawget(value, "w") or rawget(value, 4)
    if type(x) == "number" and type(y) == "number" and type(z or 1) == "number" and type(w or 1) == "number" then
      return w and z and "vec4" or z and "vec3" or "vec2", x, y, z or 1, w or 1
    end
  elseif form == "number" then
    return form, value, value, value, value
  elseif form == "vector" then
    return "vec3", value.x, value.y, value.z, 1
  elseif form == "userdata" then
    return view_parts(value)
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

local multiply_parts = operators.__mul

---A quaternion turns a `vec3`, or follows another quaternion.
function operators.__mul(a, b)
  if type(b) == "number" and getmetatable(a) == VEC3_TWIN then
    return setmetatable({ x = a.x * b, y = a.y * b, z = a.z * b }, VEC3)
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
  local kind, x, y, z, w = own_parts("length", a)
  return sum(kind, 1.0 * x * x, 1.0 * y * y, 1.0 * z * z, 1.0 * w * w) ^ 0.5
end

function methods.normalize(a)
  local kind, x, y, z, w = own_parts("normalize", a)
  local length = sum(kind, 1.0 * x * x, 1.0 * y * y, 1.0 * z * z, 1.0 * w * w) ^ 0.5
  if length == 0 then
    length = 1
  end
  return new(kind, x / length, y / length, z / length, w / length)
end

function methods.dot(a, b)
  local kind, x, y, z, w = own_parts("dot", a)
  local other, bx, by, bz, bw = parts(b)
  if other ~= kind then
    mismatch("dot", a, b)
  end
  return sum(kind, x * bx, y * by, z * bz, w * bw)
end

function methods.cross(a, b)
  local kind, x, y, z = own_parts("cross", a)
  local other, bx, by, bz = parts(b)
  if kind ~= "vec3" or other ~= kind then
    mismatch("cross", a, b)
  end
  return new(kind, y * bz - z * by, z * bx - x * bz, x * by - y * bx, 1)
end

-- A view has these two from Rust, as every group of fields does.
local value_methods = {}

function value_methods.copy(a)
  return new(own_parts("copy", a))
end

function value_methods.equals(a, b)
  if type(b) == "userdata" and view_parts(b) then
    return b:equals(a)
  end
  local kind, x, y, z, w = own_parts("equals", a)
  local other, bx, by, bz, bw = parts(b)
  return kind == other and x == bx and y == by and z == bz and w == bw
end

---@param a any
---@param b any
---@return boolean
local function are_equal(a, b)
  return getmetatable(a) == getmetatable(b) and a.x == b.x and a.y == b.y and a.z == b.z and a.w == b.w
end

for name, method in pairs(methods) do
  value_methods[name] = method
end

local constructors = {}

for kind, size in pairs({ vec2 = 2, vec3 = 3, vec4 = 4, quat = 4 }) do
  for _, meta in pairs({ metatables[kind], metatables[kind].__metatable }) do
    meta.__index, meta.__eq = value_methods, are_equal
    for event, operator in pairs(operators) do
      meta[event] = operator
    end
  end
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

return {
  constructors = constructors,
  copy = value_methods.copy,
  metatables = metatables,
  methods = methods,
  operators = operators,
}
