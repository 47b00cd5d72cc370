"""Exports Rigify's own human rig, with a box on each deform bone and one clip, with and without its control bones."""

import json
import sys
from pathlib import Path

import addon_utils
import bmesh
import bpy
from mathutils import Matrix

folder = Path(sys.argv[-1])
bpy.ops.wm.read_factory_settings(use_empty=True)
addon_utils.enable("rigify", default_set=True)
bpy.ops.object.armature_human_metarig_add()
bpy.ops.pose.rigify_generate()
rig = bpy.data.objects["rig"]
for other in [one for one in bpy.data.objects if one != rig]:
    bpy.data.objects.remove(other)

body = bpy.data.objects.new("Body", bpy.data.meshes.new("Body"))
bpy.context.collection.objects.link(body)
boxes = bmesh.new()
deform = [bone for bone in rig.data.bones if bone.name.startswith("DEF-")]
for bone in deform:
    bmesh.ops.create_cube(boxes, size=bone.length, matrix=Matrix.Translation((bone.head_local + bone.tail_local) / 2))
boxes.to_mesh(body.data)
for index, bone in enumerate(deform):
    body.vertex_groups.new(name=bone.name).add(range(index * 8, index * 8 + 8), 1, "REPLACE")
body.parent = rig
body.modifiers.new("Armature", "ARMATURE").object = rig

torso = rig.pose.bones["torso"]
for frame, location, rotation in ((0, (0, 0, 0), (1, 0, 0, 0)), (24, (0, 0, -0.3), (0.97, 0.25, 0, 0))):
    torso.location, torso.rotation_quaternion = location, rotation
    torso.keyframe_insert("location", frame=frame)
    torso.keyframe_insert("rotation_quaternion", frame=frame)
rig.animation_data.action.name = "Squat"
bpy.context.scene.frame_set(24)
joints = {name: list(rig.pose.bones[name].head) for name in ("DEF-shin.L", "DEF-hand.R", "DEF-spine.006")}
(folder / "joints.json").write_text(json.dumps(joints))
bpy.context.scene.frame_set(0)
for name, only_deform in (("all", False), ("deform", True)):
    bpy.ops.export_scene.gltf(filepath=str(folder / f"{name}.glb"), export_def_bones=only_deform)
