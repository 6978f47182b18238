import os

# Before NumPy loads: its threads only contend with those of the other test process.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")
