import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import HOIST

import trunnion

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("example", sorted(ROOT.glob("python/examples/*.py")), ids=lambda path: path.stem)
def test_an_example_reaches_its_result(example: Path, tmp_path: Path) -> None:
    subprocess.run([sys.executable, example], check=True, cwd=tmp_path)


def test_the_code_in_the_guide_runs(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hoist.ron").write_text(HOIST)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/guide/python.md").read_text("utf-8"), re.DOTALL)
    exec("".join(block for block in blocks if "connect()" not in block), {})
    assert doctest.testmod(trunnion) == (0, 4)


def test_the_stubs_match_the_module() -> None:
    stubtest = [sys.executable, "-m", "mypy.stubtest", "trunnion._core"]
    subprocess.run(stubtest, check=True, cwd=ROOT / "python")


def test_every_public_name_has_a_docstring() -> None:
    classes = [trunnion.Scene, trunnion.Simulation, trunnion.Window]
    members = [getattr(it, name) for it in classes for name in dir(it) if not name.startswith("_")]
    items = [getattr(trunnion, name) for name in trunnion.__all__]
    assert [it for it in items + members if not it.__doc__] == []


def test_without_a_window_connecting_says_so(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    with pytest.raises(ConnectionError, match="no window"):
        trunnion.connect()
