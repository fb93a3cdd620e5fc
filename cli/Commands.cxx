// SPDX-License-Identifier: Apache-2.0
#include "Commands.h"

#include <cmath>

namespace cli
{
namespace
{
using Form = Option::Form;

struct Range
{
  std::string                 rule;
  std::function<bool(double)> holds;
};

const Range Any{ "a number", [](double) { return true; } };
const Range NotZero{ "a number other than zero", [](double x) { return x != 0; } };
const Range Positive{ "a positive number", [](double x) { return x > 0; } };
const Range NotNegative{ "zero or a positive number", [](double x) { return x >= 0; } };

Range
Between(double low, double high)
{
  return { "a number from " + Text(low) + " to " + Text(high), [=](double x) { return x >= low && x <= high; } };
}

Range
Whole(int low, int high)
{
  return { "a whole number from " + std::to_string(low) + " to " + std::to_string(high),
           [=](double x) { return x >= low && x <= high && x == std::floor(x); } };
}

Option
Number(const char * name, const char * fallback, const Range & range, const char * help)
{
  return { name, help, Form::Number, fallback, range.rule, range.holds };
}

Option
PerAxis(const char * name, const char * fallback, const Range & range, const std::string & help)
{
  return { name, help + ": one value, or x,y,z", Form::Numbers, fallback, range.rule, range.holds };
}

Option
Word(const char * name, const char * fallback, const std::string & choices, const char * help)
{
  return { name, help, Form::Word, fallback, choices };
}

Option
Iterations(const char * fallback)
{
  return Number("iterations", fallback, Whole(1, 1000000), "The number of steps");
}

std::vector<Option>
operator+(std::vector<Option> first, const std::vector<Option> & second)
{
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

using List = std::vector<Option>;

const Option IgnoreSpacing{ "ignore-spacing", "Measure in pixels instead of physical units" };
const Option IgnoreDirection{ "ignore-direction", "Keep derivatives in the axes of the grid" };
const Option UseDirection{ "use-direction", "Take derivatives in physical space, which is the default" };
const Option Approximate{ "approximate", "Accumulate in float: faster on GPUs with slow doubles" };
const Option Normalize{ "normalize", "Make derivatives comparable across scales" };
const Option Dark{ "dark", "Find dark objects on a bright background" };
const Option Axis = Number("axis", "0", Whole(0, 2), "0, 1 or 2 for x, y or z");
const Option Sigmas = PerAxis("sigma", "1", NotNegative, "In the units of the spacing, and 0 leaves an axis alone");
const Option EdgeSigma = Number("sigma", "1", NotNegative, "Of the smoothing, in the units of the spacing");
const Option KernelError = Number("maximum-error",
                                  "0.01",
                                  { "between 0 and 1", [](double x) { return x > 0 && x < 1; } },
                                  "The share of the Gaussian that its kernel may leave out");
const Option KernelWidth = Number("maximum-kernel-width", "", Whole(1, 4096), "Cut the kernel short at this radius");

const List Gaussian{ Number("sigma", "1", Positive, "Of the Gaussian, in the units of the spacing"),
                     Normalize,
                     Approximate };
const List Objectness{
  Number("object-dimension", "1", Whole(0, 2), "Objectness: 0 for blobs, 1 for vessels, 2 for plates"),
  Number("alpha", "0.5", NotNegative, "Objectness: weight of the ratio that tells lines from plates"),
  Number("beta", "0.5", NotNegative, "Objectness: weight of the ratio that tells lines from blobs"),
  Number("gamma", "5", NotNegative, "Objectness: weight of the Hessian's norm, against noise"),
  { "unscaled", "Objectness: do not multiply by the largest eigenvalue" }
};
const List   Vesselness{ Number("alpha1", "0.5", Positive, "Vesselness: weight where the third eigenvalue is negative"),
                       Number("alpha2", "2", Positive, "Vesselness: weight where it is positive") };
const Option TimeStep = Number("time-step", "", Positive, "Of an iteration; by default one that is stable");
const List   Diffusion{ Iterations("5"),
                      Number("conductance", "1", Positive, "The higher, the stronger the edges that are smoothed too"),
                      TimeStep,
                      IgnoreSpacing };
const List   Bounds{ Number("lower", "", Any, "The lowest value inside"),
                   Number("upper", "", Any, "The highest value inside") };
const List   OutputRange{ Number("minimum", "", Any, "Of the result: 0, or the lowest value of an integer --type"),
                        Number("maximum", "", Any, "Of the result: 1, or the highest value of an integer --type") };

constexpr std::pair<const char *, cuda::ScalarType> Types[] = {
  { "uint8", cuda::ScalarTypeOf<std::uint8_t> },   { "int8", cuda::ScalarTypeOf<std::int8_t> },
  { "uint16", cuda::ScalarTypeOf<std::uint16_t> }, { "int16", cuda::ScalarTypeOf<std::int16_t> },
  { "uint32", cuda::ScalarTypeOf<std::uint32_t> }, { "int32", cuda::ScalarTypeOf<std::int32_t> },
  { "float", cuda::ScalarTypeOf<float> },          { "double", cuda::ScalarTypeOf<double> },
  { "float32", cuda::ScalarTypeOf<float> },        { "float64", cuda::ScalarTypeOf<double> },
  { "short", cuda::ScalarTypeOf<std::int16_t> }
};

std::string
NamesOfTypes()
{
  std::string names;
  for (const auto & [name, type] : Types)
  {
    names += (names.empty() ? "" : "|") + std::string(name);
  }
  return names;
}
} // namespace

std::optional<cuda::ScalarType>
RequestedType(const Options & common)
{
  for (const auto & [name, type] : Types)
  {
    if (common.Word("type") == name)
    {
      return type;
    }
  }
  return std::nullopt;
}

const std::vector<Option> &
CommonOptions()
{
  static const List options{
    { "cpu", "Run ITK's CPU filter" },
    { "compare", "Report the error and the speed-up against ITK's CPU filter" },
    Number("device", "", Whole(0, 1023), "The CUDA device, from 0"),
    Number(
      "channel", "", Whole(0, 65535), "Filter one component of colours or vectors, or one volume of a series, from 0"),
    Number("series", "", Whole(1, 65535), "Choose among the series of a DICOM folder, from 1"),
    { "spacing", "Replace the input's spacing: x,y or x,y,z", Form::Numbers, "", Positive.rule, Positive.holds },
    Word("components", "", "lps|ras|grid|pixels", "The axes of the input's vectors, where its file does not say"),
    Number("replace-non-finite", "", Any, "Read NaN and infinity as this value"),
    Word("type", "", NamesOfTypes(), "Of the output's components; integers are rounded and saturate"),
    { "keep-type", "Write the input's type, in the same way" },
    { "compress", "Compress NRRD, MetaImage or TIFF output" },
    { "no-clobber", "Replace no file that exists" },
    { "preview", "Also write a PNG picture of the input and the result", Form::Path },
    { "output-dir", "Take every file for an input, and write the results into this folder", Form::Path },
    { "extension", "Of the results in that folder, such as .nii.gz", Form::Path }
  };
  return options;
}

const std::vector<Command> &
Commands()
{
  // clang-format off
  static const std::vector<Command> commands{
    { "gradient", "Central differences, as vectors", BuildGradient,
      { IgnoreSpacing, UseDirection, IgnoreDirection },
      "head.nii.gz gradient.nrrd --preview gradient.png" },
    { "gradient-magnitude", "The length of that gradient", BuildGradientMagnitude,
      { IgnoreSpacing, IgnoreDirection },
      "head.nii.gz magnitude.nii.gz --compare" },
    { "laplacian", "The sum of second differences", BuildLaplacian,
      { IgnoreSpacing },
      "head.nii.gz laplacian.nii.gz" },
    { "derivative", "A difference of any order along one axis", BuildDerivative,
      { Axis, Number("order", "1", Whole(0, 128), "Of the derivative"), IgnoreSpacing },
      "head.nii.gz dzz.nii.gz --axis 2 --order 2" },
    { "sobel", "Sobel's edge strength", BuildSobel,
      {},
      "slice.png sobel.tif" },
    { "difference-of-gaussians-gradient", "Differences across a width, as vectors", BuildDifferenceOfGaussiansGradient,
      { Number("width", "2", Whole(1, 1024), "The pixels to either side") },
      "head.nii.gz differences.nrrd --width 3" },
    { "jacobian-determinant", "The change of volume in a displacement field", BuildJacobianDeterminant,
      { IgnoreSpacing, UseDirection, IgnoreDirection },
      "field.nrrd jacobian.nii.gz", Takes::Field },
    { "vector-gradient-magnitude", "The edge strength of colours or vectors", BuildVectorGradientMagnitude,
      { { "sum-of-squares", "The root of the summed squares, not principal components" }, IgnoreSpacing },
      "field.nrrd edges.nrrd --sum-of-squares", Takes::Vectors },

    { "smooth", "A recursive Gaussian along every axis", BuildSmoothing,
      { Sigmas, Approximate },
      "head.nii.gz smooth.nii.gz --sigma 2,2,0" },
    { "discrete-gaussian", "A Gaussian by convolution", BuildDiscreteGaussian,
      { Sigmas, KernelError, KernelWidth, IgnoreSpacing },
      "slice.png smooth.png --sigma 1.5 --keep-type" },
    { "discrete-gaussian-derivative", "Its derivatives, per pixel and with ITK's signs", BuildDiscreteGaussianDerivative,
      { Sigmas, PerAxis("order", "1", Whole(0, 16), "Of the derivative"), KernelError, KernelWidth, Normalize,
        IgnoreSpacing },
      "head.nii.gz dxx.nii.gz --sigma 2 --order 2,0,0" },
    { "recursive-gaussian", "A Gaussian or its derivative along one axis", BuildRecursiveGaussian,
      Gaussian + List{ Axis, Number("order", "0", Whole(0, 2), "Of the derivative") },
      "head.nii.gz dy.nii.gz --sigma 3 --axis 1 --order 1" },
    { "gaussian-gradient", "The gradient at a scale, as vectors", BuildGaussianGradient,
      Gaussian + List{ UseDirection, IgnoreDirection },
      "head.nii.gz gradient.nrrd --sigma 3" },
    { "gaussian-gradient-magnitude", "The length of that gradient", BuildGaussianGradientMagnitude,
      Gaussian + List{ IgnoreDirection },
      "head.nii.gz edges.nii.gz --sigma 3" },
    { "gaussian-laplacian", "The Laplacian at a scale", BuildGaussianLaplacian,
      Gaussian,
      "head.nii.gz blobs.nii.gz --sigma 4 --normalize" },

    { "hessian", "Second derivatives at a scale, as tensors", BuildHessian,
      Gaussian,
      "head.nii.gz hessian.nrrd --sigma 3 --type float" },
    { "structure-tensor", "The smoothed outer product of the gradient", BuildStructureTensor,
      { Number("gradient-sigma", "1", Positive, "Of the gradient, in the units of the spacing"),
        Number("integration-sigma", "2", Positive, "Of the smoothing of its products"), Normalize, Approximate,
        IgnoreDirection },
      "head.nii.gz structure.nrrd --integration-sigma 3" },
    { "eigenvalues", "The eigenvalues of the Hessian, or of tensors", BuildEigenvalues,
      Gaussian + List{ { "by-magnitude", "Order them by magnitude instead of value" } },
      "head.nii.gz eigenvalues.nrrd --sigma 3", Takes::ScalarsOrTensors },
    { "objectness", "Frangi's measure of blobs, vessels or plates", BuildObjectness,
      Gaussian + Objectness + List{ Dark },
      "head.nii.gz plates.nii.gz --sigma 3 --object-dimension 2", Takes::ScalarsOrTensors },
    { "vesselness", "Sato's measure of lines in a volume", BuildVesselness,
      Gaussian + Vesselness + List{ Dark },
      "head.nii.gz vessels.nii.gz --sigma 2", Takes::ScalarsOrTensors },
    { "multiscale", "The largest objectness or vesselness over scales", BuildMultiScale,
      List{ Number("sigma-min", "1", Positive, "The first scale, in the units of the spacing"),
            Number("sigma-max", "4", Positive, "The last scale"),
            Number("steps", "5", Whole(1, 1000), "The number of scales, spaced logarithmically"),
            Word("measure", "objectness", "objectness|vesselness", "Frangi's or Sato's"), Dark, Approximate } +
        Objectness + Vesselness,
      "head.nii.gz vessels.nii.gz --sigma-min 2 --sigma-max 6 --steps 3" },

    { "canny", "Canny's edges, as 0 and 1", BuildCanny,
      { EdgeSigma,
        Number("upper", "", NotNegative, "An edge starts above this strength; by default chosen from the image"),
        Number("lower", "", NotNegative, "It goes on above this one; by default half the upper"), KernelError },
      "slice.png edges.nrrd --sigma 2 --preview edges.png" },
    { "zero-crossing", "Where the sign changes, as 0 and 1", BuildZeroCrossing,
      {},
      "head.nii.gz crossings.nii.gz" },
    { "zero-crossing-edges", "The zero crossings of the smoothed Laplacian", BuildZeroCrossingEdges,
      { EdgeSigma, KernelError },
      "slice.png edges.png --sigma 2" },
    { "local-extrema", "Strict local maxima or minima, as 0 and 1", BuildLocalExtrema,
      { { "minima", "Find minima instead of maxima" }, { "face-connected", "Compare with face neighbours only" },
        Number("threshold", "", Any, "Maxima must be above this, and minima below"),
        { "csv", "Also write their indices, positions and values", Form::Path } },
      "head.nii.gz peaks.nii.gz --threshold 100 --csv peaks.csv" },

    { "gradient-diffusion", "Perona and Malik's smoothing, which keeps edges", BuildGradientDiffusion,
      Diffusion,
      "head.nii.gz smooth.nii.gz --iterations 10 --conductance 2" },
    { "curvature-diffusion", "The same by curvature, which keeps finer detail", BuildCurvatureDiffusion,
      Diffusion,
      "head.nii.gz smooth.nii.gz --conductance 3" },
    { "vector-diffusion", "Gradient diffusion of colours or vectors", BuildVectorDiffusion,
      Diffusion,
      "field.nrrd smooth.nrrd", Takes::Vectors },
    { "curvature-flow", "Smoothing along the lines of equal value", BuildCurvatureFlow,
      { Iterations("5"), TimeStep, IgnoreSpacing },
      "head.nii.gz smooth.nii.gz --iterations 10" },
    { "gradient-vector-flow", "Spreads a gradient into the flat regions", BuildGradientVectorFlow,
      { Iterations("2"), Number("noise-level", "200", Positive, "The higher, the smoother") },
      "field.nrrd flow.nrrd --noise-level 20000", Takes::Vectors },
    { "median", "The median of a box", BuildMedian,
      { PerAxis("radius", "1", Whole(0, 1024), "In pixels") },
      "head.nii.gz median.nii.gz --radius 2,2,1" },
    { "bilateral", "A Gaussian over pixels of similar value", BuildBilateral,
      { PerAxis("domain-sigma", "4", NotNegative, "In the units of the spacing"),
        Number("range-sigma", "50", Positive, "In the units of the values") },
      "slice.png smooth.png --domain-sigma 2 --range-sigma 20 --keep-type" },
    { "unsharp-mask", "Adds what a Gaussian would take away", BuildUnsharpMask,
      { Sigmas, Number("amount", "0.5", Any, "How much of it"),
        Number("threshold", "0", NotNegative, "Differences up to this are left alone") },
      "head.nii.gz sharp.nii.gz --amount 1" },
    { "laplacian-sharpening", "Subtracts the Laplacian", BuildLaplacianSharpening,
      { IgnoreSpacing },
      "head.nii.gz sharp.nii.gz" },

    { "clamp", "Limits the values", BuildClamp,
      Bounds,
      "head.nii.gz clamped.nii.gz --lower 0 --upper 150" },
    { "binary-threshold", "Marks the values within bounds, as bytes", BuildBinaryThreshold,
      Bounds + List{ Number("inside", "255", Whole(0, 255), "The mark"),
                     Number("outside", "0", Whole(0, 255), "The value elsewhere") },
      "head.nii.gz mask.nii.gz --lower 100 --inside 1" },
    { "sigmoid", "A smooth step of the values", BuildSigmoid,
      List{ Number("alpha", "1", NotZero, "The width of the step; a negative one falls"),
            Number("beta", "0", Any, "Its middle") } + OutputRange,
      "head.nii.gz speed.nii.gz --alpha -10 --beta 100" },
    { "rescale", "Maps the image's extremes to a range", BuildRescale,
      OutputRange,
      "head.nii.gz bytes.nii.gz --type uint8" },
    { "window", "Maps a window of values to a range", BuildWindow,
      Bounds + OutputRange,
      "ct-folder soft.nii.gz --lower -160 --upper 240 --type uint8" },
    { "shift-scale", "(value + shift) x scale", BuildShiftScale,
      { Number("shift", "0", Any, "Added first"), Number("scale", "1", Any, "The factor") },
      "ct-folder density.nii.gz --shift 1000 --scale 0.001" },
    { "vector-magnitude", "The length of each vector", BuildVectorMagnitude,
      {},
      "field.nrrd lengths.nii.gz", Takes::Vectors },

    { "demons", "The field that warps MOVING onto FIXED", BuildDemons,
      { Iterations("10"), Word("variant", "classic", "classic|symmetric|diffeomorphic", "Of the forces and the update"),
        Number("sigma", "1", Between(0, 256), "Of the smoothing of the field, in pixels; 0 is none"),
        Number("update-sigma", "0", Between(0, 256), "Of the smoothing of each update"),
        Number("maximum-step", "0.5", NotNegative, "Of an update, in pixels; not with the classic variant") },
      "head.nii.gz later.nii.gz motion.nrrd --iterations 50", Takes::Scalars, "FIXED MOVING..." },
    { "warp", "IMAGE as FIELD displaces it, on the field's grid", BuildWarp,
      { Word("interpolation", "linear", "linear|nearest", "Nearest keeps labels"),
        Number("padding", "0", Any, "The value outside the image") },
      "later.nii.gz field.nrrd warped.nii.gz", Takes::Scalars, "IMAGE... FIELD" },
    { "exponential-field", "The displacements of a field of velocities", BuildExponentialField,
      { { "inverse", "Those of the inverse" },
        Number("squarings", "", Whole(0, 30), "By default chosen from the longest vector") },
      "field.nrrd inverse.nrrd --inverse", Takes::Field }
  };
  // clang-format on
  return commands;
}
} // namespace cli
