## Times the add-on's swing for each garment, for swing.ts. Prints milliseconds a frame.
extends "res://addons/garment_studio/test_bed/stage.gd"

const Modifier := preload("res://addons/garment_studio/swing/modifier.gd")
const BATCHES := 12


func _ready() -> void:
	set_body(instantiate("res://body.glb"))
	var job: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://job.json"))
	var poses := FileAccess.get_file_as_bytes("res://poses.bin").to_float32_array()
	var times: Array[float] = []
	for path: String in job.garments:
		var garment := instantiate(path)
		Garments.wear(skeleton, garment)
		await get_tree().process_frame
		var modifier: Modifier = skeleton.get_children(true)[-1]
		# The fastest batch is the one that other programs disturbed least.
		var driven := INF
		var plain := INF
		for batch: int in BATCHES:
			driven = minf(driven, _frame_ms(job.bones, poses, modifier))
			plain = minf(plain, _frame_ms(job.bones, poses, null))
		times.append(driven - plain)
		garment.free()
	print("RESULT ", JSON.stringify(times))
	get_tree().quit(0)


## A browser's clock is coarse, so whole clips are timed, with the modifier and without it.
func _frame_ms(bones: Array, poses: PackedFloat32Array, modifier: Modifier) -> float:
	var stride := bones.size() * 10
	var before := Time.get_ticks_usec()
	for start: int in range(0, poses.size(), stride):
		set_pose(bones, poses.slice(start, start + stride))
		skeleton.force_update_all_bone_transforms()
		if modifier != null:
			modifier._process(1.0 / 60.0)
			modifier._process_modification()
	return (Time.get_ticks_usec() - before) / 1000.0 * stride / poses.size()
