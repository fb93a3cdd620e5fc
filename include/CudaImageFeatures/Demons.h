// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Demons_h
#define CudaImageFeatures_Demons_h

#include "CudaImageFeatures/DiscreteGaussian.h"
#include "CudaImageFeatures/ExponentialField.h"
#include "CudaImageFeatures/Warp.h"
#include "CudaImageFeatures/detail/Iteration.h"

namespace itk::CudaFeatures
{
/** The taps of a separable kernel, axis by axis. With none, nothing is smoothed. */
using FieldSmoothing = std::vector<std::vector<double>>;

/** The smoothing of ITK's Demons filters. `sigma` is in pixels. */
inline FieldSmoothing
GaussianFieldSmoothing(unsigned int dimension,
                       double       sigma,
                       double       maximumError = 0.1,
                       unsigned int maximumKernelWidth = 30)
{
  return FieldSmoothing(dimension, DiscreteGaussianTaps(sigma * sigma, maximumError, maximumKernelWidth));
}

/** The parameters of ITK's Demons filters, with their defaults. Images have scalar pixels of any listed type, which are
 * rounded to the field's. The field holds float or double, and lies on the pixels of the fixed image. */
struct DemonsParameters
{
  enum class Kind
  {
    /** DemonsRegistrationFilter. It has the gradients Fixed and MappedMoving. */
    Classic,
    FastSymmetricForces,
    Diffeomorphic
  };

  enum class Gradient
  {
    /** The mean of Fixed and WarpedMoving. */
    Symmetric,
    Fixed,
    /** Of the moving image after it is warped. */
    WarpedMoving,
    /** Of the moving image itself, at the point that the field leads to. */
    MappedMoving
  };

  Kind           kind;
  PlacedGrid     fixed;
  PlacedGrid     moving = fixed;
  unsigned int   iterations = 10;
  Gradient       gradient = kind == Kind::Classic ? Gradient::Fixed : Gradient::Symmetric;
  FieldSmoothing fieldSmoothing = GaussianFieldSmoothing(fixed.grid.dimension, 1);
  FieldSmoothing updateSmoothing = {};
  double         intensityDifferenceThreshold = 0.001;
  /** In pixels, and not for Classic. 0 is no limit, which LaunchDemons takes with Diffeomorphic only at first order. */
  double maximumUpdateStepLength = 0.5;
  /** Whether Diffeomorphic takes the update for its own exponential. */
  bool firstOrderExponential = false;
  /** Departs from ITK where its result depends on the unit of intensity or on the grid. The threshold is then a share
   * of a large step between neighbours in the fixed image, the force has no least denominator, gradients are right on
   * a sheared grid, and an axis of one pixel does not count in the mean spacing. */
  bool physical = false;
};

/** Over the pixels of an iteration that lead into the moving image. */
struct DemonsSums
{
  double squaredDifference = 0;
  double squaredUpdate = 0;
  double pixels = 0;

  [[nodiscard]] double
  Metric() const
  {
    return squaredDifference / pixels;
  }

  [[nodiscard]] double
  RMSChange() const
  {
    return std::sqrt(squaredUpdate / pixels);
  }

  friend ITK_CUDA_FEATURES_HOST_DEVICE DemonsSums
  operator+(const DemonsSums & a, const DemonsSums & b)
  {
    return { a.squaredDifference + b.squaredDifference, a.squaredUpdate + b.squaredUpdate, a.pixels + b.pixels };
  }
};

namespace detail
{
struct DemonsVolumes
{
  Volume fixed;
  Volume moving;
  /** Zero if it is left out. It may be the field itself. */
  Volume initialField;
  Volume field;
};

/** A registration in progress, all of it on the device, for a caller that has a loop of its own. */
class CudaImageFeatures_EXPORT DemonsIteration final : public Iteration
{
public:
  /** The field serves as one of the buffers if it is on the device. `rule` is for updates of unlimited length.
   * \throws OutOfMemoryError */
  DemonsIteration(const Executor &         executor,
                  const DemonsParameters & parameters,
                  const DemonsVolumes &    volumes,
                  SquaringRule             rule = SquaringRule::Given);

  /** One iteration. The parameters may differ from one to the next. */
  void
  Step(const DemonsParameters & parameters);

  /** Gives `sums`, on the host or on the device, those of the last step. */
  void
  StoreSums(DemonsSums * sums, Residence residence) const;

  void
  Store(const Volume & output) const override;

private:
  void
  Reserve(const DemonsParameters & parameters);
  /** Writes `scale` times the update to `result`, or adds the update if that is the field. */
  void
  ComputeUpdate(const DemonsParameters & parameters, const Volume & result, double scale = 1) const;
  void
  AddUpdate(const DemonsParameters & parameters);
  void
  ComposeWithUpdate(const DemonsParameters & parameters);
  void
  Smooth(const FieldSmoothing & smoothing, Volume & field);

  const Executor & m_Executor;
  SquaringRule     m_Rule;
  ScalarType       m_MovingType;
  Volume           m_Fixed;
  Volume           m_Moving;
  Volume           m_Field;
  /** A kernel that cannot work in place fills this, which then changes places with its input. */
  Volume m_Spare;
  Volume m_Update;
  Volume m_Warped;
  Volume m_Sums;
  /** One value, for parameters that are physical. */
  Volume m_Contrast;
};

/** `sums` is on the device, or null. */
CudaImageFeatures_EXPORT void
Run(const Executor & executor, const DemonsParameters & parameters, const DemonsVolumes & volumes, DemonsSums * sums);
} // namespace detail

/** The scratch that LaunchDemons needs for these types. */
template <typename TFixed, typename TMoving, typename TField>
std::size_t
DemonsScratchBytes(const DemonsParameters & parameters, const Extent & fixedSize, const Extent & movingSize)
{
  const auto                  components = static_cast<int>(parameters.fixed.grid.dimension);
  const detail::DemonsVolumes volumes{
    detail::MeasuredArgument(fixedSize, detail::PixelFormat{ ScalarTypeOf<TFixed> }),
    detail::MeasuredArgument(movingSize, detail::PixelFormat{ ScalarTypeOf<TMoving> }),
    {},
    detail::MeasuredArgument(fixedSize, detail::PixelFormat{ ScalarTypeOf<TField>, components })
  };
  return detail::MeasureScratch([&](const auto & executor) { Run(executor, parameters, volumes, nullptr); });
}

/** Queues the iterations on `stream`, over pixels that are on the current device. They go on from the values in
 * `field`, which are zeros for a new registration. `sums`, if not null, is on the device and gets the last iteration's.
 * \throws UnavailableError past a limit of the kernels, and Error for a bad argument or a CUDA failure. */
template <typename TFixed, typename TMoving, typename TField>
void
LaunchDemons(const DemonsParameters &         parameters,
             const ImageView<const TFixed> &  fixed,
             const ImageView<const TMoving> & moving,
             TField *                         field,
             const Scratch &                  scratch,
             Stream                           stream = nullptr,
             DemonsSums *                     sums = nullptr)
{
  const auto components = static_cast<int>(parameters.fixed.grid.dimension);
  const auto result =
    detail::DeviceArgument(field, fixed.size, detail::PixelFormat{ ScalarTypeOf<TField>, components }, "field");
  const detail::DemonsVolumes volumes{
    detail::DeviceArgument(
      fixed.data, fixed.size, detail::PixelFormat{ ScalarTypeOf<TFixed>, fixed.components }, "fixed image"),
    detail::DeviceArgument(
      moving.data, moving.size, detail::PixelFormat{ ScalarTypeOf<TMoving>, moving.components }, "moving image"),
    result,
    result
  };
  detail::ValidateApart(volumes.fixed, result);
  detail::ValidateApart(volumes.moving, result);
  detail::RunOnStream(scratch, stream, [&](const auto & executor) { Run(executor, parameters, volumes, sums); });
}
} // namespace itk::CudaFeatures

#endif
