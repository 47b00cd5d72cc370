"""Makes Blender's meshes and materials from the engine's arrays."""

from typing import Any

import bpy
from job import Json, folder, read_array


def build_object(entry: Json, materials: list[Any]) -> Any:
    key = entry["key"]
    mesh = bpy.data.meshes.new(entry["name"])
    positions = read_array(f"{key}.positions", "f4").reshape(-1, 3)
    mesh.from_pydata(positions.tolist(), [], read_array(f"{key}.indices", "i4").reshape(-1, 3).tolist())
    mesh.uv_layers.new(name="UVMap").data.foreach_set("uv", read_array(f"{key}.uvs", "f4"))
    for name in entry["uvLayers"]:
        mesh.uv_layers.new(name=name).data.foreach_set("uv", read_array(f"{key}.{name}", "f4"))
    for material in materials:
        mesh.materials.append(material)
    mesh.polygons.foreach_set("material_index", read_array(f"{key}.materials", "u2").astype("i4"))
    mesh.polygons.foreach_set("use_smooth", [True] * len(mesh.polygons))
    mesh.update()
    made = bpy.data.objects.new(entry["name"], mesh)
    bpy.context.scene.collection.objects.link(made)
    return made


def find_node(material: Any, kind: str) -> Any:
    nodes = material.node_tree.nodes if material.node_tree else []
    return next((node for node in nodes if node.type == kind), None)


def new_material(name: str) -> Any:
    material = bpy.data.materials.new(name)
    if material.node_tree is None:  # Before 5.0.
        material.use_nodes = True
    return material


def add_image(material: Any, file: str, *, is_data: bool, uv_layer: str = "") -> Any:
    node = material.node_tree.nodes.new("ShaderNodeTexImage")
    node.image = bpy.data.images.load(str(folder / file))
    node.image.alpha_mode = "CHANNEL_PACKED"
    if is_data:
        node.image.colorspace_settings.name = "Non-Color"
    if uv_layer:
        uvs = material.node_tree.nodes.new("ShaderNodeUVMap")
        uvs.uv_map = uv_layer
        material.node_tree.links.new(uvs.outputs["UV"], node.inputs["Vector"])
    return node


def build_material(entry: Json) -> Any:
    material = new_material(entry["name"])
    shader, links = find_node(material, "BSDF_PRINCIPLED"), material.node_tree.links
    shader.inputs["Base Color"].default_value = material.diffuse_color = entry["baseColor"]
    shader.inputs["Roughness"].default_value = entry["roughness"]
    shader.inputs["Metallic"].default_value = entry["metallic"]
    if file := entry["textures"].get("baseColorTexture"):
        image = add_image(material, file, is_data=False, uv_layer=entry["uvLayers"].get("baseColorTexture", ""))
        links.new(image.outputs["Color"], shader.inputs["Base Color"])
    if file := entry["textures"].get("normalTexture"):
        normal_map = material.node_tree.nodes.new("ShaderNodeNormalMap")
        normal_map.uv_map = entry["uvLayers"].get("normalTexture", "")
        normal_map.inputs["Strength"].default_value = entry.get("normalScale", 1)
        image = add_image(material, file, is_data=True, uv_layer=normal_map.uv_map)
        links.new(image.outputs["Color"], normal_map.inputs["Color"])
        links.new(normal_map.outputs["Normal"], shader.inputs["Normal"])
    return material
