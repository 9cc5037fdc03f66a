-- Small libraries of the usual kinds, which use the idioms that the public ones do.

function encode(value)
  local form = type(value)
  if form == "string" then
    return ("%q"):format(value)
  elseif form == "number" then
    return ("%g"):format(value)
  elseif form ~= "table" then
    error("cannot encode a " .. form)
  end
  local parts = {}
  if rawget(value, 1) ~= nil or next(value) == nil then
    for _, item in ipairs(value) do parts[#parts + 1] = encode(item) end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, item in pairs(value) do parts[#parts + 1] = encode(key) .. ":" .. encode(item) end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

function inspect(value)
  if type(value) ~= "table" then
    return tostring(value)
  end
  local parts = {}
  for key in next, value do parts[#parts + 1] = tostring(key) .. "=" .. inspect(rawget(value, key)) end
  table.sort(parts)
  return "{" .. table.concat(parts, " ") .. "}"
end

function deep_copy(value)
  if type(value) ~= "table" then
    return value
  end
  local copy = {}
  for key, item in next, value do copy[key] = deep_copy(item) end
  return setmetatable(copy, getmetatable(value))
end

function tween(subject, target, share)
  for key, goal in pairs(target) do
    if type(goal) == "table" then
      tween(subject[key], goal, share)
    else
      subject[key] = subject[key] + (goal - subject[key]) * share
    end
  end
  return subject
end

function class(defaults)
  defaults.__index = defaults
  return function(fields) return setmetatable(fields, defaults) end
end
