// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_cli_Settings_h
#define CudaImageFeatures_cli_Settings_h

#include "CudaImageFeatures/Runtime.h"

#include <optional>
#include <string>
#include <vector>

namespace cli
{
/** The parameters of all the filters. The defaults are ITK's, but for Canny's smoothing and the range of scales. */
struct Settings
{
  bool onCPU = false;
  int  device = itk::CudaFeatures::CurrentDevice;

  bool                ignoreSpacing = false;
  std::optional<bool> useDirection;
  unsigned int        axis = 0;
  unsigned int        derivativeOrder = 1;
  bool                sumOfSquares = false;

  double              sigma = 1;
  std::vector<double> sigmas{ 1 };
  unsigned int        gaussianOrder = 0;
  bool                normalize = false;
  bool                approximate = false;
  bool                keepType = false;
  double              maximumError = 0.01;
  unsigned int        maximumKernelWidth = 32;

  bool         byMagnitude = false;
  unsigned int objectDimension = 1;
  double       alpha = 0.5;
  double       beta = 0.5;
  double       gamma = 5;
  bool         dark = false;
  bool         unscaled = false;
  double       alpha1 = 0.5;
  double       alpha2 = 2;
  std::string  measure = "objectness";
  double       sigmaMinimum = 1;
  double       sigmaMaximum = 4;
  unsigned int steps = 5;

  double                lower = 0;
  double                upper = 0;
  bool                  minima = false;
  bool                  faceConnected = false;
  std::optional<double> threshold;
};
} // namespace cli

#endif
