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

create("well", { mesh = "drum", size = { 1.5, 0.8, 1.5 }, transform = { translation = { -5, 0, 2 } } })
create("gate", { mesh = "box", size = { 3, 2, 0.2 }, colour = 0x7a5230, transform = { translation = { 6, 0, 10 } } })
create("plate", { mesh = "drum", size = { 2, 0.1, 2 }, target = root.gate, transform = { translation = { 5, 0, 8 } } })
create("doorstep", { transform = { translation = { 5, 0, 8 } } })
crowd.start("plate", crowd.trigger, ref(root.plate))

local villagers = {
  ann = { clothes = "red", x = -2, stops = { root.well, root.doorstep } },
  bob = { clothes = "green", x = 2, stops = { root.hamlet, root.well } },
  -- There is no inn, so this script fails. The others go on.
  cat = { clothes = "brown", x = 4, stops = { root.well, "root.inn" } },
}

create("npc", function()
  for name, villager in pairs(villagers) do
    create(name, { transform = { translation = { villager.x, 0, -4 } } }, function(self)
      mount("character", villager.clothes)
      with("left_hand", function() mount(name == "bob" and "axe" or "torch") end)
      self.data.quest = { stage = 1, stops = villager.stops }
      crowd.start(name, crowd.wander, ref(self))
    end)
  end
end)
