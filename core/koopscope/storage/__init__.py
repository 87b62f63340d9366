"""Results as files: NetCDF that reopens, and CSV."""

from koopscope.storage.files import require_free, writing
from koopscope.storage.netcdf import is_result, load, save
from koopscope.storage.tables import tables, write_csv

__all__ = ["is_result", "load", "require_free", "save", "tables", "write_csv", "writing"]
