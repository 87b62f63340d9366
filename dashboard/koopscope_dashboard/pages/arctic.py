"""The source that the pages of maps open on."""

from koopscope.records import RECORDS

OBSERVED, SIMULATED = "sea-ice", "simulated-arctic"


def arctic() -> str:
    """The observed record, if that needs no download."""
    return OBSERVED if RECORDS[OBSERVED].at_hand() else SIMULATED
