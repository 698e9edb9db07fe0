"""Support code for the Neuron Lessons notebooks."""

import os

# Keras and JAX read these when they are first imported, in preference to the learner's settings.
os.environ["KERAS_BACKEND"] = "jax"
os.environ["JAX_PLATFORMS"] = "cpu"
