create("tower", { mesh = "drum", size = { 4.2, 7, 4.2 }, colour = 0xf5e9d0 })
create("cap", { mesh = "cone", size = { 5.6, 3, 5.6 }, offset = { y = 7 }, colour = 0x8f4040 })
create("sails", { transform = { translation = { 0, 6.6, 2.9 } } }, function()
  for quarter = 0, 3 do
    create({ mesh = "box", size = { 0.2, 4.6, 0.2 }, colour = 0x6b4630 }, function(self)
      self.transform:rotate_z(0.5 + quarter * math.pi / 2)
      create({ mesh = "box", size = { 1.2, 3.5, 0.06 }, offset = { 0.7, 1.1 }, colour = 0xfffaf0 })
    end)
  end
end)

---While the level plays, the editor calls this in each frame, for each instance.
---@param me tree.Reference
---@param seconds number
function on_tick(me, seconds)
  with(me, function()
    if exists("sails") then ref("sails").transform:rotate_z(seconds) end
  end)
end
