"""Tells Garment Studio that Blender has a window with the file in it, by creating the file named after "--"."""

import sys
from pathlib import Path

import bpy

if not bpy.app.background and bpy.data.filepath:
    Path(sys.argv[sys.argv.index("--") + 1]).touch()
