// SPDX-License-Identifier: Apache-2.0
#include "core/syn/Level.h"

namespace itk::CudaFeatures::detail
{
struct SyN::State
{
  State(const Processor & processor, const FieldGrid & on)
    : grid(on)
    , memory(processor, std::int64_t{ 4 } * on.count)
  {}

  [[nodiscard]] Field
  FieldOf(int side, int isInverse) const
  {
    return memory.Get() + std::int64_t{ 2 * side + isInverse } * grid.count;
  }

  void
  Validate(const Volume & field) const
  {
    ValidateComponents(field, static_cast<int>(grid.grid.grid.dimension), "field");
    if (field.data == nullptr || !(field.box.size == grid.box.size))
    {
      throw Error("A field of SyN has no pixels, or another size than the others.");
    }
  }

  FieldGrid            grid;
  Array<PaddedVector>  memory;
  std::optional<Level> level;
};

SyN::SyN(const Processor & processor, const PlacedGrid & grid, const Fields & fields)
  : m_State(std::make_unique<State>(processor, FieldGrid(grid, fields[0][0].box.size)))
{
  Load(processor, fields);
}

SyN::~SyN() = default;

void
SyN::Regrid(const Processor & processor, const PlacedGrid & grid, const Extent & size)
{
  auto next = std::make_unique<State>(processor, FieldGrid(grid, size));
  for (int i = 0; i < 4; ++i)
  {
    next->grid.Resample(processor, m_State->grid, m_State->FieldOf(i / 2, i % 2), next->FieldOf(i / 2, i % 2));
  }
  m_State = std::move(next);
}

void
SyN::BeginLevel(const Processor &                     processor,
                const std::vector<Term> &             terms,
                const std::array<TransformChain, 2> & initial)
{
  if (terms.empty())
  {
    throw Error("SyN needs a metric.");
  }
  m_State->level.emplace(processor, m_State->grid, terms, initial);
}

double
SyN::Iterate(const Processor & processor, const Step & step)
{
  for (const Smoothing * smoothing : { &step.ofUpdate, &step.ofTotal })
  {
    for (const std::vector<double> & taps : smoothing->taps)
    {
      if (taps.size() / 2 > MostSmoothingRadius)
      {
        throw UnavailableError("The smoothing's radius is above " + std::to_string(MostSmoothingRadius) + " pixels.");
      }
    }
  }
  State &      state = *m_State;
  const double value = state.level.value().Compare(processor, { state.FieldOf(0, 1), state.FieldOf(1, 1) });
  InOneQueue(processor, [&](const Processor & queue) {
    for (const int side : { 0, 1 })
    {
      state.level->Update(queue, side, step, state.FieldOf(side, 0), state.FieldOf(side, 1));
    }
  });
  return value;
}

void
SyN::EndLevel()
{
  m_State->level.reset();
}

void
SyN::Load(const Processor & processor, const Fields & fields)
{
  for (int i = 0; i < 4; ++i)
  {
    m_State->Validate(fields[i / 2][i % 2]);
    LoadVectors(processor, fields[i / 2][i % 2], m_State->FieldOf(i / 2, i % 2));
  }
}

void
SyN::Store(const Processor & processor, const Fields & fields) const
{
  for (int i = 0; i < 4; ++i)
  {
    m_State->Validate(fields[i / 2][i % 2]);
    StoreVectors(processor, m_State->FieldOf(i / 2, i % 2), fields[i / 2][i % 2]);
  }
}

void
SyN::StoreWhole(const Processor & processor, int fromSide, const Volume & field) const
{
  m_State->Validate(field);
  const Array<PaddedVector> whole(processor, m_State->grid.count);
  m_State->grid.Compose(processor, m_State->FieldOf(1 - fromSide, 1), 1, m_State->FieldOf(fromSide, 0), whole.Get());
  StoreVectors(processor, whole.Get(), field);
}
} // namespace itk::CudaFeatures::detail
