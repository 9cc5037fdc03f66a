local height = 3

create("post", { mesh = "drum", size = { 0.2, height, 0.2 }, colour = 0x3d3548 })
create("bulb", { mesh = "ball", size = { 0.8, 0.8, 0.8 }, colour = 0xffd873, glows = true }, function(self)
  self.transform.translation.y = height
end)
