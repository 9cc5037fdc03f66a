-- What villagers and triggers do. The script keeps paths, never nodes.
--
-- Each behaviour is a coroutine. The game resumes it once a frame, with the seconds that have passed.

local crowd = {}

---The game resumes each of these.
---@type table<string, thread>
tasks = tasks or {}

---Starts a task, unless one of that name is running. So a reload starts none twice.
---@param name string
---@param behaviour fun()
function crowd.start(name, behaviour)
  tasks[name] = tasks[name] or coroutine.create(behaviour)
end

---@param seconds number
local function wait(seconds)
  while seconds > 0 do
    seconds = seconds - coroutine.yield()
  end
end

---Walks to the node's `target`. A block cannot yield, so each frame opens the node again.
---@param me tree.Path
local function walk(me)
  repeat
    local stride = 3 * coroutine.yield()
    local has_arrived = with(me, function(self)
      local way = world_position(assert(self.target)) - self:world_position()
      local distance = way:length()
      self.transform.translation = self.transform.translation + way:normalize() * math.min(stride, distance)
      self.transform.rotation = { 0, 0, 0, 1 }
      self.transform:rotate_y(math.atan(way.x, way.z))
      return distance <= stride
    end)
  until has_arrived
end

---Walks to each of `stops` in turn, for ever.
---@param me tree.Path
---@param stops tree.Path[]
function crowd.wander(me, stops)
  while true do
    for _, stop in ipairs(stops) do
      with(me, function(self) self.target = stop end)
      walk(me)
      wait(1)
    end
  end
end

---Waits until a villager comes near. Then it lifts its `target`, and deletes itself.
---@param me tree.Path
function crowd.trigger(me)
  repeat
    coroutine.yield()
    local visitor = nearest(root.npc, me)
  until visitor and (world_position(visitor) - world_position(me)):length() < 1
  local gate = with(me, function(self) return self.target end)
  with(gate, function(self) self.transform.translation.y = 2.5 end)
  delete(me)
end

return crowd
