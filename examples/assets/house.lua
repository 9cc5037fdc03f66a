create("walls", { mesh = "box", size = { 5.4, 3, 4.4 }, colour = 0xf5e9d0 }, function()
  create({ mesh = "box", size = { 1, 2, 0.2 }, offset = { z = 2.2 }, colour = 0x6b4630 })
  for x = -1.7, 1.7, 3.4 do
    create({ mesh = "box", size = { 0.8, 0.8, 4.5 }, offset = { x, 1.2 }, colour = 0xffd873, glows = true })
  end
end)
create("roof", { mesh = "roof", size = { 6.2, 2.3, 5.4 }, offset = { y = 3 }, colour = 0xb5523b }, function()
  create({ mesh = "box", size = { 0.6, 2.6, 0.6 }, offset = { 1.7, 3, -0.8 }, colour = 0xb4aea6 })
end)
