"""Drafts, drapes and publishes one garment inside Marvelous Designer.

Garment Studio ends this code with a call of run() on the garment's description, which is JSON.
MD's calls fail silently, so nothing counts as done until it has been read back. Lengths are mm.
"""

import hashlib
import json
import re
import sys
from collections.abc import Generator
from pathlib import Path
from typing import Any

import ApiTypes
import export_api
import fabric_api
import import_api
import pattern_api
import utility_api

Job = dict[str, Any]
Steps = Generator[str, None, None]
Heights = dict[str, list[float]]

UNIT_SCALES = (0.001, 0.01, 0.1, 1.0, 10.0, 25.4, 100.0, 1000.0)
AVATAR_HEIGHT_TOLERANCE = 0.05
LINE_LENGTH_TOLERANCE = 0.03
MM_PER_ARRANGEMENT_UNIT = 6
PLACEMENT_TOLERANCE_MM = 60
MOST_DROP_MM = 300
STEPS_AT_A_TIME = 10
FRONT_VIEW, FIT_VIEW = 2, 9
ARRANGEMENT_PRESETS = ("Adult_V2_Arrangement_Bounding_Volume.pan", "Adult_V2_Arrangement_Point.arr")


class Refusal(Exception):
    """Something that the artist can put right: what is wrong, and what to do."""


def require(holds: object, message: str, fix: str = "Look at the scene in Marvelous Designer.") -> None:
    if not holds:
        raise Refusal(message, fix)


def call_on_path(module: Any, name: str, path: Path, *more: object) -> Any:
    """Calls a function that takes a path, by its wide twin where the path needs one."""
    text = path.as_posix()
    has_twin = not text.isascii() and hasattr(module, name + "W")
    return getattr(module, name + "W" if has_twin else name)(text, *more)


def write_fresh(name: str, path: Path, *more: object) -> None:
    """Has MD write a file. An old one is removed first, so that it cannot stand in for a failure."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    call_on_path(export_api, name, path, *more)
    require(path.is_file() and path.stat().st_size, f"{name} wrote nothing to {path}.")


def transfer_options(**changes: object) -> Any:
    """MD's defaults are not known, so every field that matters is set."""
    options = ApiTypes.ImportExportOption()
    fields = {"scale": 1.0, "axisX": 0, "axisY": 1, "axisZ": 2, "bAdd": False, "bSaveInZip": False}
    inverts = {"bInvertX": False, "bInvertY": False, "bInvertZ": False}
    for name, value in {**fields, **inverts, **changes}.items():
        setattr(options, name, value)
    return options


def export_heights(path: Path, of_avatar: bool) -> Heights:
    """Exports an OBJ, the one way to see the 3D scene, and gives the heights of each group's vertices."""
    options = transfer_options(bExportAvatar=of_avatar, bExportGarment=not of_avatar, bSingleObject=False, bThin=True)
    write_fresh("ExportOBJ", path, options)
    heights: list[float] = []
    groups: Heights = {}
    group = ""
    for line in path.read_text(encoding="utf-8", errors="replace").splitlines():
        keyword, *values = line.split() or [""]
        if keyword == "v":
            is_sane = all(abs(float(value)) < 1e7 for value in values[:3])
            require(is_sane, "The simulation blew up.", "Check the seams, and that no panel starts in the body.")
            heights.append(float(values[1]))
        elif keyword == "g":
            group = " ".join(values)
        elif keyword == "f":
            corners = (int(corner.split("/")[0]) for corner in values)
            groups.setdefault(group, []).extend(heights[i - 1 if i > 0 else i] for i in corners)
    return groups


def panel_heights(job: Job, path: Path | None = None) -> Heights:
    groups = export_heights(path or Path(job["folder"], "readback", "garment.obj"), of_avatar=False)
    names = [panel["name"] for panel in job["panels"]]
    for name in names:
        require(name in groups, f'The export lacks panel "{name}".')
    strays = [name for name in groups if name not in names and not name.startswith("Topstitch")]
    require(not strays, f"The export holds more than the garment: {', '.join(strays)}.")
    return {name: groups[name] for name in names}


def top_of(groups: Heights) -> float:
    return max(max(heights) for heights in groups.values())


def scene_path(job: Job) -> Path:
    return Path(job["folder"], "scene.zprj")


def is_scene_open(job: Job) -> bool:
    """Only the wide twin gives back every letter of a path."""
    get_path = getattr(utility_api, "GetProjectFilePathW", utility_api.GetProjectFilePath)
    return Path(get_path()) == scene_path(job)


def scene_record(job: Job) -> Job:
    try:
        return dict(json.loads(scene_path(job).with_suffix(".json").read_bytes()))
    except (OSError, ValueError):
        return {}


def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def save_scene(job: Job, done: list[str], has_hand_work: bool) -> None:
    """Saves our scene, so that the next draft finds nothing unsaved."""
    path = scene_path(job)
    with_thumbnail = False
    write_fresh("ExportZPrj", path, with_thumbnail)
    record = {"version": 1, "pattern": job["pattern_hash"], "done": done, "hand_work": has_hand_work}
    path.with_suffix(".json").write_text(json.dumps({**record, "sha256": digest(path)}), encoding="ascii")


def keep_edited_scene(job: Job, and_earlier_edits: bool) -> bool:
    """Copies the saved scene aside if the artist has worked in it. Returns whether it did."""
    path, record = scene_path(job), scene_record(job)
    if not path.exists():
        return False
    found = digest(path)
    is_edited = found != record.get("sha256") or (and_earlier_edits and bool(record.get("hand_work")))
    if is_edited:
        path.with_name(f"scene-edited-{found[:8]}.zprj").write_bytes(path.read_bytes())
    return is_edited


def start_project() -> None:
    if hasattr(utility_api, "CheckZPRJForUnsavedChanges"):
        may_lose_work = utility_api.CheckZPRJForUnsavedChanges()
    else:
        may_lose_work = pattern_api.GetPatternCount() or export_api.GetAvatarCount()
    fix = "Save it, or choose File > New, and run again. Nothing was changed."
    require(not may_lose_work, "The project that is open in Marvelous Designer has unsaved changes.", fix)
    utility_api.NewProject()
    require(pattern_api.GetPatternCount() == 0, "Marvelous Designer did not start a new project.")


def require_our_scene(job: Job, earlier_stage: str) -> None:
    record, path = scene_record(job), scene_path(job)
    is_current = record.get("pattern") == job["pattern_hash"] and earlier_stage in record.get("done", [])
    require(is_current, f"The scene has had no {earlier_stage} of this pattern.", "Run the garment from draft.")
    require(is_scene_open(job), "Another project is open in Marvelous Designer.", f"Open {path}, or run from draft.")


def import_avatar(job: Job, scale: float) -> float:
    """Returns the avatar's height."""
    path = Path(job["avatar"])
    options = transfer_options(ImportObjectType=0, bAddArrangementPoints=True, bAutoTranslate=False, scale=scale)
    importer = {".avt": "ImportAvatar", ".obj": "ImportOBJ"}.get(path.suffix.lower(), "ImportFBX")
    call_on_path(import_api, importer, path, options)
    require(export_api.GetAvatarCount() == 1, f"The avatar {path} was not imported.", "Try importing it by hand.")
    groups = export_heights(Path(job["folder"], "readback", "avatar.obj"), of_avatar=True)
    require(groups, f"The avatar {path} has no faces.", "Export it again.")
    return top_of(groups) - min(min(heights) for heights in groups.values())


def load_avatar(job: Job) -> None:
    wanted = job["avatar_height"]
    height = import_avatar(job, 1.0)
    scale = min(UNIT_SCALES, key=lambda factor: abs(height * factor - wanted))
    if scale != 1.0:
        height = import_avatar(job, scale)
    require(
        abs(height - wanted) <= AVATAR_HEIGHT_TOLERANCE * wanted,
        f"The avatar is {height:.0f} mm tall, but the config's body is {wanted:.0f} mm.",
        "Export md.avatar_fbx from the same body, upright, or leave it out to use the body itself.",
    )


def arrangement_points() -> dict[str, int]:
    if not pattern_api.GetArrangementList():
        for name in ARRANGEMENT_PRESETS:
            preset = Path(sys.executable).parent / "Preset" / "Avatar" / "Arrangement" / name
            if preset.is_file():
                call_on_path(import_api, "ImportFile", preset)
    points = {point["ArrangementName"]: int(point["ArrangementIndex"]) for point in pattern_api.GetArrangementList()}
    fix = "Add them in MD's Avatar Editor, save the avatar as .avt, and name that file in md.avatar_fbx."
    require(points, "The avatar has no arrangement points.", fix)
    return points


def create_panel(job: Job, index: int, panel: Job) -> None:
    name = panel["name"]
    pattern_api.CreatePatternWithPoints([(float(x), float(y), kind) for x, y, kind in panel["points"]])
    require(pattern_api.GetPatternCount() == index + 1, f'Panel "{name}" was not created.')
    pattern_api.SetPatternPieceName(index, name)
    require(pattern_api.GetPatternPieceName(index) == name, f'Panel "{name}" did not take its name.')
    for line, wanted in enumerate(panel["lengths"]):
        length = pattern_api.GetLineLength(index, line)
        is_right = abs(length - wanted) <= max(1, LINE_LENGTH_TOLERANCE * wanted)
        require(is_right, f'Panel "{name}", edge {line} is {length:.0f} mm long in MD, not {wanted:.0f} mm.')
    pattern_api.SetParticleDistanceOfPattern(index, float(job["particle_distance"]))
    is_set = abs(pattern_api.GetParticleDistanceOfPattern(index) - job["particle_distance"]) < 0.01
    require(is_set, f'Panel "{name}" did not take its particle distance.')
    for line, length in panel["elastic"]:
        pattern_api.SetPatternPieceElastic(index, line, True)
        pattern_api.SetPatternPieceElasticTotalLength(index, line, float(length))


def dress_fabric(job: Job) -> None:
    fabric = 0
    if job.get("zfab"):
        fabric = len(fabric_api.GetFabricStyleNameList())
        call_on_path(fabric_api, "AddFabric", Path(job["zfab"]))
        is_added = len(fabric_api.GetFabricStyleNameList()) == fabric + 1
        require(is_added, f"The fabric {job['zfab']} was not loaded.", "Check that it opens in Marvelous Designer.")
    for index, panel in enumerate(job["panels"]):
        pattern_api.SetPatternPieceFabricIndex(index, fabric)
        require(fabric_api.GetFabricIndexForPattern(index) == fabric, f'Panel "{panel["name"]}" has the wrong fabric.')
    if job.get("texture"):
        fabric_api.SetCurrentFabricIndex(fabric)
        call_on_path(fabric_api, "SetBaseTextureMapImageGivenFilePath", Path(job["texture"]))
    elif job.get("color"):
        front_face = 0
        fabric_api.SetFabricPBRMaterialBaseColor(fabric, front_face, *map(float, job["color"]), 1.0)


def sew(job: Job) -> None:
    for count, seam in enumerate(job["seams"], start=1):
        pattern_api.AddSeamlinePairGroup(*seam["sides"], True, seam["start_to_start"])
        require(pattern_api.GetSeamlinePairGroupCount() == count, f"The seam of {seam['label']} was not sewn.")


def move_on_point(index: int, point: str, panel: Job, rise_mm: float) -> None:
    now = pattern_api.GetArrangementOfPattern(index)
    x, y, offset = (int(float(now.get(f"ArrangementOffset{axis}", 50))) for axis in "XYZ")
    y = min(100, max(0, y + round(rise_mm / MM_PER_ARRANGEMENT_UNIT)))
    if point.startswith("Body"):
        x = panel["around"]
    elif point.startswith("Leg_Skirt"):
        # Where the skirt's volume starts counting is not known, so the panel is turned from its point's own place.
        x = (x + panel["around"] - (50 if point.endswith("Front") else 0)) % 100
    pattern_api.SetArrangementPosition(index, x, y, offset)
    # Only placing the piece again makes it move.
    pattern_api.SetArrangementOrientation(index, int(float(now.get("ArrangementOrientation", 180))))


def height_errors(job: Job) -> list[float]:
    found = panel_heights(job)
    return [panel["height"] - (min(found[panel["name"]]) + max(found[panel["name"]])) / 2 for panel in job["panels"]]


def arrange(job: Job, points: dict[str, int]) -> list[str]:
    """Puts each panel on its point, then corrects its height by what the scene shows. Returns warnings."""
    chosen = []
    for index, panel in enumerate(job["panels"]):
        fitting = [name for rule in panel["point_rules"] for name in sorted(points) if re.search(rule, name)]
        fix = f"It has {', '.join(sorted(points))}. Use an avatar with MD's usual points."
        require(fitting, f'The avatar has no arrangement point for panel "{panel["name"]}".', fix)
        pattern_api.SetArrangement(index, points[fitting[0]])
        pattern_api.SetArrangementShapeStyle(index, panel["shape"])
        chosen.append(fitting[0])
    for index, (panel, error) in enumerate(zip(job["panels"], height_errors(job))):
        # Only the trunk's and the legs' volumes stand upright.
        if panel["is_upright"]:
            move_on_point(index, chosen[index], panel, error)
    return [
        f'Panel "{panel["name"]}" starts {abs(error):.0f} mm too {"low" if error > 0 else "high"}.'
        for panel, error in zip(job["panels"], height_errors(job))
        if panel["is_upright"] and abs(error) > PLACEMENT_TOLERANCE_MM
    ]


def take_snapshot(job: Job, name: str) -> None:
    for view in (FRONT_VIEW, FIT_VIEW):
        utility_api.SetCamViewPoint(view)
    utility_api.Refresh3DWindow()
    write_fresh("ExportSnapshot3D", Path(job["folder"], name))


def draft(job: Job, warnings: list[str]) -> Steps:
    yield "Importing the avatar"
    load_avatar(job)
    points = arrangement_points()
    for index, panel in enumerate(job["panels"]):
        yield f"Creating panel {index + 1}/{len(job['panels'])}"
        create_panel(job, index, panel)
    yield "Sewing and arranging"
    dress_fabric(job)
    sew(job)
    warnings += arrange(job, points)
    if job["wants_presim"]:
        take_snapshot(job, "presim.png")


def drape(job: Job, _warnings: list[str]) -> Steps:
    before = panel_heights(job)
    normal_quality, on_cpu = 0, 0
    utility_api.SetSimulationQuality(normal_quality, on_cpu)
    for done in range(0, job["steps"], STEPS_AT_A_TIME):
        yield f"Simulating {done}/{job['steps']}"
        utility_api.Simulate(min(STEPS_AT_A_TIME, job["steps"] - done))
    after = panel_heights(job)
    take_snapshot(job, "snapshot.png")
    require(after != before or "drape" in scene_record(job)["done"], "The simulation moved nothing.")
    drop = job["top"] - top_of(after)
    fix = "Make it tighter, or give its top edge elastic."
    require(drop <= MOST_DROP_MM, f"The garment slid off: its top is {drop:.0f} mm below where it belongs.", fix)


def publish(job: Job, _warnings: list[str]) -> Steps:
    yield "Exporting"
    panel_heights(job, Path(job["folder"], "export", "garment.obj"))
    take_snapshot(job, "snapshot.png")


STAGES = {"draft": draft, "drape": drape, "publish": publish}


def run_stage(job: Job, stage: str, warnings: list[str]) -> Steps:
    earlier = list(STAGES)[: list(STAGES).index(stage)]
    if earlier:
        require_our_scene(job, earlier[-1])
        is_unsaved = getattr(utility_api, "CheckZPRJForUnsavedChanges", bool)()
        has_hand_work = keep_edited_scene(job, False) or is_unsaved or scene_record(job)["hand_work"]
    else:
        start_project()
        has_hand_work = False
        if keep_edited_scene(job, True):
            warnings.append(f"The last scene had been edited by hand. A copy is in {job['folder']}.")
        save_scene(job, [], has_hand_work)
    done = earlier
    try:
        for line in STAGES[stage](job, warnings):
            yield line
            require(is_scene_open(job), "Another project was opened during the run.", "Run the garment from draft.")
        done = [*earlier, stage]
    finally:
        if is_scene_open(job):
            save_scene(job, done, has_hand_work)


def work(job: Job) -> Steps:
    """Leaves the outcome in result.json, since a bridge may pass on neither output nor errors."""
    warnings: list[str] = []
    result: Job = {"version": 1, "run_id": job["run_id"], "warnings": warnings}
    folder = Path(job["folder"])
    folder.mkdir(parents=True, exist_ok=True)
    try:
        for stage in job["stages"]:
            yield from run_stage(job, stage, warnings)
    except Refusal as refusal:
        result["problem"] = dict(zip(("message", "fix"), refusal.args))
        raise
    except BaseException as error:
        result["problem"] = {"message": f"The script stopped in Marvelous Designer: {error!r}."}
        raise
    finally:
        (folder / "result.json").write_text(json.dumps(result), encoding="ascii")


def run(description: str) -> None:
    steps = work(json.loads(description))
    if "run_in_steps" in globals():
        globals()["run_in_steps"](steps)
    else:
        for line in steps:
            print(line)
