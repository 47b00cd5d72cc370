"""Marvelous Designer's main thread: a message loop with Windows' timers, steered by lines of JSON on stdin.

{"set": {...}} changes the state, and {"click": path} runs a script as the Plug-in menu does.
Each is answered with the state, from the loop itself, so an answer shows that the window is alive.
"""

import contextlib
import ctypes
import itertools
import json
import queue
import sys
import threading
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

from stand_in_api import install, state, while_in_dialog

timers: dict[int, Callable[..., None]] = {}
timer_ids = itertools.count(1)
commands: queue.Queue[str] = queue.Queue()


def set_timer(_window: None, _id: int, _ms: int, callback: Callable[..., None]) -> int:
    timer = next(timer_ids)
    timers[timer] = callback
    return timer


def read_commands() -> None:
    for line in sys.stdin.buffer:
        commands.put(line.decode())
    commands.put("")


def obey(command: dict[str, Any]) -> None:
    state.update(command.get("set", {}))
    error = None
    scope: dict[str, Any] = {}
    try:
        if "click" in command:
            with contextlib.redirect_stdout(sys.stderr):
                exec(Path(command["click"]).read_text(encoding="utf-8"), scope)  # noqa: S102 - as MD runs a plug-in.
    except Exception as raised:  # noqa: BLE001 - MD shows any error and goes on.
        error = str(raised)
    scope.clear()
    print(json.dumps({**state, "error": error, "timers": len(timers)}), flush=True)


def pump() -> None:
    with contextlib.suppress(queue.Empty):
        line = commands.get(timeout=0.003)
        if not line:
            sys.exit()
        obey(json.loads(line))
    for timer, callback in list(timers.items()):
        callback(None, 0x113, timer, 0)


user32 = types.SimpleNamespace(SetTimer=set_timer, KillTimer=lambda _window, timer: timers.pop(timer))
vars(ctypes).update(WinDLL=lambda _name: user32, WINFUNCTYPE=ctypes.CFUNCTYPE)
install()
while_in_dialog.append(pump)
threading.Thread(target=read_commands, daemon=True).start()
while True:
    pump()
