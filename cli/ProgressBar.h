// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_ProgressBar_h
#define CudaImageFeatures_cli_ProgressBar_h

#include "itkMacro.h"

namespace cli
{
/** Draws on the standard error if that is a terminal, and clears its line at the end of the scope. */
class ProgressBar
{
public:
  explicit ProgressBar(const char * label);
  ~ProgressBar();
  ITK_DISALLOW_COPY_AND_MOVE(ProgressBar);

  void
  Show(double share);

private:
  const char * m_Label;
  bool         m_Visible;
  int          m_Percent = -1;
};
} // namespace cli

#endif
