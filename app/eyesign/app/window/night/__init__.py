"""The Last night page."""
