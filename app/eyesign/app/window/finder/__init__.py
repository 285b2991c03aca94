"""The dialog that finds a network camera and logs in to it."""
