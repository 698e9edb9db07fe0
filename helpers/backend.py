"""Plain Keras, set to run on JAX in float32 whatever the learner's own settings name."""

import gc
import warnings

from helpers.compiler import jax
from helpers.progress import progress

__all__ = ["jax", "keras"]

with progress(quiet_seconds=0) as report:
    report("Loading Keras, which takes a few seconds…")
    import keras

if keras.backend.backend() != "jax":
    raise ImportError(
        f"Keras is already running on {keras.backend.backend()}, and the lessons need JAX. "
        "Choose Kernel > Restart Kernel, then run the chapter from its first cell."
    )
keras.config.set_floatx("float32")
keras.config.set_dtype_policy("float32")
# On JAX 0.12, `fit` warns about whole-number data, which it handles correctly.
warnings.filterwarnings("ignore", "Explicitly requested dtype int64 requested in ShapeDtypeStruct")
gc.freeze()  # As after importing JAX.
