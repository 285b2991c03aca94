"""Writes the log in forms that other programs open."""
