"""Train a compiled Keras model as `fit` would, but sooner, for one seed or for many."""

from helpers.training.many import Runs, train_many
from helpers.training.one import Run, retrainer, train, train_batches
from helpers.training.snapshots import predict

__all__ = ["Run", "Runs", "predict", "retrainer", "train", "train_batches", "train_many"]
