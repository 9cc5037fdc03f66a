-- What the editor starts with, if its file does not exist yet.

---@param template string
---@param name string
---@param x number
---@param z number
local function place(template, name, x, z)
  create(name, function(self)
    mount(template)
    self.transform.translation = { x, 0, z }
    self:look_at(vec3(0, 0, 0))
  end)
end

create("ground", { mesh = "drum", size = { 46, 0.02, 46 }, colour = 0x8db35a }, function()
  create("square", { mesh = "drum", size = { 17, 0.05, 17 }, colour = 0xe3cb9c })
end)
place("windmill.lua", "windmill", -7, -16)
place("villager.lua", "villager", 2, -3)
place("figure.gltf", "figure", -3, -2)

for _, ring in ipairs({
  { name = "house", count = 4, radius = 13, from = 1.9, to = 5.3 },
  { name = "lamp", count = 6, radius = 8, from = 0.9, to = 6.1 },
  { name = "pine", count = 9, radius = 20, from = 1.5, to = 5.6 },
}) do
  create(ring.name .. "s", function()
    for i = 1, ring.count do
      local angle = ring.from + (ring.to - ring.from) * (i - 1) / (ring.count - 1)
      local x, z = ring.radius * math.sin(angle), ring.radius * math.cos(angle)
      place(ring.name .. ".lua", ring.name .. "_" .. i, x, z)
    end
  end)
end
