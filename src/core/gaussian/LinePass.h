// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_LinePass_h
#define CudaImageFeatures_src_LinePass_h

#include "core/gaussian/Lines.h"
#include "core/gaussian/Passes.h"

namespace itk::CudaFeatures::detail
{
/** Fields share their tables, since six copies would overflow the constant cache. */
inline constexpr int MostTables = 3;

enum class Feed
{
  Samples,
  DifferencesAlong,
  /** The differences are taken between each line and a neighbour. */
  DifferencesAcross,
  /** The samples are multiplied by those of another source. */
  Products
};

/** All that the kernels know of a pass. */
template <typename TReal>
struct LinePass
{
  struct Field
  {
    /** Both point to the first element of the region. */
    const void * source;
    void *       destination;
    Feed         feed;
    /** Differences across read the line this many elements on. Only the lines before neighborsEnd have one. */
    int         neighbor;
    Vec<int, 2> neighborsEnd;
    /** The other source of products lies this many elements on. */
    std::int64_t factor;
    /** Before a line starts its differences are zero, while its samples repeat the first. */
    bool         takesDifferences;
    int          poles;
    int          response;
    Gains<TReal> gains;
  };

  Lines lines;
  Steps sourceSteps;
  Steps destinationSteps;
  /** Whether the sources are rows of floats that hold whole, aligned segments. */
  bool       hasWholeSegments;
  ScalarType sourceType;
  ScalarType destinationType;
  int        destinationBytes;
  bool       roundsToFloat;
  /** Whether this launch only records in the carries what leaves each span by itself. */
  bool           measures;
  Carry<TReal> * carries;

  int                              fieldCount;
  Vec<Field, MostFields>           fields;
  Vec<Poles<TReal>, MostTables>    poles;
  Vec<Response<TReal>, MostTables> responses;

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Carry<TReal> &
                                              CarryOf(int field, int line, int span) const
  {
    return carries[static_cast<unsigned int>(field * lines.spans + span) * lines.count + line];
  }
};

template <typename TReal>
LinePass<TReal>
MakeLinePass(const ScheduledPass & pass, const PassArguments & arguments, Precision precision = Precision::Float);
} // namespace itk::CudaFeatures::detail

#endif
