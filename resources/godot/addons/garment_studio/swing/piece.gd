## One skirt, cape or set of strands: it reads the pose, keeps time, and poses the cloth's bones.
##
## This is the twin of Garment Studio's swing-solver.ts and hip-bone.ts, which explain the rule, so
## that the game shows what the gates measured. It adds only the wind of the character's movement
## through the world. Positions are in the stored data's space: metres, Z up.
extends RefCounted

const Chains := preload("chains.gd")
const STEP_SECONDS := 1.0 / 30.0
const MOST_STEPS := 3.0
const SNAP := 0.1
const CUT_DISTANCE := 0.4
const SETTLING: Array[float] = [5, 5, 5, 5, 5, 5, 1, 1]
## The most wind that movement through the world makes, in m/s.
const TOP_WIND := 4.0

## The anchor, the hips, the other bones that the piece reads, its hip bones, and its joints.
var bone_names := PackedStringArray()

var _data: Dictionary
var _chains: Chains
var _roots: int
## How many bones come before the hip bones.
var _read: int
var _bones := PackedInt32Array()
var _binds: Array[Transform3D] = []
## For the hip bones and joints: from a bone's own space to the space that the solver moves.
var _from_bones: Array[Transform3D] = []
var _to_skeleton := Transform3D.IDENTITY
## From the rest pose to this frame's, for each bone before the joints.
var _matrices: Array[Transform3D] = []
var _thighs := PackedInt32Array()
## For each hip bone: its joint at rest, and its side as W.
var _pivots := PackedVector4Array()

## The points that each bone carries, so that Godot can transform a whole array at once. The posed
## list has the blended points first (the roots, and any aim with several bones), and then these.
var _carried: Array[PackedVector3Array] = []
## For each term of a blended point: that point, the carried point, and the weight.
var _term_sums := PackedInt32Array()
var _term_points := PackedInt32Array()
var _term_weights := PackedFloat64Array()
var _blended := 0
var _last := PackedVector3Array()
var _next := PackedVector3Array()

var _is_hung := false
## The time since the last step, in steps.
var _clock := 0.0
var _anchor := Quaternion.IDENTITY
## Where the character stood at the last step, and the seconds since.
var _to_world := Transform3D.IDENTITY
var _wind_seconds := 0.0


func _init(data: Dictionary) -> void:
	_data = data
	_roots = data["roots"].size()
	var pins: Array = data["roots"].duplicate()
	for capsule: Dictionary in data["capsules"]:
		pins.append({"at": capsule["head"], "bones": [capsule["bone"]], "weights": [1.0]})
		pins.append({"at": capsule["tail"], "bones": [capsule["bone"]], "weights": [1.0]})
	var first_aim := pins.size()
	for joint: Dictionary in data["joints"]:
		for aim: Dictionary in joint["aims"]:
			pins.append(aim["pin"])
	_name_bones(pins)
	var points := _carry(pins)
	_chains = Chains.new(data, points.slice(first_aim), points.slice(_roots, first_aim))
	for joint: Dictionary in data["joints"]:
		bone_names.append(joint["bone"])


## Gives the next of [member bone_names] its bone, and the transform into that bone's space.
func bind_bone(bone: int, bind: Transform3D) -> void:
	var joint := _bones.size() - _matrices.size()
	if joint >= 0:
		_from_bones.append(bind.affine_inverse().translated(-_chains.rest_middles[joint]))
	elif _bones.size() >= _read:
		_from_bones.append(bind.affine_inverse())
	_bones.append(bone)
	_binds.append(bind)


## Moves on to the skeleton's present pose. With no time, the chains are hung in it if it is new.
func advance(skeleton: Skeleton3D, seconds: float) -> void:
	var last_anchor := _anchor
	_follow(skeleton)
	var to_world := skeleton.global_transform * _to_skeleton
	var steps := minf(seconds / STEP_SECONDS, MOST_STEPS)
	var farthest := CUT_DISTANCE * maxf(0.5, steps) if seconds > 0.0 else 0.001
	if not _is_hung or _last[0].distance_to(_next[0]) > farthest:
		_hang(to_world)
		return
	if seconds <= 0.0:
		return
	var kept := exp(-_data["drag"] * STEP_SECONDS)
	_clock += steps
	_wind_seconds += seconds
	if _clock >= 1.0 - SNAP:
		_feel_wind(to_world, 1.0 - kept)
	while _clock >= 1.0 - SNAP:
		_clock = 0.0 if _clock < 1.0 + SNAP else _clock - 1.0
		_prepare(last_anchor, 1.0 - _clock / steps, 1.0)
		_chains.solve(1.0, kept)
	if _clock > 0.0:
		_prepare(last_anchor, 1.0, 1.0)
		_chains.solve(_clock, 0.0)


## Poses the cloth's bones as [method advance] last left them.
func write(skeleton: Skeleton3D) -> void:
	if not _is_hung:
		advance(skeleton, 0.0)
	var index := 0
	for matrix: Transform3D in _matrices.slice(_read) + _chains.placed:
		var pose := _to_skeleton * matrix * _from_bones[index]
		skeleton.set_bone_global_pose(_bones[_read + index], pose)
		index += 1


func _name_bones(pins: Array) -> void:
	var own := PackedStringArray()
	var wanted: Array = _data["thighs"].duplicate()
	for hip_bone: Dictionary in _data["hipBones"]:
		own.append(hip_bone["bone"])
	for pin: Dictionary in pins:
		wanted.append_array(pin["bones"])
	bone_names = [_data["anchor"], _data["hips"]]
	for bone_name: String in wanted:
		if not bone_names.has(bone_name) and not own.has(bone_name):
			bone_names.append(bone_name)
	_read = bone_names.size()
	bone_names.append_array(own)
	_matrices.resize(bone_names.size())
	for hip_bone: Dictionary in _data["hipBones"]:
		var at := Chains.vector(hip_bone["at"])
		_thighs.append(bone_names.find(hip_bone["thigh"]))
		_pivots.append(Vector4(at.x, at.y, at.z, hip_bone["side"]))


## Sorts the pins by bone, and returns where each will be among the posed points.
func _carry(pins: Array) -> PackedInt32Array:
	var points := PackedInt32Array()
	for pin: int in pins.size():
		var is_blended: bool = pin < _roots or pins[pin]["bones"].size() > 1
		points.append(_blended if is_blended else -1)
		_blended += int(is_blended)
	var next := _blended
	for bone: int in _matrices.size():
		var carried := PackedVector3Array()
		for pin: int in pins.size():
			var bones: Array = pins[pin]["bones"]
			for slot: int in bones.size():
				if bone_names.find(bones[slot]) != bone:
					continue
				if points[pin] < 0:
					points[pin] = next
				else:
					_term_sums.append(points[pin])
					_term_points.append(next)
					_term_weights.append(pins[pin]["weights"][slot])
				carried.append(Chains.vector(pins[pin]["at"]))
				next += 1
		_carried.append(carried)
	return points


func _follow(skeleton: Skeleton3D) -> void:
	_to_skeleton = skeleton.get_bone_global_rest(_bones[0]) * _binds[0]
	var from_skeleton := _to_skeleton.affine_inverse()
	for bone: int in _read:
		_matrices[bone] = from_skeleton * skeleton.get_bone_global_pose(_bones[bone]) * _binds[bone]
	for index: int in _thighs.size():
		_matrices[_read + index] = _hip_matrix(_matrices[_thighs[index]], _pivots[index])
	var posed := PackedVector3Array()
	posed.resize(_blended)
	posed.fill(Vector3.ZERO)
	for bone: int in _carried.size():
		posed.append_array(_matrices[bone] * _carried[bone])
	for term: int in _term_sums.size():
		posed[_term_sums[term]] += posed[_term_points[term]] * _term_weights[term]
	_last = _next
	_next = posed
	_anchor = _matrices[0].basis.get_rotation_quaternion()
	if _data["firm"]:
		return
	var lower_thigh := -1.0
	for thigh: String in _data["thighs"]:
		lower_thigh = maxf(lower_thigh, _matrices[bone_names.find(thigh)].basis.z.z)
	_chains.most_drawn = _data["sway"] + clampf(5.0 * (lower_thigh - 0.5), 0.0, 2.0)


func _hip_matrix(thigh: Transform3D, pivot: Vector4) -> Transform3D:
	var relative := _matrices[1].affine_inverse() * thigh
	var backward := atan2(-relative.basis.z.y, relative.basis.z.z)
	var at := relative * Vector3(pivot.x, pivot.y, pivot.z)
	var angle := pivot.w * maxf(0.0, -pivot.w * backward)
	return _matrices[1] * relative.translated(-at).rotated(Vector3.RIGHT, angle).translated(at)


## The air drags each chain back, as the character moves or turns. A teleport is not felt at all.
func _feel_wind(to_world: Transform3D, drag: float) -> void:
	_chains.winds.fill(Vector3.ZERO)
	if to_world != _to_world:
		var behind := to_world.affine_inverse() * _to_world
		var last_row := _chains.placed.size() - _roots
		var share: float = drag * _data["inertia"]
		for chain: int in _roots:
			var hem := _chains.placed[last_row + chain].origin
			var travel := (behind * hem - hem) * (STEP_SECONDS / _wind_seconds)
			if travel.length() < CUT_DISTANCE:
				_chains.winds[chain] = travel.limit_length(TOP_WIND * STEP_SECONDS) * share
	_to_world = to_world
	_wind_seconds = 0.0


func _hang(to_world: Transform3D) -> void:
	_is_hung = true
	_clock = 0.0
	_to_world = to_world
	_wind_seconds = 0.0
	_chains.winds.fill(Vector3.ZERO)
	_prepare(_anchor, 1.0, 1.0)
	_chains.straighten()
	for gravity_scale: float in SETTLING:
		_prepare(_anchor, 1.0, gravity_scale)
		_chains.solve(1.0, 0.0)


## Gives the chains the pose that is [param of_frame] of the way through the frame.
func _prepare(last_anchor: Quaternion, of_frame: float, gravity_scale: float) -> void:
	var points := _next
	if of_frame < 1.0:
		points = _last.duplicate()
		for point: int in points.size():
			points[point] = points[point].lerp(_next[point], of_frame)
	var anchor := last_anchor.slerp(_anchor, of_frame)
	var tipped := clampf((0.45 - _matrices[1].basis.z.z) / 0.4, 0.0, 1.0)
	var level: float = _data["floor"]
	var lowest := level
	for root: int in _roots:
		lowest = minf(lowest, points[root].z)
	var stiffness: float = _data["stiffness"]
	_chains.points = points
	_chains.anchor = anchor
	_chains.pull = (anchor * Vector3.BACK - Vector3.BACK) * ((1.0 - stiffness) * (1.0 - tipped))
	_chains.fall = _data["gravity"] * gravity_scale * STEP_SECONDS * STEP_SECONDS
	_chains.tipped = tipped
	_chains.ground = level + 10.0 * (lowest - level) - tipped
