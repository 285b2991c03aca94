"""The pipeline from frames to episodes and gaps."""
