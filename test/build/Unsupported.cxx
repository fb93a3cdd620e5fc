// SPDX-License-Identifier: Apache-2.0
#include "itkCudaGradientImageFilter.h"

// With the defaults this compiles; each test changes one of them.
#ifndef PIXEL
#  define PIXEL short
#endif
#ifndef DIMENSION
#  define DIMENSION 2
#endif
#ifndef OUTPUT
#  define OUTPUT float
#endif

static_assert(std::is_polymorphic_v<itk::CudaGradientImageFilter<itk::Image<PIXEL, DIMENSION>, float, OUTPUT>>);
