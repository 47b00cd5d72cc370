## Plays job.json for play.ts: wears the garments, steps through each take, and prints what it saw.
extends "res://addons/garment_studio/test_bed/stage.gd"

var _meshes: Array[MeshInstance3D] = []
## The skinning matrices of each mesh, from the skeleton's last final pose.
var _matrices: Array[PackedFloat32Array] = []


func _ready() -> void:
	get_viewport().disable_3d = true
	var job: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://job.json"))
	var fps: float = job.fps
	# The runner's step is 1/60 s. Physics keeps 60 steps to a second of the game's time.
	Engine.time_scale = 60.0 / fps
	Engine.physics_ticks_per_second = roundi(3600.0 / fps)
	set_body(instantiate("res://body.glb"))
	for path: String in job.garments:
		var garment := instantiate(path)
		Garments.wear(skeleton, garment)
		_meshes.append_array(garment.find_children("*", "MeshInstance3D", true, false))
	_save("meshes.json", JSON.stringify(_meshes.map(_describe)).to_utf8_buffer())
	skeleton.skeleton_updated.connect(_read_matrices)
	await get_tree().process_frame
	for take: int in job.takes.size():
		await _play(take, job)
	get_tree().quit(0)


func _play(index: int, job: Dictionary) -> void:
	var take: Dictionary = job.takes[index]
	var poses := FileAccess.get_file_as_bytes("res://poses-%d.bin" % index).to_float32_array()
	var bones: Array = job.bones
	var stride := bones.size() * 10
	var size := Vector2i(job.size[0], job.size[1])
	var record := PackedFloat32Array()
	for mesh: MeshInstance3D in body.find_children("*", "MeshInstance3D", true, false):
		for slider: String in take.sliders:
			if mesh.find_blend_shape_by_name(slider) >= 0 and not mesh in _meshes:
				mesh.set_blend_shape_value(
					mesh.find_blend_shape_by_name(slider), take.sliders[slider]
				)
	for frame: int in take.frames:
		set_pose(bones, poses.slice(frame * stride, (frame + 1) * stride))
		var place: Array = take.places[frame]
		position = Vector3(place[0], place[1], place[2])
		if take.pictures.has(str(frame)):
			var at: Array = take.pictures[str(frame)]
			var picture := await photograph(position + Vector3(at[0], at[1], at[2]), at[3], size)
			_save("picture-%d-%d.png" % [index, frame], picture.save_png_to_buffer())
		await get_tree().process_frame
		for mesh: int in _meshes.size():
			record.append_array(_matrices[mesh])
			for shape: int in _meshes[mesh].get_blend_shape_count():
				record.append(_meshes[mesh].get_blend_shape_value(shape))
	_save("take-%d.bin" % index, record.to_byte_array())


func _read_matrices() -> void:
	_matrices.clear()
	for mesh: MeshInstance3D in _meshes:
		var matrices := PackedFloat32Array()
		for bind: int in mesh.skin.get_bind_count():
			var bone := skeleton.find_bone(mesh.skin.get_bind_name(bind))
			var pose := skeleton.get_bone_global_pose(maxi(bone, 0))
			var m := mesh.global_transform * pose * mesh.skin.get_bind_pose(bind)
			for column: Vector3 in [m.basis.x, m.basis.y, m.basis.z, m.origin]:
				matrices.append_array([column.x, column.y, column.z])
		_matrices.append(matrices)


func _describe(instance: MeshInstance3D) -> Dictionary:
	var mesh: ArrayMesh = instance.mesh
	var surfaces := []
	for surface: int in mesh.get_surface_count():
		var arrays := mesh.surface_get_arrays(surface)
		var shapes := []
		for shape: Array in mesh.surface_get_blend_shape_arrays(surface):
			shapes.append(_base64(shape[Mesh.ARRAY_VERTEX]))
		var entry := {"shapes": shapes, "positions": _base64(arrays[Mesh.ARRAY_VERTEX])}
		entry.indices = _base64(arrays[Mesh.ARRAY_INDEX])
		entry.joints = _base64(arrays[Mesh.ARRAY_BONES])
		entry.weights = _base64(arrays[Mesh.ARRAY_WEIGHTS])
		surfaces.append(entry)
	var names := range(mesh.get_blend_shape_count()).map(mesh.get_blend_shape_name)
	var description := {"name": instance.name, "surfaces": surfaces, "shapes": names}
	description.binds = instance.skin.get_bind_count()
	return description


func _base64(packed: Variant) -> String:
	return Marshalls.raw_to_base64(packed.to_byte_array())


func _save(file: String, bytes: PackedByteArray) -> void:
	print("FILE ", file, " ", Marshalls.raw_to_base64(bytes))
