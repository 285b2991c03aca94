"""The parent unit: a web page for paired phones, and the server behind it."""
