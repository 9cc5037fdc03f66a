
---A vector or a quaternion. `+`, `-`, `*` and `/` work part by part, with a vector or a number.
---@class tree.Vector
---@field x number
---@field y number
---@field z number
---@field w number
---@field length fun(self: tree.Vector): number
---@field normalize fun(self: tree.Vector): tree.Vector Returns it with a length of 1. A zero vector stays zero.
---@field dot fun(self: tree.Vector, other: tree.Vector|table): number
---@field cross fun(self: tree.Vector, other: tree.Vector|table): tree.Vector
---@field distance fun(self: tree.Vector, other: tree.Vector|table): number
---@field lerp fun(self: tree.Vector, other: tree.Vector|table, share: number): tree.Vector Goes that share of the way to `other`.
---@field copy fun(self: tree.Vector): tree.Vector
---@field equals fun(self: tree.Vector, other: any): boolean
--$OPERATORS

---@param x number
---@param y number
---@return tree.Vector
function vec2(x, y) end

---@param x number
---@param y number
---@param z number
---@return tree.Vector
function vec3(x, y, z) end

---@param x number
---@param y number
---@param z number
---@param w number
---@return tree.Vector
function vec4(x, y, z, w) end

---A rotation. `a * b` is the rotation `b` and then `a`, and `a * vec3(…)` turns the vector.
---@param x number
---@param y number
---@param z number
---@param w number
---@return tree.Vector
function quat(x, y, z, w) end
