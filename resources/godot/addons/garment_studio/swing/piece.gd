## The chains of one skirt, cape or set of strands.
##
## This is the twin of Garment Studio's swing-solver.ts, which explains the rule, so that the game
## shows what the gates measured. It adds only the character's movement through the world.
## Positions are in the stored data's space: metres, Z up. Arrays are flat, for speed.
extends RefCounted

const STEP_SECONDS := 1.0 / 60.0
const MOST_STEPS := 4
const CUT_DISTANCE := 0.25
const SETTLE_STEPS := 8
const SETTLE_SECONDS := 0.08
const CARRY := 0.4
const TOP_SPEED := 2.0
const BOUNCE := 0.2
const HELD_SWAY := 0.7
const SHORTEST := 0.55
const LONGEST := 1.2
const LEAST_LEVER := 0.4
const FLOOR_SPREAD := 0.25
## The most wind that movement through the world makes, in m/s.
const TOP_WIND := 1.5

## The anchor, the hips, the other bones that the piece reads, and then each joint's bone.
var bone_names := PackedStringArray()

var _bones := PackedInt32Array()
var _binds: Array[Transform3D] = []
var _matrices: Array[Transform3D] = []
var _gravity: float
var _drag: float
var _stiffness: float
var _sway: float
var _inertia: float
var _floor: float
var _chains: int
var _is_linked := false

# Pins are the roots, then each capsule's head and tail, then the aims. A pin has one or more terms.
var _term_pins := PackedInt32Array()
var _term_bones := PackedInt32Array()
var _term_points := PackedVector3Array()
var _term_weights := PackedFloat64Array()
var _last := PackedVector3Array()
var _next := PackedVector3Array()
var _now := PackedVector3Array()
## By pin: an aim's strength, reach and scale.
var _aims := PackedVector3Array()
var _contact_pins := PackedInt32Array()
## A contact's radius at the capsule's head, its change towards the tail, and its wrap.
var _contacts := PackedVector3Array()

# By joint. The aims and contacts of one joint end where those of the next start.
var _aim_starts := PackedInt32Array()
var _contact_starts := PackedInt32Array([0])
var _rest_middles := PackedVector3Array()
var _rest_directions := PackedVector3Array()
var _rest_outwards := PackedVector3Array()
var _rest_hinges := PackedVector3Array()
var _rest_lengths := PackedFloat64Array()
var _clearances := PackedFloat64Array()
var _links := PackedFloat64Array()
var _tails := PackedVector3Array()
var _velocities := PackedVector3Array()
var _turns: Array[Quaternion] = []
## By joint: the transform from its bone's own space to its middle at rest.
var _from_bones: Array[Transform3D] = []
var _poses: Array[Transform3D] = []

# By chain, for the row that is being solved.
var _heads := PackedVector3Array()
var _moved := PackedVector3Array()
var _unstopped := PackedVector3Array()
var _lengths := PackedFloat64Array()
var _pinned := PackedFloat64Array()

var _is_hung := false
var _anchor := Quaternion.IDENTITY
var _to_world := Transform3D.IDENTITY


func _init(data: Dictionary) -> void:
	_gravity = data["gravity"]
	_drag = data["drag"]
	_stiffness = data["stiffness"]
	_sway = data["sway"]
	_inertia = data["inertia"]
	_floor = data["floor"]
	bone_names.append(data["anchor"])
	bone_names.append(data["hips"])
	var points := PackedVector3Array()
	for root: Dictionary in data["roots"]:
		_add_pin(root["at"], root["bones"], root["weights"])
		points.append(_vector(root["at"]))
	_chains = points.size()
	for capsule: Dictionary in data["capsules"]:
		_add_pin(capsule["head"], [capsule["bone"]], [1.0])
		_add_pin(capsule["tail"], [capsule["bone"]], [1.0])
	_aim_starts.append(_aims.size())
	for joint: Dictionary in data["joints"]:
		points.append(_vector(joint["tail"]))
		_add_joint(joint, points[-1 - _chains], points[-1])
	_matrices.resize(bone_names.size())
	for joint: Dictionary in data["joints"]:
		bone_names.append(joint["bone"])
	_poses.resize(_tails.size())
	_last.resize(_aims.size())
	_next.resize(_aims.size())
	_moved.resize(_chains)
	_unstopped.resize(_chains)
	_lengths.resize(_chains)
	_pinned.resize(_chains)


## Gives the next of [member bone_names] its bone, and the transform into that bone's space.
func bind_bone(bone: int, bind: Transform3D) -> void:
	var joint := _bones.size() - _matrices.size()
	if joint >= 0:
		_from_bones.append(bind.affine_inverse().translated(-_rest_middles[joint]))
	_bones.append(bone)
	_binds.append(bind)


## Moves on to the skeleton's present pose. With no time, the chains are hung in it if it is new.
func advance(skeleton: Skeleton3D, seconds: float) -> void:
	var to_skeleton := skeleton.get_bone_global_rest(_bones[0]) * _binds[0]
	_pose_pins(skeleton, to_skeleton.affine_inverse())
	var last_anchor := _anchor
	_anchor = _matrices[0].basis.get_rotation_quaternion()
	var to_world := skeleton.global_transform * to_skeleton
	var steps := clampi(ceili(seconds / STEP_SECONDS - 0.25), 1, MOST_STEPS)
	var jump := _last[0].distance_to(_next[0])
	if not _is_hung or jump > CUT_DISTANCE * steps or (seconds <= 0.0 and jump > 0.001):
		_hang()
	elif seconds > 0.0:
		var step_seconds := minf(seconds / steps, 2.0 * STEP_SECONDS)
		for step: int in range(1, steps + 1):
			_carry(to_world, steps, step_seconds)
			_now = _next
			if step < steps:
				_now = _last.duplicate()
				for pin: int in _now.size():
					_now[pin] = _now[pin].lerp(_next[pin], float(step) / steps)
			_step(last_anchor.slerp(_anchor, float(step) / steps), step_seconds)
	_to_world = to_world
	for joint: int in _tails.size():
		var head := _next[joint] if joint < _chains else _tails[joint - _chains]
		var placed := Transform3D(Basis(_turns[joint]), (head + _tails[joint]) * 0.5)
		_poses[joint] = to_skeleton * placed * _from_bones[joint]


## Poses the joints' bones as [method advance] last left them.
func write(skeleton: Skeleton3D) -> void:
	if not _is_hung:
		advance(skeleton, 0.0)
	var first := _matrices.size()
	for joint: int in _poses.size():
		skeleton.set_bone_global_pose(_bones[first + joint], _poses[joint])


func _add_pin(at: Array, bones: Array, weights: Array, aim := Vector3.ZERO) -> void:
	for slot: int in bones.size():
		if not bone_names.has(bones[slot]):
			bone_names.append(bones[slot])
		_term_pins.append(_aims.size())
		_term_bones.append(bone_names.find(bones[slot]))
		_term_points.append(_vector(at))
		_term_weights.append(weights[slot])
	_aims.append(aim)


func _add_joint(joint: Dictionary, head: Vector3, tail: Vector3) -> void:
	for aim: Dictionary in joint["aims"]:
		var pin: Dictionary = aim["pin"]
		var settings := Vector3(aim["strength"], aim["reach"], aim["scale"])
		_add_pin(pin["at"], pin["bones"], pin["weights"], settings)
	for contact: Dictionary in joint["contacts"]:
		var radii: Array = contact["radii"]
		_contact_pins.append(_chains + 2 * int(contact["capsule"]))
		_contacts.append(Vector3(radii[0], radii[1] - radii[0], contact["wrap"]))
	_aim_starts.append(_aims.size())
	_contact_starts.append(_contacts.size())
	_rest_middles.append((head + tail) * 0.5)
	_rest_directions.append(head.direction_to(tail))
	_rest_outwards.append(_vector(joint["outward"]))
	_rest_hinges.append(_rest_directions[-1].cross(_rest_outwards[-1]))
	_rest_lengths.append(head.distance_to(tail))
	_clearances.append(joint["clearance"])
	_links.append(joint["link"])
	_is_linked = _is_linked or _links[-1] > 0.0
	_tails.append(tail)
	_velocities.append(Vector3.ZERO)
	_turns.append(Quaternion.IDENTITY)


func _pose_pins(skeleton: Skeleton3D, from_skeleton: Transform3D) -> void:
	for bone: int in _matrices.size():
		_matrices[bone] = from_skeleton * skeleton.get_bone_global_pose(_bones[bone]) * _binds[bone]
	var posed := _last
	_last = _next
	_next = posed
	posed.fill(Vector3.ZERO)
	for term: int in _term_pins.size():
		var matrix := _matrices[_term_bones[term]]
		posed[_term_pins[term]] += matrix * _term_points[term] * _term_weights[term]


## Moves the tails with their roots, and leaves them behind as the character moves in the world.
func _carry(to_world: Transform3D, steps: int, seconds: float) -> void:
	for chain: int in _chains:
		var shift := (_next[chain] - _last[chain]) * (CARRY / steps)
		for joint: int in range(chain, _tails.size(), _chains):
			_tails[joint] += shift
	if to_world == _to_world:
		return
	var behind := to_world.affine_inverse() * _to_world
	# A teleport is not felt at all.
	if not (behind * _tails[-1]).distance_to(_tails[-1]) < CUT_DISTANCE * steps:
		return
	var share := _inertia / steps
	for joint: int in _tails.size():
		var tail := _tails[joint]
		_tails[joint] = tail + ((behind * tail - tail) * share).limit_length(TOP_WIND * seconds)


func _hang() -> void:
	_is_hung = true
	_now = _next
	for joint: int in _tails.size():
		var head := _next[joint] if joint < _chains else _tails[joint - _chains]
		_tails[joint] = head + _anchor * _rest_directions[joint] * _rest_lengths[joint]
	for step: int in SETTLE_STEPS:
		_velocities.fill(Vector3.ZERO)
		_step(_anchor, SETTLE_SECONDS)
	_velocities.fill(Vector3.ZERO)


func _step(anchor: Quaternion, seconds: float) -> void:
	var basis := Basis(anchor)
	var tipped := clampf((0.45 - _matrices[1].basis.z.z) / 0.4, 0.0, 1.0)
	var pull := (basis.z - Vector3.BACK) * ((1.0 - _stiffness) * (1.0 - tipped))
	_heads = _now.slice(0, _chains)
	var lowest := _floor
	for head: Vector3 in _heads:
		lowest = minf(lowest, head.z)
	var ground := _floor + 10.0 * (lowest - _floor) - 0.3 * tipped
	_pinned.fill(tipped)
	for first: int in range(0, _tails.size(), _chains):
		_swing_row(first, basis, pull, tipped, seconds)
		if _is_linked:
			_link_row(first)
		_place_row(first, anchor, ground, seconds)


func _swing_row(first: int, anchor: Basis, pull: Vector3, tipped: float, seconds: float) -> void:
	var kept := exp(-_drag * seconds) * seconds
	var fall := _gravity * seconds * seconds
	for chain: int in _chains:
		var joint := first + chain
		var head := _heads[chain]
		var target := (anchor * _rest_directions[joint] + pull).normalized()
		var hinge := anchor * _rest_hinges[joint]
		var rest_length := _rest_lengths[joint]
		var length := rest_length
		var pinned := _pinned[chain]
		var held := 0.0
		var room := 1.0
		for pin: int in range(_aim_starts[joint], _aim_starts[joint + 1]):
			var aim := _aims[pin]
			var direction := _now[pin] - head
			var distance := direction.length()
			var weight := aim.x
			var hold := 0.0
			if aim.y > 0.0:
				if distance >= aim.y:
					continue
				direction = direction.normalized()
				weight *= smoothstep(0.0, 0.15, aim.y - distance)
			else:
				direction = direction.normalized()
				if first == 0:
					pinned = maxf(tipped, smoothstep(0.35, 0.65, direction.z))
					_pinned[chain] = pinned
				hold = weight * pinned
			weight *= smoothstep(-0.95, -0.6, direction.dot(target))
			var axis := direction.cross(target)
			var clear := axis.dot(hinge)
			hold = maxf(hold, weight * smoothstep(-0.6, 0.1, -clear / (axis.length() + 0.03)))
			room = minf(room, maxf(0.0, clear) * (1.0 - hold) + 1.0 - weight)
			if hold > 0.0:
				target = target.lerp(direction, hold).normalized()
				held = maxf(held, hold)
				if aim.z > 0.0:
					var wanted := clampf(distance * aim.z / rest_length, SHORTEST, LONGEST)
					length += (wanted * rest_length - length) * hold
		var unstopped := _tails[joint] + _velocities[joint] * kept + target * fall - head
		unstopped = unstopped.normalized()
		var swayed := (unstopped - target).limit_length(_sway * (1.0 - HELD_SWAY * held))
		var outward := hinge.cross(target)
		var sunk := -swayed.dot(outward) - room
		if sunk > 0.0:
			swayed += outward * sunk
		_moved[chain] = head + (swayed + target).normalized() * length
		_unstopped[chain] = unstopped
		_lengths[chain] = length


func _link_row(first: int) -> void:
	for chain: int in _chains:
		var link := _links[first + chain]
		var beside := (chain + 1) % _chains
		var gap := _moved[beside] - _moved[chain]
		var apart := gap.length()
		if link > 0.0 and apart > link:
			gap *= 0.5 - 0.5 * link / apart
			_moved[chain] += gap
			_moved[beside] -= gap


func _place_row(first: int, anchor: Quaternion, ground: float, seconds: float) -> void:
	for chain: int in _chains:
		var joint := first + chain
		var head := _heads[chain]
		var length := _lengths[chain]
		var parent := anchor if first == 0 else _turns[joint - _chains]
		var direction := (_moved[chain] - head).normalized()
		var straight := parent * _rest_directions[joint]
		# Quaternion(from, to) has a dead zone about no turn, which would show as jitter.
		var axis := straight.cross(direction)
		var cosine := straight.dot(direction)
		var turn := Quaternion(axis.x, axis.y, axis.z, 1.000001 + cosine).normalized() * parent
		var outward := turn * _rest_outwards[joint]
		var is_pushed := false
		for index: int in range(_contact_starts[joint], _contact_starts[joint + 1]):
			var pin := _contact_pins[index]
			var contact := _contacts[index]
			var nearest := _now[pin]
			axis = _now[pin + 1] - nearest
			nearest -= head
			var along := (direction * length - nearest).dot(axis) / axis.length_squared()
			along = clampf(along, 0.0, 1.0)
			nearest += axis * along
			var lever := clampf(nearest.dot(direction), LEAST_LEVER * length, length)
			var gap := direction * lever - nearest + outward * contact.z
			var depth := contact.x + contact.y * along + contact.z - gap.length()
			if depth > 0.0:
				direction = (direction + gap.normalized() * (depth / lever)).normalized()
				is_pushed = true
		var rise := minf(1.0, (ground + _clearances[joint] - head.z) / length)
		if direction.z < rise:
			direction += outward * minf(FLOOR_SPREAD, rise - direction.z)
			direction.z = 0.0
			direction = direction.normalized() * sqrt(1.0 - rise * rise)
			direction.z = rise
			is_pushed = true
		if is_pushed:
			axis = straight.cross(direction)
			cosine = straight.dot(direction)
			turn = Quaternion(axis.x, axis.y, axis.z, 1.000001 + cosine).normalized() * parent
		var tail := head + direction * length
		var travel := tail - _tails[joint]
		var push := direction - _unstopped[chain]
		var pushed := push.length() * length
		push = push.normalized()
		travel += push * ((BOUNCE - 1.0) * clampf(travel.dot(push), 0.0, pushed))
		_velocities[joint] = (travel / seconds).limit_length(TOP_SPEED)
		_turns[joint] = turn
		_tails[joint] = tail
		_heads[chain] = tail


static func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])
