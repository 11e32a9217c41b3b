"""Starts Keras. Every neural module takes it from here, so that threads and devices are set before first use."""

import logging
import os
from collections.abc import Callable
from functools import cache
from typing import Any

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
# Otherwise the first process takes all of a GPU's memory.
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
# Spark sets OMP_NUM_THREADS to a task's cores, and TensorFlow would take every core of the machine.
if "OMP_NUM_THREADS" in os.environ:
    os.environ.setdefault("TF_NUM_INTRAOP_THREADS", os.environ["OMP_NUM_THREADS"])
    os.environ.setdefault("TF_NUM_INTEROP_THREADS", "1")

import keras
from keras import ops

# It warns of the first few calls, each of a new length, before it traces one function for all lengths.
logging.getLogger("tensorflow").setLevel(logging.ERROR)

__all__ = ["compiled", "keras", "ops"]


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function as one TensorFlow graph for arrays of any size. Keras would trace it anew for several sizes."""
    if keras.backend.backend() != "tensorflow":
        return function
    import tensorflow as tf

    graphs = cache(lambda specs: tf.function(function, input_signature=specs, autograph=False))
    return lambda *arrays: graphs(tuple(tf.TensorSpec([None] * each.ndim, each.dtype) for each in arrays))(*arrays)
