"""Kernels k(x, z) = φ(x)·φ(z), and the ways to build new ones from old.

Each formula is written once, and runs on floats and on exact arrays alike.
"""

from svmqp.kernels.base import Function, Kernel, KernelLike, Precision, as_kernel
from svmqp.kernels.features import Features
from svmqp.kernels.inner import Linear, Polynomial, Sigmoid
from svmqp.kernels.named import KERNELS, by_name, name_of, parameters_of, with_parameters
from svmqp.kernels.precomputed import Precomputed
from svmqp.kernels.radial import RBF, Laplacian, Radial

__all__ = [
    "KERNELS",
    "RBF",
    "Features",
    "Function",
    "Kernel",
    "KernelLike",
    "Laplacian",
    "Linear",
    "Polynomial",
    "Precision",
    "Precomputed",
    "Radial",
    "Sigmoid",
    "as_kernel",
    "by_name",
    "name_of",
    "parameters_of",
    "with_parameters",
]
