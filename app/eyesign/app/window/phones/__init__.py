"""Pairing, listing and following phones in the window."""
