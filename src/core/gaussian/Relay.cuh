// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Relay_cuh
#define CudaImageFeatures_src_Relay_cuh

#include "core/gaussian/KernelTools.cuh"
#include "core/gaussian/LinePass.h"

// How the segments of a block, and the spans of a long line, hand their states to each other.
namespace itk::CudaFeatures::detail
{
/** One span of some lines of some fields. Its tracks are the lines of the first field, then those of the next. */
struct Tile
{
  int     firstField;
  int     fields;
  int     firstLine;
  Divisor byLines;
  int     span;
};

/** A segment of a tile. One past the tile's last line, or a line's last segment, is no part of it. */
struct Place
{
  int field;
  int line;
  int segment;
};

/** The relay's arrays in shared memory, indexed by slot. */
template <typename TReal>
struct Relay
{
  int pitch;
  /** The backward states follow the forward ones at this distance. */
  int            slots;
  State<TReal> * states;
  TReal *        levels;

  __device__ __forceinline__
  Relay(const RelayShape & shape, void * memory)
    : pitch(shape.Pitch())
    , slots(shape.Slots())
    , states(static_cast<State<TReal> *>(memory))
    , levels(reinterpret_cast<TReal *>(states + 2 * slots))
  {}

  [[nodiscard]] __device__ __forceinline__ int
  SlotOf(int track, int segment) const
  {
    return (segment + 1) * pitch + track;
  }
};

/** Takes one pole along a track in one direction, and replaces what each segment adds by the state that enters it. */
template <int VLookahead, typename TReal>
__device__ __forceinline__ void
RunTrack(const LinePass<TReal> & pass,
         const Tile &            tile,
         const Relay<TReal> &    relay,
         int                     track,
         bool                    backward,
         int                     pole)
{
  const Vec<int, 2> fieldAndLine = tile.byLines.Divide(track);
  const int         field = tile.firstField + fieldAndLine[0];
  const int         line = tile.firstLine + fieldAndLine[1];
  if (line >= pass.lines.count)
  {
    return;
  }
  const Poles<TReal> & poles = pass.poles[pass.fields[field].poles];
  const Complex<TReal> jump = poles.segmentJump[pole];
  const Complex<TReal> steady = poles.steady[pole];
  const int            step = backward ? -relay.pitch : relay.pitch;
  const int            slot = relay.SlotOf(track, backward ? pass.lines.segments - 1 : 0);
  Complex<TReal> *     state = &relay.states[slot + (backward ? relay.slots : 0)][pole];
  const TReal *        level = relay.levels + slot;

  Baton<TReal> baton{ {}, level[-step] };
  if (tile.span != (backward ? pass.lines.spans - 1 : 0))
  {
    baton = { pass.measures ? Complex<TReal>{} : pass.CarryOf(field, line, tile.span).states[backward][pole], *level };
  }
  // The whole block waits for this, so several segments share each wait for shared memory.
  const auto advance = [&](auto segments) {
    constexpr int            Count = decltype(segments)::value;
    Vec<Baton<TReal>, Count> own;
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < Count; ++i, level += step)
    {
      own[i] = { state[2 * i * step], *level };
    }
    ITK_CUDA_FEATURES_UNROLL
    for (int i = 0; i < Count; ++i, state += 2 * step)
    {
      const Complex<TReal> entering = baton.At(own[i].level, steady);
      *state = entering;
      baton = { MultiplyAdd(jump, entering, own[i].state), own[i].level };
    }
  };
  int left = pass.lines.segments;
  ITK_CUDA_FEATURES_KEEP_LOOP
  for (; left >= VLookahead; left -= VLookahead)
  {
    advance(std::integral_constant<int, VLookahead>{});
  }
  ITK_CUDA_FEATURES_KEEP_LOOP
  for (; left > 0; --left)
  {
    advance(std::integral_constant<int, 1>{});
  }
  if (pass.measures)
  {
    Carry<TReal> & carry = pass.CarryOf(field, line, tile.span);
    carry.states[backward][pole] = baton.state;
    if (pole == 0)
    {
      carry.levels[backward ? 0 : 1] = baton.level;
    }
  }
}

/** Filters a tile in three steps: each thread posts its segments, all run the relay, and each applies its result. */
template <typename TReal>
class TileFilter
{
public:
  __device__ __forceinline__
  TileFilter(const LinePass<TReal> & pass, const Tile & tile, void * relayMemory)
    : m_Pass(pass)
    , m_Tile(tile)
    , m_Lines(static_cast<int>(tile.byLines.divisor))
    , m_Relay({ tile.fields * m_Lines, pass.lines.segments }, relayMemory)
  {}

  /** Takes what the segment is fed. The caller keeps what is left of that, and the states that this returns. */
  __device__ __forceinline__ States<TReal>
                             Post(const Place & place, Segment<TReal> & samples) const
  {
    const Lines & lines = m_Pass.lines;
    const auto &  field = m_Pass.fields[m_Tile.firstField + place.field];
    const auto &  poles = m_Pass.poles[field.poles];
    const int     slot = SlotOf(place);
    const bool    isInside =
      place.line < m_Lines && m_Tile.firstLine + place.line < lines.count && place.segment < lines.segments;
    if (isInside && place.segment == 0)
    {
      m_Relay.levels[slot - m_Relay.pitch] = field.takesDifferences ? 0 : samples[0] * poles.shrink;
    }
    if (isInside && place.segment == lines.segments - 1)
    {
      TReal & last = samples[SegmentLength - 1];
      if (lines.spans > 1)
      {
        TReal & kept = m_Pass.CarryOf(m_Tile.firstField + place.field, m_Tile.firstLine + place.line, m_Tile.span).last;
        if (m_Pass.measures)
        {
          kept = last;
        }
        else
        {
          last = kept;
        }
      }
      m_Relay.levels[slot + m_Relay.pitch] = last * poles.shrink;
    }
    const TReal              level = poles.TakeLevel(samples);
    const Measurement<TReal> added = poles.Measure(samples);
    if (isInside)
    {
      m_Relay.levels[slot] = level;
      m_Relay.states[slot] = added.leaving[0];
      m_Relay.states[slot + m_Relay.slots] = added.leaving[1];
    }
    return added.halfway;
  }

  /** Every thread of the block calls this. It returns false if the pass only measures. */
  template <int VLookahead>
  [[nodiscard]] __device__ __forceinline__ bool
  RunRelay() const
  {
    const unsigned int tracks = m_Tile.fields * m_Lines;
    __syncthreads();
    ITK_CUDA_FEATURES_KEEP_LOOP
    for (unsigned int run = ThreadOfBlock(); run < 4 * tracks; run += blockDim.x * blockDim.y)
    {
      const bool backward = run >= 2 * tracks;
      RunTrack<VLookahead>(m_Pass, m_Tile, m_Relay, run / 2 - (backward ? tracks : 0), backward, run % 2);
    }
    __syncthreads();
    return !m_Pass.measures;
  }

  /** Calls `store(i, result)` for each sample. A place outside the tile gets meaningless results. */
  template <typename TStore>
  __device__ __forceinline__ void
  Apply(const Place & place, const Segment<TReal> & samples, const States<TReal> & halfway, const TStore & store) const
  {
    const auto & field = m_Pass.fields[m_Tile.firstField + place.field];
    const int    slot = SlotOf({ place.field, Min(place.line, m_Lines - 1), place.segment });
    // The powers are read afresh: kept since they were measured with, they would spill.
    m_Pass.responses[field.response].Apply(m_Pass.poles[Opaque(field.poles)],
                                           field.gains,
                                           samples,
                                           m_Relay.levels[slot],
                                           halfway,
                                           { m_Relay.states[slot], m_Relay.states[slot + m_Relay.slots] },
                                           store);
  }

private:
  [[nodiscard]] __device__ __forceinline__ int
  SlotOf(const Place & place) const
  {
    return m_Relay.SlotOf(place.field * m_Lines + place.line, place.segment);
  }

  const LinePass<TReal> & m_Pass;
  Tile                    m_Tile;
  int                     m_Lines;
  Relay<TReal>            m_Relay;
};

/** Turns what leaves each span by itself into what enters it. */
template <typename TReal>
void
LaunchCarries(const LinePass<TReal> & pass, Stream stream);

/** Calls `launch(pass)`. Where lines have several spans, it first has it measure them, and fills the carries. */
template <typename TReal, typename TLaunch>
void
LaunchOverSpans(LinePass<TReal> pass, Stream stream, const TLaunch & launch)
{
  if (pass.lines.spans > 1)
  {
    pass.measures = true;
    launch(pass);
    LaunchCarries(pass, stream);
    pass.measures = false;
  }
  launch(pass);
}

/** What Precision::DoubleThroughFloat asks for. */
template <typename TReal>
__device__ __forceinline__ TReal
AsStored(const LinePass<TReal> & pass, TReal value)
{
  return std::is_same_v<TReal, double> && pass.roundsToFloat ? static_cast<float>(value) : value;
}
} // namespace itk::CudaFeatures::detail

#endif
