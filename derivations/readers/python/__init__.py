"""From a NumPy or PyTorch function to terms, by running it on arrays of symbolic size.

0. `tracing` is the way in.
1. `isolating`: a copy of the function, which can reach nothing but what is traced.
2. `arrays`: what it then handles in place of arrays, with their aliasing.
3. `operations`: the one table of what NumPy, SciPy and PyTorch may be asked to do.
4. `tensors`: the values, entry by entry. `tape` keeps what the run found on the way.
"""
