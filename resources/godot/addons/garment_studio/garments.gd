## Puts garments from Garment Studio on a character, and takes them off.
##
## [codeblock]
## const Garments := preload("res://addons/garment_studio/garments.gd")
## var skirt := preload("res://assets/skirt.glb").instantiate()
## Garments.wear(skeleton, skirt)
## Garments.take_off(skirt)
## [/codeblock]
## From C#, load this script by path and use [code]Call("wear", skeleton, skirt)[/code].
extends RefCounted

const Driver := preload("driver.gd")
## Marks a worn garment. On its meshes, it holds the skeleton path and transform that they had.
const WORN := &"_garment_studio_worn"


## Makes an instanced garment a child of [param skeleton], binds its skinned meshes to that
## skeleton and drives them. A garment that another character wears is taken off first.
static func wear(skeleton: Skeleton3D, garment: Node) -> void:
	if skeleton == null or not garment is Node3D:
		push_error("Garments.wear needs a Skeleton3D and an instanced 3D scene.")
		return
	if garment == skeleton or garment.is_ancestor_of(skeleton):
		push_error("%s holds the skeleton, so the skeleton cannot wear it." % garment.name)
		return
	take_off(garment)
	if garment.get_parent() != null:
		garment.get_parent().remove_child(garment)
	# A mesh finds its skeleton when it enters the tree, so the paths are set before that.
	for mesh: MeshInstance3D in _skinned_meshes(garment):
		mesh.set_meta(WORN, [mesh.skeleton, mesh.transform])
		_name_binds(mesh)
		_bind(mesh, garment)
		drive(mesh)
	garment.set_meta(WORN, [])
	skeleton.add_child(garment)


## Takes a garment off and out of the scene tree. The caller frees it, or wears it again.
## Freeing a worn garment, or its character, needs no call.
static func take_off(garment: Node) -> void:
	if garment == null or not garment.has_meta(WORN):
		return
	if garment.get_parent() != null:
		garment.get_parent().remove_child(garment)
	for mesh: MeshInstance3D in _skinned_meshes(garment):
		var before: Array = mesh.get_meta(WORN, [])
		if not before.is_empty():
			mesh.skeleton = before[0]
			mesh.transform = before[1]
			mesh.remove_meta(WORN)
	garment.remove_meta(WORN)


## The garments that [method wear] has put on a skeleton.
static func worn_by(skeleton: Skeleton3D) -> Array[Node]:
	var garments: Array[Node] = []
	for child: Node in skeleton.get_children():
		if child.has_meta(WORN):
			garments.append(child)
	return garments


## Drives a mesh that the game binds to a skeleton itself. A second call does nothing.
static func drive(mesh: MeshInstance3D) -> void:
	for child: Node in mesh.get_children(true):
		if child is Driver:
			return
	mesh.add_child(Driver.new(), false, Node.INTERNAL_MODE_BACK)


static func _skinned_meshes(garment: Node) -> Array[MeshInstance3D]:
	var meshes: Array[MeshInstance3D] = []
	for node: Node in [garment] + garment.find_children("*", "MeshInstance3D", true, false):
		var mesh := node as MeshInstance3D
		if mesh != null and mesh.skin != null:
			meshes.append(mesh)
	return meshes


## A skin loaded at run time, or imported without named skins, numbers the bones of its own file.
static func _name_binds(mesh: MeshInstance3D) -> void:
	var own := mesh.get_node_or_null(mesh.skeleton) as Skeleton3D
	if own == null or mesh.skin.get_bind_count() == 0 or mesh.skin.get_bind_name(0) != &"":
		return
	var skin: Skin = mesh.skin.duplicate()
	for bind: int in skin.get_bind_count():
		skin.set_bind_name(bind, own.get_bone_name(skin.get_bind_bone(bind)))
	mesh.skin = skin


## Points a mesh at its garment's parent. Godot draws a skinned mesh in the mesh's own space,
## which must be the skeleton's, so the transforms of the nodes in between are undone.
static func _bind(mesh: MeshInstance3D, garment: Node) -> void:
	var path := ".."
	var above := Transform3D.IDENTITY
	var node: Node = mesh
	while node != garment:
		node = node.get_parent()
		path += "/.."
		if node is Node3D:
			above = (node as Node3D).transform * above
	mesh.transform = above.affine_inverse()
	mesh.skeleton = NodePath(path)
