"""Time and memory. Rivals take turns in one run, so that a busy machine slows them alike."""

import time
import tracemalloc
from timeit import Timer


def best_seconds(*functions, rounds=5, number=1):
    """The least processor time for one call of each function, after a call to warm it up."""
    timers = [Timer(function, timer=time.process_time) for function in functions]
    for function in functions:
        function()
    laps = [[timer.timeit(number) / number for timer in timers] for _ in range(rounds)]
    return [min(times) for times in zip(*laps, strict=True)]


def peak_bytes(function, *arguments):
    """The most memory that Python and NumPy hold at once during a call."""
    tracemalloc.start()
    function(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
