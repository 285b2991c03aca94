"""The computer's own battery."""

from pathlib import Path

import psutil

SUPPLIES = Path("/sys/class/power_supply")


def percent_left() -> float | None:
    """None unless the computer is running on it."""
    # Where Linux has no battery of its own, psutil reports that of a mouse or a keyboard.
    batteries = [*SUPPLIES.glob("BAT*"), *SUPPLIES.glob("*[Bb]attery*")]
    try:
        if batteries and all(map(_is_a_gadgets, batteries)):
            return None
        battery = psutil.sensors_battery()
    except OSError:
        # A gadget went to sleep while it was being read.
        return None
    return float(battery.percent) if battery and battery.power_plugged is False else None


def _is_a_gadgets(supply: Path) -> bool:
    scope = supply / "scope"
    return scope.exists() and scope.read_text().strip() == "Device"
