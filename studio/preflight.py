"""Finds why Qt could not open a window, before it aborts the process to say so."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from subprocess import DEVNULL

from levels.errors import InputError

_TRIAL = "from PySide6.QtWidgets import QApplication; QApplication([])"
# Debian names most packages after their library; these are the exceptions among Qt's.
_DEBIAN_PACKAGES = {
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libz.so.1": "zlib1g",
    "libX11-xcb.so.1": "libx11-xcb1",
}
_WITHOUT_A_WINDOW = "`playprobe probe LEVEL` works without one."


def debian_package(library: str) -> str:
    name, _, number = library.lower().partition(".so.")
    return _DEBIAN_PACKAGES.get(library, f"{name}{'-' * name[-1].isdigit()}{number}")


def remedy_for(libraries: list[str]) -> str:
    if shutil.which("apt-get"):
        return f"Run: sudo apt-get install {' '.join(sorted(set(map(debian_package, libraries))))}"
    if shutil.which("dnf"):
        return "Run: sudo dnf install " + " ".join(f"'{library}()(64bit)'" for library in libraries)
    return "Install the packages of your system that provide them."


def missing_libraries(platform: str) -> list[str]:
    """Of Qt's widgets and of one platform plugin."""
    spec = find_spec("PySide6")
    if not (spec and spec.origin and shutil.which("ldd")):
        return []
    qt = Path(spec.origin).parent / "Qt"
    binaries = [
        qt / "lib" / "libQt6Widgets.so.6",
        *(qt / "plugins" / "platforms").glob(f"libq{platform}*.so"),
    ]
    listing = subprocess.run(["ldd", *binaries], capture_output=True, text=True, check=False).stdout
    return sorted(set(re.findall(r"(\S+) => not found", listing)))


@contextmanager
def checking_for_a_window() -> Iterator[None]:
    """Other work can be done meanwhile. Only Linux lacks these things: elsewhere Qt brings all that it needs."""
    if sys.platform != "linux":
        yield
        return
    asked = os.environ.get("QT_QPA_PLATFORM", "").partition(":")[0].partition(";")[0]
    platform = asked or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb" if os.environ.get("DISPLAY") else "")
    if not platform:
        remedy = f"Run it in a desktop session, over `ssh -X`, or under `xvfb-run`. {_WITHOUT_A_WINDOW}"
        raise InputError("there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set", remedy)
    with subprocess.Popen([sys.executable, "-P", "-c", _TRIAL], stdout=DEVNULL, stderr=DEVNULL) as trial:
        yield
    if trial.returncode == 0:
        return
    if libraries := missing_libraries(platform):
        raise InputError(f"Qt needs system libraries that are missing: {', '.join(libraries)}", remedy_for(libraries))
    where = " and ".join(
        f"{name}={os.environ[name]}" for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM") if name in os.environ
    )
    raise InputError(f"Qt cannot open a window with {where}", f"Point it at a running display. {_WITHOUT_A_WINDOW}")
