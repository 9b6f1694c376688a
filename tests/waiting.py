"""Waits for what another process does, however long a busy machine takes over it."""

import time


def eventually(probe, patience=120):
    """What `probe` gives, once that is true. The patience is for a machine that is very busy."""
    end = time.monotonic() + patience
    while not (result := probe()):
        assert time.monotonic() < end, f"{probe} never came true"
        time.sleep(0.05)
    return result
