## Copies the values of the body's blend shapes to the garment's shapes of the same name.
##
## The body is any mesh under the same skeleton that is bound to it and is not a driven garment.
extends "effect.gd"

var _mesh: Mesh
var _links: Array[Link] = []
var _is_stale := true


class Link:
	var body: MeshInstance3D
	var body_mesh: Mesh
	var body_shape: int
	var own_shape: int


func start(_extras: Dictionary) -> bool:
	_mesh = instance.mesh
	if not _mesh is ArrayMesh or instance.get_blend_shape_count() == 0:
		return false
	skeleton.child_order_changed.connect(_mark_stale)
	return true


func process() -> void:
	for link: Link in _links:
		if not is_instance_valid(link.body) or link.body.mesh != link.body_mesh:
			_is_stale = true
	if _is_stale:
		_find_links()
	for link: Link in _links:
		var value := link.body.get_blend_shape_value(link.body_shape)
		if value != instance.get_blend_shape_value(link.own_shape):
			instance.set_blend_shape_value(link.own_shape, value)


func stop() -> void:
	if is_instance_valid(skeleton):
		skeleton.child_order_changed.disconnect(_mark_stale)
	if instance.mesh == _mesh:
		for link: Link in _links:
			instance.set_blend_shape_value(link.own_shape, 0.0)


func _mark_stale() -> void:
	_is_stale = true


func _find_links() -> void:
	_is_stale = false
	_links.clear()
	var bodies := _bodies()
	for own_shape: int in instance.get_blend_shape_count():
		var shape_name := (_mesh as ArrayMesh).get_blend_shape_name(own_shape)
		for body: MeshInstance3D in bodies:
			var link := Link.new()
			link.body_shape = body.find_blend_shape_by_name(shape_name)
			if link.body_shape >= 0:
				link.body = body
				link.body_mesh = body.mesh
				link.own_shape = own_shape
				_links.append(link)
				break


func _bodies() -> Array[MeshInstance3D]:
	var bodies: Array[MeshInstance3D] = []
	for mesh: MeshInstance3D in skeleton.find_children("*", "MeshInstance3D", true, false):
		var is_bound := mesh.get_node_or_null(mesh.skeleton) == skeleton
		if is_bound and mesh.mesh != null and not mesh.has_node(^"GarmentDriver"):
			bodies.append(mesh)
	return bodies
