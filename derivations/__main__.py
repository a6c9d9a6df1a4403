"""`python -m derivations`"""

from derivations.cli import main

main(prog_name="derivations")
