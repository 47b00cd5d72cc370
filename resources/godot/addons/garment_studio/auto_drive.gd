## An optional autoload for games that attach meshes themselves. It drives every mesh from
## Garment Studio that enters the scene tree, or that is given to a node already in it.
extends Node

const Extras := preload("extras.gd")
const Garments := preload("garments.gd")


func _enter_tree() -> void:
	get_tree().node_added.connect(_watch)
	for node: Node in get_tree().root.find_children("*", "MeshInstance3D", true, false):
		_watch(node)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_watch)


func _watch(node: Node) -> void:
	var instance := node as MeshInstance3D
	if instance == null:
		return
	# A node tells of a new mesh resource only through this signal.
	var check := _check.bind(instance.get_instance_id())
	if not instance.property_list_changed.is_connected(check):
		instance.property_list_changed.connect(check)
	check.call()


func _check(id: int) -> void:
	if not Extras.of(instance_from_id(id)).is_empty():
		# A node that is entering the tree cannot take a child yet.
		_drive.call_deferred(id)


func _drive(id: int) -> void:
	if is_instance_id_valid(id):
		Garments.drive(instance_from_id(id))
