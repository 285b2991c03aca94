"""The two clocks of live watching."""

import sys
import time


class Clock:
    def now(self) -> float:
        """Seconds that never jump when the clock is set, and go on counting through sleep."""
        if sys.platform == "linux":
            return time.clock_gettime(time.CLOCK_BOOTTIME)
        elif sys.platform == "darwin":  # noqa: RET505
            return time.clock_gettime(time.CLOCK_MONOTONIC)
        else:
            return time.monotonic()

    def wall(self) -> float:
        return time.time()
