"""Rendered heads: a 3D rig, its skin and wrinkles, lights, and things in front of the face."""
