"""The checks that every game must pass, ours and those of other packages alike."""

# numba's switches under which the checks run: with bounds checks, and quick to compile.
CHECKED_KERNELS = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "1", "NUMBA_LOOP_VECTORIZE": "0"}
