-- A hamlet. Save this file while `scripted --watch` or `viewer` runs, and it is built again.

local crowd = require("crowd")
local house = require("props.house")
local pine = require("props.pine")

create("hamlet", function()
  create(function(self)
    self.mesh, self.size, self.colour = "drum", { 44, 0.02, 44 }, 0x7fa650
  end)
  for i = 1, 6 do
    local angle = i * math.pi / 3
    create(function(self)
      self.transform.translation = { -12 * math.sin(angle), 0, -12 * math.cos(angle) }
      self.transform:rotate_y(angle)
      mount(house, 1 + i % 2)
    end)
    -- Each pine names its trunk. `anonymous` drops the names, so they cannot clash.
    anonymous(function()
      mount(pine, 17 * math.sin(angle + 0.5), 17 * math.cos(angle + 0.5))
    end)
  end
end)

create("hero", function(self)
  self.hp = 100
  mount("character", "blue") -- a prefab that the game has registered
  with("left_hand", function()
    mount("sword")
  end)
end)

create("npc")

-- The game calls this each frame.
function on_tick(seconds)
  crowd.update(seconds)
end
