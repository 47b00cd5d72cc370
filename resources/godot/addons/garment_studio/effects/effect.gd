## One thing that the add-on does to a worn mesh. driver.gd lists the kinds and calls them.
extends RefCounted

var instance: MeshInstance3D
var skeleton: Skeleton3D


## Sets the effect up from the mesh's stored data. Returns false if the mesh does not need it.
func start(_extras: Dictionary) -> bool:
	return false


## Runs once a frame, after animation and before the skeleton's modifiers.
func process() -> void:
	pass


## Runs when the skeleton holds its final pose, after animation and modifiers.
func posed() -> void:
	pass


## Undoes [method start]. The skeleton may have been freed, and the mesh resource replaced.
func stop() -> void:
	pass


## Reports why the effect cannot run. G6 looks for the first words of this error.
func refuse(reason: String) -> void:
	push_error("Garment Studio cannot drive %s: %s." % [instance.name, reason])


## The skeleton's bone for a name in the glTF file, or -1.
func find_bone(file_name: String) -> int:
	return skeleton.find_bone(imported_name(file_name))


## Godot's import changes : and / in a bone's name to _.
static func imported_name(file_name: String) -> String:
	return file_name.replace(":", "_").replace("/", "_")
