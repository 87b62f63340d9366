"""The `koopscope` command."""

import sys
from contextlib import nullcontext
from importlib.metadata import version
from typing import Annotated, Any

import cyclopts

import koopscope as ks
from koopscope.parallel import cluster
from koopscope_dashboard.commands.analyse import analyse
from koopscope_dashboard.commands.forecast import forecast
from koopscope_dashboard.commands.listing import list_options
from koopscope_dashboard.commands.prepare import prepare
from koopscope_dashboard.commands.serve import serve

QUIETLY: dict[str, Any] = {"exit_on_error": False, "print_error": False, "result_action": "return_value"}

app = cyclopts.App(
    name="koopscope",
    help="See which Koopman eigenvalues, modes and forecasts can be trusted. With no command, open the dashboard.",
    version=lambda: version("koopscope"),
)
app.default(serve)
app.command(analyse)
app.command(forecast)
app.command(prepare)
app.command(list_options, name="list")


@app.meta.default
def _with_cluster(
    *words: Annotated[str, cyclopts.Parameter(show=False, allow_leading_hyphen=True)],
    scheduler: Annotated[str | None, cyclopts.Parameter(help="A Dask scheduler's address, for large data.")] = None,
) -> None:
    with cluster(scheduler) if scheduler else nullcontext():
        app(words, **QUIETLY)


def main(arguments: list[str] | None = None) -> None:
    try:
        app.meta(arguments, **QUIETLY)
    except (ks.DataError, cyclopts.CycloptsError) as error:
        print(f"koopscope: {error}", file=sys.stderr)
        sys.exit(2)
