"""The `submetric` program. It imports nothing until it can answer Ctrl-C."""

import sys


def main() -> None:
    try:
        from submetric_app.cli.ending import supervise

        supervise(_start)
    except KeyboardInterrupt:
        print("Interrupted before the command had started.", file=sys.stderr)
        sys.exit(130)


def _start() -> None:
    from submetric_app.cli.app import app

    app(args=None)  # the words of the command line, with no second supervisor
