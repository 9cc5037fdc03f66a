return function(x, z)
  create("trunk", function(self)
    self.mesh, self.size, self.colour = "drum", { 0.5, 1.2, 0.5 }, 0x6b4630
    self.transform.translation = { x, 0, z }
  end)
  with("trunk", function()
    for layer = 1, 3 do
      create(function(self)
        self.mesh, self.size, self.colour = "cone", { 4 - 0.8 * layer, 2.2, 4 - 0.8 * layer }, 0x2f7350
        self.transform.translation.y = layer
      end)
    end
  end)
end
