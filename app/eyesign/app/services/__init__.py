"""What the window and the terminal share. Nothing here imports Qt."""
