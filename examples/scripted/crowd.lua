-- What villagers and triggers do. Each has a reference to its node, and keeps its state in that node.
--
-- Each behaviour is a coroutine. The game resumes it once a frame, with the seconds that have passed.

local crowd = {}

---The game resumes each of these.
---@type table<string, thread>
tasks = tasks or {}

---Starts a task, unless one of that name is running. So a reload starts none twice.
---@param name string
---@param behaviour fun(me: tree.Reference)
---@param me tree.Reference
function crowd.start(name, behaviour, me)
  tasks[name] = tasks[name] or coroutine.create(function() behaviour(me) end)
end

---@param seconds number
local function wait(seconds)
  while seconds > 0 do
    seconds = seconds - coroutine.yield()
  end
end

---Walks to the node's `target`.
---@param me tree.Reference
local function walk(me)
  repeat
    local stride = 3 * coroutine.yield()
    local from, to = me:world_position(), world_position(assert(me.target))
    local distance = from:distance(to)
    me:look_at(to)
    me:set_world_position(distance <= stride and to or from:lerp(to, stride / distance))
  until distance <= stride
end

---Walks to each stop of the node's quest in turn, for ever. The quest is in the node, so it is saved.
---@param me tree.Reference
function crowd.wander(me)
  while true do
    local quest = me.data.quest:copy()
    me.target = quest.stops[quest.stage]
    walk(me)
    me.data.quest.stage = quest.stage % #quest.stops + 1
    wait(1)
  end
end

---Waits until a villager comes near. Then it lifts its `target`, and deletes itself.
---@param me tree.Reference
function crowd.trigger(me)
  while exists(me) do
    local visitor = nearest(root.npc, me)
    if visitor and visitor:world_position():distance(me:world_position()) < 1 then
      me.target.transform.translation.y = 2.5
      delete(me)
    end
    coroutine.yield()
  end
end

return crowd
