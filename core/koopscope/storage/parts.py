"""Neither NetCDF nor CSV has complex numbers, so they are stored as two real variables."""

import xarray as xr


def split(result: xr.Dataset) -> xr.Dataset:
    for name in [str(name) for name, variable in result.variables.items() if variable.dtype.kind == "c"]:
        variable, (re, im) = result[name].variable, _names(name)
        result = result.drop_vars(name).assign({re: variable.real, im: variable.imag})
    return result


def join(stored: xr.Dataset) -> xr.Dataset:
    wholes = ["eigenvalue", "map", *(str(name).removesuffix("_re") for name in stored if str(name).endswith("_re"))]
    for name in wholes:
        re, im = _names(name)
        if re in stored.data_vars and im in stored.data_vars:
            whole = stored[re].variable.copy(data=stored[re].values + 1j * stored[im].values)
            stored = stored.drop_vars([re, im]).assign({name: whole})
    return stored


def _names(name: str) -> tuple[str, str]:
    return {"eigenvalue": ("re", "im"), "map": ("mode_re", "mode_im")}.get(name, (f"{name}_re", f"{name}_im"))
