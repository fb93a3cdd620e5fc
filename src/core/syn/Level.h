// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_syn_Level_h
#define CudaImageFeatures_src_syn_Level_h

#include "core/syn/Fields.h"

namespace itk::CudaFeatures::detail
{
/** The images of one level of SyN, and the forces that they exert on the two sides. */
class Level
{
public:
  Level(const Processor &                     processor,
        const FieldGrid &                     grid,
        const std::vector<SyN::Term> &        terms,
        const std::array<TransformChain, 2> & initial);
  ~Level();
  Level(const Level &) = delete;
  Level &
  operator=(const Level &) = delete;

  /** Brings the images to the middle through the inverse fields, and compares them. Returns the first term's value. */
  double
  Compare(const Processor & processor, const std::array<Field, 2> & inverses);

  /** Moves one side's fields by the forces of the last comparison. It allocates nothing. */
  void
  Update(const Processor & processor, int side, const SyN::Step & step, Field field, Field inverse) const;

private:
  class Route;
  class Term;

  FieldGrid m_Grid;
  SumMemory m_Sums;
  /** Three fields for an update and its smoothing. The neighbourhood correlation uses two of them before that. */
  Array<PaddedVector> m_Spare;
  std::vector<Route>  m_Routes;
  std::vector<Term>   m_Terms;
};
} // namespace itk::CudaFeatures::detail

#endif
