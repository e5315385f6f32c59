"""What the scripts share: their options, their one-line errors and their exit statuses."""

from __future__ import annotations

import argparse
import os
import signal
import sys
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NoReturn

from .units import printable

ROOT = Path(__file__).resolve().parents[2]  # of the checkout, or PREFIX/share/laurentia

EXIT_OK, EXIT_FAILED_CHECK, EXIT_USAGE, EXIT_RESOURCES = range(4)


class InputError(Exception):
    """Bad usage or input. The message is one line that names the cause."""


class ResourceError(Exception):
    """The machine lacks something: disk space, memory or a library."""


class Stopped(BaseException):
    """A signal arrived. Its number is the one argument."""


def version() -> str:
    return (ROOT / "VERSION").read_text().strip()


class Parser(argparse.ArgumentParser):
    """`examples` has one command a line, without the script's name."""

    def __init__(self, description: str, examples: str) -> None:
        lines = "".join(f"\n  %(prog)s {line.strip()}" for line in examples.strip().splitlines())
        super().__init__(
            description=description,
            epilog="examples:" + lines,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        self.add_argument("--version", action="version", version=f"%(prog)s (Laurentia) {version()}")

    def add_list(self, option: str, help_text: str, known: Collection[str] = ()) -> None:
        def split(text: str) -> list[str]:
            names = text.split(",")
            if unknown := [name for name in names if known and name not in known]:
                raise argparse.ArgumentTypeError(f'"{unknown[0]}" is not one of {", ".join(known)}')
            return names

        self.add_argument(option, type=split, action="extend", metavar="A,B", help=help_text)

    def add_selection(self) -> None:
        for what in ("benchmark", "case", "variant"):
            self.add_list(f"--{what}", f"only these {what}s")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see --help)")


def tell(message: str) -> None:
    print(f"{Path(sys.argv[0]).name}: {printable(message)}", file=sys.stderr)


def show(text: str) -> None:
    """Unbuffered, so that a full disk or a closed pipe is known before the exit status is."""
    data = text.encode(errors="replace")
    try:
        while data:
            data = data[os.write(1, data) :]
    except BrokenPipeError:
        raise Stopped(signal.SIGPIPE) from None
    except OSError as error:
        raise ResourceError(f"cannot write standard output: {error.strerror}") from None


def _stop(number: int, _frame: object) -> NoReturn:
    raise Stopped(number)


def run_script(main: Callable[[], int]) -> NoReturn:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    try:
        sys.exit(main())
    except InputError as error:
        tell(str(error))
        sys.exit(EXIT_USAGE)
    except (ResourceError, OSError, MemoryError) as error:
        tell(str(error) or "out of memory")
        sys.exit(EXIT_RESOURCES)
    except Stopped as stopped:
        # Dying by the signal, now that the clean-up is done, stops a calling shell's loop too.
        signal.signal(stopped.args[0], signal.SIG_DFL)
        signal.raise_signal(stopped.args[0])
        sys.exit(128 + stopped.args[0])
