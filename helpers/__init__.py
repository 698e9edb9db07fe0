"""Support code for the Neuron Lessons notebooks: a core, four instruments, and the exercises.

The core is data sets (`data`, `planes`, `digits`, `towns`, `gpt2`) and one look for each role in
a picture (`plots`, `pictures`, `luck`, `pad`). The instruments are:

- Panels (`sliders`, `drawing`): controls and the pointer, bound to a figure that redraws in place.
- Training (`training`): a Keras model's own update, compiled into one loop, for one seed or many.
- The lab (`lab`, `formula`, `scaling`): a network that can be changed while it learns.
- Own data (`tables`, `picker`, `fitting`, `takeaway`): from a file to columns, a fit and a folder.

`exercises` has the checks, and one module for each chapter.
"""

import os

# Keras and JAX read these when they are first imported, in preference to the learner's settings.
os.environ["KERAS_BACKEND"] = "jax"
os.environ["JAX_PLATFORMS"] = "cpu"
os.environ["JAX_ENABLE_X64"] = "0"

# Let XLA turn a small network's whole training loop into one kernel: several times faster.
# XLA keeps only the last of a repeated flag, so ours joins the user's own list if there is one.
_EXTRA = "--xla_backend_extra_options="
_SMALL_LOOP = "xla_cpu_small_while_loop_byte_threshold"
_flags = os.environ.get("XLA_FLAGS", "")
if _SMALL_LOOP not in _flags:
    _ours = f"{_EXTRA}{_SMALL_LOOP}=262144"
    _flags = _flags.replace(_EXTRA, f"{_ours},") if _EXTRA in _flags else f"{_flags} {_ours}"
    os.environ["XLA_FLAGS"] = _flags.strip()
