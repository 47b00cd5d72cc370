## The scene that Garment Studio's verify stage runs. It dresses a body and photographs its poses.
##
## The variable GARMENT_TEST_BED_JOB names the job's file. The pictures and result.json are
## written beside that file. Without a result, nothing counts as checked.
extends "stage.gd"

const COULD_NOT_CHECK := 3
## Swinging cloth gets this many frames to come to rest in each pose.
const SETTLING_FRAMES := 120

var _failures: Array[Dictionary] = []


func _ready() -> void:
	get_viewport().disable_3d = true
	var problem := await _run(OS.get_environment("GARMENT_TEST_BED_JOB").replace("\\", "/"))
	if not problem.is_empty():
		printerr(problem)
	get_tree().quit(0 if problem.is_empty() else COULD_NOT_CHECK)


## Returns what kept the job from being done, or an empty string.
func _run(job_path: String) -> String:
	if not FileAccess.file_exists(job_path):
		return "The test bed has no job. Garment Studio's verify stage starts it with one."
	if DisplayServer.get_name() == "headless":
		return "The test bed cannot draw without a display."
	var job: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(job_path))
	var scene := instantiate(job.body)
	if scene == null or not set_body(scene):
		return "The body %s did not load, or has no skeleton." % job.body
	for path: String in job.garments:
		_wear(path)
	var folder := job_path.get_base_dir()
	for shot: Dictionary in job.shots:
		var picture := await _shoot(shot, job.bones, Vector2i(job.size[0], job.size[1]))
		if picture.save_png(folder.path_join(shot.name)) != OK:
			return "The frame %s could not be saved in %s." % [shot.name, folder]
	var result := {"failures": _failures}
	result.renderer = RenderingServer.get_current_rendering_method()
	var file := FileAccess.open(folder.path_join("result.json"), FileAccess.WRITE)
	file.store_string(JSON.stringify(result))
	file.close()
	return ""


func _wear(path: String) -> void:
	var garment := instantiate(path)
	if garment == null:
		_failures.append({"part": path.get_file(), "detail": "Godot could not load it."})
		return
	if garment.find_children("*", "MeshInstance3D", true, false).is_empty():
		_failures.append({"part": path.get_file(), "detail": "Godot found no mesh in it."})
	Garments.wear(skeleton, garment)


func _shoot(shot: Dictionary, bones: Array, size: Vector2i) -> Image:
	await get_tree().process_frame
	set_pose(bones, Marshalls.base64_to_raw(shot.pose).to_float32_array())
	for frame: int in SETTLING_FRAMES if _has_modifiers() else 1:
		await get_tree().process_frame
	var framing: Array = shot.framing
	return await photograph(Vector3(framing[0], framing[1], framing[2]), framing[3], size)


func _has_modifiers() -> bool:
	for child: Node in skeleton.get_children(true):
		if child is SkeletonModifier3D and not child.is_class("PhysicalBoneSimulator3D"):
			return true
	return false
