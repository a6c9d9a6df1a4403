"""The pages in docs/library are those that the library exports."""

from pathlib import Path

from click.testing import CliRunner

from derivations import library
from derivations.cli import main

FOLDER = Path(__file__).parents[2] / "docs" / "library"


def test_the_pages_are_the_librarys_and_up_to_date():
    result = CliRunner().invoke(main, ["export", "--format", "md", "--out", str(FOLDER), "--check"])
    assert result.exit_code == 0, f"{result.output}Run `make generate`."
    assert {path.stem for path in FOLDER.iterdir()} == set(library.NAMES)
