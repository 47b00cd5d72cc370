## Runs the effects of one mesh, of which it is a hidden child.
##
## The driver follows the mesh to another skeleton, skin or mesh resource, and is freed with it.
extends Node

const Effect := preload("effects/effect.gd")
const Extras := preload("extras.gd")
## Every kind of effect, in the order in which they run. Each extends effects/effect.gd.
const EFFECTS: Array[GDScript] = [
	preload("effects/detail.gd"),
	preload("effects/sliders.gd"),
	preload("effects/correctives.gd"),
	preload("effects/swing.gd"),
]
## The driver runs after the game's scripts and animation players, which have priority 0.
const PRIORITY := 1000

var _instance: MeshInstance3D
var _mesh: Mesh
var _skin: Skin
var _skeleton: Skeleton3D
var _effects: Array[Effect] = []


func _init() -> void:
	name = "GarmentDriver"
	process_priority = PRIORITY
	# A wardrobe menu poses its character while the game is paused.
	process_mode = Node.PROCESS_MODE_ALWAYS


func _enter_tree() -> void:
	_instance = get_parent()
	_start(_find_skeleton())


func _exit_tree() -> void:
	_stop()


func _process(_delta: float) -> void:
	var skeleton := _find_skeleton()
	# A freed skeleton compares equal to null, so its loss needs a test of its own.
	var is_lost := skeleton == null and not _effects.is_empty()
	if is_lost or skeleton != _skeleton or _instance.mesh != _mesh or _instance.skin != _skin:
		_stop()
		_start(skeleton)
	for effect: Effect in _effects:
		effect.process()


func _find_skeleton() -> Skeleton3D:
	return _instance.get_node_or_null(_instance.skeleton) as Skeleton3D


func _start(skeleton: Skeleton3D) -> void:
	_mesh = _instance.mesh
	_skin = _instance.skin
	_skeleton = skeleton
	if _mesh == null or _skeleton == null:
		return
	var extras := Extras.of(_instance)
	for kind: GDScript in EFFECTS:
		var effect: Effect = kind.new()
		effect.instance = _instance
		effect.skeleton = _skeleton
		if effect.start(extras):
			_effects.append(effect)
	if not _effects.is_empty():
		_skeleton.skeleton_updated.connect(_on_skeleton_updated)
		_on_skeleton_updated()


func _stop() -> void:
	if is_instance_valid(_skeleton) and not _effects.is_empty():
		_skeleton.skeleton_updated.disconnect(_on_skeleton_updated)
	for effect: Effect in _effects:
		effect.stop()
	_effects.clear()
	_mesh = null
	_skeleton = null


## Only in this signal do the bones hold the final pose: Godot undoes its modifiers afterwards.
func _on_skeleton_updated() -> void:
	if _instance.mesh != _mesh:
		return
	for effect: Effect in _effects:
		effect.posed()
