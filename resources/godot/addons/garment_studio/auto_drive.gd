## An optional autoload for games that attach meshes themselves. It drives every mesh from
## Garment Studio that enters the scene tree, or that is given to a node already in it.
extends Node

const Extras := preload("extras.gd")
const Garments := preload("garments.gd")
const Swing := preload("effects/swing.gd")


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
	var instance: MeshInstance3D = instance_from_id(id)
	var extras := Extras.of(instance)
	if extras.is_empty():
		return
	# The skeleton may update before a deferred call, and would report each missing bone.
	var skeleton := instance.get_node_or_null(instance.skeleton) as Skeleton3D
	if skeleton == null:
		skeleton = instance.get_parent() as Skeleton3D
	if skeleton != null:
		Swing.add_bones(skeleton, extras)
	# A node that is entering the tree cannot take a child yet.
	_drive.call_deferred(id)


func _drive(id: int) -> void:
	if is_instance_id_valid(id):
		Garments.drive(instance_from_id(id))
