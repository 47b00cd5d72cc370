"""Reads an FBX or .blend file as a garment's source, as a body, or as a checkpoint."""

import os
import shutil
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy_extras import image_utils

sys.path.insert(0, str(Path(__file__).parent))

from job import Json, folder, operate, serve, write_array
from objects import find_node

INFLUENCES = 4
SCENERY = (bpy.types.World, bpy.types.Camera, bpy.types.Light, bpy.types.Brush, bpy.types.Screen)
ATTRIBUTE_FIELDS = {
    "FLOAT": ("value", 1),
    "FLOAT2": ("vector", 2),
    "FLOAT_VECTOR": ("vector", 3),
    "FLOAT_COLOR": ("color", 4),
    "BYTE_COLOR": ("color", 4),
}
READ_INPUTS = ("Base Color", "Normal", "Alpha")

not_kept: list[str] = []


def is_strange(path: str, hosts: list[str]) -> bool:
    """Whether Windows would sign the user in to a computer that they have not chosen, to look the path up."""
    spelled = path.replace("/", "\\").lower()
    return os.name == "nt" and spelled.startswith(("\\\\", "\\??\\")) and spelled.lstrip("\\").split("\\")[0] not in hosts


def keep_fbx_images_local(hosts: list[str]) -> None:
    """The importer looks for each image as it reads, and has no option against it."""
    load_image = image_utils.load_image

    def load_local(path: str, *args: Any, **options: Any) -> Any:
        return load_image(Path(path).name if is_strange(path, hosts) else path, *args, **options)

    image_utils.load_image = load_local


def load(path: str, hosts: list[str]) -> None:
    if path.lower().endswith(".fbx"):
        keep_fbx_images_local(hosts)
        operate(bpy.ops.import_scene.fbx, filepath=path, use_anim=False)
        return
    operate(bpy.ops.wm.open_mainfile, filepath=path, use_scripts=False)
    for image in bpy.data.images:
        if not image.packed_file and is_strange(str(path_of(image)), hosts):
            image.filepath_raw = f"//{path_of(image).name}"
    if bpy.context.mode != "OBJECT":
        operate(bpy.ops.object.mode_set, mode="OBJECT")


def column(items: Any, attribute: str, kind: str, width: int) -> Any:
    values = np.empty(len(items) * width, kind)
    items.foreach_get(attribute, values)
    return values.reshape(-1, width)


def write_weights(key: str, mesh: Any, group_names: list[str], bones: list[str]) -> None:
    """Vertex groups that are named after no bone, such as masks, are left out."""
    bone_of = {group: bones.index(name) for group, name in enumerate(group_names) if name in bones}
    joints, weights = np.zeros((2, len(mesh.vertices), INFLUENCES))
    for vertex in mesh.vertices:
        found = [(entry.weight, bone_of[entry.group]) for entry in vertex.groups if entry.group in bone_of]
        for slot, (weight, bone) in enumerate(sorted(found, reverse=True)[:INFLUENCES]):
            joints[vertex.index, slot], weights[vertex.index, slot] = bone, weight
    write_array(f"{key}.joints", "u2", joints)
    write_array(f"{key}.weights", "f4", weights)


def corner_attributes(mesh: Any, first_uvs: Any, world: Any) -> dict[str, Any]:
    """Normals, further UV sets, colours and attributes whose names start with an underscore, under glTF's names."""
    found = {}
    for number, layer in enumerate(layer for layer in mesh.uv_layers if layer != first_uvs):
        found[f"TEXCOORD_{number + 1}"] = column(layer.data, "uv", "f4", 2)
    rows = {"CORNER": slice(None), "POINT": column(mesh.loops, "vertex_index", "i4", 1).ravel()}
    colors = 0
    for attribute in mesh.attributes:
        if attribute.domain not in rows or attribute.data_type not in ATTRIBUTE_FIELDS:
            continue
        field, size = ATTRIBUTE_FIELDS[attribute.data_type]
        if attribute.name.startswith("_"):
            name = attribute.name.upper()
        elif field == "color":
            name, colors = f"COLOR_{colors}", colors + 1
        else:
            continue
        found[name] = column(attribute.data, field, "f4", size)[rows[attribute.domain]]
    if hasattr(mesh, "calc_normals_split"):  # Gone since 4.1.
        mesh.calc_normals_split()
    return {**found, "NORMAL": column(mesh.loops, "normal", "f4", 3) @ np.linalg.pinv(world[:3, :3])}


def write_targets(key: str, source: Any, mesh: Any, world: Any) -> list[str]:
    """A shape key that is switched on is already part of the mesh, and keeps the rest of its way."""
    blocks = list(source.data.shape_keys.key_blocks)[1:] if source.data.shape_keys else []
    if blocks and len(mesh.vertices) != len(source.data.vertices):
        not_kept.append(f"The shape keys of {source.name} are left out, because a modifier changes its vertices.")
        return []
    for index, block in enumerate(blocks):
        offsets = column(block.data, "co", "f4", 3) - column(block.relative_key.data, "co", "f4", 3)
        value = 0 if block.mute else block.value
        if value:
            not_kept.append(f"The shape key {block.name} is set to {value:g}. That shape is kept as the one at 0.")
        write_array(f"{key}.target{index}", "f4", (1 - value) * offsets @ world[:3, :3].T)
    return [block.name for block in blocks]


def write_mesh(key: str, source: Any, materials: list[Any], bones: list[str], *, is_source: bool) -> Json:
    """In world space, with its modifiers applied and its own sharing of vertices."""
    graph = bpy.context.evaluated_depsgraph_get()
    evaluated = source.evaluated_get(graph)
    mesh = evaluated.to_mesh(preserve_all_data_layers=True, depsgraph=graph)
    mesh.calc_loop_triangles()
    world = np.array(evaluated.matrix_world)
    corners = column(mesh.loop_triangles, "loops", "i4", 3)[:, :: 1 if np.linalg.det(world) >= 0 else -1]
    layer = next((layer for layer in mesh.uv_layers if layer.active_render), None)
    uvs = column(layer.data, "uv", "f4", 2) if layer else np.zeros((len(mesh.loops), 2))
    slots = [slot.material for slot in source.material_slots] or [None]
    materials.extend(material for material in dict.fromkeys(slots) if material not in materials)
    of_slots = np.array([materials.index(material) for material in slots])
    of_faces = of_slots.take(column(mesh.loop_triangles, "material_index", "i4", 1), mode="clip")
    write_array(f"{key}.positions", "f4", column(mesh.vertices, "co", "f4", 3) @ world[:3, :3].T + world[:3, 3])
    write_array(f"{key}.indices", "u4", column(mesh.loops, "vertex_index", "i4", 1)[corners])
    write_array(f"{key}.uvs", "f4", uvs[corners])
    write_array(f"{key}.materials", "u2", of_faces)
    skinned = bool(bones) and len(source.vertex_groups) > 0
    if skinned:
        write_weights(key, mesh, source.vertex_groups.keys(), bones)
    entry = {"key": key, "name": source.name, "part": source.get("garment_part"), "skinned": skinned}
    if not is_source:
        return entry
    attributes = corner_attributes(mesh, layer, world)
    for index, values in enumerate(attributes.values()):
        write_array(f"{key}.attribute{index}", "f4", values[corners])
    sizes = {name: values.shape[1] for name, values in attributes.items()}
    return {**entry, "attributes": sizes, "targets": write_targets(key, source, mesh, world)}


def image_behind(socket: Any) -> Any:
    for link in socket.links:
        node = link.from_node
        found = node.image if node.type == "TEX_IMAGE" else next(filter(None, map(image_behind, node.inputs)), None)
        if found:
            return found
    return None


def path_of(block: Any) -> Path:
    return Path(bpy.path.abspath(block.filepath, library=block.library).replace("\\", "/"))


def write_image(image: Any, name: str) -> bool:
    if image.packed_file:
        (folder / name).write_bytes(image.packed_file.data)
    elif path_of(image).is_file():
        shutil.copyfile(path_of(image), folder / name)
    return (folder / name).is_file()


def is_moved(mapping: Any) -> bool:
    location, rotation, scale = (mapping.inputs[name].default_value for name in ("Location", "Rotation", "Scale"))
    return any(location) or any(rotation) or any(value != 1 for value in scale)


def describe_material(index: int, material: Any) -> Json:
    entry: Json = {"name": "Default", "baseColor": [0.8, 0.8, 0.8, 1], "roughness": 0.5, "metallic": 0, "textures": {}}
    if material is None:
        return entry
    entry.update(name=material.get("garment_material", material.name), baseColor=list(material.diffuse_color))
    if not (shader := find_node(material, "BSDF_PRINCIPLED")):
        return entry
    inputs = shader.inputs
    for key, socket in (("baseColorTexture", "Base Color"), ("normalTexture", "Normal")):
        if (image := image_behind(inputs[socket])) and write_image(image, f"{index}.{key}"):
            entry["textures"][key] = f"{index}.{key}"
    color = [1, 1, 1] if "baseColorTexture" in entry["textures"] else inputs["Base Color"].default_value[:3]
    entry["baseColor"] = [*color, inputs["Alpha"].default_value]
    entry["roughness"], entry["metallic"] = inputs["Roughness"].default_value, inputs["Metallic"].default_value
    entry["cutOut"] = inputs["Alpha"].is_linked
    entry["doubleSided"] = not material.use_backface_culling
    if normal_map := find_node(material, "NORMAL_MAP"):
        entry["normalScale"] = normal_map.inputs["Strength"].default_value
    lost = [socket.name for socket in inputs if socket.name not in READ_INPUTS and image_behind(socket)]
    if any(node.type == "MAPPING" and is_moved(node) for node in material.node_tree.nodes):
        lost.append("texture mapping")
    if lost:
        not_kept.append(f"The material {material.name} loses its {', '.join(lost)}. Export it as GLB to keep them.")
    return entry


def write_scene(objects: list[Any], bones: list[Any], *, is_source: bool = False) -> Json:
    materials: list[Any] = []
    names = [bone.name for bone in bones]
    meshes = [write_mesh(str(index), source, materials, names, is_source=is_source) for index, source in enumerate(objects)]
    return {
        "meshes": meshes,
        "materials": [describe_material(index, material) for index, material in enumerate(materials)],
        "bones": [{"name": bone.name, "parent": bone.parent.name if bone.parent else None} for bone in bones],
        "notKept": not_kept,
    }


def scene_meshes() -> list[Any]:
    return sorted((found for found in bpy.context.scene.objects if found.type == "MESH"), key=lambda found: found.name)


def read_source() -> Json:
    meshes = [found for found in scene_meshes() if found.visible_get() and not found.hide_render]
    rigs = dict.fromkeys(filter(None, (found.find_armature() for found in meshes)))
    return write_scene(meshes, [bone for rig in rigs for bone in rig.data.bones if bone.use_deform], is_source=True)


def read_checkpoint() -> Json:
    """In the rest pose, whatever frame or pose it was saved in, and whether or not the parts were hidden."""
    parts = [found for found in scene_meshes() if found.name.startswith(("GARM_", "BODY_SHELL"))]
    shown = bpy.data.collections.new("shown")
    bpy.context.scene.collection.children.link(shown)
    for part in parts:
        shown.objects.link(part)
        part.hide_viewport = False
    for armature in bpy.data.armatures:
        armature.pose_position = "REST"
    rigs = [bpy.data.objects.get("RIG"), *(part.find_armature() for part in parts)]
    rig = next((found for found in rigs if found and found.type == "ARMATURE"), None)
    return write_scene(parts, [bone for bone in rig.data.bones if bone.use_deform] if rig else [])


def read_body() -> Json:
    for armature in bpy.data.armatures:
        armature.pose_position = "REST"
    for found in scene_meshes():
        if not found.visible_get() or found.hide_render:
            bpy.data.objects.remove(found)
    glb = str(folder / "body.glb")
    operate(bpy.ops.export_scene.gltf, filepath=glb, export_apply=True, export_animations=False, use_active_scene=True)
    return {}


def is_scenery(block: Any) -> bool:
    """Skies, reference pictures and the like, of which nothing is read."""
    return isinstance(block, SCENERY) or getattr(block, "empty_display_type", None) == "IMAGE"


def linked_files() -> list[str]:
    """The other files that the meshes and their materials may draw on."""
    unpacked = [image for image in bpy.data.images if image.filepath and not image.packed_file]
    images = [image for image, users in bpy.data.user_map(subset=unpacked).items() if not all(map(is_scenery, users))]
    # Blender 5 packs assets such as Smooth by Angle into the file, and still lists the library that they came from.
    libraries = [
        library
        for library in bpy.data.libraries
        if not all(is_scenery(block) or getattr(block, "is_linked_packed", False) for block in library.users_id)
    ]
    return sorted({str(path_of(block)) for block in [*images, *libraries]})


def read_file(job: Json) -> Json:
    load(job["path"], job["hosts"])
    files = linked_files()
    return {**{"source": read_source, "checkpoint": read_checkpoint, "body": read_body}[job["role"]](), "files": files}


serve(read_file)
