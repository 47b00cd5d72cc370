## Times the add-on's swing for each garment, for swing.ts. Prints milliseconds a frame at 30
## frames a second, where every frame is a whole step. A frame between steps does a little less.
extends "res://addons/garment_studio/test_bed/stage.gd"

const Modifier := preload("res://addons/garment_studio/swing/modifier.gd")
const ROUNDS := 10
## A browser's clock is coarse, so this many frames are timed together.
const BATCH := 8


func _ready() -> void:
	set_body(instantiate("res://body.glb"))
	var job: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://job.json"))
	var poses := FileAccess.get_file_as_bytes("res://poses.bin").to_float32_array()
	var modifiers: Array[Modifier] = []
	for path: String in job.garments:
		Garments.wear(skeleton, instantiate(path))
		await get_tree().process_frame
		modifiers.append(skeleton.get_children(true)[-1])
	var bones: Array = job.bones
	var stride := bones.size() * 10
	var count := poses.size() / float(stride)
	var fastest := {}
	for turn: int in ROUNDS:
		for start: int in range(0, poses.size(), stride):
			set_pose(bones, poses.slice(start, start + stride))
			skeleton.force_update_all_bone_transforms()
			for garment: int in modifiers.size():
				var key := Vector2i(garment, start)
				fastest[key] = minf(fastest.get(key, INF), _frame_ms(modifiers[garment]))
	# The mean over the poses of each one's fastest round, which other programs disturbed least.
	var times := PackedFloat64Array()
	times.resize(modifiers.size())
	times.fill(0.0)
	for key: Vector2i in fastest:
		times[key.x] += fastest[key] / count
	print("RESULT ", JSON.stringify(times))
	get_tree().quit(0)


func _frame_ms(modifier: Modifier) -> float:
	var before := Time.get_ticks_usec()
	for frame: int in BATCH:
		modifier._process(1.0 / 30.0)
		modifier._process_modification()
	return (Time.get_ticks_usec() - before) / 1000.0 / BATCH
