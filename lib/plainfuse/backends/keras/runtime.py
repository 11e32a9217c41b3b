"""Starts Keras. Every neural module takes it from here, so that threads and devices are set before first use."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from plainfuse.errors import InputError

_CPU_INFO = Path("/proc/cpuinfo")
_CPU_HAS_BFLOAT16 = _CPU_INFO.exists() and "avx512_bf16" in _CPU_INFO.read_text()

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")  # TensorFlow leaves it off without AVX-512, at half the speed
os.environ.setdefault("TF_ONEDNN_USE_SYSTEM_ALLOCATOR", "1")  # its own never gives memory back
# Otherwise the first process takes all of a GPU's memory.
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
# Spark sets OMP_NUM_THREADS to a task's cores, and TensorFlow would take every core of the machine.
if "OMP_NUM_THREADS" in os.environ:
    os.environ.setdefault("TF_NUM_INTRAOP_THREADS", os.environ["OMP_NUM_THREADS"])
    os.environ.setdefault("TF_NUM_INTEROP_THREADS", "1")


@contextmanager
def _silenced() -> Iterator[None]:
    """TensorFlow announces oneDNN as it loads, before it reads its own log level."""
    ours = os.dup(2)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(ours, 2)
        os.close(ours)


with _silenced():
    import keras
    from keras import ops

logging.getLogger("tensorflow").setLevel(logging.ERROR)  # it warns of each function that it traces again

__all__ = ["compiled", "cores", "has_fixed_shapes", "is_out_of_memory", "keras", "on_gpu", "ops", "precision"]
Tensor = Any


@cache
def _gpu_generations() -> list[float]:
    """Each GPU's compute capability."""
    if keras.backend.backend() == "jax":
        import jax

        return [float(each.compute_capability) for each in jax.devices() if each.platform == "gpu"]
    import tensorflow as tf

    details = map(tf.config.experimental.get_device_details, tf.config.list_physical_devices("GPU"))
    return [each.get("compute_capability", (0,))[0] for each in details]


def on_gpu() -> bool:
    return bool(_gpu_generations())


def has_fixed_shapes() -> bool:
    """Whether XLA compiles a function anew for each shape. On a CPU, one TensorFlow graph takes every shape."""
    return on_gpu() or keras.backend.backend() == "jax"


@cache
def cores() -> int:
    return int(os.environ.get("TF_NUM_INTRAOP_THREADS", 0)) or os.cpu_count() or 1


def precision(allows_integers: bool = False) -> str:
    """What matrices are multiplied in: the fastest that the device has instructions for. States stay in float32."""
    has_bfloat16 = min(_gpu_generations()) >= 8 if on_gpu() else _CPU_HAS_BFLOAT16
    takes_integers = allows_integers and not has_fixed_shapes()
    fastest = "int8" if takes_integers else "bfloat16" if has_bfloat16 else "float32"
    chosen = os.environ.get("PLAINFUSE_PRECISION") or fastest
    if chosen not in ("int8", "bfloat16", "float32"):
        raise InputError(f"PLAINFUSE_PRECISION must be int8, bfloat16 or float32, not {chosen!r}")
    return "float32" if chosen == "int8" and not takes_integers else chosen


def compiled(function: Callable[..., Any], network: keras.Model, xla: bool | None = None) -> Callable[..., Any]:
    """A function of arrays that reads this network's weights, compiled for the backend."""
    if keras.backend.backend() == "jax":
        return _compiled_by_jax(function, network)
    import tensorflow as tf

    if on_gpu() if xla is None else xla:
        return tf.function(function, jit_compile=True, autograph=False)
    graphs = cache(lambda specs: tf.function(function, input_signature=specs, autograph=False))
    return lambda *arrays: graphs(tuple(tf.TensorSpec([None] * each.ndim, each.dtype) for each in arrays))(*arrays)


def _compiled_by_jax(function: Callable[..., Any], network: keras.Model) -> Callable[..., Any]:
    import jax

    variables = network.variables

    @jax.jit
    def stateless(values: list[Tensor], *arrays: Tensor) -> Any:
        with keras.StatelessScope(list(zip(variables, values, strict=True))):
            return function(*arrays)

    return lambda *arrays: stateless([each.value for each in variables], *arrays)


def is_out_of_memory(error: BaseException) -> bool:
    """As NumPy, TensorFlow or JAX says it."""
    return type(error).__name__ in ("MemoryError", "ResourceExhaustedError") or "RESOURCE_EXHAUSTED" in str(error)
