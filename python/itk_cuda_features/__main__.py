# SPDX-License-Identifier: Apache-2.0
"""`python -m itk_cuda_features` is the program itk-cuda-features."""

from .cli.main import main

main()
