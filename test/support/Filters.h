// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_Filters_h
#define CudaImageFeatures_test_Filters_h

#include "factory/Entries.h"
#include "support/GPUTest.h"
#include "support/Images.h"

#include <functional>

namespace test
{
#ifdef HAS_FACTORY
inline constexpr bool HasFactory = true;
#else
inline constexpr bool HasFactory = false;
#endif

/** Calls New() of a filter that the factory's library has compiled, be it the module's class or ITK's. */
itk::LightObject::Pointer
NewFromFactoryLibrary(const std::type_info & type);

/** Calls TFilter::New(), where TEntry is the module's class for that filter.
 *
 * A test file that includes a table of src/factory does not compile that table's filters again, which is most of its
 * time. Files thus differ in what this does, so it is static, as are the helpers that call it. */
template <typename TFilter, typename TEntry = TFilter>
static typename TFilter::Pointer
New()
{
  if constexpr (HasFactory && decltype(Lists(cuda::detail::Query<TEntry>{}))::value)
  {
    return static_cast<TFilter *>(NewFromFactoryLibrary(typeid(TFilter)).GetPointer());
  }
  else
  {
    return TFilter::New();
  }
}

template <typename TFilter>
static typename TFilter::Pointer
NewFilter(const typename TFilter::InputImageType * input)
{
  auto filter = New<TFilter>();
  filter->SetInput(input);
  return filter;
}

template <typename TFilter>
typename TFilter::OutputImageType &
UpdateOnGPU(TFilter & filter)
{
  filter.Update();
  EXPECT_TRUE(filter.GetRanOnGPU());
  return *filter.GetOutput();
}

/** ITK's own filter, which no factory has replaced. */
template <typename TCudaFilter>
static typename TCudaFilter::CPUFilterType::Pointer
NewReference(const typename TCudaFilter::InputImageType * input)
{
  auto reference = New<typename TCudaFilter::CPUFilterType, TCudaFilter>();
  reference->SetInput(input);
  const itk::Object & object = *reference;
  EXPECT_EQ(typeid(object), typeid(typename TCudaFilter::CPUFilterType));
  return reference;
}

/** Updates again with too little device memory for the whole job, and expects the same bits. */
void
ExpectSameInSlabs(itk::ProcessObject & filter, std::size_t inputBytes, const std::function<Samples()> & output);

struct Tolerance
{
  double error;
  /** This share of the integer outputs may differ by 1. */
  double share = 0.002;
  /** The root of the mean squared difference, over the largest expected magnitude. */
  double rms = HUGE_VAL;
};

/** The module's tolerance for finite differences. */
template <typename TOutput>
inline constexpr Tolerance DifferenceTolerance{ std::is_same_v<TOutput, double> ? 1e-12 : 1e-6 };
inline constexpr Tolerance Exact{ 0, 0 };
inline constexpr Tolerance GaussianTolerance{ 1e-5 };
inline constexpr Tolerance MeasureTolerance{ 1e-4 };

/** Expects `filter`, which is set up, to give on the GPU the result of its own CPU path. */
template <typename TFilter>
void
ExpectSameOnCPU(TFilter & filter, double tolerance)
{
  const typename TFilter::OutputImageType::Pointer onGPU = &UpdateOnGPU(filter);
  onGPU->DisconnectPipeline();
  filter.GPUEnabledOff();
  filter.UpdateLargestPossibleRegion();
  EXPECT_TRUE(IsClose(SamplesOf(*onGPU), SamplesOf(*filter.GetOutput()), tolerance));
}

struct Defaults
{
  void
  operator()(itk::ProcessObject &) const
  {}
};

/** Runs the filter on the GPU, whole and in slabs, and its parent on the CPU, each set up by `configure`. */
template <typename TCudaFilter, typename TConfigure = Defaults>
static void
ExpectMatchesITK(const typename TCudaFilter::InputImageType * input,
                 Tolerance                                    tolerance,
                 const TConfigure &                           configure = {})
{
  const auto reference = NewReference<TCudaFilter>(input);
  const auto filter = NewFilter<TCudaFilter>(input);
  configure(*reference);
  configure(*filter);
  reference->Update();
  const auto & output = UpdateOnGPU(*filter);
  ASSERT_EQ(output.GetBufferedRegion(), reference->GetOutput()->GetBufferedRegion());
  EXPECT_TRUE(IsClose(SamplesOf(output), SamplesOf(*reference->GetOutput()), tolerance.error, tolerance.share));
  EXPECT_LE(RelativeRMS(SamplesOf(output), SamplesOf(*reference->GetOutput())), tolerance.rms);
  const Samples samples = SamplesOf(*input);
  ExpectSameInSlabs(*filter, samples.count * cuda::SizeOf(samples.type), [&output] { return SamplesOf(output); });
}

/** Asks for a part that touches the low edge along x alone. */
template <typename TFilter>
void
RequestPart(TFilter & filter)
{
  auto region = filter.GetInput()->GetLargestPossibleRegion();
  region.ShrinkByRadius(3);
  region.SetIndex(0, region.GetIndex(0) - 3);
  filter.GetOutput()->SetRequestedRegion(region);
}
} // namespace test

#endif
