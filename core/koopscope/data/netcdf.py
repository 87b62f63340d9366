"""The NetCDF library is not thread-safe, so whoever reads or writes with it holds this lock."""

import threading

NETCDF_LOCK = threading.RLock()
