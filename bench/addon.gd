## Times the add-on's script for one garment, for addon.ts. Prints milliseconds a frame.
extends "res://addons/garment_studio/test_bed/stage.gd"

const BATCHES := 60


func _ready() -> void:
	set_body(instantiate("res://body.glb"))
	var garment := instantiate("res://garment.glb")
	Garments.wear(skeleton, garment)
	var driver := garment.find_child("GarmentDriver", true, false)
	var bones: Array = JSON.parse_string(FileAccess.get_file_as_string("res://bones.json"))
	var poses := FileAccess.get_file_as_bytes("res://poses.bin").to_float32_array()
	# The fastest batch is the one that other programs and the browser's compiler disturbed least.
	var driven := INF
	var plain := INF
	for batch: int in BATCHES:
		# The browser optimises Godot's code between frames.
		await get_tree().process_frame
		driven = minf(driven, _frame_ms(bones, poses, driver))
		plain = minf(plain, _frame_ms(bones, poses, null))
	print("RESULT ", driven - plain)
	get_tree().quit(0)


## A browser's clock is coarse, so whole clips are timed, with the driver and without it.
func _frame_ms(bones: Array, poses: PackedFloat32Array, driver: Node) -> float:
	var stride := bones.size() * 10
	var before := Time.get_ticks_usec()
	for start: int in range(0, poses.size(), stride):
		set_pose(bones, poses.slice(start, start + stride))
		skeleton.force_update_all_bone_transforms()
		if driver != null:
			driver._process(0.0)
			skeleton.skeleton_updated.emit()
	return (Time.get_ticks_usec() - before) / 1000.0 * stride / poses.size()
