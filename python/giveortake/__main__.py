"""The giveortake command."""

import os
import signal
import sys

from . import _core


def main() -> None:
    # Python's own handlers would wait for the engine to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.exit(_core.main([os.fsencode(word) for word in sys.argv]))


if __name__ == "__main__":
    main()
