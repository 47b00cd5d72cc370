"""Bakes each part's dense mesh onto its reduced one with Cycles."""

import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

sys.path.insert(0, str(Path(__file__).parent))

from job import Json, folder, operate, select_only, serve
from objects import add_image, build_material, build_object, find_node, new_material

LEAST_REACH_M = 0.001
STEEPEST_BLUE = 0.7  # 66 degrees from the mesh's normal.


def set_up_scene(job: Json) -> None:
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.device = "CPU"
    scene.cycles.use_denoising = False  # A build without the denoiser would bake black.
    scene.world = bpy.data.worlds.new("World")
    scene.world.light_settings.distance = job["occlusionMetres"]


def reach_between(dense: Any, reduced: Any) -> float:
    """Rays start just outside the dense cloth. From farther out they would meet the next fold first."""
    tree = BVHTree.FromObject(dense, bpy.context.evaluated_depsgraph_get())
    gaps = [tree.find_nearest(face.center)[3] for face in reduced.data.polygons]
    return float(np.percentile(gaps, 99)) * 1.5 + LEAST_REACH_M


def emit(material: Any, source: Json, output: str) -> None:
    """Has the surface give off an image's stored values, or a constant, so that no light or curve changes them."""
    tree = material.node_tree
    emission = tree.nodes.new("ShaderNodeEmission")
    emission.inputs["Color"].default_value = [*source["constant"], 1] if output == "Color" else [1, 1, 1, 1]
    if "image" in source:
        image = add_image(material, source["image"], is_data=True, uv_layer=source.get("uvLayer", ""))
        tree.links.new(image.outputs[output], emission.inputs["Color"])
    tree.links.new(emission.outputs[0], find_node(material, "OUTPUT_MATERIAL").inputs["Surface"])


def bake_image(dense: Any, target: Any, wanted: Json, reach: float, output: str = "Color") -> Any:
    for material, source in zip(dense.data.materials, wanted.get("sources", [])):
        emit(material, source, output)
    target.image = bpy.data.images.new("baked", wanted["side"], wanted["side"], alpha=wanted["alpha"], is_data=True)
    bpy.context.scene.cycles.samples = wanted["samples"]
    operate(
        bpy.ops.object.bake,
        type=wanted["type"],
        use_selected_to_active=True,
        cage_extrusion=reach,
        max_ray_distance=reach * 6,
        margin=wanted["side"] // 32,
        margin_type="EXTEND",
        use_clear=True,
    )
    return target.image


def pixels_of(image: Any) -> Any:
    pixels = np.empty(len(image.pixels), "f4")
    image.pixels.foreach_get(pixels)
    return pixels


def mend_normals(image: Any) -> None:
    """In thick or pleated cloth some rays meet the back of another layer. Those texels keep the mesh's own normal."""
    pixels = pixels_of(image).reshape(-1, 4)
    is_baked = pixels[:, :3].any(axis=1)
    pixels[is_baked & (pixels[:, 2] < STEEPEST_BLUE), :3] = (0.5, 0.5, 1)
    image.pixels.foreach_set(pixels.ravel())


def bake_part(job: Json, part: Json) -> None:
    dense = build_object(part["dense"], [build_material(entry) for entry in job["materials"]], with_normals=True)
    material = new_material("target")
    reduced = build_object(part["reduced"], [material] * len(job["materials"]), with_normals=True)
    target = material.node_tree.nodes.active = material.node_tree.nodes.new("ShaderNodeTexImage")
    target.select = True
    reach = reach_between(dense, reduced)
    select_only(dense, reduced)
    for wanted in part["maps"]:
        image = bake_image(dense, target, wanted, reach)
        if wanted["type"] == "NORMAL":
            mend_normals(image)
        if wanted["alpha"]:
            pixels = pixels_of(image)
            pixels[3::4] = pixels_of(bake_image(dense, target, wanted, reach, "Alpha"))[::4]
            image.pixels.foreach_set(pixels)
        image.filepath_raw, image.file_format = str(folder / wanted["file"]), "PNG"
        image.save()
        print(f"Baked {wanted['file']}", flush=True)
    bpy.data.objects.remove(dense)
    bpy.data.objects.remove(reduced)


def bake(job: Json) -> Json:
    set_up_scene(job)
    for part in job["parts"]:
        bake_part(job, part)
    return {}


serve(bake)
