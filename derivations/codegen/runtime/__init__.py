"""What solvers call. Each solver's source holds a copy of the definitions that it uses."""
