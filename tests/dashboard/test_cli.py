import json
import socket
import subprocess
import sys

import numpy as np
import pytest
import xarray as xr

from koopscope_dashboard.cli import main


@pytest.fixture
def run(capsys):
    def run(line):
        main(line.split())
        return capsys.readouterr().out

    return run


def test_json_has_the_promised_fields(run):
    result = json.loads(run("analyse Rotation --angle 0.5 --count 2000 --size 6 --json"))
    assert [result[name] for name in ("samples", "variables", "dt", "time_unit")] == [2000, 1, 1, "step"]
    first, last = result["eigenpairs"][0], result["eigenpairs"][-1]
    assert (first["re"], abs(first["im"]), first["period"]) == pytest.approx((np.cos(0.5), np.sin(0.5), 4 * np.pi))
    assert first["verified"] is True and first["residual"] < 1e-9 and 0 < first["energy"] < 1
    assert (last["verdict"], last["frequency"], last["period"]) == ("trivial", 0, None)


def test_the_table_says_which_dictionary_was_used(run):
    printed = run("analyse duffing --damping 0.3 --dictionary polynomials --size 20 --count 2000")
    assert "(simulated): 20 polynomials" in printed and "verdict" in printed and "unverified" in printed


def test_netcdf_output_holds_eigenpairs_and_maps(run, tmp_path):
    run(f"analyse simulated-arctic --delays 12 --out {tmp_path}/result.nc")
    with xr.open_dataset(tmp_path / "result.nc") as result:
        assert result["period"][0] == pytest.approx(12, rel=0.01) and result["verified"][0]
        assert result["mode_re"].dims == ("mapped_mode", "y", "x") and "simulated" in result.attrs["source"]
    assert [path.name for path in tmp_path.iterdir()] == ["result.nc"]


def test_a_terminal_gets_a_progress_bar_beside_clean_json(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(["analyse", "lorenz", "--count=600", "--dictionary=delays", "--size=5", "--json"])
    printed, errors = capsys.readouterr()
    assert json.loads(printed)["variables"] == 3 and "Measuring the noise floor" in errors


def test_files_are_written_though_nobody_reads_the_table(tmp_path):
    words = ["analyse", "rotation", "--count=500", "--out", tmp_path / "table.csv"]
    with subprocess.Popen([sys.executable, "-m", "koopscope_dashboard", *words], stdout=subprocess.PIPE) as command:
        command.stdout.close()
    assert "verified" in (tmp_path / "table.csv").read_text()


def test_list_names_sources_and_their_options(run):
    assert {"duffing", "--damping", "cavity-13000", "kernel"} <= set(run("list").split())


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("analyse nothing", "Choose from: duffing"),
        ("analyse duffing --damping much", "damping must be a number"),
        ("analyse duffing --damping -1", "at least 0"),
        ("analyse duffing --size 2.5", "whole number"),
        ("analyse duffing --rho 3", "There are: "),
        ("analyse duffing --variable q", "Choose from: x, y"),
        ("analyse duffing --dictionary delays", "at most 3 delays"),
        ("analyse duffing --size 500000", "would fit"),
        ("analyse duffing --count 0", "count"),
        ("analyse duffing --out missing/result.nc", "does not exist"),
        ("analyse", "SOURCE"),
    ],
)
def test_bad_input_is_one_message_and_status_2(capsys, line, words):
    with pytest.raises(SystemExit) as stop:
        main(line.split())
    printed = capsys.readouterr()
    assert stop.value.code == 2 and printed.out == "" and words in printed.err


def test_a_busy_port_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SystemExit):
        main(["--port", str(taken.getsockname()[1]), "--no-browser"])
    assert "Choose another with --port" in capsys.readouterr().err


def test_the_core_and_the_analyse_command_import_no_plotting():
    script = "import sys, koopscope_dashboard.cli; print(sorted({'panel', 'bokeh', 'holoviews'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


@pytest.mark.usefixtures("real_records")
def test_real_records(run):
    ecg = json.loads(run("analyse ecg --json"))
    beat = next(pair for pair in ecg["eigenpairs"] if pair["harmonic"] == 1)
    assert (ecg["samples"], ecg["variables"], ecg["time_unit"]) == (45_000, 2, "s")
    assert beat["period"] == pytest.approx(0.83, abs=0.01)
    assert beat["verified"] == (beat["residual"] < beat["noise_floor"] / 2)
    first = run("analyse cavity-13000").splitlines()[4].split()
    assert (first[2], round(float(first[4]), 3)) == ("verified", 1.004)
