"""Trains the strong-eye-closure detector and exports it."""
