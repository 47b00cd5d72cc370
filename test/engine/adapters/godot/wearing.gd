## Uses the add-on as a game would, and prints what it finds for real-godot.test.ts.
extends Node3D

const Stage := preload("res://addons/garment_studio/test_bed/stage.gd")
const Garments := preload("res://addons/garment_studio/garments.gd")
const BENT := Quaternion(0.5, 0.0, 0.0, 0.8660254)


class Bend:
	extends SkeletonModifier3D

	func _process_modification() -> void:
		get_skeleton().set_bone_pose_rotation(get_skeleton().find_bone("ThighL"), BENT)


func _ready() -> void:
	var packed := PackedScene.new()
	var source := Stage.instantiate("res://garment.glb")
	packed.pack(source)
	source.free()
	var found := {}
	var skeletons: Array[Skeleton3D] = []
	var garments: Array[Node] = []
	for index: int in 4:
		var stage := Stage.new()
		add_child(stage)
		stage.set_body(Stage.instantiate("res://body.glb"))
		skeletons.append(stage.skeleton)
		garments.append(packed.instantiate())
		# C# reaches a static function in this way.
		(Garments as GDScript).call("wear", stage.skeleton, garments[-1])
	var second := packed.instantiate()
	Garments.wear(skeletons[1], second)
	await _frames()
	skeletons[1].set_bone_pose_rotation(skeletons[1].find_bone("ThighL"), BENT)
	skeletons[2].add_child(Bend.new())
	_animate(skeletons[3])
	await _frames()
	found.rest = _weights(garments[0])
	found.bent = _weights(garments[1])
	found.second = _weights(second)
	found.modified = _weights(garments[2])
	found.animated = _weights(garments[3])
	found.margin = _mesh(garments[0]).extra_cull_margin
	found.lod_bias = _mesh(garments[0]).lod_bias
	found.worn = Garments.worn_by(skeletons[1]).size()

	Garments.take_off(second)
	found.taken_off = [
		_weights(second).max(), _mesh(second).extra_cull_margin, second.is_inside_tree()
	]
	Garments.wear(skeletons[0], garments[1])
	garments[2].free()
	skeletons[3].get_parent().queue_free()
	await _frames()
	found.handed_over = _weights(garments[1])
	found.left = [Garments.worn_by(skeletons[1]).size(), is_instance_valid(garments[3])]

	var own := _mesh(second)
	own.owner = null
	own.reparent(skeletons[1], false)
	own.skeleton = ^".."
	second.free()
	await _frames()
	found.attached = _weights(own)
	var slot := MeshInstance3D.new()
	skeletons[1].add_child(slot)
	slot.skeleton = ^".."
	await _frames()
	slot.mesh = own.mesh
	slot.skin = own.skin
	await _frames()
	found.slot = _weights(slot)
	slot.mesh = BoxMesh.new()
	skeletons[1].reset_bone_poses()
	own.skeleton = own.get_path_to(skeletons[2])
	await _frames()
	found.rebound = _weights(own)
	skeletons[2].free()
	await _frames()
	found.orphaned = _weights(own).max()
	found.plain_lod_bias = slot.lod_bias
	print("RESULT ", JSON.stringify(found))
	get_tree().quit(0)


func _animate(skeleton: Skeleton3D) -> void:
	var animation := Animation.new()
	var track := animation.add_track(Animation.TYPE_ROTATION_3D)
	animation.track_set_path(track, ".:ThighL")
	animation.rotation_track_insert_key(track, 0.0, BENT)
	var library := AnimationLibrary.new()
	library.add_animation("bend", animation)
	var player := AnimationPlayer.new()
	player.add_animation_library("", library)
	skeleton.add_child(player)
	player.play("bend")


func _frames() -> void:
	for frame: int in 3:
		await get_tree().process_frame


func _mesh(garment: Node) -> MeshInstance3D:
	if garment is MeshInstance3D:
		return garment
	return garment.find_children("*", "MeshInstance3D", true, false)[0]


func _weights(garment: Node) -> Array:
	var mesh := _mesh(garment)
	return range(mesh.get_blend_shape_count()).map(mesh.get_blend_shape_value)
