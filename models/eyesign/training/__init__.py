"""Rebuilds the shipped models, or trains new ones. Needs the `train` extra."""
