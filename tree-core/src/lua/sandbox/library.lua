-- Takes from Lua's library what a mod must not have, and makes the rest obey the limits.
--
-- Everything that can catch an error passes it to `caught`, which raises it again if the run is
-- over. Otherwise a replacement behaves as the function that it replaces, also in its errors.
---@diagnostic disable: duplicate-set-field

---What `mod.rs` provides.
---@class tree.SandboxHost
---@field caught fun(problem: any): any Returns what the script should see of an error.
---@field will_catch fun() Says that errors may be caught from now on.
---@field note_raised fun(text: string?) Notes where a coroutine's error is from.
---@field note_chance fun() Says that a build has drawn a random number.
---@field is_over fun(): boolean
---@field pay_for_thread fun()
---@field hook_thread fun()
---@field hook_other fun(thread: thread)
---@field was_stopped fun(thread: thread): boolean Whether a limit has ended this thread.
---@field check_time fun() Raises an error if the run's time is up.
---@field is_native fun(f: function): boolean Whether `f` is not written in Lua.
---@field raw_setmetatable function The original, which this file adds.
---@field name_of_caller fun(): string?, boolean The name by which a script called the function two levels up,
---and whether that was with a colon.
---@field second_math mathlib
---@field stand_ins { is_stand_in: (fun(value: any): boolean), next: function } What `access.lua` offers.

---@type tree.SandboxHost
local host = ...
local caught, will_catch, note_raised, is_over = host.caught, host.will_catch, host.note_raised, host.is_over
local pay_for_thread, hook_thread, name_of_caller = host.pay_for_thread, host.hook_thread, host.name_of_caller
local error, getmetatable, rawget, select, type, gsub = error, getmetatable, rawget, select, type, string.gsub
local raw_pcall, raw_xpcall, raw_load, raw_setmetatable = pcall, xpcall, load, setmetatable
local raw_create, raw_wrap, raw_resume, raw_close, status =
  coroutine.create, coroutine.wrap, coroutine.resume, coroutine.close, coroutine.status
local raw_yield, raw_collect, find = coroutine.yield, collectgarbage, string.find
host.raw_setmetatable = setmetatable

dofile, loadfile, string.dump = nil, nil, nil

---Returns the error of a library function as a direct call of it would have worded it.
---@param why string
---@param name string
---@param is_method boolean
---@return string
local function reworded(why, name, is_method)
  return (gsub(why, "#(%d+) to '%?'", function(number)
    return "#" .. number - (is_method and 1 or 0) .. " to '" .. name .. "'"
  end, 1))
end

---Raises the error that `raw` has for these arguments, as if the script had called it directly.
---@param name string the function's name where the call gives it none
---@param raw function
local function refuse(name, raw, ...)
  local given, is_method = name_of_caller()
  error(reworded(caught((select(2, raw_pcall(raw, ...)))), given or name, is_method), 3)
end

---@param name string
---@param problem any what a library function has raised under `pcall`
local function pass_on(name, problem)
  if type(problem) ~= "string" or find(problem, "^[^\n]*:%d+: ") then
    error(problem, 0)
  end
  local given, is_method = name_of_caller()
  error(reworded(problem, given or name, is_method), 3)
end

-- These build their result in a buffer. When there is no room for that, Lua collects no garbage.
for library, names in pairs({
  [string] = { "char", "format", "lower", "pack", "rep", "reverse", "upper" },
  [table] = { "concat" },
  [utf8] = { "char" },
}) do
  for _, name in ipairs(names) do
    local raw = library[name]
    library[name] = function(...)
      local ok, result = raw_pcall(raw, ...)
      if ok then
        return result
      elseif result ~= "not enough memory" then
        pass_on(name, result)
      end
      raw_collect()
      return raw(...)
    end
  end
end

local has_caught = false

local function start_catching()
  has_caught = true
  will_catch()
end

---@param ok any
---@return any ok
---@return any ...
local function checked(ok, ...)
  if ok then
    return ok, ...
  end
  return ok, caught((...))
end

function pcall(...)
  if not has_caught then
    start_catching()
  end
  if ... == nil and select("#", ...) == 0 then
    refuse("pcall", raw_pcall)
  end
  return checked(raw_pcall(...))
end

function xpcall(...)
  local f, handler = ...
  if not has_caught then
    start_catching()
  end
  if type(handler) ~= "function" then
    refuse("xpcall", raw_xpcall, ...)
  end
  -- A handler runs before the stack unwinds, so after a limit it would run with the hook off.
  local function guarded(problem)
    if is_over() then
      return problem
    end
    -- A panic in Rust comes out of `caught` again. It must pass the handler, and so must a limit.
    local is_catchable, seen = raw_pcall(caught, problem)
    if not is_catchable then
      return seen
    end
    return handler(seen)
  end
  return checked(raw_xpcall(f, guarded, select(3, ...)))
end

local is_text = { string = true, number = true }

function load(...)
  local chunk, name = ...
  if type(chunk) == "function" then
    start_catching()
  end
  if not (is_text[type(chunk)] or type(chunk) == "function") or not (name == nil or is_text[type(name)]) then
    refuse("load", raw_load, ...)
  end
  return checked(raw_load(chunk, name, "t", select(4, ...)))
end

---@param problem any
---@return any problem
local function noted(problem)
  if type(problem) == "string" then
    -- A level of `error` above the coroutine's function has no place in a stock Lua.
    problem = gsub(problem, "^%[tree%-core%]:%d+: ", "")
    note_raised(problem)
  elseif type(problem) ~= "userdata" then
    note_raised()
  end
  return problem
end

---@param ok boolean
---@return any ...
local function rethrow(ok, ...)
  if ok then
    return ...
  end
  error((...), 0)
end

---A thread that a limit kills keeps its hook off, and its `__close` handlers would then run for
---ever. `xpcall` turns the hook on again first.
---@param f function
---@return function
local function body(f)
  if not has_caught then
    start_catching()
  end
  pay_for_thread()
  return function(...)
    hook_thread()
    return rethrow(raw_xpcall(f, noted, ...))
  end
end

---@return any ...
local function hooked(...)
  hook_thread()
  return ...
end

---The host may set a hook of its own while a coroutine waits.
function coroutine.yield(...)
  return hooked(raw_yield(...))
end

---The coroutines that have had the hook. Each sets it on itself from then on.
local own_threads = raw_setmetatable({}, { __mode = "k" })

function coroutine.create(...)
  if type((...)) ~= "function" then
    refuse("coroutine.create", raw_create, ...)
  end
  local thread = raw_create(body((...)))
  own_threads[thread] = true
  return thread
end

function coroutine.wrap(...)
  if type((...)) ~= "function" then
    refuse("coroutine.wrap", raw_wrap, ...)
  end
  return raw_wrap(body((...)))
end

function coroutine.resume(...)
  if not own_threads[...] then
    if type((...)) ~= "thread" then
      refuse("coroutine.resume", raw_resume, ...)
    elseif status((...)) == "suspended" then
      own_threads[...] = true
      host.hook_other((...))
    end
  end
  return checked(raw_resume(...))
end

local can_close = { suspended = true, dead = true }

function coroutine.close(...)
  if type((...)) ~= "thread" or not can_close[status((...))] then
    refuse("coroutine.close", raw_close, ...)
  elseif status((...)) == "dead" and host.was_stopped((...)) then
    return false, "a limit has ended this coroutine"
  end
  return checked(raw_close(...))
end

function setmetatable(...)
  local value, meta = ...
  if type(meta) == "table" then
    if rawget(meta, "__gc") ~= nil then
      error("`__gc` is not allowed, because it would run outside the limits", 2)
    elseif type(value) == "table" and getmetatable(value) == nil then
      return raw_setmetatable(value, meta)
    end
  end
  if not raw_pcall(raw_setmetatable, ...) then
    refuse("setmetatable", raw_setmetatable, ...)
  end
  return value
end

local is_harmless = { collect = true, count = true, step = true, isrunning = true }

function collectgarbage(option)
  if option ~= nil and not is_harmless[option] then
    error('`collectgarbage` takes only "collect", "count", "step" and "isrunning"', 2)
  end
  return raw_collect(option)
end
