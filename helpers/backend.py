"""Plain Keras, set to run on JAX in float32 whatever the learner's own settings name."""

import gc
import warnings

from helpers.progress import progress

__all__ = ["jax", "keras"]

with progress(quiet_seconds=0) as report:
    report("Loading JAX, the library under Keras…")
    try:
        import jax
    except (ImportError, OSError, RuntimeError) as error:
        raise ImportError(
            f"JAX, which Keras needs here, could not be loaded ({error}). On Windows, install the "
            "Microsoft Visual C++ Redistributable (x64) and restart the kernel. On an Intel Mac, "
            "Windows on Arm or a processor without AVX, JAX does not run: use another computer "
            "or a hosted JupyterLab."
        ) from error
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
# Otherwise each full garbage collection walks all of Keras and JAX, and a drag stutters.
gc.freeze()
