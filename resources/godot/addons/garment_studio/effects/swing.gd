## Adds the bones of a garment's swinging cloth to the skeleton, and a modifier that moves them.
##
## All meshes of a garment share one modifier. Godot cannot remove a bone, so the bones stay
## after the garment is taken off, and are used again when it is put back on.
extends "effect.gd"

const Modifier := preload("../swing/modifier.gd")
const Piece := preload("../swing/piece.gd")
const KEY := "garment_studio_swing"
const VERSION := 1
## The columns that take the stored data's space, in which Z is up, to a mesh's. A body in other
## units, or facing another way, stores its own.
const TO_MESH := [1, 0, 0, 0, 0, -1, 0, 1, 0]

var _modifier: Modifier
var _meta: StringName
## For each bone's name, the transform from the stored data's space to the bone's own.
var _binds: Dictionary[String, Transform3D] = {}


## Adds the bones that a mesh's skin names and the skeleton lacks. The modifier places each bone
## itself, so they all hang straight from the anchor.
static func add_bones(wearer: Skeleton3D, extras: Dictionary) -> void:
	var data: Dictionary = extras.get(KEY, {})
	if data.get("version") != VERSION:
		return
	for piece: Dictionary in data["pieces"]:
		var anchor := wearer.find_bone(imported_name(piece["anchor"]))
		for joint: Dictionary in piece["hipBones"] + piece["joints"]:
			var bone_name := imported_name(joint["bone"])
			if anchor >= 0 and wearer.find_bone(bone_name) < 0:
				wearer.set_bone_parent(wearer.add_bone(bone_name), anchor)


func start(extras: Dictionary) -> bool:
	var data: Dictionary = extras.get(KEY, {})
	if data.is_empty() or instance.skin == null:
		return false
	if data.get("version") != VERSION:
		refuse("its swing needs a newer add-on")
		return false
	add_bones(skeleton, extras)
	# A duplicate of a character has its original's metadata, and needs a modifier of its own.
	_meta = StringName("_%s_%d_%d" % [KEY, data.hash(), skeleton.get_instance_id()])
	if not skeleton.has_meta(_meta) and not _add_modifier(data):
		return false
	_modifier = skeleton.get_meta(_meta)
	_modifier.wearers += 1
	return true


func stop() -> void:
	if not is_instance_valid(_modifier):
		return
	_modifier.wearers -= 1
	if _modifier.wearers == 0:
		_modifier.active = false
		_modifier.queue_free()
		if is_instance_valid(skeleton):
			skeleton.remove_meta(_meta)


func _add_modifier(stored: Dictionary) -> bool:
	var m := PackedFloat32Array(stored.get("to_mesh", TO_MESH) as Array)
	var to_mesh := Transform3D(
		Basis(Vector3(m[0], m[1], m[2]), Vector3(m[3], m[4], m[5]), Vector3(m[6], m[7], m[8]))
	)
	for bind: int in instance.skin.get_bind_count():
		_binds[instance.skin.get_bind_name(bind)] = instance.skin.get_bind_pose(bind) * to_mesh
	var pieces: Array[Piece] = []
	for data: Dictionary in stored["pieces"]:
		var piece := Piece.new(data)
		for bone_name: String in piece.bone_names:
			var bone := find_bone(bone_name)
			if bone < 0 or not _binds.has(skeleton.get_bone_name(bone)):
				refuse("it cannot swing without the bone %s" % bone_name)
				return false
			piece.bind_bone(bone, _binds[skeleton.get_bone_name(bone)])
		for joint: Dictionary in data["hipBones"] + data["joints"]:
			_set_rest(find_bone(joint["bone"]), imported_name(data["anchor"]))
		pieces.append(piece)
	var modifier := Modifier.new()
	modifier.pieces = pieces
	skeleton.set_meta(_meta, modifier)
	# The skeleton may be adding children now. An internal child runs after the game's modifiers.
	modifier.attach.call_deferred(skeleton)
	return true


## Gives a bone from [method add_bones] its rest pose, which only the skin knows.
func _set_rest(bone: int, anchor_name: String) -> void:
	if skeleton.get_bone_rest(bone) != Transform3D.IDENTITY:
		return
	var bind := _binds[skeleton.get_bone_name(bone)]
	skeleton.set_bone_rest(bone, _binds[anchor_name] * bind.affine_inverse())
	skeleton.reset_bone_pose(bone)
