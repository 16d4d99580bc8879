"""Every notebook runs, with the claims that it asserts, and is committed as its source has it."""

import inspect
import runpy
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest

from svmqp import descent, dual, kkt, primal, smo, svr

build = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "notebooks" / "build.py")))
each_notebook = pytest.mark.parametrize("source", build.SOURCES, ids=lambda source: source.stem)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@each_notebook
def test_it_runs(source):
    assert "assert " in source.read_text("utf-8")
    assert any("image/png" in output.get("data", {}) for output in outputs(build.run(build.read(source))))


@each_notebook
def test_the_committed_notebook_matches_its_source(source):
    committed = nbformat.read(build.built(source), 4)
    cells = [[(c.id, c.cell_type, c.source) for c in notebook.cells] for notebook in (committed, build.read(source))]
    assert cells[0] == cells[1], "run python notebooks/build.py"
    assert all(cell.execution_count for cell in committed.cells if cell.cell_type == "code")
    assert not [output for output in outputs(committed) if output.get("name") == "stderr"]


@pytest.mark.parametrize(
    "source", [source for source in build.SOURCES if "getsource" in source.read_text("utf-8")], ids=lambda s: s.stem
)
def test_the_source_that_a_notebook_shows_is_todays(source):
    lessons = (descent, dual, kkt, primal, smo, svr)
    functions = [function for lesson in lessons for _, function in inspect.getmembers(lesson, inspect.isfunction)]
    cells = nbformat.read(build.built(source), 4).cells
    listings = [cell for cell in cells if "```python" in cell.source and "getsource" in cell.source]
    assert listings
    for cell in listings:
        stale = cell.outputs[0].data["text/markdown"].removeprefix("```python").removesuffix("```")
        for function in functions:
            stale = stale.replace(inspect.getsource(function), "")
        assert not stale.strip(), f"run python notebooks/build.py {source.stem[:2]}"


def test_the_index_lists_every_notebook():
    index = (build.FOLDER / "README.md").read_text("utf-8")
    names = [build.built(source).name for source in build.SOURCES]
    assert sorted(path.name for path in build.FOLDER.glob("*.ipynb")) == names
    assert [name for name in names if f"({name})" not in index] == []
