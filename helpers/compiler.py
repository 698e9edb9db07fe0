"""JAX without Keras, which takes several times as long to import."""

import gc
from typing import Any

from helpers.progress import progress

__all__ = ["COMPILER_OPTIONS", "jax"]

with progress(quiet_seconds=0) as report:
    report("Loading JAX, the library that does the training…")
    try:
        import jax
    except (ImportError, OSError, RuntimeError) as error:
        raise ImportError(
            f"JAX, which training needs, could not be loaded ({error}). On Windows, install the "
            "Microsoft Visual C++ Redistributable (x64) and restart the kernel. On an Intel Mac, "
            "Windows on Arm or a processor without AVX, JAX does not run: use another computer "
            "or a hosted JupyterLab."
        ) from error

# These halve the wait for the compiler. Small networks run as fast, large ones half as fast.
COMPILER_OPTIONS: dict[str, Any] = {"xla_backend_optimization_level": 1}
if jax.__version_info__ < (0, 11):
    COMPILER_OPTIONS["xla_cpu_use_fusion_emitters"] = False
    # A library call for a small matrix product costs more than the product.
    COMPILER_OPTIONS["xla_cpu_experimental_ynn_fusion_type"] = ""

# Otherwise each full garbage collection walks all of JAX, and a drag stutters.
gc.freeze()
