// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Error_h
#define CudaImageFeatures_Error_h

#include "CudaImageFeaturesExport.h"

#include <cstddef>
#include <stdexcept>
#include <string>

namespace itk::CudaFeatures
{
/** What launchers and settings throw. The ITK filters pass it on as an itk::ExceptionObject. */
class CudaImageFeatures_EXPORT Error : public std::runtime_error
{
public:
  explicit Error(const std::string & message);
  ~Error() override;
};

/** The GPU cannot take this work, which a CPU still could. Any other Error is a bad argument or work that failed. */
class CudaImageFeatures_EXPORT UnavailableError : public Error
{
public:
  explicit UnavailableError(const std::string & message);
  ~UnavailableError() override;
};

/** The device, or the module's memory limit, has too little room. */
class CudaImageFeatures_EXPORT OutOfMemoryError : public UnavailableError
{
public:
  OutOfMemoryError(std::size_t bytesNeeded, std::size_t bytesAvailable);
  ~OutOfMemoryError() override;

  [[nodiscard]] std::size_t
  BytesNeeded() const noexcept
  {
    return m_BytesNeeded;
  }
  [[nodiscard]] std::size_t
  BytesAvailable() const noexcept
  {
    return m_BytesAvailable;
  }

private:
  std::size_t m_BytesNeeded;
  std::size_t m_BytesAvailable;
};
} // namespace itk::CudaFeatures

#endif
