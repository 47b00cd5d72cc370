"""The usual recipe in Blender: Decimate, Smart UV Project, and a Cycles bake of normals and colour.

Arguments after `--`: the dense GLB, then a triangle count and an output GLB for each result.
"""

import sys
from typing import Any

import bpy
import numpy

numpy.bool = numpy.bool_  # Blender 3.4's importer uses the name that NumPy 1.24 dropped.

SIDE = 1024
CAGE_M = 0.01


def select(*objects: Any) -> None:
    bpy.ops.object.select_all(action="DESELECT")
    for each in objects:
        each.select_set(True)
    bpy.context.view_layer.objects.active = objects[-1]


def decimated(dense: Any, triangles: int) -> Any:
    select(dense)
    bpy.ops.object.duplicate()
    low = bpy.context.object
    bpy.ops.mesh.customdata_custom_splitnormals_clear()
    low.data.use_auto_smooth = False
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.remove_doubles(threshold=0.0001)
    bpy.ops.object.mode_set(mode="OBJECT")
    modifier = low.modifiers.new("Decimate", "DECIMATE")
    modifier.ratio = triangles / len(low.data.polygons)
    bpy.ops.object.modifier_apply(modifier=modifier.name)
    bpy.ops.object.shade_smooth()
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.uv.smart_project(island_margin=0.002)
    bpy.ops.object.mode_set(mode="OBJECT")
    return low


def bake(dense: Any, low: Any) -> None:
    source = next(node for node in dense.data.materials[0].node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    material = bpy.data.materials.new("Baked")
    material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    shader = nodes["Principled BSDF"]
    shader.inputs["Roughness"].default_value = source.inputs["Roughness"].default_value
    low.data.materials.clear()
    low.data.materials.append(material)
    select(dense, low)
    kinds = ["NORMAL", "DIFFUSE"] + (["ROUGHNESS"] if source.inputs["Roughness"].is_linked else [])
    baked = {}
    for kind in kinds:
        baked[kind] = nodes.active = nodes.new("ShaderNodeTexImage")
        baked[kind].image = bpy.data.images.new(kind, SIDE, SIDE, is_data=kind != "DIFFUSE")
        passes = {"pass_filter": {"COLOR"}} if kind == "DIFFUSE" else {}
        bpy.ops.object.bake(
            type=kind,
            use_selected_to_active=True,
            cage_extrusion=CAGE_M,
            max_ray_distance=CAGE_M * 4,
            margin_type="EXTEND",
            **passes,
        )
        baked[kind].image.pack()
    normal_map = nodes.new("ShaderNodeNormalMap")
    links.new(normal_map.outputs[0], shader.inputs["Normal"])
    inputs = {
        "NORMAL": normal_map.inputs["Color"],
        "DIFFUSE": shader.inputs["Base Color"],
        "ROUGHNESS": shader.inputs["Roughness"],
    }
    for kind, node in baked.items():
        links.new(node.outputs[0], inputs[kind])


def main(path: str, *results: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=path)
    dense = next(each for each in bpy.data.objects if each.type == "MESH" and each.data.materials)
    dense.modifiers.clear()
    dense.vertex_groups.clear()
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.use_denoising = False
    scene.cycles.samples = 1
    for triangles, output in zip(results[::2], results[1::2]):
        low = decimated(dense, int(triangles))
        bake(dense, low)
        select(low)
        bpy.ops.export_scene.gltf(filepath=output, use_selection=True, export_skins=False, export_tangents=True)
        print(f"TRIANGLES {len(low.data.polygons)}", flush=True)
        bpy.data.objects.remove(low)


main(*sys.argv[sys.argv.index("--") + 1 :])
