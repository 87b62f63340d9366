"""The `koopscope` command."""

import sys
from importlib.metadata import version

import cyclopts

import koopscope as ks
from koopscope_dashboard.commands.analyse import analyse
from koopscope_dashboard.commands.forecast import forecast
from koopscope_dashboard.commands.listing import list_options
from koopscope_dashboard.commands.prepare import prepare
from koopscope_dashboard.commands.serve import serve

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


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, exit_on_error=False, print_error=False, result_action="return_value")
    except (ks.DataError, cyclopts.CycloptsError) as error:
        print(f"koopscope: {error}", file=sys.stderr)
        sys.exit(2)
