"""Video in, episodes out, and their journal. Nothing here needs a window or a model runtime."""
