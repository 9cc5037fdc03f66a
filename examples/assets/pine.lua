create({ mesh = "drum", size = { 0.5, 1.4, 0.5 }, colour = 0x6b4630 })
for layer = 1, 3 do
  local width = 4.2 - 0.8 * layer
  create({ mesh = "cone", size = { width, 2.4, width }, offset = { y = 1.2 * layer }, colour = 0x2f7350 })
end
