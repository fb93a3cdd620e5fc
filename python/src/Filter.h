// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_python_Filter_h
#define CudaImageFeatures_python_Filter_h

#include "CudaImageFeatures/Intensity.h"
#include "CudaImageFeatures/Warp.h"
#include "CudaImageFeatures/detail/Frame.h"
#include "CudaImageFeatures/detail/RealTypes.h"
#include "CudaImageFeatures/detail/StencilJob.h"

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

// The package's Python code checks every argument, and lists the values of the axes from x on. Except in
// registration, the direction of a grid holds its frame; see Frame.h.
namespace package
{
namespace nb = nanobind;
using namespace itk::CudaFeatures;
using namespace itk::CudaFeatures::detail;

/** The inputs, then any further outputs, and last the output. */
using Volumes = std::vector<Volume>;
/** A table, as the bytes of its rows. */
using Rows = std::string;
using Taps = std::vector<std::vector<double>>;

/** Calls a function for each index below a count, on several threads. That counts for a share of the progress. */
using HostLoop = std::function<void(std::int64_t count, const std::function<void(std::int64_t)> &, double share)>;

/** One of the core's operators on the CPU, which fills a part of the output: whole rows of one slice. */
struct HostOperator
{
  std::function<void(const Volumes &, const Box &)> apply;
  /** An algorithm with loops of its own has this instead, which fills the whole output. */
  std::function<void(const Volumes &, const HostLoop &)> applyWhole = nullptr;
};

/** An algorithm of the core with its parameters. The volumes tell the types. */
struct Filter
{
  std::function<void(const Executor &, const Volumes &)> run;
  /** This runs the filter on the CPU, where it is a single operator. */
  HostOperator onHost = {};
  /** A filter that gives no image has this in place of `run`. It takes the inputs, and returns the rows of a table. */
  std::function<Rows(const Executor &, const Volumes &)> measure = nullptr;
};

/** Hands each job to `run`, and all else to the executor. */
class Intercepting final : public Executor
{
public:
  Intercepting(const Executor & executor, std::function<void(const Job &)> run)
    : m_Executor(executor)
    , m_Run(std::move(run))
  {}

  void
  Run(const Job & job) const override
  {
    m_Run(job);
  }

  void
  Copy(const Volume & from, const Volume & to) const override
  {
    m_Executor.Copy(from, to);
  }

  [[nodiscard]] Volume
  Allocate(const Box & box, const PixelFormat & pixel) const override
  {
    return m_Executor.Allocate(box, pixel);
  }

private:
  const Executor &                 m_Executor;
  std::function<void(const Job &)> m_Run;
};

/** The axes that `values` lacks get `rest`. */
template <typename T>
Vec<T, 3>
ForAxes(const std::vector<T> & values, T rest)
{
  auto result = Vec<T, 3>::Filled(rest);
  std::copy_n(values.begin(), std::min<std::size_t>(values.size(), 3), result.values);
  return result;
}

/** A filter whose result no rotation changes gets a frame only where the grid is sheared, which this detects. */
inline bool
IsSheared(const Grid & grid)
{
  return !(grid.direction == Identity<double, 3>());
}

/** Pixels of type T are filtered in this type. */
template <typename T>
using RealFor = std::conditional_t<FitsFloat<T>, float, double>;

/** Calls `visitor` with a zero of the pixels' type and the dimension as a constant. */
template <typename TVisitor>
void
VisitTypeAndDimension(const Volume & volume, unsigned int dimension, const TVisitor & visitor)
{
  VisitScalarType(volume.pixel.type,
                  [&](auto zero) { VisitDimension(dimension, [&](auto axes) { visitor(zero, axes); }); });
}

template <typename TParameters>
Filter
FilterOf(const TParameters & parameters, const HostOperator & onHost = {})
{
  return { [parameters](const Executor & executor, const Volumes & volumes) {
            Run(executor, parameters, volumes.front(), volumes.back());
          },
           onHost };
}

/** `second`, with one of its inputs replaced by the result of `first`. That has so many real components, or else the
 * input's own pixels. */
inline Filter
Chain(const Filter & first, std::optional<int> components, const Filter & second, std::size_t which = 0)
{
  return { [=](const Executor & executor, const Volumes & volumes) {
    WithWorkspace(executor, [&](const Workspace & workspace) {
      const Volume &   input = volumes[which];
      const ScalarType real = NeedsDouble(input.pixel.type) ? ScalarTypeOf<double> : ScalarTypeOf<float>;
      Volumes          later = volumes;
      Volume &         between = later[which] =
        workspace.Temporary(input.box, components ? PixelFormat{ real, *components } : input.pixel);
      first.run(Portion(executor, 0.5), { input, between });
      second.run(Portion(executor, 0.5), later);
    });
  } };
}

/** Casts the last input first if it holds integers, which the filter would refuse or compute with. */
inline Filter
OnReals(const Filter & filter)
{
  return { [filter](const Executor & executor, const Volumes & volumes) {
            const std::size_t last = volumes.size() - 2;
            const bool        isReal = IsRealType(volumes[last].pixel.type);
            (isReal ? filter : Chain(FilterOf(CastParameters{}), 1, filter, last)).run(executor, volumes);
          },
           filter.onHost };
}

/** A convolution along each axis. `cancels` is for the taps of derivatives. */
Filter
Separable(const Taps & taps, bool cancels);

void
BindExecution(nb::module_ & module);
void
BindMemory(nb::module_ & module);
void
BindBias(nb::module_ & module);
void
BindDifferences(nb::module_ & module);
void
BindGaussians(nb::module_ & module);
void
BindSmoothing(nb::module_ & module);
void
BindRegistration(nb::module_ & module);
void
BindDemons(nb::module_ & module);
void
BindMasks(nb::module_ & module);
void
BindMatching(nb::module_ & module);
void
BindDetectors(nb::module_ & module);
void
BindIntensities(nb::module_ & module);
void
BindResampling(nb::module_ & module);
} // namespace package

#endif
