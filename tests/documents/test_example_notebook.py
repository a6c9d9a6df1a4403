"""The manual's notebook, run in a real kernel."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

PATH = Path(__file__).parents[2] / "docs" / "least-squares.ipynb"


def test_it_runs_and_everything_shows_itself(tmp_path):
    notebook = nbformat.read(PATH, as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    results = [
        out.data for cell in notebook.cells for out in cell.get("outputs", []) if "data" in out
    ]

    def shown(kind):
        return [data[kind] for data in results if kind in data]

    assert len(shown("image/png")) == 4
    assert len(shown("text/latex")) == 3
    closed, short, line, converged = shown("text/html")
    assert "4.21509615755" in closed
    assert "4.15809376382" in short and "not converged" in short
    assert "4.06200007574" in line
    assert "4.06200007574" in converged and "not converged" not in converged
    normal, simple, slip, mended = shown("text/markdown")
    assert "## Results" in normal and "## Results" in simple
    assert "refuted" in slip
    assert "proved" in mended
