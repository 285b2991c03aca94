"""Finds one person's face in frames, follows it and crops the eyes."""
