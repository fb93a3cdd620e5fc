# SPDX-License-Identifier: Apache-2.0
"""The program itk-cuda-features, which runs the package's functions on files."""
