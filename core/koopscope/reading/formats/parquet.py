"""Parquet tables."""

import xarray as xr

from koopscope.reading.account import Account
from koopscope.reading.files import File
from koopscope.reading.tables.series import series_of
from koopscope.reading.tables.table import Table


def recognises(head: bytes, members: list[str]) -> bool:
    return head.startswith(b"PAR1")


def read(file: File, account: Account) -> list[xr.DataArray]:
    from pyarrow import parquet, types

    with file.path.open("rb") as stream:
        described = parquet.ParquetFile(stream)
        layout, fields = described.metadata, [field for field in described.schema_arrow if not field.type.num_fields]
        groups = [layout.row_group(index) for index in range(layout.num_row_groups)]
        rows = sum(group.num_rows for group in groups)
        widths = sum(max(field.type.byte_width, 8) if types.is_fixed_size_binary(field.type) else 8 for field in fields)
        file.admit(max(rows * widths, sum(group.total_byte_size for group in groups)), rows, "rows")
        # As categories, a long text that is stored once is also held once.
        names = [field.name for field in fields]
        frame = parquet.ParquetFile(stream, metadata=layout, read_dictionary=names).read(names).to_pandas()
    account.say("Format", "A Parquet table.")
    return series_of(Table.of(frame, file.name), account)
