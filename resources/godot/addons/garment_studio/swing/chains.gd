## The bones of one skirt, cape or set of strands, and what a step does to them.
##
## This is the twin of Garment Studio's swing-joint.ts, which explains the rule and its constants.
## Positions are in the stored data's space: metres, Z up. Each function works on a whole row, and
## arrays are flat, since calls and objects are slow in a script.
extends RefCounted

const CARRY := 0.4
const MOST_TRAVEL := 0.067
const BOUNCE := 0.2
const HELD_SWAY := 0.7
const SHORTEST := 0.55
const LONGEST := 1.2
const LINK_ROOM := 0.3
const MOST_SHEAR := 0.17
const MOST_BEND := 0.8
const LEAST_LINK := 0.6
const TWIST := 0.3
const LIFTED_FROM := 0.3
const LIFTED_TO := 0.9
const LEAST_LEVER := 0.4
const LINK_GIVE := 0.02
const FLOOR_SPREAD := 3.0
const MOST_SPREAD := 0.6
const FLOOR_GRIP := 3.0

# The inputs of a step, which piece.gd sets. The first entries of `points` are the roots.
var points := PackedVector3Array()
var anchor := Quaternion.IDENTITY
var pull := Vector3.ZERO
var fall := 0.0
var tipped := 0.0
var ground := 0.0
var most_drawn := 2.0
## By chain: how far the wind of movement through the world takes its tails in a step.
var winds := PackedVector3Array()

## By joint: the transform from its middle at rest to this step's pose.
var placed: Array[Transform3D] = []
var rest_middles := PackedVector3Array()

var _chains: int
var _sway: float
var _is_firm: bool
var _is_linked := false

# The aims and contacts of one joint end where those of the next start.
var _aim_starts := PackedInt32Array([0])
var _aim_points := PackedInt32Array()
## An aim's strength, reach and scale.
var _aims := PackedVector3Array()
var _contact_starts := PackedInt32Array([0])
## For each contact, the index in `points` of its capsule's head. The capsule's tail is the next.
var _contact_points := PackedInt32Array()
var _wraps := PackedFloat64Array()
## For each contact, wrap included: its radius at the head, the change in a metre, and the largest.
var _radii := PackedVector3Array()

# By joint. A joint at an edge is its own left or right.
var _rest_directions := PackedVector3Array()
var _rest_hinges := PackedVector3Array()
var _rest_lengths := PackedFloat64Array()
var _clearances := PackedFloat64Array()
var _links := PackedFloat64Array()
var _lefts := PackedInt32Array()
var _rights := PackedInt32Array()
## For each joint's two neighbours at rest: one over the distance between their heads, the cosine
## between that line and the bone, and one over the distance between their tails.
var _spans := PackedVector3Array()
var _stepped := PackedVector3Array()
var _coasted := PackedVector3Array()
var _coasting := PackedVector3Array()

# By chain, for the row that is being solved, or the one above it until that is replaced.
var _carried := PackedVector3Array()
var _heads := PackedVector3Array()
var _turns: Array[Quaternion] = []
var _directions := PackedVector3Array()
var _hinges := PackedVector3Array()
var _targets := PackedVector3Array()
var _unstopped := PackedVector3Array()
var _aways := PackedVector3Array()
var _tails := PackedVector3Array()
var _lengths := PackedFloat64Array()
var _rooms := PackedFloat64Array()
var _loose := PackedFloat64Array()
var _pinned := PackedFloat64Array()
var _pushed := PackedFloat64Array()


## [param aim_points] and [param capsule_points] index the aims and the capsules' two ends.
func _init(
	data: Dictionary, aim_points: PackedInt32Array, capsule_points: PackedInt32Array
) -> void:
	_sway = data["sway"]
	_is_firm = data["firm"]
	_aim_points = aim_points
	var ends := PackedVector3Array()
	for root: Dictionary in data["roots"]:
		ends.append(vector(root["at"]))
	_chains = ends.size()
	for joint: Dictionary in data["joints"]:
		ends.append(vector(joint["tail"]))
		_add_joint(joint, ends[-1 - _chains], ends[-1])
		for contact: Dictionary in joint["contacts"]:
			var capsule: int = contact["capsule"]
			_add_contact(contact, data["capsules"][capsule], capsule_points[2 * capsule])
		_contact_starts.append(_radii.size())
	for joint: int in _links.size():
		var chain := joint % _chains
		var first := joint - chain
		var left := posmod(chain - 1, _chains)
		_lefts.append(left if _links[first + left] > 0.0 else chain)
		_rights.append((chain + 1) % _chains if _links[joint] > 0.0 else chain)
		var heads := ends[first + _rights[-1]] - ends[first + _lefts[-1]]
		var tails := ends[first + _chains + _rights[-1]] - ends[first + _chains + _lefts[-1]]
		var inverse := 1.0 / (heads.length() + 1e-6)
		var slant := heads.dot(_rest_directions[joint]) * inverse
		_spans.append(Vector3(inverse, slant, 1.0 / (tails.length() + 1e-6)))
	for list: Variant in [_stepped, _coasted, _coasting, placed]:
		list.resize(_links.size())
	for list: Variant in [winds, _carried, _turns, _directions, _hinges, _unstopped, _aways]:
		list.resize(_chains)
	for list: Variant in [_targets, _tails, _lengths, _rooms, _loose, _pinned, _pushed]:
		list.resize(_chains)


## Lays each chain straight from its root as it is at rest, with no speed.
func straighten() -> void:
	for chain: int in _chains:
		var tail := points[chain] * (1.0 - CARRY)
		for joint: int in range(chain, _links.size(), _chains):
			tail += anchor * _rest_directions[joint] * _rest_lengths[joint]
			_stepped[joint] = tail
			_coasting[joint] = tail


## Solves [param share] of a step. A whole step is stored, with [param kept] of its speed.
func solve(share: float, kept: float) -> void:
	_heads = points.slice(0, _chains)
	for chain: int in _chains:
		_carried[chain] = _heads[chain] * CARRY
	_turns.fill(anchor)
	_pinned.fill(tipped)
	for first: int in range(0, _links.size(), _chains):
		var above := _directions.duplicate()
		_swing(first, share)
		if _is_firm:
			_limit_shear(first)
			_collide(first)
			_limit_bend(first, above)
			for turn: int in 2:
				_land(first)
				_link(first)
		else:
			if _is_linked:
				_link(first)
			_collide(first)
		_land(first)
		_place(first)
		if share == 1.0:
			_keep(first, kept)


func _add_joint(joint: Dictionary, head: Vector3, tail: Vector3) -> void:
	for aim: Dictionary in joint["aims"]:
		_aims.append(Vector3(aim["strength"], aim["reach"], aim["scale"]))
	_aim_starts.append(_aims.size())
	rest_middles.append((head + tail) * 0.5)
	_rest_directions.append(head.direction_to(tail))
	_rest_hinges.append(_rest_directions[-1].cross(vector(joint["outward"])))
	_rest_lengths.append(head.distance_to(tail))
	_clearances.append(joint["clearance"])
	_links.append(joint["link"])
	_is_linked = _is_linked or _links[-1] > 0.0


func _add_contact(contact: Dictionary, capsule: Dictionary, point: int) -> void:
	var at_head: float = contact["radii"][0] + contact["wrap"]
	var at_tail: float = contact["radii"][1] + contact["wrap"]
	var length := vector(capsule["head"]).distance_to(vector(capsule["tail"]))
	_contact_points.append(point)
	_wraps.append(contact["wrap"])
	_radii.append(Vector3(at_head, (at_tail - at_head) / length, maxf(at_head, at_tail)))


func _swing(first: int, share: float) -> void:
	var basis := Basis(anchor)
	_pushed.fill(0.0)
	for chain: int in _chains:
		var joint := first + chain
		var head := _heads[chain]
		var target := (basis * _rest_directions[joint] + pull).normalized()
		var rest_hinge := _rest_hinges[joint]
		var hinge := basis * rest_hinge
		var rest_length := _rest_lengths[joint]
		var length := rest_length
		var pinned := _pinned[chain]
		var held := 0.0
		var room := 4.0
		for index: int in range(_aim_starts[joint], _aim_starts[joint + 1]):
			var aim := _aims[index]
			var to_aim := points[_aim_points[index]] - head
			var distance := to_aim.length()
			var weight := aim.x
			var hold := 0.0
			if aim.y > 0.0:
				if distance >= aim.y:
					continue
				to_aim = to_aim.normalized()
				weight *= smoothstep(0.0, 0.15, aim.y - distance)
			else:
				to_aim = to_aim.normalized()
				if first == 0:
					pinned = maxf(tipped, smoothstep(0.35, 0.65, to_aim.z))
					_pinned[chain] = pinned
				hold = weight * pinned
			weight *= smoothstep(-0.95, -0.6, to_aim.dot(target))
			var axis := to_aim.cross(target)
			var clear := axis.dot(hinge)
			hold = maxf(hold, weight * smoothstep(-0.6, 0.1, -clear / (axis.length() + 0.03)))
			room = minf(room, maxf(0.0, clear) * (1.0 - hold) + 1.0 - weight)
			if hold > 0.0:
				target = target.lerp(to_aim, hold).normalized()
				held = maxf(held, hold)
				if aim.z > 0.0:
					var wanted := clampf(distance * aim.z / rest_length, SHORTEST, LONGEST)
					length = lerpf(length, wanted * rest_length, hold)
		var start := _coasted[joint].lerp(_coasting[joint], share) + _carried[chain]
		var unstopped := head.direction_to(start + target * fall)
		var swayed := (unstopped - target).limit_length(_sway * (1.0 - HELD_SWAY * held))
		var away := hinge.cross(target)
		var sunk := swayed.dot(away) + room
		if sunk < 0.0:
			swayed -= away * sunk
		_directions[chain] = (swayed + target).normalized()
		_hinges[chain] = _turns[chain] * rest_hinge
		_unstopped[chain] = unstopped
		_lengths[chain] = length
		if _is_linked:
			_targets[chain] = target
			_aways[chain] = away
			_rooms[chain] = LINK_ROOM * room
			_loose[chain] = 1.0 - held


func _limit_shear(first: int) -> void:
	for chain: int in _chains:
		var joint := first + chain
		var spans := _spans[joint]
		var across := (_heads[_rights[joint]] - _heads[_lefts[joint]]) * spans.x
		var direction := _directions[chain]
		var slant := across.dot(direction) - spans.y
		if absf(slant) > MOST_SHEAR:
			direction += across * (clampf(slant, -MOST_SHEAR, MOST_SHEAR) - slant)
			_directions[chain] = direction.normalized()


func _limit_bend(first: int, above: PackedVector3Array) -> void:
	for chain: int in 0 if first == 0 else _chains:
		var bend := _directions[chain] - above[chain]
		if bend.length() > MOST_BEND:
			_directions[chain] = (above[chain] + bend.limit_length(MOST_BEND)).normalized()


func _collide(first: int) -> void:
	if _contact_starts[first] == _contact_starts[first + _chains]:
		return
	for chain: int in _chains:
		var joint := first + chain
		var head := _heads[chain]
		var direction := _directions[chain]
		var length := _lengths[chain]
		var least := LEAST_LEVER * length
		var tail := head + direction * length
		var outward := _hinges[chain].cross(direction)
		for index: int in range(_contact_starts[joint], _contact_starts[joint + 1]):
			var point := _contact_points[index]
			var from := points[point]
			var to := points[point + 1]
			var nearest := Geometry3D.get_closest_point_to_segment(tail, from, to)
			var lever := clampf((nearest - head).dot(direction), least, length)
			var touching := tail
			if lever < length:
				touching = head + direction * lever
				nearest = Geometry3D.get_closest_point_to_segment(touching, from, to)
			var gap := touching - nearest + outward * _wraps[index]
			var radii := _radii[index]
			var distance := gap.length()
			if distance >= radii.z:
				continue
			var depth := radii.x + radii.y * nearest.distance_to(from) - distance
			if depth <= 0.0:
				continue
			gap = gap.normalized()
			var push := gap.slide(direction)
			var gain := 0.5
			if _lefts[joint] != _rights[joint]:
				push += outward
				gain = 1.0
			direction += push * (depth / (lever * maxf(gain, gap.dot(push))))
			direction = direction.normalized()
			tail = head + direction * length
			_directions[chain] = direction
			_pushed[chain] += depth


func _link(first: int) -> void:
	for chain: int in _chains:
		_tails[chain] = _heads[chain] + _directions[chain] * _lengths[chain]
	var least := LEAST_LINK if _is_firm else 0.0
	# The sweep runs along the row and back.
	for visit: int in range(-_chains, _chains):
		var chain := _chains + visit if visit < 0 else _chains - 1 - visit
		var right := _rights[first + chain]
		var link := _links[first + chain]
		var apart := _tails[chain].distance_to(_tails[right])
		var excess := apart - clampf(apart, least * link, link)
		if excess == 0.0:
			continue
		var way := _tails[chain].direction_to(_tails[right])
		var own := _loose[chain] / (_pushed[chain] + LINK_GIVE)
		var share := own / (own + _loose[right] / (_pushed[right] + LINK_GIVE) + 1.0)
		_draw(chain, way, excess * share * _loose[chain])
		_draw(right, way, excess * (share - 1.0) * _loose[right])


func _draw(chain: int, way: Vector3, distance: float) -> void:
	var length := _lengths[chain]
	var direction := (_directions[chain] + way * (distance / length)).normalized()
	if most_drawn < 2.0:
		var target := _targets[chain]
		direction = (target + (direction - target).limit_length(most_drawn)).normalized()
	var sunk := direction.dot(_aways[chain]) + _rooms[chain]
	if sunk < 0.0:
		direction = (direction - _aways[chain] * sunk).normalized()
	_directions[chain] = direction
	_tails[chain] = _heads[chain] + direction * length
	_pushed[chain] += absf(distance)


func _land(first: int) -> void:
	for chain: int in _chains:
		var room := ground + _clearances[first + chain] - _heads[chain].z
		var length := _lengths[chain]
		var rise := room / maxf(length, (length + _rest_lengths[first + chain]) * 0.5)
		if rise <= _directions[chain].z:
			continue
		rise = minf(1.0, rise)
		var direction := _directions[chain]
		var slide := _hinges[chain].cross(direction) + _unstopped[chain] * FLOOR_GRIP
		direction += slide * minf(MOST_SPREAD, FLOOR_SPREAD * (rise - direction.z))
		direction.z = 0.0
		direction = direction.normalized() * sqrt(1.0 - rise * rise)
		direction.z = rise
		_directions[chain] = direction


func _place(first: int) -> void:
	for chain: int in _chains:
		_tails[chain] = _heads[chain] + _directions[chain] * _lengths[chain]
	for chain: int in _chains:
		var joint := first + chain
		var direction := _directions[chain]
		var parent := _turns[chain]
		var straight := parent * _rest_directions[joint]
		if straight.dot(direction) < -LIFTED_FROM:
			var lift := PI / 2.0 * smoothstep(LIFTED_FROM, LIFTED_TO, -straight.dot(direction))
			parent *= Quaternion(_rest_hinges[joint].normalized(), lift)
			straight = parent * _rest_directions[joint]
		# Quaternion(from, to) has a dead zone about no turn, which would show as jitter.
		var axis := straight.cross(direction)
		if _is_linked:
			var across := _tails[_rights[joint]] - _tails[_lefts[joint]]
			var twist := across.dot(_hinges[chain].cross(direction)) * _spans[joint].z
			axis -= direction * (TWIST * twist)
		var arc := Quaternion(axis.x, axis.y, axis.z, 1.000001 + straight.dot(direction))
		var turn := arc.normalized() * parent
		var tail := _tails[chain]
		placed[joint] = Transform3D(Basis(turn), _heads[chain].lerp(tail, 0.5))
		_turns[chain] = turn
		_heads[chain] = tail


func _keep(first: int, kept: float) -> void:
	for chain: int in _chains:
		var joint := first + chain
		var tail := _tails[chain] - _carried[chain]
		var travel := tail - _stepped[joint]
		var push := _directions[chain] - _unstopped[chain]
		var pushed := push.length() * _lengths[chain]
		push = push.normalized()
		travel += push * ((BOUNCE - 1.0) * clampf(travel.dot(push), 0.0, pushed))
		_stepped[joint] = tail
		_coasted[joint] = _coasting[joint]
		_coasting[joint] = tail + travel.limit_length(MOST_TRAVEL) * kept + winds[chain]


static func vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])
