// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_GaussianStages_h
#define CudaImageFeatures_src_GaussianStages_h

#include "core/gaussian/Passes.h"

namespace itk::CudaFeatures::detail
{
/** Images of one box and format that a stage reads or writes. */
struct Operands
{
  std::vector<Volume> volumes;
  /** Whether the kernels address them where they lie, on the device, and not in pieces that a job hands out.
   * Their rows may then be padded. */
  bool areResident = false;
};

/** Runs a program in two stages. The first pass needs whole lines along its axis, which for the composites is the
 * outermost; the later passes need whole slices across it. Each stage can therefore work on pieces of a volume. */
class Stages
{
public:
  /** Launches the last pass of a piece. */
  using LastPass = std::function<void(const ScheduledPass &, const PassArguments &, const Piece &)>;

  /** \throws Error if the program cannot run from `input` to `output`. */
  Stages(const GaussianProgram & program, const Volume & input, const Volume & output);

  /** Runs passes that no program describes. `program` gives only the dimension, the precision and the combination. */
  Stages(const GaussianProgram & program, Schedule schedule, const Volume & input, const Volume & output);

  /** The number of images between the two stages. */
  [[nodiscard]] std::size_t
  FieldCount() const
  {
    return m_Schedule.passes.front().fields.size();
  }

  [[nodiscard]] Operands
  MakeFields(const Workspace & workspace, std::size_t count) const;

  /** Writes the fields, or the output where there is no other pass. */
  void
  RunFirst(const Executor & executor, const Operands & inputs, const Operands & results, double share) const;

  /** The later passes, of which the last goes through `lastPass` unless that is empty. The job may overwrite the
   * fields, and refers to this object. */
  [[nodiscard]] Job
  SecondJob(const Operands &            fields,
            const std::vector<Volume> & outputs,
            double                      share,
            const LastPass &            lastPass = {}) const;

  /** Runs the two stages, with fields of its own. */
  void
  RunBoth(const Executor &            executor,
          const std::vector<Volume> & inputs,
          const std::vector<Volume> & outputs,
          const LastPass &            lastPass = {}) const;

private:
  [[nodiscard]] bool
  ReadsInputSeveralTimes() const;

  [[nodiscard]] Job
  PassJob(const ScheduledPass & pass, const Operands & source, const Operands & results, double share) const;

  /** The images of scratch that the middle one of three passes writes; none where it runs in place. */
  [[nodiscard]] std::size_t
  MiddleFields() const;

  [[nodiscard]] std::size_t
  FieldBytes(const Extent & size) const;

  [[nodiscard]] std::size_t
  CarryBytesOf(const ScheduledPass & pass, const Extent & size) const;

  [[nodiscard]] Precision
  PrecisionFor(ScalarType sourceType) const;

  void
  LaunchPass(const ScheduledPass & pass, const PassArguments & arguments) const;

  GaussianProgram m_Program;
  Schedule        m_Schedule;
  Box             m_Box;
  int             m_Components;
  ScalarType      m_InputType;
  ScalarType      m_OutputType;
};
} // namespace itk::CudaFeatures::detail

#endif
