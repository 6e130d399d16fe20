# SPDX-License-Identifier: GPL-2.0-only
"""The `dml` command. All but a few subcommands are those of the C++ program."""

import contextlib
import importlib
import io
import os
import signal
import sys

from .errors import Error

EXIT_FAILURE = 1
EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130

# Each module has `main(arguments) -> int`.
_PYTHON_COMMANDS = {
    "compare": "study.command",
    "reproduce": "study.experiment.command",
    "train": "learning.harmony.command",
    "report": "report.command",
    "examples": "examples",
}


# From a terminal that closes, a batch system, or a limit on CPU time.
_ENDING_SIGNALS = (
    signal.SIGHUP,
    signal.SIGQUIT,
    signal.SIGUSR1,
    signal.SIGUSR2,
    signal.SIGALRM,
    signal.SIGXCPU,
)


def _interrupt_on_signals() -> None:
    """So that they let the command clean up, as Ctrl-C does. What nohup ignores stays ignored."""
    free = [number for number in _ENDING_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]

    def interrupt(*_: object) -> None:
        # Some of them come again by themselves.
        for number in free:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in [*free, signal.SIGTERM]:
        signal.signal(number, interrupt)


def _dispatch(words: list[str]) -> int:
    name = words[0] if words else ""
    if name in ("run", "check") and "PYTHONHASHSEED" not in os.environ:
        # Or a plugin's sets of names would have another order in each run.
        os.execve(
            sys.executable,
            [sys.executable, *sys.orig_argv[1:]],
            {**os.environ, "PYTHONHASHSEED": "0"},
        )
    if name != "report":
        try:
            importlib.import_module(".native", __package__)
        except ImportError as error:
            raise Error(str(error)) from error
    if name in _PYTHON_COMMANDS:
        _interrupt_on_signals()
        module = importlib.import_module(f".{_PYTHON_COMMANDS[name]}", __package__)
        return int(module.main(words[1:]))

    from .core.plugins import PluginScope
    from .native import FOLDER, bindings

    if name == "plugin":
        os.execv(FOLDER / "bin" / "dml-plugin", [str(FOLDER / "bin" / "dml-plugin"), *words[1:]])
    with contextlib.closing(PluginScope()):
        try:
            return bindings.run_command([os.fsencode(word) for word in words])
        except SystemExit as error:
            print(f"dml: a plugin called sys.exit({error})", file=sys.stderr)
            return EXIT_FAILURE


def main() -> int:
    # A terminal that lacks a label's letters, or `±`, must not cost a sweep its tables.
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding != "utf-8":
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _dispatch(sys.argv[1:])
    except Error as error:
        print(f"dml: {error}", file=sys.stderr)
        return EXIT_BAD_INPUT
    except BrokenPipeError:
        # Or Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_FAILURE
    except KeyboardInterrupt:
        # The terminal may be gone.
        with contextlib.suppress(OSError):
            os.write(sys.stderr.fileno(), b"dml: interrupted\n")
        return EXIT_INTERRUPTED
