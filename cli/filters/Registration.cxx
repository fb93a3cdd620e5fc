// SPDX-License-Identifier: Apache-2.0
#include "filters/Builders.h"
#include "filters/Grids.h"

#include "itkCudaDemonsRegistrationFilter.h"
#include "itkCudaDiffeomorphicDemonsRegistrationFilter.h"
#include "itkCudaExponentialDisplacementFieldImageFilter.h"
#include "itkCudaFastSymmetricForcesDemonsRegistrationFilter.h"
#include "itkCudaWarpImageFilter.h"

// Fields are float alone. ITK's registration takes long to compile, and no result of it is good to more digits.
namespace cli
{
namespace
{
using Stream = Pipeline::Stream;

bool
IsSameGrid(const Geometry & a, const Geometry & b)
{
  constexpr double Tolerance = 1e-4;
  const double     length = Tolerance * a.spacing.min_value();
  return a.size == b.size && (a.spacing - b.spacing).inf_norm() <= length &&
         (a.origin - b.origin).inf_norm() <= 10 * length && a.direction.is_equal(b.direction, Tolerance);
}

/** Lets two grids that differ by the rounding of their headers be one. */
void
Match(Stream & stream, const Geometry & geometry)
{
  const Geometry & own = stream.layout.geometry;
  if (IsSameGrid(own, geometry))
  {
    stream.layout.geometry = stream.source.layout.geometry = geometry;
    return;
  }
  if (own.SpannedAxes() != geometry.SpannedAxes())
  {
    throw Failure("One input is " + Describe(geometry) + " and the other " + Describe(own) +
                  ": both must be 2D, or both 3D.");
  }
  const auto isAxial = [](const Geometry & slice) { return slice.direction(2, 0) == 0 && slice.direction(2, 1) == 0; };
  if (own.SpannedAxes() == 2 && !(isAxial(own) && isAxial(geometry)))
  {
    throw Failure("Two slices that are not axial must lie on the same grid.");
  }
}

Stream
OpenSecond(Pipeline & pipeline, Takes takes)
{
  const Raster raster = pipeline.openNext(takes);
  Stream       stream{ raster.layout, raster };
  Match(stream, pipeline.layout.geometry);
  return stream;
}

template <typename TFilter>
TFilter &
AppendDemons(Pipeline & pipeline, Stream & moving, const Options & options)
{
  using Image = typename TFilter::FixedImageType;
  using Sigmas = typename TFilter::StandardDeviationsType;
  const auto filter = TFilter::New();
  filter->SetFixedImage(pipeline.Feed<Image>(pipeline.Current()));
  filter->SetMovingImage(pipeline.Feed<Image>(moving));
  filter->SetNumberOfIterations(options.Count("iterations"));
  const double sigma = options.Number("sigma");
  const double updateSigma = options.Number("update-sigma");
  filter->SetSmoothDisplacementField(sigma > 0);
  filter->SetStandardDeviations(Sigmas::Filled(sigma));
  filter->SetSmoothUpdateField(updateSigma > 0);
  filter->SetUpdateFieldStandardDeviations(Sigmas::Filled(updateSigma));
  filter->SetMaximumKernelWidth(KernelWidthFor(std::max(sigma, updateSigma), filter->GetMaximumError()));
  pipeline.reports.emplace_back([&pipeline, own = filter.GetPointer()] {
    pipeline.notes += "Mean squared difference in the last iteration: " + Text(own->GetMetric()) + '\n';
  });
  return pipeline.Add(filter, {}, PixelKind::Vector);
}
} // namespace

void
BuildDemons(Pipeline & pipeline, const Options & options)
{
  const std::string & variant = options.Word("variant");
  Stream              moving = OpenSecond(pipeline, Takes::Scalars);
  if (variant == "classic")
  {
    options.Refuse({ "maximum-step" }, "the classic variant");
  }
  else if (!IsSameGrid(moving.layout.geometry, pipeline.layout.geometry))
  {
    throw Failure("The " + variant + " variant needs both images on the same grid. The classic one does not.");
  }
  cuda::detail::VisitDimension(pipeline.layout.geometry.SpannedAxes(), [&](auto axes) {
    using Image = typename ImageTypes<float, axes>::Image;
    using Field = typename ImageTypes<float, axes>::Field;
    const double step = options.Number("maximum-step");
    if (variant == "classic")
    {
      AppendDemons<itk::CudaDemonsRegistrationFilter<Image, Image, Field>>(pipeline, moving, options);
    }
    else if (variant == "symmetric")
    {
      using Filter = itk::CudaFastSymmetricForcesDemonsRegistrationFilter<Image, Image, Field>;
      AppendDemons<Filter>(pipeline, moving, options).SetMaximumUpdateStepLength(step);
    }
    else
    {
      using Filter = itk::CudaDiffeomorphicDemonsRegistrationFilter<Image, Image, Field>;
      AppendDemons<Filter>(pipeline, moving, options).SetMaximumUpdateStepLength(step);
    }
  });
}

void
BuildWarp(Pipeline & pipeline, const Options & options)
{
  // Behind a filter that gives a field, the further file is the image.
  const bool   givenField = pipeline.layout.pixel.components > 1;
  Stream       second = OpenSecond(pipeline, givenField ? Takes::Scalars : Takes::Field);
  Stream &     image = givenField ? second : pipeline.Current();
  Stream &     field = givenField ? pipeline.Current() : second;
  const auto   type = givenField ? second.layout.pixel.type : pipeline.layout.pixel.type;
  const Layout grid = field.layout;
  RequireField(grid);
  WithImageTypes(type, grid.pixel.components, [&](auto types) {
    using T = decltype(types);
    using Image = typename T::Image;
    using Field = typename ImageTypes<float, T::Dimension>::Field;
    const auto filter = itk::CudaWarpImageFilter<Image, Image, Field>::New();
    filter->SetInput(pipeline.Feed<Image>(image));
    filter->SetDisplacementField(pipeline.Feed<Field>(field));
    const auto place = Image::New();
    SetLayout(*place, { grid.geometry, { type } });
    filter->SetOutputParametersFromImage(place);
    filter->SetEdgePaddingValue(static_cast<typename T::Real>(options.Number("padding")));
    if (options.Word("interpolation") == "nearest")
    {
      filter->SetInterpolator(itk::NearestNeighborInterpolateImageFunction<Image, double>::New());
    }
    pipeline.layout.geometry = grid.geometry;
    pipeline.Add(filter, {}, PixelKind::Scalar);
  });
  pipeline.layout.pixel.type = type;
}

void
BuildExponentialField(Pipeline & pipeline, const Options & options)
{
  RequireField(pipeline.layout);
  cuda::detail::VisitDimension(pipeline.layout.pixel.components, [&](auto axes) {
    using Field = typename ImageTypes<float, axes>::Field;
    auto & filter =
      pipeline.Append(itk::CudaExponentialDisplacementFieldImageFilter<Field, Field>::New(), {}, PixelKind::Vector);
    filter.SetComputeInverse(options.Has("inverse"));
    if (options.Has("squarings"))
    {
      filter.AutomaticNumberOfIterationsOff();
      filter.SetMaximumNumberOfIterations(options.Count("squarings"));
    }
  });
}
} // namespace cli
