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
---@class (exact) tree.Reference: Node

---@alias tree.Path string|integer|tree.PathValue|tree.ShapedPath|tree.Reference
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
---@param name? string|integer|tree.PathValue|Node.Table|tree.Block
---@param values? Node.Table|tree.Block the first values of its fields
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
---@param node tree.Path|Node
---@return tree.Reference
function ref(node) end

---Returns the path from `root` to a node, or `nil` if that node has no name.
---@param node Node a `self` or a reference
---@return tree.PathValue?
function path_of(node) end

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
---@operator add: tree.Vector
---@operator sub: tree.Vector
---@operator mul: tree.Vector
---@operator div: tree.Vector
---@operator unm: tree.Vector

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

---A point of the world, or a node for the point where it is.
---@alias tree.Point tree.Vector|number[]|tree.Path|Node

---Returns where a node is in the world now.
---@param node tree.Path|Node
---@return tree.Vector
function world_position(node) end

---Puts a node at a point of the world.
---@param node tree.Path|Node
---@param point tree.Point
function set_world_position(node, point) end

---Turns a node's z axis to a point of the world, and keeps it upright.
---@param node tree.Path|Node
---@param point tree.Point
function look_at(node, point) end

---Like `move`, and changes the node's transform so that it stays where it is in the world.
---@param path tree.Path
---@param parent tree.Path
function move_keeping_world(path, parent) end

---@class Node
---@field world_position fun(self: Node): tree.Vector
---@field set_world_position fun(self: Node, point: tree.Point)
---@field look_at fun(self: Node, point: tree.Point)

---@class (exact) Node
---@field copy fun(self: Node): Node
---@field equals fun(self: Node, other: any): boolean
---@field transform Transform|Transform.Table Where it is, relative to its parent.
---@field mesh string "box", "roof", "cone", "drum" or "ball". Any other is drawn as a box, and "" not at all.
---@field size Vec3|Vec3.Table The width, height and depth of the mesh, in metres.
---@field offset Vec3|Vec3.Table Where the middle of the mesh's underside is.
---@field colour integer Red, green and blue, written as 0xRRGGBB.
---@field glows boolean Whether it shines, as a flame does.
---@field hp integer Hit points.
---@field target tree.Reference|tree.Path|nil The node that it walks to, or acts on.
---@field data any Whatever scripts want to keep.
---@field hurt fun(self: Node, arg1: integer): boolean

---@alias Node.Table { transform: Transform|Transform.Table, mesh: string, size: Vec3|Vec3.Table, offset: Vec3|Vec3.Table, colour: integer, glows: boolean, hp: integer, target: tree.Reference|tree.Path|nil, data: any }

---@class (exact) Transform
---@field copy fun(self: Transform): Transform
---@field equals fun(self: Transform, other: any): boolean
---@field translation Vec3|Vec3.Table
---@field rotation Quat|Quat.Table A quaternion.
---@field scale Vec3|Vec3.Table
---@field shear Vec3|Vec3.Table
---@field look_at fun(self: Transform, arg1: Vec3|Vec3.Table): nil
---@field rotate_x fun(self: Transform, arg1: number): nil
---@field rotate_y fun(self: Transform, arg1: number): nil
---@field rotate_z fun(self: Transform, arg1: number): nil

---@alias Transform.Table { translation: Vec3|Vec3.Table, rotation: Quat|Quat.Table, scale: Vec3|Vec3.Table, shear: Vec3|Vec3.Table }

---@class (exact) Vec3: tree.Vector
---@operator add: tree.Vector
---@operator sub: tree.Vector
---@operator mul: tree.Vector
---@operator div: tree.Vector
---@operator unm: tree.Vector
---@field copy fun(self: Vec3): Vec3
---@field equals fun(self: Vec3, other: any): boolean
---@field x number
---@field y number
---@field z number

---@alias Vec3.Table { x: number, y: number, z: number }|number[]|tree.Vector

---@class (exact) Quat: tree.Vector
---@operator add: tree.Vector
---@operator sub: tree.Vector
---@operator mul: tree.Vector
---@operator div: tree.Vector
---@operator unm: tree.Vector
---@field copy fun(self: Quat): Quat
---@field equals fun(self: Quat, other: any): boolean
---@field x number
---@field y number
---@field z number
---@field w number

---@alias Quat.Table { x: number, y: number, z: number, w: number }|number[]|tree.Vector

---@type fun(arg1: tree.Reference|tree.Path, arg2: tree.Reference|tree.Path): tree.Reference|nil
nearest = nil

---@class (exact) tree.Hamlet.root_0: tree.ShapedPath
---@field doorstep tree.Hamlet.doorstep_1
---@field gate tree.Hamlet.gate_2
---@field hamlet tree.Hamlet.hamlet_3
---@field hero tree.Hamlet.hero_4
---@field npc tree.Hamlet.npc_5
---@field plate tree.Hamlet.plate_6
---@field well tree.Hamlet.well_7

---@class (exact) tree.Hamlet.doorstep_1: tree.ShapedPath

---@class (exact) tree.Hamlet.gate_2: tree.ShapedPath

---@class (exact) tree.Hamlet.hamlet_3: tree.ShapedPath

---@class (exact) tree.Hamlet.hero_4: tree.ShapedPath
---@field left_hand tree.Hamlet.left_hand_8
---@field left_leg tree.Hamlet.left_leg_9
---@field right_leg tree.Hamlet.right_leg_10

---@class (exact) tree.Hamlet.npc_5: tree.ShapedPath, { [string|integer]: tree.Hamlet.item_11 }
---@field [string] tree.Hamlet.item_11
---@field [integer] tree.Hamlet.item_11

---@class (exact) tree.Hamlet.plate_6: tree.ShapedPath

---@class (exact) tree.Hamlet.well_7: tree.ShapedPath

---@class (exact) tree.Hamlet.left_hand_8: tree.ShapedPath

---@class (exact) tree.Hamlet.left_leg_9: tree.ShapedPath

---@class (exact) tree.Hamlet.right_leg_10: tree.ShapedPath

---@class (exact) tree.Hamlet.item_11: tree.ShapedPath
---@field left_hand tree.Hamlet.left_hand_8
---@field left_leg tree.Hamlet.left_leg_9
---@field right_leg tree.Hamlet.right_leg_10
