"""Clocks, dates, folders, safe writes and threads. It knows nothing of faces."""
