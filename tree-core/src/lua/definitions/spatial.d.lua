
---A point of the world, or a node for the point where it is.
---@alias tree.Point tree.Vector|number[]|tree.Path|$NODE

---Returns where a node is in the world now.
---@param node tree.Path|$NODE
---@return tree.Vector
function world_position(node) end

---Puts a node at a point of the world.
---@param node tree.Path|$NODE
---@param point tree.Point
function set_world_position(node, point) end

---Turns a node's z axis to a point of the world, and keeps it upright.
---@param node tree.Path|$NODE
---@param point tree.Point
function look_at(node, point) end

---Like `move`, and changes the node's transform so that it stays where it is in the world.
---@param path tree.Path
---@param parent tree.Path
function move_keeping_world(path, parent) end

---@class $NODE
---@field world_position fun(self: $NODE): tree.Vector
---@field set_world_position fun(self: $NODE, point: tree.Point)
---@field look_at fun(self: $NODE, point: tree.Point)
