"""Labelled videos, and the scoring of a detector against them."""
