"""How Garment Studio hands a job to a script: a folder with job.json in it, to which result.json is added last."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import numpy as np

Json = dict[str, Any]

folder = Path(sys.argv[sys.argv.index("--") + 1])


def serve(work: Callable[[Json], Json]) -> None:
    """Blender's operators and its file loading report a refusal as a RuntimeError."""
    job = json.loads((folder / "job.json").read_text(encoding="utf-8"))
    bpy.ops.wm.read_factory_settings(use_empty=True)
    try:
        result = work(job)
    except RuntimeError as error:
        result = {"refusal": str(error).strip().splitlines()[-1].removeprefix("Error: ")}
    (folder / "result.json").write_text(json.dumps(result), encoding="utf-8")


def operate(operator: Any, **options: object) -> None:
    """Runs an operator with those of the options that this version knows. A cancelled one raises nothing itself."""
    known = operator.get_rna_type().properties.keys()
    if "FINISHED" not in operator(**{key: value for key, value in options.items() if key in known}):
        raise RuntimeError(f"{operator.idname_py()} was cancelled")


def read_array(name: str, kind: str) -> Any:
    return np.fromfile(folder / name, dtype=kind)


def write_array(name: str, kind: str, values: Any) -> None:
    np.asarray(values, dtype=kind).tofile(folder / name)


def select_only(*objects: Any) -> None:
    """The last one becomes the active object."""
    for candidate in bpy.context.view_layer.objects:
        candidate.select_set(candidate in objects)
    bpy.context.view_layer.objects.active = objects[-1]
