## Moves one garment's swinging bones, after animation and the game's own modifiers.
extends SkeletonModifier3D

const Piece := preload("piece.gd")

var pieces: Array[Piece] = []
## How many meshes use this modifier.
var wearers := 0
## Game time since the cloth last moved. It stays at zero while the character is paused.
var _seconds := 0.0


func _init() -> void:
	name = "GarmentSwing"


func _process(delta: float) -> void:
	_seconds += delta


## Joins the skeleton, or frees itself if the skeleton has gone since the call was deferred.
func attach(wearer: Variant) -> void:
	if is_instance_valid(wearer):
		(wearer as Skeleton3D).add_child(self, false, Node.INTERNAL_MODE_BACK)
	else:
		queue_free()


func _process_modification() -> void:
	var skeleton := get_skeleton()
	if Engine.is_in_physics_frame() and can_process():
		_seconds = get_physics_process_delta_time()
	for piece: Piece in pieces:
		# A skeleton may update more than once in a frame, and only the last has the frame's pose.
		if _seconds > 0.0 or not can_process():
			piece.advance(skeleton, _seconds)
		piece.write(skeleton)
	_seconds = 0.0
