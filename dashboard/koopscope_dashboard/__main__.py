"""The process of the `koopscope` command."""

import atexit
import gc


def run() -> None:
    # Nothing that loads is garbage. Searching it, now and again at exit, would take a quarter of a short command.
    gc.disable()
    from koopscope_dashboard.cli import main

    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)
    main()


if __name__ == "__main__":
    run()
