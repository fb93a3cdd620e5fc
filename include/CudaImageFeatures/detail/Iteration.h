// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_detail_Iteration_h
#define CudaImageFeatures_detail_Iteration_h

#include "CudaImageFeatures/detail/Executor.h"

#include <array>

namespace itk::CudaFeatures::detail
{
/** What an iterating filter keeps from one step to the next. */
class CudaImageFeatures_EXPORT Iteration
{
public:
  Iteration() = default;
  Iteration(const Iteration &) = delete;
  Iteration &
  operator=(const Iteration &) = delete;
  virtual ~Iteration();

  /** Gives `output` the result so far. */
  virtual void
  Store(const Volume & output) const = 0;
};

/** An image that steps from one buffer to the other. Both are on the device where they fit, and else on the host. */
class CudaImageFeatures_EXPORT Alternation final : public Iteration
{
public:
  /** Starts with `input`, cast and cropped to `output`, which is real. The output may serve as one of the buffers,
   * and then needs no last copy after `expectedSteps`. */
  Alternation(const Executor & executor, const Volume & input, const Volume & output, std::uint64_t expectedSteps);

  [[nodiscard]] const Executor &
  GetExecutor() const
  {
    return m_Executor;
  }

  [[nodiscard]] const Volume &
  Current() const
  {
    return m_Current;
  }

  /** What the next step fills, before it calls Advance. */
  [[nodiscard]] const Volume &
  Next() const
  {
    return m_Buffers[m_Next];
  }

  void
  Advance()
  {
    m_Current = Next();
    m_Next = 1 - m_Next;
  }

  void
  Store(const Volume & output) const override;

private:
  const Executor &      m_Executor;
  std::array<Volume, 2> m_Buffers;
  Volume                m_Current;
  unsigned int          m_Next = 0;
};
} // namespace itk::CudaFeatures::detail

#endif
