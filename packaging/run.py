"""Installs what is needed into a virtual environment beside the source, and then runs something.

    python3 packaging/run.py [ARGUMENTS]     eyesign itself
    python3 packaging/run.py test [OPTIONS]  the tests; the options go to pytest
    python3 packaging/run.py build           the stand-alone app, into dist/

It needs nothing but Python, on Linux, macOS or Windows.
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
# What Qt, OpenCV and MediaPipe load, with the Debian and the Fedora package that provides it.
LIBRARIES = {
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGLESv2.so.2": ("libgles2", "libglvnd-gles"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libgssapi_krb5.so.2": ("libgssapi-krb5-2", "krb5-libs"),
    "libpulse.so.0": ("libpulse0", "pulseaudio-libs"),
    "libva-drm.so.2": ("libva-drm2", "libva"),
    "libXrandr.so.2": ("libxrandr2", "libXrandr"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
}
# Programs that the tests run, with the package that provides each.
TEST_PROGRAMS = {
    "chromium": "chromium",
    "mosquitto": "mosquitto",
    "parec": "pulseaudio-utils",
    "pulseaudio": "pulseaudio",
}
# Servers that the tests run, with their versions on conda-forge.
TEST_SERVERS = {"mediamtx": "1.17", "ntfy": "2.21"}


def say(message):
    print(message, file=sys.stderr, flush=True)


def succeeds(*command, **options):
    return subprocess.run([str(part) for part in command], **options).returncode == 0


def is_loadable(library):
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_packages(debian, fedora):
    sudo = ["sudo"] if os.geteuid() else []
    manager, names = ("dnf", fedora) if shutil.which("dnf") else ("apt-get", debian)
    say(f"Installing system packages: {' '.join(names)}")
    if all(map(shutil.which, [*sudo, manager])):
        if manager == "apt-get":
            # PulseAudio, for one, would otherwise take a desktop's PipeWire away.
            names = ["--no-remove", "--no-install-recommends", *names]
            succeeds(*sudo, manager, "update", "-qq")
        if succeeds(*sudo, manager, "install", "-y", "-q", *names, stdout=sys.stderr):
            return
    say("They could not be installed. If eyesign does not start, install them and try again.")


def prepare_linux(libraries=LIBRARIES, programs=None):
    if sys.platform != "linux":
        return
    missing = [packages for library, packages in libraries.items() if not is_loadable(library)]
    missing += [(name, name) for each, name in (programs or {}).items() if not shutil.which(each)]
    if not succeeds(sys.executable, "-c", "import ensurepip", stderr=subprocess.DEVNULL):
        missing.append((f"python3.{sys.version_info.minor}-venv", "python3-pip"))
    if missing:
        install_system_packages(*zip(*missing, strict=True))


def environment(name, extras, *options):
    """The folder of a virtual environment's programs, set up again if its recipe has changed."""
    folder = ROOT / name
    programs = folder / PROGRAMS
    recipe = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + os.fsencode(ROOT)
    stamp = folder / f"ready-{hashlib.sha256(recipe + extras.encode()).hexdigest()[:12]}"
    if not stamp.exists():
        say(f"Setting up {folder}. The first time, this takes a few minutes.")
        pip = [programs / "python", "-m", "pip", "install", "-q", "-c", CONSTRAINTS, *options]
        steps = [[sys.executable, "-m", "venv", folder], [*pip, "-e", f".{extras}"]]
        if "fan" in extras:
            steps.append([*pip, "--no-deps", "face-alignment>=1.5"])
        if not all(succeeds(*step, cwd=ROOT, stdout=sys.stderr) for step in steps):
            sys.exit("Setting up failed; the cause is above. Check the internet connection.")
        stamp.touch()
    return programs


def fetch_face_model(programs):
    """Return its folder. Without it eyesign still runs, on its built-in tracker."""
    script = "from eyesign.models.trackers import bundle; print(bundle.path().parent, flush=True)"
    found = subprocess.check_output([programs / "python", "-c", script], text=True)
    if not succeeds(programs / "eyesign", "doctor", "--download"):
        say("Going on without it.")
    return found.strip()


def prepare_servers(folder):
    """Some tests need real servers or a browser. They skip where none can be had."""
    wanted = [f"{name}={version}" for name, version in TEST_SERVERS.items()]
    if not all(map(shutil.which, TEST_SERVERS)) and shutil.which("micromamba"):
        succeeds("micromamba", "create", "-q", "-y", "-p", folder, "-c", "conda-forge", *wanted)


def test(options):
    folder = ROOT / ".venv-full"
    folder.mkdir(exist_ok=True)
    found = [folder / PROGRAMS, folder / "servers" / "bin", os.environ["PATH"], "/usr/sbin"]
    os.environ["PATH"] = os.pathsep.join(map(str, found))
    # pip would compile thousands of modules that no test imports. The rest are compiled once.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Python's venv module is all that pip must wait for.
    prepare_linux(libraries={})
    with ThreadPoolExecutor() as meanwhile:
        jobs = [
            meanwhile.submit(prepare_linux, programs=TEST_PROGRAMS),
            meanwhile.submit(prepare_servers, folder / "servers"),
        ]
        programs = environment(folder.name, "[dev,train,fan]", "--no-compile")
    for job in jobs:
        job.result()
    shared = ROOT.parent / "shared" / "models"
    if "EYESIGN_MODELS" not in os.environ:
        os.environ["EYESIGN_MODELS"] = (
            str(shared) if shared.is_dir() else fetch_face_model(programs)
        )
    # Many tests wait for a video to play, so a third worker keeps two cores busy.
    return succeeds(programs / "python", "-m", "pytest", "-q", "-n", "3", *options, cwd=ROOT)


def build():
    # Its own environment has no torch, so none can find its way into the app.
    programs = environment(".venv-build", "[app]")
    fetch_face_model(programs)
    return succeeds(programs / "pyinstaller", "--noconfirm", "packaging/eyesign.spec", cwd=ROOT)


def run(arguments):
    needs_torch = arguments[:1] == ["train"] or {"fan", "--tracker=fan"} & set(arguments)
    programs = environment(*((".venv-full", "[dev,train,fan]") if needs_torch else (".venv", "")))
    fetch_face_model(programs)
    command = [str(programs / "eyesign"), *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("eyesign needs Python 3.11 or newer.")
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    if arguments[:1] == ["test"]:
        sys.exit(not test(arguments[1:]))
    prepare_linux()
    if arguments == ["build"]:
        sys.exit(not build())
    run(arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
