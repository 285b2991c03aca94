"""What the commands do and print when there is no window."""
