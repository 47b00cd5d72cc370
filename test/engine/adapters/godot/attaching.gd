## Attaches a swinging mesh as a game with its own attachment code would, with the autoload on.
## It prints, for swing.test.ts, how far each character's cloth is from its rest pose in a kick.
extends Node3D

const Stage := preload("res://addons/garment_studio/test_bed/stage.gd")
const Garments := preload("res://addons/garment_studio/garments.gd")

var _source: MeshInstance3D
var _moved := {}


func _ready() -> void:
	var garment := Stage.instantiate("res://garment.glb")
	_source = garment.find_children("*", "MeshInstance3D", true, false)[0]
	var packed := PackedScene.new()
	var body := Stage.instantiate("res://body.glb")
	packed.pack(body)
	body.free()
	var skeletons := {}
	for way: String in ["attached", "slot", "late_skin", "worn_again"]:
		var stage := Stage.new()
		add_child(stage)
		stage.set_body(packed.instantiate())
		skeletons[way] = stage.skeleton
	# Wearing it also names the skin's bones, as the editor's import would have.
	Garments.wear(skeletons.worn_again, garment)
	var slots := [_slot(skeletons.slot), _slot(skeletons.late_skin)]
	await _frames()

	# An animated skeleton is already waiting for its update when a mesh is attached.
	for skeleton: Skeleton3D in skeletons.values():
		skeleton.reset_bone_poses()
	var attached := MeshInstance3D.new()
	attached.mesh = _source.mesh
	attached.skin = _source.skin
	skeletons.attached.add_child(attached)
	attached.skeleton = ^".."
	slots[0].mesh = _source.mesh
	slots[0].skin = _source.skin
	slots[1].mesh = _source.mesh
	await _frames()
	slots[1].skin = _source.skin
	Garments.take_off(garment)
	Garments.wear(skeletons.worn_again, garment)
	skeletons.copy = skeletons.attached.duplicate()
	add_child(skeletons.copy)
	await _frames()

	for way: String in skeletons:
		var skeleton: Skeleton3D = skeletons[way]
		var thigh := skeleton.find_bone("thigh_l")
		var kick := Quaternion(Vector3.RIGHT, 1.0)
		skeleton.set_bone_pose_rotation(thigh, skeleton.get_bone_pose_rotation(thigh) * kick)
		skeleton.skeleton_updated.connect(_measure.bind(way, skeleton))
	await _frames()
	print("RESULT ", JSON.stringify(_moved))
	get_tree().quit(0)


func _slot(skeleton: Skeleton3D) -> MeshInstance3D:
	var slot := MeshInstance3D.new()
	skeleton.add_child(slot)
	slot.skeleton = ^".."
	return slot


func _measure(way: String, skeleton: Skeleton3D) -> void:
	_moved[way] = 0.0
	for bone: int in skeleton.get_bone_count():
		if skeleton.get_bone_name(bone).begins_with("swing_"):
			var rest := skeleton.get_bone_global_rest(bone).origin
			var moved := rest.distance_to(skeleton.get_bone_global_pose(bone).origin)
			_moved[way] = maxf(_moved[way], moved)


func _frames() -> void:
	for frame: int in 10:
		await get_tree().process_frame
