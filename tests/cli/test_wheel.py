"""The built package works away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

from support import ROOT


def test_a_wheel_holds_one_package_that_runs_to_pdf(tmp_path, pango):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in ("engine", "templates", "specs"):
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, source)
    packaged = {
        path.relative_to(source).as_posix().removeprefix("engine/")
        for path in source.glob("*/**/*")
        if path.is_file()
    }
    build = "from setuptools.build_meta import build_wheel; build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
        names = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert names == {f"replicheck/{name}" for name in packaged}

    launch = "import replicheck.cli.app as app; print(app.__file__); app.main()"
    for arguments in (["init"], ["run", "replication.yaml", "--format", "pdf"]):
        ran = subprocess.run(
            [sys.executable, "-c", launch, *arguments],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(site)},
            capture_output=True,
            text=True,
            check=True,
        )
        assert ran.stdout.startswith(str(site))
    assert (tmp_path / "reports" / "replication.prereg.pdf").read_bytes().startswith(b"%PDF")
