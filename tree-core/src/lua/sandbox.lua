-- Takes from Lua's library what a mod must not have, and makes the rest obey the limits.
--
-- Everything that can catch an error passes it to `caught`, which raises it again if the run is
-- over, and otherwise gives it back, as text if it came from Rust.
local caught, is_over, pay_for_thread, hook_thread = ...
local error, rawget, type = error, rawget, type
local raw_pcall, raw_xpcall, raw_load, raw_setmetatable = pcall, xpcall, load, setmetatable
local raw_create, raw_wrap, raw_resume, raw_close =
  coroutine.create, coroutine.wrap, coroutine.resume, coroutine.close
local raw_collect = collectgarbage

dofile, loadfile, string.dump = nil, nil, nil

local function checked(ok, ...)
  if ok then
    return ok, ...
  end
  return ok, caught((...))
end

function pcall(...)
  return checked(raw_pcall(...))
end

function xpcall(f, handler, ...)
  -- A handler runs before the stack unwinds, so after a limit it would run with the hook off.
  local function guarded(problem)
    if is_over() then
      return problem
    end
    return handler(caught(problem))
  end
  return checked(raw_xpcall(f, guarded, ...))
end

function load(chunk, name, _, ...)
  return checked(raw_load(chunk, name, "t", ...))
end

local function rethrow(ok, ...)
  if ok then
    return ...
  end
  error((...), 0)
end

-- A thread that a limit kills keeps its hook off, and its `__close` handlers would then run for
-- ever. `pcall` turns the hook on again first.
local function body(f)
  if type(f) ~= "function" then
    error("a coroutine needs a function, got " .. type(f), 3)
  end
  pay_for_thread()
  return function(...)
    hook_thread()
    return rethrow(raw_pcall(f, ...))
  end
end

function coroutine.create(f)
  return raw_create(body(f))
end

function coroutine.wrap(f)
  return raw_wrap(body(f))
end

function coroutine.resume(...)
  return checked(raw_resume(...))
end

function coroutine.close(...)
  return checked(raw_close(...))
end

function setmetatable(value, meta)
  if type(meta) == "table" and rawget(meta, "__gc") ~= nil then
    error("`__gc` is not allowed, because it would run outside the limits", 2)
  end
  return raw_setmetatable(value, meta)
end

function collectgarbage(option)
  if option ~= nil and option ~= "collect" and option ~= "count" and option ~= "step" then
    error('`collectgarbage` takes only "collect", "count" and "step"', 2)
  end
  return raw_collect(option)
end
