"""One table, saved in many ways, gives the same numbers or a message that names the cause."""

import re

import numpy as np
import pandas as pd
import pytest

import koopscope as ks
from koopscope.reading import Choices, inspect

DAYS = pd.date_range("2021-01-01", periods=60)
VALUES = np.c_[np.sin(np.arange(60)), 1500 + 900 * np.cos(np.arange(60))].round(2)
FRAME = pd.DataFrame({"date": DAYS, "site": "Nord-Öst", "level": VALUES[:, 0], "flow": VALUES[:, 1]})


def text(**options):
    return FRAME.to_csv(index=False, float_format=options.pop("float_format", "%.2f"), **options)


PLAIN = text()
HEADER, BODY = PLAIN.split("\n", 1)
SPELLINGS = {
    "semicolons and decimal commas": text(sep=";", decimal=","),
    "tabs and decimal commas": text(sep="\t", decimal=","),
    "spaces and decimal commas": text(sep=" ", decimal=","),
    "quoted decimal commas": text(decimal=","),
    "bars": text(sep="|"),
    "padding": PLAIN.replace(",", " ,  "),
    "thousands": text(float_format="{:,.2f}".format),
    "thousands points": text(sep=";", float_format="{:,.2f}".format).translate(str.maketrans(",.", ".,")),
    "brackets": re.sub(r",-([\d.]+)", r",(\1)", PLAIN),
    "true minus": PLAIN.replace(",-", ",−"),
    "windows": PLAIN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": PLAIN.replace("\n", "\r"),
    "utf-16": PLAIN.encode("utf-16"),
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "titles": "Gauge 7, 2021\n\nStation,12,,\nExported,2021-05-01,,\n" + PLAIN,
    "units": f"{HEADER}\nYYYY-MM-DD,-,m,m3/s\n{BODY}",
    "groups": f"Place,,Water,\n{PLAIN}",
    "commented header": f"# made by a logger\n# {PLAIN}",
    "comments and empty rows": PLAIN.replace("\n2021-02-01", "\n\n,,,\n# restarted, 5 s late\n2021-02-01") + ",,,\n",
    "windows with comments": PLAIN.replace("\n2021-02-01", "\n\n// paused\n2021-02-01").replace("\n", "\r\n"),
    "line break and empty row": PLAIN.replace("Nord-Öst", '"Nord\nÖst"', 1).replace("\n2021-02-01", "\n\n2021-02-01"),
    "totals and notes": PLAIN + "Total,,1.5,90000\nSource: the gauge\n",
    "trailing separators": PLAIN.replace("\n", ",\n"),
    "line break in a cell": PLAIN.replace("Nord-Öst", '"Nord\nÖst"', 1),
    "serial dates": FRAME.assign(date=44197 + np.arange(60)).to_csv(index=False),
    "unix time": FRAME.assign(date=1609459200 + 86400 * np.arange(60)).to_csv(index=False),
    **{
        spelling: text(date_format=spelling)
        for spelling in (
            *("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%Y/%m/%d", "%Y%m%d", "%d %b %Y", "%B %d, %Y", "%d-%b-%y"),
            *("%m/%d/%Y %I:%M %p", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d 02:00+02:00"),
        )
    },
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_table_reads_the_same(written, spelling):
    data = ks.read(written(SPELLINGS[spelling]))
    assert (data.layout.names, data.dt, data.time_unit) == (["level", "flow"], 1, "day")
    assert data.states == pytest.approx(VALUES) and np.array_equal(data.times, DAYS)


@pytest.mark.parametrize("separator", [",", " ", "\t", ";"])
@pytest.mark.parametrize("columns", [1, 3])
def test_a_table_with_no_header_loses_no_row_or_column(tmp_path, separator, columns):
    values = 1.01 ** np.arange(50.0)[:, None] * np.arange(1, columns + 1)
    np.savetxt(tmp_path / "bare.txt", values, delimiter=separator)
    assert ks.read(tmp_path / "bare.txt").states == pytest.approx(values)


def test_complex_text_and_a_lone_column_of_decimal_commas(tmp_path, written):
    np.savetxt(tmp_path / "complex.txt", turns := np.exp(1j * np.arange(40)).reshape(20, 2))
    assert ks.read(tmp_path / "complex.txt").states == pytest.approx(turns)
    assert ks.read(written(FRAME["level"].to_csv(index=False).replace(".", ","))).states == pytest.approx(VALUES[:, :1])


def test_a_row_of_nan_keeps_its_place_in_time(written):
    assert ks.read(written("x\n0\n1\nnan\n3\n\n4\n5\n6\n7\n8\n")).states[:, 0].tolist() == list(range(9))


@pytest.mark.parametrize(
    ("content", "words", "fix"),
    [
        (FRAME[:12].to_csv(index=False, date_format="%d/%m/%Y").replace("05/01", "06/02"), "month-first", "date_order"),
        ("a\tb\n" + "1,234\t5,678\n" * 9, "'1,234' could mark decimals or thousands", "decimal"),
        (PLAIN.replace("0.91", "about 0.91", 1), "line 4: 'about 0.91' in level is not a number", "missing"),
        (PLAIN.replace("2021-02-10", "2021-02-30"), "line 42: '2021-02-30' in date is not a date", "time_column"),
        (PLAIN.replace("\n2021-02-10", ",7\n2021-02-10"), "line 41: there are more cells", "separator"),
        (text(sep=" ").replace(" 0.91", "", 1), "line 4: there are fewer cells", "separator"),
        (PLAIN[:-12], "cut short", "header_row"),
        (HEADER, "no rows of numbers", "separator"),
    ],
    ids=range(8),
)
def test_what_is_ambiguous_or_wrong_is_named_with_a_choice_to_hand(written, content, words, fix):
    reading = inspect(written(content))
    assert reading.data is None and words in reading.problem and fix in reading.offered


@pytest.mark.parametrize("separator", [",", "   "])
@pytest.mark.parametrize("blemish", ["", "\n", "# paused\n", "0.0005,n/a,n/a\n"])
def test_a_large_file_reads_the_same_whether_or_not_its_middle_is_tidy(written, monkeypatch, blemish, separator):
    monkeypatch.setattr("koopscope.reading.tables.body.PIECE_BYTES", 2**17)
    monkeypatch.setattr("koopscope.reading.tables.body.CACHED_BYTES", 2**14)
    values = np.c_[np.arange(50_000) / 1000, np.random.default_rng(0).random((50_000, 2)).round(7)]
    lines = [f"{time},{a},{b}\n" for time, a, b in values.tolist()]
    if "n/a" in blemish:
        lines[25_000], blemish = "25.0,-,n/a\n", ""
        values[25_000] = values[[24_999, 25_001]].mean(axis=0)
    data = ks.read(
        written("".join(["A title\ntime,a,b\n", *lines[:25_000], blemish, *lines[25_000:]]).replace(",", separator))
    )
    assert np.allclose(data.states, values[:, 1:]) and (data.dt, data.layout.names) == (0.001, ["a", "b"])


@pytest.mark.parametrize("spelling", ["windows", "thousands", "comments and empty rows", "%Y-%m-%d 02:00+02:00"])
def test_both_parsers_agree(written, monkeypatch, spelling):
    strict = inspect(written(SPELLINGS[spelling]))
    monkeypatch.setattr("koopscope.reading.tables.body.WIDEST_FOR_ARROW", 0)
    lenient = inspect(written(SPELLINGS[spelling]))
    assert strict.values.identical(lenient.values) and strict.account == lenient.account


def rows_of(header, line, count=200):
    return "\n".join([header, *map(line, range(count))])


@pytest.mark.parametrize("blank", ["-1.#IND", "1.#QNAN", "#NA", "-nan", "?", "NULL"])
def test_a_missing_value_may_be_spelt_in_many_ways(written, blank):
    data = ks.read(written(rows_of("t,x", lambda row: f"{row},{blank if row == 150 else row / 2}")))
    assert np.array_equal(data.states[:, 0], np.arange(200) / 2)


def test_hexadecimal_codes_are_no_measurements(written):
    path = written(rows_of("t,x,checksum", lambda row: f"{row},{row % 7 / 2},{row * 37 % 255:#x}"))
    assert ks.read(path).layout.names == ["x"]


def test_a_word_among_zeros_and_ones_is_named(written):
    path = written(rows_of("t,x,valve", lambda row: f"{row},{row % 7 / 2},{'true' if row == 150 else row % 2}"))
    assert "line 152: 'true' in valve is not a number" in inspect(path).problem


def test_labels_that_look_like_blanks_tell_trials_apart(written):
    path = written(rows_of("t,x,run", lambda row: f"{row},{row % 7 / 2},{['none', 'ND', '-', '+'][row // 50]}"))
    assert ks.read(path).breaks.tolist() == [0, 50, 100, 150, 200]


def test_nanoseconds_are_kept(written):
    data = ks.read(written(rows_of("time,x", lambda row: f"2021-01-01 00:00:00.{15_625 * row:09},{row % 7}")))
    assert data.dt == pytest.approx(1 / 64_000) and np.array_equal(data.states[:, 0], np.arange(200) % 7)


def test_a_dash_is_no_unit_of_time(written):
    assert ks.read(written(rows_of("time,x\n-,m", lambda row: f"{row / 2},{row % 3}"))).time_unit == "time unit"


def test_names_stay_text_and_may_hold_commas(written):
    path = written(FRAME.rename(columns={"level": "<b>x</b>, {0}", "flow": "=1+1"}).to_csv(index=False))
    assert ks.read(path, "=1+1, <b>x</b>, {0}").layout.names == ["=1+1", "<b>x</b>, {0}"]
    assert "Choose from: <b>x</b>, {0}, =1+1" in inspect(path, "y").problem


def test_giving_back_what_was_used_changes_nothing(written):
    path = written(SPELLINGS["%d/%m/%Y"])
    first = inspect(path)
    again = ks.read(path, **first.used)
    assert np.array_equal(again.states, first.data.states) and np.array_equal(again.times, first.data.times)
    assert all(setting.label and setting.doc for setting in Choices.declared().values())


def test_the_step_and_its_unit_can_be_given():
    assert (weeks := ks.read(FRAME, time_unit="weeks")).dt == pytest.approx(1 / 7) and weeks.time_unit == "week"
    data = ks.read(FRAME, time_column="none", dt=0.25, time_unit="s", start=1, end=5)
    assert (data.dt, data.time_unit) == (0.25, "s") and np.array_equal(data.states, VALUES[4:21])
    assert np.array_equal(ks.read(FRAME, start="2021-01-20", end="2021-02").states, VALUES[19:59])
    assert type(ks.read(FRAME, dt=2).dt) is float
    assert "Widen the time range" in inspect(FRAME, start=2030).problem


@pytest.mark.parametrize("frequency", ["MS", "D"])
def test_mean_trend_and_season_are_removed_across_gaps(frequency):
    times = pd.date_range("2000", "2010", freq=frequency)
    years = np.arange(len(times)) / (12 if frequency == "MS" else 365.2425)
    season, trend = np.cos(2 * np.pi * years) + 0.3 * np.sin(4 * np.pi * years), 0.2 * years
    kept = (years < 3) | (years > 4.4)
    series = pd.Series(7 + season + trend, times)[kept]
    assert ks.read(series, remove="mean").states[:, 0] == pytest.approx(series - series.mean())
    assert np.ptp(ks.read(series, remove="season").states[:, 0] - trend[kept]) < 1e-9
    noise = 0.01 * np.random.default_rng(0).standard_normal(len(series))
    assert ks.read(series + noise, remove="trend-and-season").states[:, 0] == pytest.approx(noise, abs=0.012)
    assert np.polyfit(years[kept], ks.read(series, remove="trend").states[:, 0], 1) == pytest.approx([0, 0], abs=1e-9)
    assert "Set season" in inspect(series.to_numpy(), remove="season").problem


def test_local_days_keep_their_dates_across_a_change_of_clocks(written):
    days = pd.date_range("2020-03-01", periods=60)
    series = pd.Series(VALUES[:, 0], days.tz_localize("Europe/Berlin"))
    for source in (series, written(series.to_csv())):
        assert np.array_equal(ks.read(source).times, days)


def test_an_hour_of_the_day_is_neither_the_time_nor_a_variable():
    data = ks.read(pd.DataFrame({"hour": np.arange(60) % 24, "level": VALUES[:, 0]}))
    assert data.trajectories == 1 and np.array_equal(data.states, VALUES[:, :1])


def test_each_text_file_can_be_one_snapshot(tmp_path):
    maps = np.random.default_rng(0).random((12, 4, 5))
    for index, values in enumerate(maps):
        np.savetxt(tmp_path / f"frame{index}.txt", values)
    assert ks.read(tmp_path, orientation="files").states == pytest.approx(maps.reshape(12, -1))
