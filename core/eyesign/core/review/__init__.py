"""Looking back: analysis of files, playback, verdicts, history and teaching's examples."""
