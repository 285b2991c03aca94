"""Live watching: sources, feeds, the watchdog, alarms, clips and notifications."""
