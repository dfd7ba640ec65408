"""What breakpoint() calls in a replayed task. pdb talks to the terminal, since stdin and stdout carry records."""

import os
import pdb  # noqa: T100
import sys
import threading
import time


def _report_for_ever() -> None:
    """A task that waits for its user must not time out."""
    while True:
        os.write(2, b"reporter:status:debugging\n")
        time.sleep(0.5)


_debugger = pdb.Pdb(stdin=open("/dev/tty"), stdout=open("/dev/tty", "w"))  # noqa: SIM115
threading.Thread(target=_report_for_ever, daemon=True).start()


def set_trace(*_: object, **__: object) -> None:
    _debugger.set_trace(sys._getframe(1))
