import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from driving import Visitor, serving


def test_the_wheel_serves_the_dashboard_outside_the_checkout(browser, tmp_path):
    (wheel,) = WheelBuilder(str(Path(__file__).parents[2])).build(directory=str(tmp_path), versions=["standard"])
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    packages = ["koopscope", "koopscope_assets", "koopscope_dashboard"]
    assert sorted(path.name for path in site.iterdir() if path.suffix != ".dist-info") == packages
    script = "import koopscope_assets; print(koopscope_assets.__file__)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=site, text=True).startswith(str(site))

    with serving(PYTHONPATH=str(site)) as (url, logged):
        visitor = Visitor(browser, url).open()
        assert "Duffing" in visitor.headline() and visitor.column("plane spectrum", "x")
        assert visitor.complaints == [] and "Traceback" not in logged()
