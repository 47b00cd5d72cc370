"""Garment Studio's bridge: lets the app and the CLI run a script inside Marvelous Designer.

MD holds Python's lock once a plug-in returns, so threads would never run. A Windows timer polls a
non-blocking loopback socket from MD's own message loop instead.

A connection carries one request, a line of JSON with the token and a "method" of "ping" or "run".
The answer is any number of {"log"} lines, then one with "state", "done" or "error".

A plug-in knows neither its path nor its name, so the installed copy ends with a call of start().
"""

import ctypes
import hmac
import json
import os
import socket
import stat
import sys
import time
import traceback
import types
from collections.abc import Generator
from pathlib import Path
from typing import Any

VERSION = 1
TICK_MS = 25
MAX_REQUEST_BYTES = 32 * 1024 * 1024
MAX_CALLERS = 32
REQUEST_SECONDS = 30
SEND_SECONDS = 2
# A name in sys.modules outlives the plug-in's own globals, and keeps the timer's callback alive.
KEEPER = "garment_studio_bridge_keeper"

Steps = Generator[str, None, None]


class Caller:
    """One connection."""

    def __init__(self, connection: socket.socket) -> None:
        connection.setblocking(False)
        self.connection = connection
        self.received = bytearray()
        self.deadline = time.monotonic() + REQUEST_SECONDS
        self.has_left = False

    def read(self) -> None:
        try:
            while not self.has_left:
                chunk = self.connection.recv(65536)
                self.received += chunk
                self.has_left = not chunk or len(self.received) > MAX_REQUEST_BYTES
        except BlockingIOError:
            pass
        except OSError:
            self.has_left = True

    def send(self, **message: object) -> None:
        try:
            self.connection.settimeout(SEND_SECONDS)
            self.connection.sendall(json.dumps(message).encode() + b"\n")
            self.connection.setblocking(False)
        except OSError:
            self.has_left = True

    def finish(self, **message: object) -> None:
        self.send(**message)
        self.connection.close()


class Bridge:
    """Answers pings, and runs one script at a time, a step each tick."""

    def __init__(self, token: str, port: int) -> None:
        self.token = token.encode()
        self.listener = socket.create_server(("127.0.0.1", port), backlog=socket.SOMAXCONN)
        self.listener.setblocking(False)
        self.callers: list[Caller] = []
        self.job: tuple[Caller, Steps] | None = None
        self.is_ticking = False

    def tick(self, *_timer_details: object) -> None:
        # A dialog that a script opens pumps messages, this timer's among them.
        if self.is_ticking:
            return
        self.is_ticking = True
        try:
            self.accept()
            self.callers = [caller for caller in self.callers if self.serve(caller)]
            self.advance()
        except Exception:  # noqa: BLE001 - an exception that left the callback could take MD down.
            traceback.print_exc()
        finally:
            self.is_ticking = False

    def accept(self) -> None:
        while len(self.callers) < MAX_CALLERS:
            try:
                self.callers.append(Caller(self.listener.accept()[0]))
            except OSError:
                return

    def serve(self, caller: Caller) -> bool:
        """Returns whether the request is still on its way."""
        caller.read()
        is_whole = b"\n" in caller.received
        # Whoever gave up waiting may well try again, so their request must not run late.
        if caller.has_left or (not is_whole and time.monotonic() > caller.deadline):
            caller.connection.close()
            return False
        if is_whole:
            self.answer(caller)
        return not is_whole

    def answer(self, caller: Caller) -> None:
        try:
            request = json.loads(caller.received)
            is_trusted = hmac.compare_digest(request["token"].encode(), self.token)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            is_trusted = False
        if not is_trusted:
            caller.finish(error="The token is wrong.")
        elif request.get("method") == "ping":
            caller.finish(state="busy" if self.job else "ready", version=VERSION, md=md_version())
        elif request.get("method") != "run" or not isinstance(request.get("code"), str):
            caller.finish(error="The request is not understood.")
        elif self.job:
            caller.finish(error="Another script is running.")
        else:
            self.job = (caller, steps_of(request["code"]))

    def advance(self) -> None:
        if not self.job:
            return
        caller, steps = self.job
        caller.read()
        try:
            if caller.has_left:
                steps.close()
            caller.send(log=next(steps))
            return
        except StopIteration:
            caller.finish(done=True)
        except BaseException:  # noqa: BLE001 - a script's sys.exit() must not close MD.
            caller.finish(error=traceback.format_exc(limit=-3))
        self.job = None

    def close(self) -> None:
        self.listener.close()
        for caller in self.callers:
            caller.connection.close()


def steps_of(code: str) -> Steps:
    """Runs a script. One that hands a generator to run_in_steps lets MD draw between its steps."""
    handed: list[Steps] = []
    scope = {"__name__": "__main__", "run_in_steps": handed.append}
    exec(compile(code, "md_script.py", "exec"), scope)  # noqa: S102 - running the token holder's script is the job.
    for steps in handed:
        yield from steps


def md_version() -> str:
    import utility_api

    getters = [getattr(utility_api, f"Get{part}Version", None) for part in ("Major", "Minor", "Patch")]
    return ".".join(str(get()) for get in getters if get)


def read_token(path: Path) -> str:
    if os.name == "posix" and path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        raise PermissionError(f"Other users can read {path}. Install the plug-in again.")
    token = path.read_text(encoding="ascii").strip()
    if len(token) < 32:
        raise ValueError(f"{path} holds no token. Install the plug-in again.")
    return token


def chosen_port(settings: Path) -> int:
    """The port in Garment Studio's settings, or 0 for any that is free."""
    if not settings.exists():
        return 0
    return int(json.loads(settings.read_bytes()).get("mdBridgePort", 0))


def start(token_path: str, session_path: str, settings_path: str) -> None:
    """Starts listening, in place of any earlier bridge, and returns at once."""
    windows: Any = ctypes
    if not hasattr(windows, "WinDLL"):
        raise OSError("Garment Studio's bridge needs Marvelous Designer for Windows.")
    handle, number = ctypes.c_void_p, ctypes.c_size_t
    callback_type = windows.WINFUNCTYPE(None, handle, ctypes.c_uint, number, ctypes.c_ulong)
    user32 = windows.WinDLL("user32")
    user32.SetTimer.argtypes = [handle, number, ctypes.c_uint, callback_type]
    user32.SetTimer.restype = number
    user32.KillTimer.argtypes = [handle, number]

    token = read_token(Path(token_path))
    keeper: Any = sys.modules.setdefault(KEEPER, types.ModuleType(KEEPER))
    if hasattr(keeper, "timer"):
        if keeper.bridge.job:
            return
        user32.KillTimer(None, keeper.timer)
        keeper.bridge.close()
    keeper.bridge = Bridge(token, chosen_port(Path(settings_path)))
    keeper.callback = callback_type(keeper.bridge.tick)
    keeper.timer = user32.SetTimer(None, 0, TICK_MS, keeper.callback)
    if not keeper.timer:
        keeper.bridge.close()
        raise OSError("Windows gave Garment Studio's bridge no timer.")
    session = {"version": 1, "pid": os.getpid(), "port": keeper.bridge.listener.getsockname()[1]}
    Path(session_path).write_text(json.dumps(session), encoding="ascii")
