"""The main job: the library's proofs, the cross-checks of its solvers, and their figures."""
