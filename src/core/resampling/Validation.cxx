// SPDX-License-Identifier: Apache-2.0
#include "core/resampling/Dispatch.h"
#include "core/sampling/Loading.h"

#include <algorithm>

namespace itk::CudaFeatures::detail
{
namespace
{
using Kind = Interpolation::Kind;

void
ValidatePlaced(const PlacedGrid & placed,
               unsigned int       dimension,
               const Volume &     volume,
               int                components,
               const char *       name)
{
  if (placed.grid.dimension != dimension)
  {
    throw Error(std::string("The grids of the ") + name + " and of the output must have the same dimension.");
  }
  ValidateSampled(placed.grid, volume, components, name);
  const Extent & start = volume.box.start;
  if (std::max({ std::abs(start[0]), std::abs(start[1]), std::abs(start[2]) }) > FarthestIndex ||
      volume.box.size[0] * volume.box.size[1] * components > MostComponentsOfASlice)
  {
    throw UnavailableError(std::string("The ") + name + " starts at an index beyond " + std::to_string(FarthestIndex) +
                           ", or has a plane of more than " + std::to_string(MostComponentsOfASlice) + " values.");
  }
}

void
ValidateChain(const TransformChain & transform, unsigned int dimension)
{
  std::size_t fields = 0;
  for (const auto & step : transform.steps)
  {
    if (const auto * field = std::get_if<FieldTransform>(&step))
    {
      ++fields;
      ValidatePlaced(field->grid, dimension, field->vectors, static_cast<int>(dimension), "field");
      if (!IsRealType(field->vectors.pixel.type))
      {
        throw Error("The field of a transform must hold float or double.");
      }
      if (field->splineOrder > 3)
      {
        throw UnavailableError("The order of a B-spline transform is above 3.");
      }
    }
  }
  if (fields > TransformChain::MostFields || transform.steps.size() - fields > TransformChain::MostLinearSteps)
  {
    throw UnavailableError("The transform has more than " + std::to_string(TransformChain::MostFields) +
                           " fields, or more than " + std::to_string(TransformChain::MostLinearSteps) +
                           " linear steps.");
  }
}

void
ValidateInterpolation(const ResampleParameters & parameters, int components)
{
  const Interpolation & how = parameters.interpolation;
  const auto            isPositive = [](double value) { return value > 0 && std::isfinite(value); };
  if (how.kind == Kind::BSpline && how.splineOrder > 5)
  {
    throw Error("The order of a B-spline interpolation must be from 0 to 5.");
  }
  if (how.kind == Kind::WindowedSinc && how.radius == 0)
  {
    throw Error("The radius of a windowed sinc must be at least 1.");
  }
  if ((how.kind == Kind::Gaussian || how.kind == Kind::LabelGaussian) &&
      !(isPositive(how.alpha) &&
        std::all_of(how.sigma.values, how.sigma.values + parameters.input.grid.dimension, isPositive)))
  {
    throw Error("The sigma and the alpha of a Gaussian interpolation must be positive and finite.");
  }
  if ((how.kind == Kind::LabelLinear || how.kind == Kind::LabelGaussian) && components != 1)
  {
    throw Error("An interpolation of labels needs scalar pixels.");
  }
  const Vec<double, 3> reach = ReachOf(parameters);
  if (2 * std::max({ reach[0], reach[1], reach[2] }) > Interpolation::MostTaps)
  {
    throw UnavailableError("The interpolation reads more than " + std::to_string(Interpolation::MostTaps) +
                           " pixels along an axis.");
  }
}

void
ValidatePadding(const std::vector<double> & padding, std::size_t components)
{
  if (padding.size() != 1 && padding.size() != components)
  {
    throw Error("The padding has " + std::to_string(padding.size()) + " values, but a pixel has " +
                std::to_string(components) + " components.");
  }
  constexpr std::size_t Most = ResampleParameters::MostPaddings;
  for (std::size_t i = Most; i < padding.size(); ++i)
  {
    if (SortKey(padding[i]) != SortKey(padding[Most - 1]))
    {
      throw UnavailableError("The padding differs between components beyond the first " + std::to_string(Most) + '.');
    }
  }
}
} // namespace

Vec<double, 3>
ReachOf(const ResampleParameters & parameters)
{
  const Interpolation & how = parameters.interpolation;
  Vec<double, 3>        reach{};
  for (unsigned int axis = 0; axis < parameters.input.grid.dimension; ++axis)
  {
    switch (how.kind)
    {
      case Kind::BSpline:
        reach[axis] = how.splineOrder / 2.0 + 1;
        break;
      case Kind::WindowedSinc:
        reach[axis] = how.radius;
        break;
      case Kind::Gaussian:
      case Kind::LabelGaussian:
        reach[axis] = how.sigma[axis] * how.alpha / parameters.input.grid.spacing[axis] + 1;
        break;
      default:
        reach[axis] = 1;
    }
  }
  return reach;
}

void
Validate(const ResampleParameters & parameters, const Volume & input, const Volume & output)
{
  const unsigned int dimension = parameters.output.grid.dimension;
  const int          components = input.pixel.components;
  ValidatePlaced(parameters.output, dimension, output, components, "output");
  ValidatePlaced(parameters.input, dimension, input, components, "input");
  ValidateChain(parameters.transform, dimension);
  ValidateInterpolation(parameters, components);
  ValidatePadding(parameters.padding, components);
  if (parameters.wholeOutput && !parameters.wholeOutput->Contains(output.box))
  {
    throw Error("The output is not a part of the whole output.");
  }
}

void
Validate(const TransformFieldParameters & parameters, const Volume & output)
{
  const unsigned int dimension = parameters.output.grid.dimension;
  ValidatePlaced(parameters.output, dimension, output, static_cast<int>(dimension), "output");
  ValidateChain(parameters.transform, dimension);
  if (!IsRealType(output.pixel.type))
  {
    throw Error("A displacement field that is computed must hold float or double.");
  }
}
} // namespace itk::CudaFeatures::detail
