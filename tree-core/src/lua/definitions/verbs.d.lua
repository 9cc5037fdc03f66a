---@meta
-- Written by `Runtime::definitions`. It is for editors, and is never run.

---A path value. Each key is one name, and is never parsed: `root.npc[id]`. So is the text in
---a call, even if it is the name of a field: `root.hero("hp")`.
---@class (exact) tree.PathValue
---@overload fun(name: string|integer): tree.PathValue
---@field [string|integer] tree.PathValue

---A path value whose keys a shape knows.
---@class (exact) tree.ShapedPath

---One node, wherever it is moved. It has the node's fields, and can be used wherever a path can.
---@class (exact) tree.Reference: $NODE

---@alias tree.Path string|integer|tree.PathValue|tree.ShapedPath|tree.Reference
---@alias tree.Block fun(self: $NODE): ...
---@alias tree.Prefab $PREFABS

---The node that the script or the prefab started on.
---@type $ROOT
---@diagnostic disable-next-line: missing-fields
root = {}

---The current node.
---@type tree.PathValue
here = {}

---Adds a child to the current node, and opens it for `block`. Without a name it is anonymous.
---@param name? string|integer|tree.PathValue|$NODE.Table|tree.Block
---@param values? $NODE.Table|tree.Block the first values of its fields
---@param block? tree.Block
function create(name, values, block) end

---Opens the node at `path` or, without one, the anonymous node that this block created last.
---@param path tree.Path|tree.Block
---@param block? tree.Block
---@return any ... what the block returns
function with(path, block) end

---Deletes all children of a node.
---@param path tree.Path
function clear(path) end

---Deletes a node and all that is below it.
---@param path tree.Path
function delete(path) end

---Makes a node the last child of another, unless it is a child already.
---@param path tree.Path
---@param parent tree.Path
function move(path, parent) end

---Runs a prefab at the current node, all or nothing.
---@param prefab tree.Prefab a function, or the name of one of the game's prefabs
---@param ... any its arguments
function mount(prefab, ...) end

---Runs `block` in a fresh scope, and then drops every name that it made.
---@param block fun(): ...
---@return any ... what the block returns
function anonymous(block) end

---Whether there is a node at `path`.
---@param path tree.Path|nil
---@return boolean
function exists(path) end

---Returns the reference to a node that has a name.
---@param node tree.Path|$NODE
---@return tree.Reference
function ref(node) end

---Returns the path from `root` to a node, or `nil` if that node has no name.
---@param node $NODE a `self` or a reference
---@return tree.PathValue?
function path_of(node) end
