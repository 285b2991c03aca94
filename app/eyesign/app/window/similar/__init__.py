"""Find more like this: a grid of moments to answer with yes or no."""
