"""Takes Blender's command line and runs it with the bpy module, which has no command line of its own."""

import os
import runpy
import sys
import traceback
from importlib import import_module, metadata

code = 0
if "--version" in sys.argv:
    # Every command asks, and importing bpy takes seconds.
    print(f"Blender {metadata.version('bpy')}")
else:
    import_module("bpy")  # Only then can a script import bmesh or mathutils.
    try:
        runpy.run_path(sys.argv[sys.argv.index("--python") + 1], run_name="__main__")
    except SystemExit as ending:
        code = ending.code if isinstance(ending.code, int) else int(ending.code is not None)
    except Exception:  # noqa: BLE001 (Blender catches whatever a script raises.)
        traceback.print_exc()
        code = int(sys.argv[sys.argv.index("--python-exit-code") + 1]) if "--python-exit-code" in sys.argv else 0
sys.stdout.flush()
sys.stderr.flush()
os._exit(code)
