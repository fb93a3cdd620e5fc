// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Error.h"

namespace itk::CudaFeatures
{
Error::Error(const std::string & message)
  : std::runtime_error(message)
{}

Error::~Error() = default;

UnavailableError::UnavailableError(const std::string & message)
  : Error(message)
{}

UnavailableError::~UnavailableError() = default;

OutOfMemoryError::OutOfMemoryError(std::size_t bytesNeeded, std::size_t bytesAvailable)
  : UnavailableError("Not enough device memory: " + std::to_string(bytesNeeded) + " bytes are needed and " +
                     std::to_string(bytesAvailable) + " bytes are available.")
  , m_BytesNeeded(bytesNeeded)
  , m_BytesAvailable(bytesAvailable)
{}

OutOfMemoryError::~OutOfMemoryError() = default;
} // namespace itk::CudaFeatures
