"""The SQLite journal. The detector's output and people's verdicts are kept apart in it."""
