"""Tracks made-up footage once. Delete the cache after changing how faces are followed."""

import pickle
import zlib

from eyesign.core.types import Target


def tracked(cache, name, pipeline, frames, target=None):
    """`frames` is called only if need be."""
    path = cache / f"made-up-{zlib.crc32(repr(pipeline.crop).encode()):08x}" / f"{name}.pickle"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(list(pipeline.track(frames(), target or Target()))))
    return pickle.loads(path.read_bytes())
