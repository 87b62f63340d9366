from pathlib import Path

import koopscope as ks
from koopscope.records import RECORDS
from koopscope_dashboard.hosting.venue import Venue


def prepare(*records: str, lessons: Path | None = None) -> None:
    """Fetch the records, compile the numerical code and rehearse the lessons, so that later days need no internet.

    Parameters
    ----------
    records
        The records to fetch; by default all of them.
    lessons
        Rehearse this folder of lessons in place of the built-in ones.
    """
    from koopscope_dashboard.hosting import warming

    if unknown := [key for key in records if key not in RECORDS]:
        raise ks.DataError(f"There is no record called {unknown[0]!r}. Choose from: {', '.join(RECORDS)}.")
    failures = []
    for key in records or RECORDS:
        try:
            RECORDS[key].load()
            print(f"ready   {RECORDS[key].title}", flush=True)
        except ks.DataError as error:
            failures.append(str(error))
            print(f"failed  {RECORDS[key].title}", flush=True)
    for title, problems in warming.rehearse(Venue(lessons=lessons)):
        failures += problems
        print(f"{'failed' if problems else 'ready':8}{title}", flush=True)
    if failures:
        raise ks.DataError("\n".join(["Not everything is ready.", *dict.fromkeys(failures)]))
    print("Everything is ready. `koopscope --share` needs no internet now.")
