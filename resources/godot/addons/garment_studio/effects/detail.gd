## Holds back the levels of detail that Godot's importer makes for a garment.
##
## Godot switches level once the error is under a pixel. That is already more than the gap between
## cloth and skin, so specks of skin show. This keeps the error under a quarter of a pixel.
extends "effect.gd"

const LOD_BIAS := 4.0


## A bias that the game has set itself is left alone.
func start(_extras: Dictionary) -> bool:
	if not instance.mesh is ArrayMesh or instance.lod_bias != 1.0:
		return false
	instance.lod_bias = LOD_BIAS
	return true


func stop() -> void:
	if instance.lod_bias == LOD_BIAS:
		instance.lod_bias = 1.0
