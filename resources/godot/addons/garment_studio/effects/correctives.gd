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
	## For each input: its bone or -1 for the world's up, that bone's axis, and its frame's bone.
	var bones := PackedInt32Array()
	var axes := PackedVector3Array()
	var frames := PackedInt32Array()
	## For each input, one matrix for each block of four keys. See [method _block].
	var matrices: Array[Projection] = []
	## For each block, the negated distances of its keys, less a term that all keys share.
	var scores := PackedVector4Array()
	## For each key, its blend shape or -1.
	var shapes := PackedInt32Array()
	## The blend shapes whose weights are not zero.
	var live := PackedInt32Array()


func start(extras: Dictionary) -> bool:
	var driver: Dictionary = extras.get(KEY, {})
	if driver.is_empty():
		return false
	if driver.get("version") != VERSION:
		push_warning("%s needs a newer Garment Studio add-on for its shapes." % instance.name)
		return false
	_mesh = instance.mesh
	_cutoff = driver.cutoff
	_log_cutoff = log(_cutoff)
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


func posed() -> void:
	var up := Vector3.UP
	if skeleton.is_inside_tree():
		up *= skeleton.global_basis
	for group: Group in _groups:
		_score(group, up)
		_share(group)


func stop() -> void:
	instance.extra_cull_margin = _margin_before
	if instance.mesh != _mesh:
		return
	for group: Group in _groups:
		for shape: int in group.live:
			instance.set_blend_shape_value(shape, 0.0)


func _score(group: Group, up: Vector3) -> void:
	var scores := group.scores
	var matrices := group.matrices
	var bones := group.bones
	var axes := group.axes
	var frames := group.frames
	var blocks := scores.size()
	var at := 0
	var frame := -1
	var frame_basis: Basis
	scores.fill(Vector4.ZERO)
	for input: int in bones.size():
		if frames[input] != frame:
			frame = frames[input]
			frame_basis = skeleton.get_bone_global_pose(frame).basis
		var bone := bones[input]
		var direction := up
		if bone >= 0:
			direction = skeleton.get_bone_global_pose(bone).basis * axes[input]
		direction = (direction * frame_basis).normalized()
		var point := Vector4(direction.x, direction.y, direction.z, 1.0)
		for block: int in blocks:
			scores[block] += matrices[at] * point
			at += 1


## Most keys are below the cutoff in any one pose, so only the others are visited.
func _share(group: Group) -> void:
	var scores := group.scores
	var shapes := group.shapes
	var highest := scores[0]
	for block: Vector4 in scores:
		highest = highest.max(block)
	var best := highest[highest.max_axis_index()]
	var lowest := best + _log_cutoff
	var live := PackedInt32Array()
	var shares := PackedFloat64Array()
	var total := 0.0
	for key: int in shapes.size():
		var score := scores[key >> 2][key & 3]
		if score > lowest:
			var share := maxf(0.0, exp(score - best) - _cutoff)
			total += share
			if shapes[key] >= 0:
				live.append(shapes[key])
				shares.append(share)
	if live != group.live:
		for shape: int in group.live:
			instance.set_blend_shape_value(shape, 0.0)
		group.live = live
	for index: int in live.size():
		instance.set_blend_shape_value(live[index], shares[index] / total)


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
			push_warning(
				"The skeleton lacks %s, which %s's shapes need." % [lacking, instance.name]
			)
			return null
		group.bones.append(bone)
		group.frames.append(frame)
		group.axes.append(_vector(input.get("axis", [0, 0, 0])))
		for first: int in range(0, keys.size(), 4):
			group.matrices.append(_block(keys.slice(first, first + 4), index, input.weight))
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
