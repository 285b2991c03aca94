"""Makes the Linux app smaller once PyInstaller has written it.

Each wheel brings its own copy of the libraries that it links to, and some keep their debugging
symbols. This leaves one copy of the large ones, and removes those that nothing then needs.
"""

import re
import subprocess
import sys
from pathlib import Path

_PATCHELF = Path(sys.executable).with_name("patchelf")
# auditwheel puts a hash in the name of each library that it copies into a wheel.
_COPIED = re.compile(r"(.+)-[0-9a-f]{8}(\.so\.\d+).*")


def _output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def _is_elf(path):
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def _needs(binary):
    return _output(_PATCHELF, "--print-needed", binary).split()


def _usual_name(name):
    """`libavutil-431feb49.so.60.26.102` is a `libavutil.so.60`, and any other can stand for it."""
    return _COPIED.sub(r"\1\2", name)


def _relink(binary, others):
    by_usual_name = {_usual_name(other.name): other.name for other in others}
    changes = [
        part
        for name in _needs(binary)
        if (other := by_usual_name.get(_usual_name(name), name)) != name
        for part in ("--replace-needed", name, other)
    ]
    if changes:
        _output(_PATCHELF, *changes, binary)


def _symbols(binary, which):
    return {line.split()[-1] for line in _output("nm", "-D", which, binary).splitlines()}


def _redirect(binary, library, name_for):
    """Have the binary call another function in place of each of that library's."""
    called = _symbols(binary, "--undefined-only") & _symbols(library, "--defined-only")
    renaming = "".join(f"{name} {name_for(name)}\n" for name in called)
    _output(_PATCHELF, "--rename-dynamic-symbols", "/dev/stdin", binary, input=renaming)
    _output(_PATCHELF, "--remove-needed", library.name, binary)


def _remove_unneeded(folder, binaries):
    """Extensions and plugins are opened by name, and other libraries by what needs them."""
    libraries = [
        path for path in binaries if path.parent == folder or path.parent.suffix == ".libs"
    ]
    libraries = [path for path in libraries if re.match("lib(?!python)", path.name)]
    needed = [path for path in binaries if path not in libraries]
    for binary in needed:
        names = _needs(binary)
        needed += [path for path in libraries if path.name in names and path not in needed]
    for path in set(libraries) - set(needed):
        path.unlink()
    for path in folder.iterdir():
        if not path.exists():
            path.unlink()


def slim(folder):
    """`folder` is the app's `_internal`, where every library or a link to it is found."""
    binaries = [path for path in folder.rglob("*.so*") if _is_elf(path)]
    for binary in binaries:
        # strip misaligns some of the libraries that auditwheel has copied, such as OpenBLAS.
        if binary.parent.suffix != ".libs":
            _output("strip", binary)
    [opencv] = folder.glob("cv2/cv2*.so")
    _relink(opencv, folder.glob("av.libs/*"))
    # SciPy's OpenBLAS has the same functions as OpenCV's, each with a prefix.
    [own], [shared] = folder.glob("opencv*.libs/*openblas*"), folder.glob("scipy.libs/*openblas*")
    _redirect(opencv, own, lambda name: f"scipy_{name}")
    _output(_PATCHELF, "--add-needed", shared.name, opencv)
    # eyesign writes only H.264. x265 must stay even so, since importing PyAV calls it.
    [codecs], [encoder] = folder.glob("av.libs/libavcodec*"), folder.glob("av.libs/libSvtAv1Enc*")
    _redirect(codecs, encoder, lambda _: "abort")
    # PyAV's copies of these are padded to megabytes. Qt needs the system's anyway.
    system = [Path("libxcb.so.1"), Path("libdrm.so.2"), *folder.glob("libxcb-*.so.?")]
    for library in folder.glob("av.libs/libav*"):
        _relink(library, system)
    _remove_unneeded(folder, binaries)
    [fortran] = folder.glob("numpy.libs/libgfortran*")
    for copy in list(folder.glob("scipy.libs/libgfortran*")):
        copy.unlink()
        copy.symlink_to(Path("..", fortran.relative_to(folder)))
