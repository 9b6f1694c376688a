"""Turns a request to stop into an exception, so that no half-written file stays behind."""

import math
import signal
import time

_GRACE = 1.0
"""Seconds after a signal in which another is ignored, since it would interrupt the cleaning up."""


class Terminated(KeyboardInterrupt):
    """The process was told to end, or its terminal has closed."""


def unwind_on_signals() -> None:
    """From now on, SIGTERM and SIGHUP raise `Terminated`, and Ctrl-C `KeyboardInterrupt`."""
    last = -math.inf

    def unwind(number: int, frame: object) -> None:
        nonlocal last
        if time.monotonic() > last + _GRACE:
            last = time.monotonic()
            raise KeyboardInterrupt if number == signal.SIGINT else Terminated

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP.
        if number and signal.getsignal(number) != signal.SIG_IGN:  # As under `nohup`.
            signal.signal(number, unwind)
