## A character that can be dressed, posed and photographed from four sides.
extends Node3D

const Garments := preload("../garments.gd")
## Far from both white and black cloth, so that a changed outline counts as a difference.
const BACKDROP := Color8(104, 120, 146)
const FIELD_OF_VIEW := 25.0
## The front, the left, the back and the right, each turned a little.
const SIDES_DEGREES: Array[float] = [15.0, 105.0, 195.0, 285.0]

var body: Node
var skeleton: Skeleton3D
var _views: Array[SubViewport] = []


## A file that the editor has imported is loaded as the game loads it, with its materials and
## levels of detail. Any other is read as plain glTF. Returns null if it cannot be read.
static func instantiate(path: String) -> Node:
	if path.begins_with("res://") and ResourceLoader.exists(path):
		var scene := load(path) as PackedScene
		return scene.instantiate() if scene != null else null
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	state.use_named_skin_binds = true
	var bytes := FileAccess.get_file_as_bytes(path)
	if bytes.is_empty() or document.append_from_buffer(bytes, path.get_base_dir(), state) != OK:
		return null
	return document.generate_scene(state)


## Returns false if the scene has no skeleton.
func set_body(scene: Node) -> bool:
	body = scene
	add_child(body)
	for player: AnimationMixer in body.find_children("*", "AnimationMixer", true, false):
		player.active = false
	for found: Skeleton3D in body.find_children("*", "Skeleton3D", true, false):
		if skeleton == null or found.get_bone_count() > skeleton.get_bone_count():
			skeleton = found
	return skeleton != null


## [param values] holds ten numbers for each of [param bones]: position, rotation and scale.
func set_pose(bones: Array, values: PackedFloat32Array) -> void:
	for index: int in bones.size():
		var bone_name: String = bones[index]
		var bone := skeleton.find_bone(bone_name.replace(":", "_").replace("/", "_"))
		if bone < 0:
			continue
		var v := values.slice(index * 10, index * 10 + 10)
		skeleton.set_bone_pose_position(bone, Vector3(v[0], v[1], v[2]))
		skeleton.set_bone_pose_rotation(bone, Quaternion(v[3], v[4], v[5], v[6]))
		skeleton.set_bone_pose_scale(bone, Vector3(v[7], v[8], v[9]))


## The frame that is drawn next, from four sides in a row. Each view shows [param height] metres
## around [param centre]. Call it during a frame's processing.
func photograph(centre: Vector3, height: float, size: Vector2i) -> Image:
	if _views.is_empty():
		_build_studio()
	var distance := height / 2.0 / tan(deg_to_rad(FIELD_OF_VIEW / 2.0))
	for side: int in _views.size():
		var direction := Vector3(0.0, 0.15, 1.0).normalized()
		direction = direction.rotated(Vector3.UP, deg_to_rad(SIDES_DEGREES[side]))
		var camera := _views[side].get_camera_3d()
		camera.look_at_from_position(centre + direction * distance, centre)
		camera.force_update_transform()
		_views[side].size = size
		_views[side].render_target_update_mode = SubViewport.UPDATE_ONCE
	await RenderingServer.frame_post_draw
	var sheet := Image.create_empty(size.x * _views.size(), size.y, false, Image.FORMAT_RGB8)
	for side: int in _views.size():
		var picture := _views[side].get_texture().get_image()
		picture.convert(Image.FORMAT_RGB8)
		sheet.blit_rect(picture, Rect2i(Vector2i.ZERO, size), Vector2i(side * size.x, 0))
	return sheet


func _build_studio() -> void:
	var environment := Environment.new()
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = BACKDROP
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color.WHITE
	environment.ambient_light_energy = 0.3
	for degrees: float in [40.0, 160.0, 280.0]:
		var light := DirectionalLight3D.new()
		light.rotation_degrees = Vector3(-30.0, degrees, 0.0)
		light.light_energy = 0.45
		add_child(light)
	for side: int in SIDES_DEGREES.size():
		var view := SubViewport.new()
		view.render_target_update_mode = SubViewport.UPDATE_DISABLED
		view.mesh_lod_threshold = get_viewport().mesh_lod_threshold
		var camera := Camera3D.new()
		camera.fov = FIELD_OF_VIEW
		camera.environment = environment
		view.add_child(camera)
		add_child(view)
		_views.append(view)
