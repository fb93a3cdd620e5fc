// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/GradientVectorFlow.h"
#include "CudaImageFeatures/Stencil.cuh"
#include "CudaImageFeatures/detail/RealTypes.h"
#include "CudaImageFeatures/detail/StencilJob.h"
#include "core/diffusion/DiffusionOperators.h"
#include "core/diffusion/SquaredGradient.cuh"
#include "core/stencil/Direct.cuh"

namespace itk::CudaFeatures::detail
{
// Deep and high windows share more faces between their pixels, as far as the registers last.
template <typename TReal, unsigned int VDimension>
inline constexpr int WindowDepth<Deferred<GradientDiffusionOperator<TReal, VDimension>>> = 8;
template <>
inline constexpr int WindowHeight<Deferred<GradientDiffusionOperator<float, 3>>> = 2;
template <typename TReal, unsigned int VDimension>
inline constexpr int WindowDepth<Deferred<CurvatureDiffusionOperator<TReal, VDimension>>> = 2;
template <>
inline constexpr int WindowHeight<Deferred<CurvatureDiffusionOperator<float, 3>>> = 2;
template <typename TReal, unsigned int VDimension>
inline constexpr int WindowDepth<CurvatureFlowOperator<TReal, VDimension>> = 8;

namespace
{
using Kind = AnisotropicDiffusionParameters::Kind;

template <typename TOperator>
struct MakeDiffusionOperator
{
  DiffusionStep step;
  /** On the device; if null, the value that follows. */
  const double * measuredAverage;
  double         givenAverage;

  __device__ TOperator
  operator()(int) const
  {
    TOperator diffusion{};
    diffusion.conductance =
      decltype(diffusion.conductance)::For(step, measuredAverage != nullptr ? *measuredAverage : givenAverage);
    return diffusion;
  }
};

template <typename TVisitor>
void
VisitTypesOf(const Alternation & image, const Grid & grid, const TVisitor & visitor)
{
  ValidateGrid(grid, image.Current());
  VisitRealAndDimension(NeedsDouble(image.Current().pixel.type), grid.dimension, visitor);
}

void
RunStep(Alternation & image, const Job & job)
{
  image.GetExecutor().Run(job);
  image.Advance();
}

void
MeasureAverage(const Alternation & image, const AnisotropicDiffusionParameters & parameters, double * average)
{
  const Volume & current = image.Current();
  VisitTypesOf(image, parameters.grid, [&](auto zero, auto dimension) {
    Vec<double, decltype(dimension)::value> weights{};
    for (unsigned int axis = 0; axis < dimension; ++axis)
    {
      const double width =
        2 * (parameters.kind == Kind::VectorGradient && !parameters.physical ? 1 : parameters.grid.spacing[axis]);
      weights[axis] = 1 / (width * width * static_cast<double>(PixelCount(current.box.size)));
    }
    SumSquaredGradient<decltype(zero)>(image.GetExecutor(), current, weights, average);
  });
}

void
Diffuse(Alternation &                          image,
        const AnisotropicDiffusionParameters & parameters,
        const double *                         measuredAverage,
        double                                 givenAverage)
{
  const auto step = [&](auto diffusion, const auto & makeJob) {
    using Operator = decltype(diffusion);
    const DeviceValues<Operator> onDevice(image.GetExecutor());
    onDevice.Fill(MakeDiffusionOperator<Operator>{ DiffusionStep(parameters), measuredAverage, givenAverage });
    RunStep(image, makeJob(Deferred<Operator>{ {}, onDevice.Get() }));
  };
  const auto directly = [&image](const auto & diffusion) {
    return DirectJob(diffusion, { image.Current() }, image.Next());
  };
  const auto asStencil = [&image](const auto & diffusion) {
    ValidateScalars(image.Current(), image.Next());
    return StencilJob(diffusion, image.Current(), image.Next());
  };
  VisitTypesOf(image, parameters.grid, [&](auto zero, auto dimension) {
    using Real = decltype(zero);
    switch (parameters.kind)
    {
      case Kind::Gradient:
        return step(GradientDiffusionOperator<Real, decltype(dimension)::value>{}, asStencil);
      case Kind::Curvature:
        return step(CurvatureDiffusionOperator<Real, decltype(dimension)::value>{}, asStencil);
      case Kind::VectorGradient:
        return step(VectorDiffusionOperator<Real>{}, directly);
    }
  });
}
} // namespace

double
AverageSquaredGradient(const Alternation & image, const AnisotropicDiffusionParameters & parameters)
{
  const DeviceValues<double> average(image.GetExecutor());
  MeasureAverage(image, parameters, average.Get());
  return average.Download();
}

void
Step(Alternation & image, const AnisotropicDiffusionParameters & parameters, double averageSquaredGradient)
{
  Diffuse(image, parameters, nullptr, averageSquaredGradient);
}

void
Step(Alternation & image, const CurvatureFlowParameters & parameters)
{
  ValidateScalars(image.Current(), image.Next());
  VisitTypesOf(image, parameters.grid, [&](auto zero, auto dimension) {
    RunStep(image,
            StencilJob(CurvatureFlowOperator<decltype(zero), decltype(dimension)::value>(parameters),
                       image.Current(),
                       image.Next()));
  });
}

void
Run(const Executor &                       executor,
    const AnisotropicDiffusionParameters & parameters,
    const Volume &                         input,
    const Volume &                         output)
{
  if (parameters.conductanceScalingUpdateInterval == 0)
  {
    throw Error("The interval between updates of the conductance's scaling must be at least 1.");
  }
  const auto &               fixed = parameters.fixedAverageGradientMagnitude;
  const DeviceValues<double> average(executor);
  const Portion              eachStep(executor, 1.0 / (parameters.iterations + 1.0));
  Alternation                image(eachStep, input, output, parameters.iterations);
  for (unsigned int i = 0; i < parameters.iterations; ++i)
  {
    if (!fixed && i % parameters.conductanceScalingUpdateInterval == 0)
    {
      MeasureAverage(image, parameters, average.Get());
    }
    Diffuse(image, parameters, fixed ? nullptr : average.Get(), fixed ? *fixed * *fixed : 0);
  }
  image.Store(output);
}

void
Run(const Executor & executor, const CurvatureFlowParameters & parameters, const Volume & input, const Volume & output)
{
  const Portion eachStep(executor, 1.0 / (parameters.iterations + 1.0));
  Alternation   image(eachStep, input, output, parameters.iterations);
  for (unsigned int i = 0; i < parameters.iterations; ++i)
  {
    Step(image, parameters);
  }
  image.Store(output);
}

void
Run(const Executor &                     executor,
    const GradientVectorFlowParameters & parameters,
    const Volume &                       input,
    const Volume &                       output)
{
  ValidateGrid({ parameters.dimension }, input);
  ValidateComponents(input, static_cast<int>(parameters.dimension), "input");
  const Portion eachStep(executor, 1.0 / (parameters.iterations + 1.0));
  WithWorkspace(executor, [&](const Workspace & workspace) {
    const Volume target = workspace.Load(input);
    Alternation  flow(eachStep, target, output, parameters.iterations);
    VisitReal(NeedsDouble(output.pixel.type), [&](auto zero) {
      const VectorFlowOperator<decltype(zero)> step(parameters);
      for (unsigned int i = 0; i < parameters.iterations; ++i)
      {
        RunStep(flow, DirectJob(step, { flow.Current(), target }, flow.Next()));
      }
    });
    flow.Store(output);
  });
}
} // namespace itk::CudaFeatures::detail
