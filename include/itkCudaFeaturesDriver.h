// SPDX-License-Identifier: Apache-2.0
// A released path. Nothing behind it is meant for users.
#include "itkCudaFeatures/detail/Driver.h"
