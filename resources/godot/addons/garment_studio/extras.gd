## Reads what Garment Studio stores in the glTF extras of a mesh and of its node.
extends RefCounted

const PREFIX := "garment_studio"


## The keys that start with [constant PREFIX], of which a mesh from elsewhere has none. Every
## number is a float. The mesh resource wins, since a game may move it to another node.
static func of(instance: MeshInstance3D) -> Dictionary:
	var ours := {}
	for holder: Object in [instance.mesh, instance]:
		var extras: Variant = holder.get_meta(&"extras", {}) if holder != null else null
		if not extras is Dictionary:
			continue
		for key: Variant in extras:
			if str(key).begins_with(PREFIX) and not ours.has(key):
				ours[key] = extras[key]
	return ours
