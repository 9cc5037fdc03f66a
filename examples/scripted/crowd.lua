-- Villagers who arrive, walk round the hero and leave. The script keeps their ids, never their nodes.

local crowd = {}

local clothes = { "red", "green", "brown" }
local ages, next_id, until_next = {}, 1, 0

local function arrive(id)
  with("npc", function()
    create(id, function()
      mount("character", clothes[id % #clothes + 1])
      with("left_hand", function()
        mount(id % 2 == 0 and "torch" or "axe")
      end)
    end)
  end)
  ages[id] = 0
end

local function walk(id, age)
  with(root.npc[id], function(self)
    local angle, radius = age * 0.6, 4 + id % 3
    self.transform.translation = { -radius * math.cos(angle), 0, radius * math.sin(angle) }
    self.transform.rotation = { 0, 0, 0, 1 }
    self.transform:rotate_y(angle)
  end)
end

function crowd.update(seconds)
  until_next = until_next - seconds
  if until_next <= 0 then
    arrive(next_id)
    next_id, until_next = next_id + 1, 2
  end
  for id, age in pairs(ages) do
    if age > 7 then
      delete(root.npc[id])
      ages[id] = nil
    else
      walk(id, age)
      ages[id] = age + seconds
    end
  end
end

return crowd
