"""Writes a .blend with BODY, RIG, GARM_* and BODY_SHELL, for an artist to edit."""

import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

sys.path.insert(0, str(Path(__file__).parent))

from job import Json, folder, operate, read_array, select_only, serve
from objects import build_material, build_object


def import_body() -> Any:
    if "bool" not in vars(np):  # The glTF importer of 3.4 uses this alias, which NumPy 1.24 dropped.
        vars(np)["bool"] = bool
    operate(bpy.ops.import_scene.gltf, filepath=str(folder / "body.glb"), disable_bone_shape=True)
    rig = next(candidate for candidate in bpy.data.objects if candidate.type == "ARMATURE")
    rig.name = "RIG"
    for action in bpy.data.actions:
        action.use_fake_user = True
    rig.animation_data_clear()
    for bone in rig.pose.bones:
        bone.matrix_basis = Matrix()
    bpy.context.view_layer.update()
    return rig


def bind(garment: Any, rig: Any, key: str, bone_names: list[str]) -> None:
    """Every bone gets a group, so that any of them can be painted."""
    groups = {bone.name: garment.vertex_groups.new(name=bone.name) for bone in rig.data.bones}
    joints, weights = read_array(f"{key}.joints", "u2"), read_array(f"{key}.weights", "f4")
    for slot in np.flatnonzero(weights).tolist():
        groups[bone_names[joints[slot]]].add([slot // 4], float(weights[slot]), "REPLACE")
    garment.modifiers.new("Armature", "ARMATURE").object = garment.parent = rig
    garment.matrix_parent_inverse = rig.matrix_world.inverted()


def write_checkpoint(job: Json) -> Json:
    # Made first, so that they keep their names if the body has one alike.
    materials = [build_material(entry) for entry in job["materials"]]
    for material, entry in zip(materials, job["materials"]):
        material["garment_material"] = entry["name"]
    rig = import_body()
    for entry in reversed(job["meshes"]):
        garment = build_object(entry, materials)
        garment["garment_part"] = entry["part"]
        if entry["skinned"]:
            bind(garment, rig, entry["key"], job["bones"])
    select_only(garment)
    for image in bpy.data.images:
        if image.source == "FILE" and not image.packed_file:
            image.pack()
    operate(bpy.ops.wm.save_as_mainfile, filepath=str(folder / "checkpoint.blend"), compress=False)
    return {}


serve(write_checkpoint)
