-- The Lua half of carrying an error's value out of a block. `thrown.rs` explains why.
---@type fun()
local note_traceback = ...
local error, select, type, xpcall = error, select, type, xpcall

-- A host may have taken these away. Its scripts then get errors as `mlua` makes them.
if not (error and select and type and xpcall) then
  return
end

---Runs where the error is raised, before the stack unwinds.
---@param problem any
---@return any problem
local function handler(problem)
  -- An error from Rust has its place already, and a panic must not reach Rust from here.
  if type(problem) ~= "userdata" then
    note_traceback()
  end
  return problem
end

---@type fun(f: function, handler: function, ...): boolean, ...
local protected_call = xpcall
if select(2, xpcall(function(given) return given end, handler, true)) ~= true then
  -- Lua 5.1 passes no arguments on. They wait here, since a closure for each call would be garbage.
  ---@diagnostic disable-next-line: deprecated
  local unpack, waiting, count = unpack, {}, 0
  local function start()
    return waiting[0](unpack(waiting, 1, count))
  end
  function protected_call(f, on_error, ...)
    waiting[0], count = f, select("#", ...)
    for at = 1, count do
      waiting[at] = select(at, ...)
    end
    return xpcall(start, on_error)
  end
end

---Raises the value that a verb has returned after `false`, or returns what follows `true`.
---@param ok boolean
---@return any ...
local function raise_or_return(ok, ...)
  if ok then
    return ...
  end
  error((...), 0)
end

---@param verb fun(...): boolean, ...
---@return function
local function raising(verb)
  return function(...)
    return raise_or_return(verb(...))
  end
end

return protected_call, handler, raising
