"""CPU time, with that of programs which outlive a task and so are not yet counted as children."""

import os
import time

_reported = 0.0


def report_seconds(seconds: float) -> None:
    global _reported
    _reported += seconds


def reported_seconds() -> float:
    return _reported


def cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system + _reported
