from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter, validators

import koopscope as ks
from koopscope.records import RECORDS
from koopscope_dashboard import analyses
from koopscope_dashboard.commands.arguments import Arguments, Flag
from koopscope_dashboard.hosting import gate, server
from koopscope_dashboard.hosting.venue import Venue
from koopscope_dashboard.recipes import Files, Source


def serve(
    *source: str,
    port: Annotated[int | None, Parameter(validator=validators.Number(gte=0, lte=65_535))] = None,
    no_browser: Flag = False,
    share: Flag = False,
    no_key: Flag = False,
    host_name: Annotated[list[str] | None, Parameter(negative="")] = None,
    lessons: Path | None = None,
    **settings: str,
) -> None:
    """Serve the dashboard, by default on 127.0.0.1.

    Parameters
    ----------
    source
        Files, a folder, equations, a system or a record to open with. With --share, visitors see it too.
    port
        The port; by default 5006, or a free one if that is busy.
    no_browser
        Only print the address.
    share
        Serve the local network, and print a link with a secret key.
    no_key
        With --share, let in anyone who can reach this machine.
    host_name
        A further name that visitors know this machine by.
    lessons
        A folder of your own lessons, served in place of the built-in ones.
    settings
        Options of the system, or for reading the files; `koopscope list` names them.
    """
    if no_key and not share:
        raise ks.DataError("--no-key goes with --share. Without that, only this machine is served.")
    if any(set(name) & set(":/*") for name in host_name or ()):
        raise ks.DataError("--host-name takes a bare name, such as laptop.example.org, with no port.")
    arguments = Arguments(settings)
    chosen = arguments.source(source) if source else None
    arguments.finish()
    if lessons is not None:
        from koopscope_dashboard.lessons.catalogue import catalogue

        catalogue(lessons)  # a mistake in one stops the start
    files = chosen and chosen.files and Files(chosen.files.paths, by_name_only=share)
    if chosen and files:
        analyses.opened(files, chosen.values)  # one that cannot be read at all is an error, before anything is served
    opening = tuple((name, str(value)) for name, value in _opening(chosen).items())
    secret = gate.new_secret() if share and not no_key else ""
    names = tuple(name.lower() for name in host_name or ())
    server.serve(port, not no_browser, Venue(opening, files, lessons, share, secret, names))


def _opening(source: Source | None) -> dict[str, Any]:
    if source is None:
        return {}
    page = "modes" if source.key in RECORDS and RECORDS[source.key].gridded else "spectrum"
    return {"page": "your-data" if source.files else page} | source.entries()
