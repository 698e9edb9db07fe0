"""Support code for the Neuron Lessons notebooks."""

import os

# Keras and JAX read these when they are first imported, in preference to the learner's settings.
os.environ["KERAS_BACKEND"] = "jax"
os.environ["JAX_PLATFORMS"] = "cpu"
os.environ["JAX_ENABLE_X64"] = "0"
# Let XLA turn a small network's whole training loop into one kernel: several times faster.
os.environ.setdefault(
    "XLA_FLAGS", "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=262144"
)
