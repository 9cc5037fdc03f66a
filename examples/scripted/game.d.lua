---@meta
-- Written by `Runtime::definitions`. It is for editors, and is never run.

---A path value. Each key is one name, and is never parsed: `root.npc[id]`.
---@class (exact) tree.PathValue
---@field [string|integer] tree.PathValue

---A path value whose keys a shape knows.
---@class (exact) tree.ShapedPath

---@alias tree.Path string|integer|tree.PathValue|tree.ShapedPath
---@alias tree.Block fun(self: Node): ...
---@alias tree.Prefab function|"axe"|"character"|"sword"|"torch"

---The node that the script or the prefab started on.
---@type tree.Hamlet.root_0
---@diagnostic disable-next-line: missing-fields
root = {}

---The current node.
---@type tree.PathValue
here = {}

---Adds a child to the current node, and opens it for `block`. Without a name it is anonymous.
---@param name? string|integer|tree.PathValue|tree.Block
---@param block? tree.Block
function create(name, block) end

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

---Makes a node the last child of another.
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
---@param path tree.Path
---@return boolean
function exists(path) end

---@class (exact) Node
---@field transform Transform|Transform.Table Where it is, relative to its parent.
---@field mesh string "box", "roof", "cone", "drum" or "ball". Any other is drawn as a box, and "" not at all.
---@field size Vec3|Vec3.Table The width, height and depth of the mesh, in metres.
---@field offset Vec3|Vec3.Table Where the middle of the mesh's underside is.
---@field colour integer Red, green and blue, written as 0xRRGGBB.
---@field glows boolean Whether it shines, as a flame does.
---@field hp integer Hit points.
---@field hurt fun(self: Node, arg1: integer): boolean

---@alias Node.Table { transform: Transform|Transform.Table, mesh: string, size: Vec3|Vec3.Table, offset: Vec3|Vec3.Table, colour: integer, glows: boolean, hp: integer }

---@class (exact) Transform
---@field translation Vec3|Vec3.Table
---@field rotation Quat|Quat.Table A quaternion.
---@field scale Vec3|Vec3.Table
---@field shear Vec3|Vec3.Table
---@field rotate_x fun(self: Transform, arg1: number): nil
---@field rotate_y fun(self: Transform, arg1: number): nil
---@field rotate_z fun(self: Transform, arg1: number): nil

---@alias Transform.Table { translation: Vec3|Vec3.Table, rotation: Quat|Quat.Table, scale: Vec3|Vec3.Table, shear: Vec3|Vec3.Table }

---@class (exact) Vec3
---@field x number
---@field y number
---@field z number

---@alias Vec3.Table { x: number, y: number, z: number }|number[]

---@class (exact) Quat
---@field x number
---@field y number
---@field z number
---@field w number

---@alias Quat.Table { x: number, y: number, z: number, w: number }|number[]

---@class (exact) tree.Hamlet.root_0: tree.ShapedPath
---@field hero tree.Hamlet.hero_1
---@field npc tree.Hamlet.npc_2

---@class (exact) tree.Hamlet.hero_1: tree.ShapedPath
---@field left_hand tree.Hamlet.left_hand_3
---@field left_leg tree.Hamlet.left_leg_4
---@field right_leg tree.Hamlet.right_leg_5

---@class (exact) tree.Hamlet.npc_2: tree.ShapedPath, { [string|integer]: tree.Hamlet.item_6 }
---@field [string] tree.Hamlet.item_6
---@field [integer] tree.Hamlet.item_6

---@class (exact) tree.Hamlet.left_hand_3: tree.ShapedPath

---@class (exact) tree.Hamlet.left_leg_4: tree.ShapedPath

---@class (exact) tree.Hamlet.right_leg_5: tree.ShapedPath

---@class (exact) tree.Hamlet.item_6: tree.ShapedPath
---@field left_hand tree.Hamlet.left_hand_3
---@field left_leg tree.Hamlet.left_leg_4
---@field right_leg tree.Hamlet.right_leg_5
