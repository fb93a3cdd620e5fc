// SPDX-License-Identifier: Apache-2.0
#include "factory/Entries.h"
#include "itkCudaDemonsRegistrationFilter.h"
#include "itkCudaDiffeomorphicDemonsRegistrationFilter.h"
#include "itkCudaExponentialDisplacementFieldImageFilter.h"
#include "itkCudaFastSymmetricForcesDemonsRegistrationFilter.h"
#include "itkCudaWarpImageFilter.h"

namespace itk::CudaFeatures::detail
{
void
AddRegistrationEntries(CudaImageFeaturesFactory & factory)
{
  ForEachTypeAndDimension(TypeList<std::uint8_t, std::int16_t, std::uint16_t, float>{},
                          [&factory](auto zero, auto dimension) {
                            using Input = Image<decltype(zero), dimension>;
                            using Field = Image<Vector<float, dimension>, dimension>;
                            factory.Override<CudaWarpImageFilter<Input, Input, Field>>();
                            // Programs cast to float before they register, and so does
                            // MultiResolutionPDEDeformableRegistration.
                            if constexpr (IsReal<decltype(zero)>)
                            {
                              factory.Override<CudaDemonsRegistrationFilter<Input, Input, Field>>();
                              factory.Override<CudaFastSymmetricForcesDemonsRegistrationFilter<Input, Input, Field>>();
                              factory.Override<CudaDiffeomorphicDemonsRegistrationFilter<Input, Input, Field>>();
                              factory.Override<CudaExponentialDisplacementFieldImageFilter<Field, Field>>();
                            }
                          });
}
} // namespace itk::CudaFeatures::detail
