## Draws each GLB in res://garments/ from four sides, framed on the one called dense.glb.
extends Node3D

const SIDE: int = 512
const VIEWS: Array[Vector3] = [
	Vector3(0.25, 0.15, 1),
	Vector3(-0.25, 0.15, -1),
	Vector3(1, 0.15, -0.25),
	Vector3(-1, 0.15, 0.25)
]


func load_mesh(file: String) -> MeshInstance3D:
	var document: GLTFDocument = GLTFDocument.new()
	var state: GLTFState = GLTFState.new()
	document.append_from_buffer(FileAccess.get_file_as_bytes("res://garments/" + file), "", state)
	var scene: Node = document.generate_scene(state)
	var found: MeshInstance3D = scene.find_children("*", "MeshInstance3D", true, false)[0]
	var instance: MeshInstance3D = MeshInstance3D.new()
	instance.mesh = found.mesh
	scene.free()
	return instance


func _ready() -> void:
	var viewport: SubViewport = SubViewport.new()
	viewport.size = Vector2i(SIDE, SIDE)
	viewport.transparent_bg = true
	viewport.own_world_3d = true
	add_child(viewport)
	var camera: Camera3D = Camera3D.new()
	viewport.add_child(camera)
	# The dense mesh has no occlusion map, so all the light is direct, which occlusion does not dim.
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	for aim: Vector3 in [Vector3(-35, -40, 0.7), Vector3(10, 55, 0.25)]:
		var light: DirectionalLight3D = DirectionalLight3D.new()
		light.rotation_degrees = Vector3(aim.x, aim.y, 0)
		light.light_energy = aim.z
		camera.add_child(light)

	var dense: MeshInstance3D = load_mesh("dense.glb")
	var box: AABB = dense.get_aabb()
	camera.set_orthogonal(box.get_longest_axis_size() * 1.1, 0.1, 10)
	for file: String in DirAccess.get_files_at("res://garments"):
		var garment: MeshInstance3D = dense if file == "dense.glb" else load_mesh(file)
		viewport.add_child(garment)
		for view: int in VIEWS.size():
			camera.look_at_from_position(box.get_center() + VIEWS[view] * 3, box.get_center())
			viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
			await get_tree().process_frame
			await RenderingServer.frame_post_draw
			var png: PackedByteArray = viewport.get_texture().get_image().save_png_to_buffer()
			print("FILE %s_%d.png %s" % [file.get_basename(), view, Marshalls.raw_to_base64(png)])
		garment.free()
	get_tree().quit(0)
