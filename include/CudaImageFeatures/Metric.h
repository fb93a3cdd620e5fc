// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_Metric_h
#define CudaImageFeatures_Metric_h

#include "CudaImageFeatures/Transform.h"
#include "CudaImageFeatures/detail/Processor.h"

// ITK's v4 image metrics, computed in float. An optimizer needs each result before it can ask for the next, so these
// functions wait for the device, and there is no launcher. The same call gives the same bits on every run.
namespace itk::CudaFeatures::detail
{
struct Similarity
{
  enum class Kind
  {
    MeanSquares,
    Correlation,
    NeighborhoodCorrelation,
    Mattes
  };

  static constexpr int          MostBins = 1024;
  static constexpr std::int64_t MostRadius = 64;

  Kind kind = Kind::MeanSquares;
  /** Whether ITK's metric computes in float, which raises the least variance and the least probability that count. */
  bool   singlePrecision = false;
  Extent radius{};
  int    bins = 0;
};

/** Pixels on the host or the device, and where they lie. One with no data is left out. */
struct PlacedVolume
{
  PlacedGrid grid;
  Volume     pixels;
};

struct MaskedImage
{
  /** Scalars of float or double. */
  PlacedVolume image;
  /** Bytes on a grid of their own. A point counts if its nearest is not 0. */
  PlacedVolume mask;
};

/** The least and the greatest value of the fixed image, and then those of the moving one. */
using IntensityRanges = Matrix<double, 2>;

/** A metric between two images under linear transforms. It keeps copies of all that it is given. */
class CudaImageFeatures_EXPORT LinearMetric
{
public:
  struct Setup
  {
    Similarity  similarity;
    MaskedImage fixed;
    MaskedImage moving;
    /** The moving image's gradient. Without one, it is the difference across a spacing along each axis of space. */
    Volume gradient;
    /** The virtual domain. */
    PlacedGrid grid;
    Box        region;
    /** A row of points on the host, of floats. Without them, the points are those of the region's pixels. */
    Volume points;
    /** Only Mattes needs these. */
    IntensityRanges ranges;
  };

  struct Result
  {
    /** This means nothing if there are no valid points. */
    double       value = 0;
    std::int64_t validPoints = 0;
    /** The downhill derivative is the sum of force x Jacobian over the points. A linear transform's Jacobian is affine,
     * so the sum of the forces will do, with `moments[i][j]`, the sum of force[i] x (point - center)[j]. */
    Vec<double, 3>    center{};
    Vec<double, 3>    force{};
    Matrix<double, 3> moments{};
    /** Mattes' probabilities, with a row for each bin of the fixed image. */
    std::vector<double> joint;
  };

  /** \throws UnavailableError past a limit of the kernels or of the device's memory. */
  LinearMetric(const Processor & processor, const Setup & setup);
  ~LinearMetric();
  LinearMetric(const LinearMetric &) = delete;
  LinearMetric &
  operator=(const LinearMetric &) = delete;

  /** The transforms lead from the virtual domain to each image, and have no fields. */
  Result
  Evaluate(const Processor &      processor,
           const TransformChain & toFixed,
           const TransformChain & toMoving,
           bool                   findsDerivative);

private:
  class State;
  std::unique_ptr<State> m_State;
};
} // namespace itk::CudaFeatures::detail

#endif
