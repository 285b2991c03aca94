"""The detectors that `--detector` chooses between, and teaching."""
