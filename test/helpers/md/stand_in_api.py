"""Marvelous Designer's API modules as reported: strict about signatures, silent about failure."""

import inspect
import json
import math
import shutil
import sys
import threading
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

POINTS = ["Body_Front_Center_1", "Body_Back_Center_5", "Leg_Skirt_Front", "Leg_Skirt_Back"]
POINTS += ["Arm_Outside_2_L", "Arm_Outside_2_R"] + [
    f"Leg_{face}_1_{side}" for face in ("Front", "Back") for side in "LR"
]
POINT_HEIGHT = 900
EMPTY: dict[str, Any] = {"project": "NULL", "unsaved": False, "avatar": 0, "steps": 0}

# "ignored" names calls that do nothing, "dialog" one that waits for the user, "fall" what gravity does each step.
state: dict[str, Any] = {**EMPTY, "pieces": [], "seams": [], "fabrics": ["Default"], "calls": []}
state.update(ignored=[], dialog=None, fall=0.01, points=POINTS, picture=None, leaks_avatar=False)
while_in_dialog: list[Callable[[], None]] = []


class ImportExportOption:
    def __init__(self) -> None:
        self.__dict__.update(ImportObjectType=0, bAdd=False, bAddArrangementPoints=False, bAutoTranslate=False)
        self.__dict__.update(bExportGarment=True, bExportAvatar=True, bSingleObject=False, bThin=True, scale=1.0)
        self.__dict__.update(axisX=0, axisY=1, axisZ=2, bInvertX=False, bInvertY=False, bInvertZ=False)
        self.__dict__.update(bSaveInZip=False)

    def __setattr__(self, name: str, value: object) -> None:
        if type(getattr(self, name)) is not type(value):
            raise TypeError(name)
        self.__dict__[name] = value


def bind(module: str, name: str, kinds: tuple[type, ...], work: Callable[..., Any], edits: bool = False) -> None:
    def call(*args: Any) -> Any:
        if tuple(map(type, args)) != kinds:
            raise TypeError(f"{name}(): incompatible function arguments: {args}")
        assert threading.current_thread() is threading.main_thread()
        state["calls"].append(name)
        while state["dialog"] == name:
            while_in_dialog[0]()
        if name in state["ignored"]:
            return True
        state["unsaved"] |= edits
        return work(*args[: len(inspect.signature(work).parameters)])

    setattr(sys.modules.setdefault(module, types.ModuleType(module)), name, call)


def bind_path(module: str, name: str, kinds: tuple[type, ...], work: Callable[..., Any], edits: bool = False) -> None:
    """The plain form loses a path that is not ASCII."""
    bind(module, name + "W", (str, *kinds), work, edits)
    bind(module, name, (str, *kinds), lambda path, more=None: path.isascii() and work(*[path, more][: 1 + len(kinds)]))


def import_avatar(path: str, options: Any) -> None:
    """Any format is read as an OBJ."""
    if Path(path).is_file():
        heights = [float(line.split()[2]) for line in Path(path).read_text().splitlines() if line.startswith("v ")]
        state["avatar"] = (max(heights) - min(heights)) * options.scale


def create_piece(points: list[tuple[float, float, int]]) -> int:
    assert all(tuple(map(type, point)) == (float, float, int) and point[2] in (0, 2) for point in points)
    state["pieces"].append({"points": points, "name": "Pattern", "fabric": 0, "particle": 20.0, "height": 0, "y": 50})
    return len(state["pieces"]) - 1


def line_length(piece: int, line: int) -> float:
    points = state["pieces"][piece]["points"]
    lengths: list[float] = []
    for point, following in zip(points, [*points[1:], points[0]]):
        if point[2] == 0:
            lengths.append(0)
        lengths[-1] += math.dist(point[:2], following[:2])
    return lengths[line] if 0 <= line < len(lengths) else 0


def add_seam(a: int, line_a: int, b: int, line_b: int, way_a: bool, way_b: bool) -> bool:
    assert (a, line_a) != (b, line_b), "this opens a dialog"
    is_valid = max(a, b) < len(state["pieces"]) and line_length(a, line_a) > 0 and line_length(b, line_b) > 0
    if is_valid:
        state["seams"].append([a, line_a, b, line_b, way_a, way_b])
    return is_valid


def export_obj(path: str, options: Any) -> list[str]:
    groups = []
    if options.bExportAvatar or state["leaks_avatar"]:
        groups.append(("Body", 0, state["avatar"]))
    for piece in state["pieces"] if options.bExportGarment else []:
        heights = [point[1] for point in piece["points"]]
        middle, half = piece["height"] - state["steps"] * float(state["fall"]), (max(heights) - min(heights)) / 2
        groups.append((piece["name"], middle - half, middle + half))
    lines = []
    for i, (name, low, high) in enumerate(groups):
        lines += [f"v {i} {low} 0", f"v {i + 100} {low} 0", f"v {i} {high} 9", f"g {name}"]
        lines.append(f"f {3 * i + 1} {3 * i + 2} {3 * i + 3}")
    if Path(path).parent.is_dir():
        Path(path).write_text("\n".join(lines), encoding="utf-8")
    return [path, path[:-3] + "mtl"]


def save_project(path: str) -> None:
    Path(path).write_text(json.dumps(state["pieces"]))
    state.update(project=path, unsaved=False)


def setter(key: str) -> Callable[[int, Any], None]:
    return lambda piece, value: state["pieces"][piece].update({key: value})


def getter(key: str) -> Callable[[int], Any]:
    return lambda piece: state["pieces"][piece][key]


def install() -> None:
    sys.modules["ApiTypes"] = types.ModuleType("ApiTypes")
    sys.modules["ApiTypes"].__dict__["ImportExportOption"] = ImportExportOption
    install_scene()
    install_patterns()


def install_scene() -> None:
    utility = "utility_api"
    bind(utility, "GetMajorVersion", (), lambda: 2026)
    bind(utility, "GetMinorVersion", (), lambda: 0)
    bind(utility, "GetPatchVersion", (), lambda: 315)
    bind(utility, "NewProject", (), lambda: state.update(EMPTY, pieces=[], seams=[], fabrics=["Default"]))
    bind(utility, "CheckZPRJForUnsavedChanges", (), lambda: state["unsaved"])
    bind(utility, "GetProjectFilePathW", (), lambda: state["project"])
    bind(utility, "GetProjectFilePath", (), lambda: state["project"].encode("ascii", "replace").decode())
    bind(utility, "SetSimulationQuality", (int, int), lambda: None)
    bind(utility, "Simulate", (int,), lambda steps: state.update(steps=state["steps"] + steps), True)
    bind(utility, "SetCamViewPoint", (int,), lambda: None)
    bind(utility, "Refresh3DWindow", (), lambda: None)
    for name in ("ImportOBJ", "ImportFBX", "ImportAvatar"):
        bind_path("import_api", name, (ImportExportOption,), import_avatar, True)
    bind("export_api", "GetAvatarCount", (), lambda: int(state["avatar"] > 0))
    bind_path("export_api", "ExportOBJ", (ImportExportOption,), export_obj)
    bind("export_api", "ExportZPrjW", (str, bool), save_project)
    bind("export_api", "ExportZPrj", (str, bool), lambda path: path.isascii() and save_project(path))
    bind_path("export_api", "ExportSnapshot3D", (), lambda path: shutil.copy(state["picture"], path))
    fabric = "fabric_api"
    bind_path(fabric, "AddFabric", (), lambda path: Path(path).is_file() and state["fabrics"].append(path), True)
    bind(fabric, "GetFabricStyleNameList", (), lambda: state["fabrics"])
    bind(fabric, "GetFabricIndexForPattern", (int,), getter("fabric"))
    bind(fabric, "SetCurrentFabricIndex", (int,), lambda: None)
    bind_path(fabric, "SetBaseTextureMapImageGivenFilePath", (), lambda path: state.update(texture=path), True)
    color = (int, int, float, float, float, float)
    bind(fabric, "SetFabricPBRMaterialBaseColor", color, lambda _, face: face == 0 or sys.exit("crashed"), True)


def install_patterns() -> None:
    def on_pieces(name: str, kinds: tuple[type, ...], work: Callable[..., Any]) -> None:
        bind("pattern_api", name, kinds, work, edits=not name.startswith("Get"))

    def piece(index: int) -> Any:
        return state["pieces"][index]

    def arrange(index: int, point: int) -> None:
        if state["points"]:
            piece(index).update(point=state["points"][point], height=POINT_HEIGHT, y=50)

    def listed_points() -> list[dict[str, str]]:
        return [{"ArrangementIndex": str(i), "ArrangementName": name} for i, name in enumerate(state["points"])]

    def place_again(index: int) -> None:
        piece(index)["height"] = POINT_HEIGHT + 6 * (piece(index)["y"] - 50)

    on_pieces("CreatePatternWithPoints", (list,), create_piece)
    on_pieces("GetPatternCount", (), lambda: len(state["pieces"]))
    on_pieces("SetPatternPieceName", (int, str), setter("name"))
    on_pieces("GetPatternPieceName", (int,), getter("name"))
    on_pieces("GetLineLength", (int, int), line_length)
    on_pieces("SetParticleDistanceOfPattern", (int, float), setter("particle"))
    on_pieces("GetParticleDistanceOfPattern", (int,), getter("particle"))
    on_pieces("SetPatternPieceElastic", (int, int, bool), lambda: None)
    on_pieces("SetPatternPieceElasticTotalLength", (int, int, float), lambda i, at, mm: piece(i).update(elastic=[at, mm]))
    on_pieces("SetPatternPieceFabricIndex", (int, int), setter("fabric"))
    on_pieces("AddSeamlinePairGroup", (int, int, int, int, bool, bool), add_seam)
    on_pieces("GetSeamlinePairGroupCount", (), lambda: len(state["seams"]))
    on_pieces("GetArrangementList", (), listed_points)
    on_pieces("GetArrangementOfPattern", (int,), lambda i: {"ArrangementOffsetY": str(piece(i)["y"])})
    on_pieces("SetArrangement", (int, int), arrange)
    on_pieces("SetArrangementShapeStyle", (int, str), setter("shape"))
    on_pieces("SetArrangementPosition", (int, int, int, int), lambda i, x, y: piece(i).update(x=x, y=y))
    on_pieces("SetArrangementOrientation", (int, int), place_again)
