"""Live watching: cameras, the watchdog, alarms, clips and notifications."""
