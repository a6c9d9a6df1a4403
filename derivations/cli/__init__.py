"""The `derivations` command. Each subcommand imports what it needs only when it runs."""

from __future__ import annotations

import gc
import io
import os
import sys

import click

from derivations.cli.check import check
from derivations.cli.derive import derive
from derivations.cli.explain import explain
from derivations.cli.export import export
from derivations.cli.prove import list_library, prove
from derivations.cli.report import report
from derivations.cli.terminal import complain


class _Commands(click.Group):
    """Turns every failure into one line and an exit status."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> object:
        gc.set_threshold(1_000_000)  # Proofs make millions of small tuples, and few cycles.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            complain("interrupted")
            ctx.exit(130)
        except Exception as error:
            if os.environ.get("DERIVATIONS_TRACEBACK"):
                raise
            ctx.exit(_complain_of(error))


def _complain_of(error: Exception) -> int:
    from derivations.record.steps import StepError
    from derivations.terms import DerivationsError

    if isinstance(error, DerivationsError):
        complain(str(error))
    elif isinstance(error, OSError):
        complain(f"{error.filename or 'the output'}: {str(error.strerror or error).lower()}")
    else:
        complain(f"internal error: {error!r}\nSet DERIVATIONS_TRACEBACK=1 to see where.")
    return 1 if isinstance(error, StepError) else 2


@click.group(
    cls=_Commands,
    commands=[check, explain, derive, prove, list_library, export, report],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="derivations", message="%(package)s %(version)s")
def main() -> None:
    """Derive it, prove every step for all n, print it, run it."""
