## Sets the weights of a mesh's corrective shapes from the skeleton's pose.
##
## This is the twin of Garment Studio's own evaluator, core/geometry/drive.ts. The stored format is
## described in shared/driver.ts.
extends "effect.gd"

const KEY := "garment_studio_driver"
const VERSION := 1
## The score of a place in a block that no key fills.
const NO_KEY := -1e30

var _groups: Array[Group] = []
var _cutoff: float
var _log_cutoff: float
var _mesh: Mesh
var _margin_before: float


## Keys that share a total weight of one.
class Group:
	var readings: Array[Reading] = []
	## For each block of four keys, their negated distances, less a term that all keys share.
	var scores := PackedVector4Array()
	## For each key, its blend shape or -1.
	var shapes := PackedInt32Array()
	## The blend shapes whose weights are not zero.
	var live := PackedInt32Array()


## How one of a group's inputs is read from the skeleton.
class Reading:
	## A bone, or -1 for the world's up.
	var bone: int
	var axis: Vector3
	var frame: int
	## Whether the frame is the bone's parent, so that the bone's own rotation is enough.
	var is_local: bool
	## One matrix for each block of keys. See [method _block].
	var matrices: Array[Projection] = []


func start(extras: Dictionary) -> bool:
	var driver: Dictionary = extras.get(KEY, {})
	if driver.is_empty():
		return false
	if driver.get("version") != VERSION:
		refuse("its shapes need a newer add-on")
		return false
	_mesh = instance.mesh
	_cutoff = driver.cutoff
	_log_cutoff = log(maxf(_cutoff, 1e-30))
	for stored: Dictionary in driver.groups:
		var group := _read_group(stored.inputs, stored["keys"])
		if group != null:
			_groups.append(group)
	if _groups.is_empty():
		return false
	# Godot's culling box for a skinned mesh leaves blend shapes out.
	_margin_before = instance.extra_cull_margin
	instance.extra_cull_margin = maxf(_margin_before, _mesh.get_aabb().size.length() / 2.0)
	return true


## Sets the blend shapes for the present pose. It is one function, since GDScript calls are slow.
func posed() -> void:
	var posed_skeleton := skeleton
	var mesh_instance := instance
	for group: Group in _groups:
		var scores := group.scores
		scores.fill(Vector4.ZERO)
		for reading: Reading in group.readings:
			var direction: Vector3
			if reading.is_local:
				direction = posed_skeleton.get_bone_pose_rotation(reading.bone) * reading.axis
			else:
				if reading.bone >= 0:
					direction = (
						posed_skeleton.get_bone_global_pose(reading.bone).basis * reading.axis
					)
				elif posed_skeleton.is_inside_tree():
					direction = Vector3.UP * posed_skeleton.global_basis
				else:
					direction = Vector3.UP
				direction *= posed_skeleton.get_bone_global_pose(reading.frame).basis
				direction = direction.normalized()
			var point := Vector4(direction.x, direction.y, direction.z, 1.0)
			var at := 0
			for matrix: Projection in reading.matrices:
				scores[at] += matrix * point
				at += 1

		var highest := scores[0]
		for block: Vector4 in scores:
			highest = highest.max(block)
		var best := highest[highest.max_axis_index()]
		var lowest := best + _log_cutoff
		var shapes := group.shapes
		var live := PackedInt32Array()
		var shares := PackedFloat64Array()
		var total := 0.0
		var first := 0
		# Most keys are below the cutoff in any one pose, so only the others are visited.
		for block: Vector4 in scores:
			var row := block.max_axis_index()
			while block[row] > lowest:
				var share := exp(block[row] - best) - _cutoff
				total += share
				if shapes[first + row] >= 0:
					live.append(shapes[first + row])
					shares.append(share)
				block[row] = NO_KEY
				row = block.max_axis_index()
			first += 4

		if live != group.live:
			for shape: int in group.live:
				mesh_instance.set_blend_shape_value(shape, 0.0)
			group.live = live
		for index: int in live.size():
			mesh_instance.set_blend_shape_value(live[index], shares[index] / total)


func stop() -> void:
	instance.extra_cull_margin = _margin_before
	if instance.mesh != _mesh:
		return
	for group: Group in _groups:
		for shape: int in group.live:
			instance.set_blend_shape_value(shape, 0.0)


## Returns null if the skeleton lacks one of the group's bones, or the mesh all of its shapes.
func _read_group(inputs: Array, keys: Array) -> Group:
	var group := Group.new()
	for key: Dictionary in keys:
		group.shapes.append(instance.find_blend_shape_by_name(key.get("target", "")))
	if group.shapes.count(-1) == keys.size():
		return null
	group.scores.resize(ceili(keys.size() / 4.0))
	for index: int in inputs.size():
		var input: Dictionary = inputs[index]
		var bone := find_bone(input.bone) if input.has("bone") else -1
		var frame := find_bone(input.frame)
		if frame < 0 or (bone < 0 and input.has("bone")):
			var lacking: String = input.frame if frame < 0 else input.bone
			refuse("the skeleton lacks %s, which its shapes need" % lacking)
			return null
		var reading := Reading.new()
		reading.bone = bone
		reading.frame = frame
		reading.axis = _vector(input.get("axis", [0, 0, 0])).normalized()
		reading.is_local = bone >= 0 and skeleton.get_bone_parent(bone) == frame
		for first: int in range(0, keys.size(), 4):
			reading.matrices.append(_block(keys.slice(first, first + 4), index, input.weight))
		group.readings.append(reading)
	return group


## A matrix whose product with (d, 1) holds, for each of four keys, one input's part of its score.
## That part is -weight |d - k|² = weight (2 k·d - |k|²) - weight |d|², and every key shares the
## last term. One product in the engine is several times faster than four distances in a script.
static func _block(keys: Array, input: int, weight: float) -> Projection:
	var matrix := Projection(Vector4.ZERO, Vector4.ZERO, Vector4.ZERO, Vector4.ONE * NO_KEY)
	for row: int in keys.size():
		var direction := _vector(keys[row].directions[input])
		for column: int in 3:
			matrix[column][row] = 2.0 * weight * direction[column]
		matrix[3][row] = -weight * direction.length_squared()
	return matrix


static func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])
