"""The entry point. It imports only the chosen command's module, so Qt and torch load only when they are used."""

import gc
import importlib
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from toxoscope.cli.exit_status import ExitStatus
from toxoscope.cli.parser import build_parser
from toxoscope.cli.signals import handle_stop_signals
from toxoscope.core.errors import describe_error

# Fields are screened in parallel, and these libraries' own threads spin on their cores after each small operation.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # read when NumPy is imported
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")

_COMMAND_MODULES = {
    "screen": "toxoscope.cli.commands.screen",
    "export": "toxoscope.cli.commands.export",
    "adapt": "toxoscope.cli.commands.adapt",
    "train": "toxoscope.cli.commands.train",
    "evaluate": "toxoscope.cli.commands.evaluate",
    "experiments": "toxoscope.cli.commands.experiments",
    "doctor": "toxoscope.cli.commands.doctor",
}


def _import_module(name: str) -> ModuleType:
    """Import module `name` and freeze its objects, which the garbage collector would otherwise scan repeatedly."""
    gc.disable()
    try:
        return importlib.import_module(name)
    finally:
        gc.freeze()
        gc.enable()


def _is_window_call(arguments: Sequence[str]) -> bool:
    """Return whether `arguments` are paths to open. A mistyped command is neither a command nor an existing path."""
    if not arguments:
        return True
    first = arguments[0]
    if first in _COMMAND_MODULES or any(argument.startswith("-") for argument in arguments):
        return False
    return Path(first).stem != first or Path(first).exists()


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv` (default: `sys.argv[1:]`), or open the window, and return the exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    if _is_window_call(arguments):
        return int(_import_module("toxoscope.gui.app").run([Path(argument) for argument in arguments]))

    args = build_parser().parse_args(arguments)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("tifffile").setLevel(logging.CRITICAL)  # Its errors are reported as UnreadableImageError.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with handle_stop_signals(signal.default_int_handler):  # SIGTERM too unwinds and removes temporary files.
            return int(_import_module(_COMMAND_MODULES[args.command]).run(args))
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return ExitStatus.INTERRUPTED
    except Exception as error:
        if (message := describe_error(error)) is None:
            raise
        print(f"toxoscope: {message}", file=sys.stderr)
        return ExitStatus.USAGE_ERROR
