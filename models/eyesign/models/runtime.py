"""Opens ONNX graphs."""

from functools import lru_cache
from typing import Any

import onnxruntime


@lru_cache(8)
def session(graph: bytes) -> Any:
    """Return a session that runs on its caller's thread alone, and reports to nobody.

    It keeps no state, so every camera and file shares the one of the same graph.
    """
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # The head scores one window at a time. Knowing that folds away a fifth of its work.
    for name in ("embeddings batch", "inputs batch"):
        options.add_free_dimension_override_by_name(name, 1)
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
