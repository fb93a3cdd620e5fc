// SPDX-License-Identifier: Apache-2.0
#include "core/bias/FieldEstimate.h"
#include "core/bias/Kernels.cuh"

#include <numeric>

namespace itk::CudaFeatures::detail
{
using namespace bias;

namespace
{
/** Sampling and dividing each count for this share of the progress, and the steps for the rest. */
constexpr double ShareOfAPass = 0.05;

/** Only the sizes of this family's volumes count, so their boxes are moved to the origin. */
Volume
AtOrigin(Volume volume)
{
  volume.box.start = {};
  return volume;
}

std::vector<Volume>
ThoseGiven(std::initializer_list<Volume> volumes)
{
  std::vector<Volume> given;
  for (const Volume & volume : volumes)
  {
    if (volume.data != nullptr)
    {
      given.push_back(AtOrigin(volume));
    }
  }
  return given;
}

/** Runs the job with `compute`, which gets the lattice's spline along the rows of each piece. */
void
RunOverSpline(const Executor &                                               executor,
              const BSplineLatticeParameters &                               parameters,
              const Volume &                                                 lattice,
              Job                                                            job,
              const std::function<void(const Piece &, const RowSplines &)> & compute)
{
  const SplineTables tables(executor, parameters, lattice.box.size, job.region.size);
  const int          components = lattice.pixel.components;
  executor.Queue([&](Stream stream) { tables.Fill(DeviceKernels{ stream }); });
  job.scratchBytes = [&](const Extent & size) { return tables.CollapsedBytes(size, components); };
  job.compute = [&](const Piece & piece) {
    const auto * points = static_cast<const float *>(lattice.data);
    compute(piece, tables.Collapse(DeviceKernels{ piece.stream }, points, piece.region, piece.scratch, components));
  };
  executor.Run(job);
}
} // namespace

void
Run(const Executor &                 executor,
    const BSplineLatticeParameters & parameters,
    const Volume &                   lattice,
    const Volume &                   output)
{
  if (lattice.pixel.type != ScalarTypeOf<float> || output.pixel.type != ScalarTypeOf<float>)
  {
    throw Error("A lattice of control points and its output must hold floats.");
  }
  ValidateComponents(output, lattice.pixel.components, "output");
  ValidateLattice(parameters, lattice.box.size, output.box.size, lattice.pixel.components);
  RunOverSpline(
    executor,
    parameters,
    Workspace{ executor, true }.Load(lattice),
    Job({}, { AtOrigin(output) }),
    [](const Piece & piece, const RowSplines & rows) {
      const int width = static_cast<int>(piece.region.size[0]) * rows.components;
      DeviceKernels{ piece.stream }.ForEach(
        width, RowCount(piece.region.size), EvaluateSpline{ rows, width, static_cast<float *>(piece.outputs[0]) });
    });
}

struct N4Iteration::State
{
  const Executor & executor;
  N4Parameters     parameters;
  N4Volumes        volumes;
  FieldEstimate    estimate{ executor, parameters, volumes.input.box.size, volumes.confidence.data != nullptr };
  Volume           ratiosOnHost = {};

  void
  Sample(const Volume & input) const
  {
    Job job;
    job.inputs = ThoseGiven({ input, volumes.mask, volumes.confidence });
    job.region = job.inputs.front().box;
    job.share = ShareOfAPass;
    job.compute = [&](const Piece & piece) {
      auto       next = piece.inputs.begin();
      const auto pixelsOf = [&next](const Volume & volume) {
        return AnyPixels{ volume.data == nullptr ? nullptr : *next++, volume.pixel.type };
      };
      estimate.Sample(DeviceKernels{ piece.stream },
                      { piece.region, pixelsOf(input), pixelsOf(volumes.mask), pixelsOf(volumes.confidence) });
    };
    executor.Run(job);
  }
};

N4Iteration::N4Iteration(const Executor & executor, const N4Parameters & parameters, const N4Volumes & volumes)
{
  ValidateN4(parameters, volumes);
  m_State.reset(new State{ executor, parameters, volumes });
  // An input that fits stays on the device for the division.
  WithWorkspace(executor, [&](const Workspace & workspace) {
    const Volume input = workspace.Load(volumes.input);
    m_State->Sample(input);
    m_State->volumes.input = input;
  });
  executor.Queue([this](Stream stream) { m_State->estimate.Begin(DeviceKernels{ stream }); });
}

N4Iteration::~N4Iteration() = default;

Vec<double, 2>
N4Iteration::GetRange() const
{
  const Volume onDevice = m_State->estimate.Range();
  ScanRange    range;
  m_State->executor.Copy(onDevice, { &range, onDevice.box, onDevice.pixel });
  return { range.least, range.greatest };
}

void
N4Iteration::BuildOn(const Volume & lattice)
{
  if (!(lattice.box.size == GetLattice().box.size) || lattice.Bytes() != GetLattice().Bytes())
  {
    throw Error("The lattice to build on must have a float for each control point of the level.");
  }
  m_State->executor.Copy(lattice, GetLattice());
}

void
N4Iteration::Step()
{
  const auto & iterations = m_State->parameters.iterations;
  Job          job;
  job.region.size = { 1, 1, 1 };
  job.share = (1 - 2 * ShareOfAPass) / Max(std::accumulate(iterations.begin(), iterations.end(), 0.0), 1.0);
  job.compute = [this](const Piece & piece) { m_State->estimate.Step(DeviceKernels{ piece.stream }); };
  m_State->executor.Run(job);
}

void
N4Iteration::Refine()
{
  m_State->estimate.Grow();
  m_State->executor.Queue([this](Stream stream) { m_State->estimate.Refine(DeviceKernels{ stream }); });
}

void
N4Iteration::RunLevels()
{
  const auto & iterations = m_State->parameters.iterations;
  for (std::size_t level = 0; level < iterations.size(); ++level)
  {
    if (level > 0)
    {
      Refine();
    }
    for (unsigned int i = 0; i < iterations[level]; ++i)
    {
      Step();
    }
  }
}

float
N4Iteration::MeasureChange()
{
  const Volume ratios = m_State->estimate.Ratios();
  Volume &     onHost = m_State->ratiosOnHost;
  if (onHost.data == nullptr)
  {
    onHost = MakeHostVolume(ratios.box, ratios.pixel);
  }
  m_State->executor.Queue([this](Stream stream) { m_State->estimate.FindRatios(DeviceKernels{ stream }); });
  m_State->executor.Copy(ratios, onHost);
  return VariationAsInITK(static_cast<const float *>(onHost.data), PixelCount(ratios.box.size));
}

Volume
N4Iteration::GetLattice() const
{
  return m_State->estimate.Lattice();
}

void
N4Iteration::Finish()
{
  const N4Volumes & volumes = m_State->volumes;
  if (m_State->parameters.physical)
  {
    m_State->executor.Queue([this](Stream stream) { m_State->estimate.Center(DeviceKernels{ stream }); });
  }
  Job job(ThoseGiven({ volumes.input }), ThoseGiven({ volumes.output, volumes.field }));
  job.share = ShareOfAPass;
  const auto divide = [&volumes](const Piece & piece, const RowSplines & rows) {
    VisitReal(NeedsDouble(volumes.input.pixel.type, volumes.output.pixel.type), [&](auto zero) {
      const auto width = static_cast<int>(piece.region.size[0]);
      DeviceKernels{ piece.stream }.ForEach(
        width,
        RowCount(piece.region.size),
        DivideByField<decltype(zero)>{ rows,
                                       width,
                                       { piece.inputs[0], volumes.input.pixel.type },
                                       { piece.outputs[0], volumes.output.pixel.type },
                                       piece.outputs.size() > 1 ? static_cast<float *>(piece.outputs[1]) : nullptr });
    });
  };
  RunOverSpline(m_State->executor, SplineOf(m_State->parameters), GetLattice(), job, divide);
}
} // namespace itk::CudaFeatures::detail
