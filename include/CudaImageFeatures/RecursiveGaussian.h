// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_RecursiveGaussian_h
#define CudaImageFeatures_RecursiveGaussian_h

#include "CudaImageFeatures/Scratch.h"

#include <vector>

namespace itk::CudaFeatures
{
/** Beyond this sigma in pixels, the rounding of ITK's fourth-order recursion in double swamps the result. */
inline constexpr double MaximumRecursiveSigma = 4096;

/** Deriche's fourth-order recursion along one axis, scaled as in ITK. */
struct Recursion
{
  Vec<double, 4> causal;
  Vec<double, 4> anticausal;
  Vec<double, 4> feedback;
  double         sigmaInPixels;

  friend bool
  operator==(const Recursion & a, const Recursion & b)
  {
    return a.causal == b.causal && a.anticausal == b.anticausal && a.feedback == b.feedback;
  }
};

/** The passes of a recursive Gaussian filter. Make one with the functions below. */
struct GaussianProgram
{
  struct Field
  {
    /** A field of the pass before, or 0 for the input. */
    int       source;
    Recursion recursion;
  };

  struct Pass
  {
    unsigned int       axis;
    std::vector<Field> fields;
  };

  /** What the last pass makes of its fields, each times its weight. */
  enum class Combination
  {
    None,
    Vector,
    Norm,
    Sum,
    Tensor
  };

  unsigned int      dimension{};
  std::vector<Pass> passes;
  Combination       combination = Combination::None;
  Vec<double, 6>    weights{};
  /** Takes a Vector or a Tensor from the axes of the grid to other ones. */
  Matrix<double, 3> rotation = Identity<double, 3>();
  /** Whether a constant image gives zeros. */
  bool differentiates = false;

  /** Filters doubles and 32-bit integers in float too, for GPUs with slow doubles. Other pixels always are. */
  bool approximate = false;

  /** Output components for each input component. */
  [[nodiscard]] int
  OutputsPerComponent() const
  {
    return !passes.empty() && (combination == Combination::Vector || combination == Combination::Tensor)
             ? static_cast<int>(passes.back().fields.size())
             : 1;
  }
};

// Each gives the result of the ITK filter that it is named after. Sigma is in physical units, and `normalize` is
// NormalizeAcrossScale. They throw an Error for an unusable spacing, and for a sigma that is not positive or is above
// MaximumRecursiveSigma.

CudaImageFeatures_EXPORT GaussianProgram
RecursiveGaussian(const Grid & grid, double sigma, unsigned int axis, int order, bool normalize = false);
CudaImageFeatures_EXPORT GaussianProgram
SmoothingRecursiveGaussian(const Grid & grid, const Vec<double, 3> & sigma);
CudaImageFeatures_EXPORT GaussianProgram
GradientRecursiveGaussian(const Grid & grid, const Vec<double, 3> & sigma, bool normalize = false);
CudaImageFeatures_EXPORT GaussianProgram
GradientMagnitudeRecursiveGaussian(const Grid & grid, double sigma, bool normalize = false);
CudaImageFeatures_EXPORT GaussianProgram
LaplacianRecursiveGaussian(const Grid & grid, double sigma, bool normalize = false);
CudaImageFeatures_EXPORT GaussianProgram
HessianRecursiveGaussian(const Grid & grid, double sigma, bool normalize = false);

/** A short form of ScratchBytes, since the scratch of a program does not depend on the types. */
CudaImageFeatures_EXPORT std::size_t
                         ScratchBytes(const GaussianProgram & program, const Extent & size, int components = 1);

namespace detail
{
/** Throws if `sigma` is above MaximumRecursiveSigma at this spacing. */
CudaImageFeatures_EXPORT void
ValidateRecursiveSigma(double sigma, double spacing, unsigned int axis);

/** SmoothingRecursiveGaussian, with no pass along an axis whose sigma is 0. */
CudaImageFeatures_EXPORT GaussianProgram
SmoothingAlongSomeAxes(const Grid & grid, const Vec<double, 3> & sigma);

/** Throws as ITK does where the program filters an axis of fewer than 4 pixels, or of a spacing under 1e-8. The kernels
 * take both. */
CudaImageFeatures_EXPORT void
ValidateLinesForITK(const GaussianProgram & program, const Grid & grid, const Extent & size);

CudaImageFeatures_EXPORT void
Run(const Executor & executor, const GaussianProgram & program, const Volume & input, const Volume & output);
} // namespace detail

/** Queues `program` on `stream`, over pixels that are on the current device. `output` may be the input itself when
 * their pixels are the same. \throws Error for a bad argument or a CUDA failure. */
template <typename TInput, typename TOutput>
void
LaunchRecursiveGaussian(const GaussianProgram &         program,
                        const ImageView<const TInput> & input,
                        TOutput *                       output,
                        const Scratch &                 scratch,
                        Stream                          stream = nullptr)
{
  const auto from = detail::DeviceArgument(input, "input");
  const auto to =
    detail::DeviceArgument<TOutput>({ output, input.size, input.components * program.OutputsPerComponent() }, "output");
  detail::RunOnStream(scratch, stream, [&](const auto & executor) { detail::Run(executor, program, from, to); });
}
} // namespace itk::CudaFeatures

#endif
