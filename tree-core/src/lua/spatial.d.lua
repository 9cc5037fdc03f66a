
---Returns where a node is in the world now.
---@param node tree.Path|$NODE
---@return tree.Vector
function world_position(node) end

---@class $NODE
---@field world_position fun(self: $NODE): tree.Vector
