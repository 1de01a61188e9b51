"""The `volery` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Run the command line in `sys.argv`, and return its exit code."""
    # Python's handler would hold Ctrl-C back until the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
