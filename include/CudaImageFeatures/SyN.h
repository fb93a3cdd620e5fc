// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_SyN_h
#define CudaImageFeatures_SyN_h

#include "CudaImageFeatures/Metric.h"

#include <array>

namespace itk::CudaFeatures::detail
{
/** The steps of ITK's SyNImageRegistrationMethod, computed in float. The fields stay with the processor throughout.
 *
 * Each of two sides, the fixed and then the moving one, has a field to the middle and its inverse. They hold physical
 * displacements, on one grid that starts at index 0. */
class CudaImageFeatures_EXPORT SyN
{
public:
  static constexpr std::size_t MostSmoothingRadius = 64;

  /** For each side, the field to the middle and then its inverse. */
  using Fields = std::array<std::array<Volume, 2>, 2>;

  struct Term
  {
    Similarity                 similarity;
    std::array<MaskedImage, 2> images;
    double                     weight = 1;
    /** Whether gradients are those of a recursive Gaussian. If not, they are differences across a spacing. */
    bool smoothsGradient = false;
  };

  struct Smoothing
  {
    /** The kernel of each axis. With none, the field stays as it is. Otherwise its faces become 0. */
    std::vector<std::vector<double>> taps;
    /** The rest of the result is the field as it was. */
    double share = 1;
  };

  struct Step
  {
    /** The longest vector of an update, in pixels. */
    double         length;
    Smoothing      ofUpdate;
    Smoothing      ofTotal;
    Vec<double, 3> weightsOfAxes{ 1, 1, 1 };
  };

  /** The fields are vectors of float or double. */
  SyN(const Processor & processor, const PlacedGrid & grid, const Fields & fields);
  ~SyN();
  SyN(const SyN &) = delete;
  SyN &
  operator=(const SyN &) = delete;

  /** Resamples the fields linearly, with 0 outside them. If it throws, they are as they were. */
  void
  Regrid(const Processor & processor, const PlacedGrid & grid, const Extent & size);

  /** Takes copies of what the steps compare. `initial` leads from each side's field to its images.
   * \throws UnavailableError past a limit of the kernels or of the device's memory. */
  void
  BeginLevel(const Processor &                     processor,
             const std::vector<Term> &             terms,
             const std::array<TransformChain, 2> & initial);

  /** Returns the first term's value before the step. An UnavailableError leaves the fields as they were. */
  double
  Iterate(const Processor & processor, const Step & step);

  /** Frees all but the fields. */
  void
  EndLevel();

  void
  Load(const Processor & processor, const Fields & fields);
  void
  Store(const Processor & processor, const Fields & fields) const;

  /** Gives the field that leads from one side, through the middle, to the other. */
  void
  StoreWhole(const Processor & processor, int fromSide, const Volume & field) const;

private:
  struct State;
  std::unique_ptr<State> m_State;
};
} // namespace itk::CudaFeatures::detail

#endif
