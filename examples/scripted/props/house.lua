-- A prefab is a function that uses the verbs. This one names nothing, so any number fit in one scope.

return function(storeys)
  local height = 2.6 * storeys
  create(function(self)
    self.mesh, self.size, self.colour = "box", { 5, height, 4 }, 0xf2e4c9
    create(function(roof)
      roof.mesh, roof.size, roof.colour = "roof", { 5.8, 2, 4.8 }, 0xb5523b
      roof.transform.translation.y = height
    end)
    create(function(door)
      door.mesh, door.size, door.colour = "box", { 1, 1.9, 0.1 }, 0x6b4630
      door.transform.translation.z = 2
    end)
  end)
end
