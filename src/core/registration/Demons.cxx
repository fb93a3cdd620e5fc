// SPDX-License-Identifier: Apache-2.0
#include "core/registration/Fields.h"
#include "core/registration/Passes.h"

namespace itk::CudaFeatures::detail
{
namespace
{
using Kind = DemonsParameters::Kind;
using Gradient = DemonsParameters::Gradient;

/** ITK's bound for an update of unlimited length. */
constexpr unsigned int MostSquarings = 2000;

bool
MeasuresUpdates(const DemonsParameters & parameters)
{
  return parameters.kind == Kind::Diffeomorphic && !parameters.firstOrderExponential &&
         !(parameters.maximumUpdateStepLength > 0);
}

/** Returns the number of squarings for an update whose length is limited. */
unsigned int
SquaringsOf(const DemonsParameters & parameters)
{
  const double needed = 2 + std::log(parameters.maximumUpdateStepLength) / std::log(2.0);
  return parameters.firstOrderExponential
           ? 0
           : static_cast<unsigned int>(Clamp<double>(std::ceil(needed), 0, MostSquarings));
}

void
Validate(const DemonsParameters & parameters, SquaringRule rule)
{
  const unsigned int dimension = parameters.fixed.grid.dimension;
  if (parameters.moving.grid.dimension != dimension)
  {
    throw Error("The fixed and the moving image must have the same dimension.");
  }
  if (parameters.kind == Kind::Classic && parameters.gradient != Gradient::Fixed &&
      parameters.gradient != Gradient::MappedMoving)
  {
    throw Error("Classic Demons has the gradients Fixed and MappedMoving.");
  }
  for (const FieldSmoothing * smoothing : { &parameters.fieldSmoothing, &parameters.updateSmoothing })
  {
    if (!smoothing->empty() && smoothing->size() != dimension)
    {
      throw Error("The smoothing of a field needs taps for each axis, or none.");
    }
  }
  if (MeasuresUpdates(parameters) && rule == SquaringRule::Given)
  {
    throw Error("The launcher of diffeomorphic Demons needs a positive maximum update step length.");
  }
}

void
SmoothAxisByAxis(const Executor &       executor,
                 const FieldSmoothing & smoothing,
                 const Volume &         field,
                 const Volume &         output)
{
  VisitRealAndDimension(NeedsDouble(field.pixel.type), field.pixel.components, [&](auto zero, auto dimension) {
    Run(executor, SeparableKernel<decltype(zero), decltype(zero), dimension>{ smoothing }, field, output);
  });
}
} // namespace

DemonsIteration::DemonsIteration(const Executor &         executor,
                                 const DemonsParameters & parameters,
                                 const DemonsVolumes &    volumes,
                                 SquaringRule             rule)
  : m_Executor(executor)
  , m_Rule(rule)
  , m_MovingType(volumes.moving.pixel.type)
{
  ValidateRealField(parameters.fixed.grid, volumes.field);
  ValidateSampled(parameters.fixed.grid, volumes.fixed, 1, "fixed image");
  ValidateSampled(parameters.moving.grid, volumes.moving, 1, "moving image");
  ValidateInputHolds(volumes.fixed.data, volumes.fixed.box, volumes.field.box);
  m_Field = Workspace{ executor, true }.StandIn(volumes.field);
  m_Sums = executor.Allocate({ {}, { 1, 1, 1 } }, { ScalarTypeOf<std::uint8_t>, sizeof(DemonsSums) });
  Reserve(parameters);
  m_Fixed = LoadAs(executor, volumes.fixed, m_Field.pixel.type);
  m_Moving = LoadAs(executor, volumes.moving, m_Field.pixel.type);
  if (volumes.initialField.data == nullptr)
  {
    Clear(executor, m_Field);
  }
  else
  {
    ValidateComponents(volumes.initialField, m_Field.pixel.components, "initial field");
    LoadInto(executor, volumes.initialField, m_Field);
  }
}

void
DemonsIteration::Reserve(const DemonsParameters & parameters)
{
  Validate(parameters, m_Rule);
  const auto reserve = [this](bool needed, Volume & volume, const PixelFormat & pixel) {
    if (needed && volume.data == nullptr)
    {
      volume = m_Executor.Allocate(m_Field.box, pixel);
    }
  };
  const bool storesUpdate = parameters.kind == Kind::Diffeomorphic || !parameters.updateSmoothing.empty();
  reserve(storesUpdate, m_Update, m_Field.pixel);
  reserve(storesUpdate || !parameters.fieldSmoothing.empty(), m_Spare, m_Field.pixel);
  reserve(parameters.kind != Kind::Classic, m_Warped, { m_Field.pixel.type });
}

void
DemonsIteration::Step(const DemonsParameters & parameters)
{
  Reserve(parameters);
  if (parameters.physical && m_Contrast.data == nullptr)
  {
    m_Contrast = m_Executor.Allocate({ {}, { 1, 1, 1 } }, { m_Field.pixel.type });
    MeasureContrast(m_Executor, m_Fixed, m_Contrast);
  }
  if (parameters.kind == Kind::Classic)
  {
    Smooth(parameters.fieldSmoothing, m_Field);
    AddUpdate(parameters);
    return;
  }
  WarpParameters warp{ parameters.moving, parameters.fixed };
  warp.edgePaddingValue = OutsideMark(m_MovingType, m_Field.pixel.type);
  warp.propagatesNaN = parameters.physical;
  WarpOnGrid(m_Executor, warp, m_Moving, m_Field, m_Warped, m_MovingType);
  parameters.kind == Kind::Diffeomorphic ? ComposeWithUpdate(parameters) : AddUpdate(parameters);
  Smooth(parameters.fieldSmoothing, m_Field);
}

void
DemonsIteration::ComputeUpdate(const DemonsParameters & parameters, const Volume & result, double scale) const
{
  ApplyForce(m_Executor,
             parameters,
             { m_Fixed, m_Moving, m_Warped, m_Field, result, m_MovingType, m_Contrast.data },
             scale,
             static_cast<DemonsSums *>(m_Sums.data));
}

void
DemonsIteration::AddUpdate(const DemonsParameters & parameters)
{
  if (parameters.updateSmoothing.empty())
  {
    ComputeUpdate(parameters, m_Field);
    return;
  }
  ComputeUpdate(parameters, m_Update);
  Smooth(parameters.updateSmoothing, m_Update);
  ScaleAndAdd(m_Executor, 1, m_Update, m_Field, m_Field);
}

void
DemonsIteration::ComposeWithUpdate(const DemonsParameters & parameters)
{
  const Grid & grid = parameters.fixed.grid;
  const bool   measures = MeasuresUpdates(parameters);
  unsigned int squarings = measures ? 0 : SquaringsOf(parameters);
  // A power of 2 changes no rounding, so the scaling may come before the smoothing, where it needs no pass.
  ComputeUpdate(parameters, m_Update, ScaleBefore(squarings));
  Smooth(parameters.updateSmoothing, m_Update);
  if (measures)
  {
    squarings = CountSquarings(m_Executor, grid, m_Update, m_Rule, MostSquarings);
    ScaleAndAdd(m_Executor, ScaleBefore(squarings), m_Update, {}, m_Update);
  }
  Square(m_Executor, grid, squarings, m_Update, m_Spare);
  Compose(m_Executor, grid, m_Update, m_Field, m_Spare);
  std::swap(m_Field, m_Spare);
}

void
DemonsIteration::Smooth(const FieldSmoothing & smoothing, Volume & field)
{
  if (!smoothing.empty())
  {
    (IsShort(smoothing) ? SmoothInOnePass : SmoothAxisByAxis)(m_Executor, smoothing, field, m_Spare);
    std::swap(field, m_Spare);
  }
}

void
DemonsIteration::StoreSums(DemonsSums * sums, Residence residence) const
{
  m_Executor.Copy(m_Sums, { sums, m_Sums.box, m_Sums.pixel, residence });
}

void
DemonsIteration::Store(const Volume & output) const
{
  Workspace{ m_Executor, true }.Store(m_Field, output);
}

void
Run(const Executor &         executor,
    const DemonsParameters & parameters,
    const Volume &           fixed,
    const Volume &           moving,
    const Volume &           field,
    const Volume &           initialField,
    DemonsSums *             sums)
{
  DemonsIteration registration(executor, parameters, { fixed, moving, initialField, field });
  for (unsigned int i = 0; i < parameters.iterations; ++i)
  {
    registration.Step(parameters);
  }
  if (sums != nullptr && parameters.iterations > 0)
  {
    registration.StoreSums(sums, Residence::Device);
  }
  registration.Store(field);
}
} // namespace itk::CudaFeatures::detail
