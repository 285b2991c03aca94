"""The face trackers that `--tracker` chooses between."""
