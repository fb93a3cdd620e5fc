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
    /** The gradient of the moving image after it is warped. */
    WarpedMoving,
    /** The gradient of the moving image itself, at the point that the field leads to. */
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
  /** This is in pixels, and Classic ignores it. 0 means no limit, which LaunchDemons takes with Diffeomorphic only at
   * first order. */
  double maximumUpdateStepLength = 0.5;
  /** Whether Diffeomorphic takes the update for its own exponential. */
  bool firstOrderExponential = false;
  /** Departs from ITK where its result depends on the unit of intensity or on the grid. The threshold is then a share
   * of a large step between neighbours in the fixed image, the force has no least denominator, gradients are right on
   * a sheared grid, and an axis of one pixel does not count in the mean spacing. */
  bool physical = false;
};

/** An iteration takes these sums over the pixels that lead into the moving image. */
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
  /** If this is left out, the field starts at zero. It may be the field itself. */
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

  /** Runs one iteration. The parameters may differ from one to the next. */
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
  /** This holds the fixed image's contrast, which only physical parameters need. */
  Volume m_Contrast;
};

/** The iterations go on from `initialField`, or from zeros without one. `sums`, unless null, is on the device. */
CudaImageFeatures_EXPORT void
Run(const Executor &         executor,
    const DemonsParameters & parameters,
    const Volume &           fixed,
    const Volume &           moving,
    const Volume &           field,
    const Volume &           initialField = {},
    DemonsSums *             sums = nullptr);
} // namespace detail

/** A short form of ScratchBytes, which works out the size and the components of the field. */
template <typename TFixed, typename TMoving, typename TField>
std::size_t
DemonsScratchBytes(const DemonsParameters & parameters, const Extent & fixedSize, const Extent & movingSize)
{
  const auto components = static_cast<int>(parameters.fixed.grid.dimension);
  return ScratchBytes(parameters,
                      ImageView<TFixed>{ nullptr, fixedSize },
                      ImageView<TMoving>{ nullptr, movingSize },
                      ImageView<TField>{ nullptr, fixedSize, components });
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
  const auto result = detail::DeviceArgument<TField>({ field, fixed.size, components }, "field");
  const auto onto = detail::DeviceArgument(fixed, "fixed image");
  const auto from = detail::DeviceArgument(moving, "moving image");
  detail::ValidateApart(onto, result);
  detail::ValidateApart(from, result);
  detail::RunOnStream(
    scratch, stream, [&](const auto & executor) { Run(executor, parameters, onto, from, result, result, sums); });
}
} // namespace itk::CudaFeatures

#endif
