mount("character", "blue")
with("left_hand", function() mount("torch") end)

---Walks in a circle.
---@param me tree.Reference
---@param seconds number
function on_tick(me, seconds)
  me.transform:rotate_y(0.4 * seconds)
  me.transform.translation = me.transform.translation + me.transform.rotation * vec3(0, 0, 1.5 * seconds)
end
