// SPDX-License-Identifier: Apache-2.0
#include "Commands.h"

#include <cmath>

namespace cli
{
namespace
{
/** CLI11's own ranges let NaN and infinity through. */
CLI::Validator
NumberThatIs(const std::string & what, bool (*holds)(double))
{
  return { [=](const std::string & text) {
            char *       end = nullptr;
            const double value = std::strtod(text.c_str(), &end);
            const bool   good = end != text.c_str() && *end == '\0' && std::isfinite(value) && holds(value);
            return good ? std::string() : '"' + text + "\" is not " + what + '.';
          },
           "" };
}

/** One subcommand, with the options that several of them share. */
class Command
{
public:
  Command(CLI::App & app, Request & request)
    : m_App(app)
    , m_Request(request)
    , m_Settings(request.settings)
  {}

  template <typename T>
  Command &
  Value(const char * name, T & value, const char * help, const CLI::Validator & check)
  {
    m_App.add_option(name, value, help)->check(check.description(""))->capture_default_str();
    return *this;
  }

  Command &
  Flag(const char * name, bool & value, const char * help)
  {
    m_App.add_flag(name, value, help);
    return *this;
  }

  Command &
  Spacing()
  {
    return Flag("--ignore-spacing", m_Settings.ignoreSpacing, "Measure in pixels instead of physical units");
  }

  Command &
  Direction()
  {
    auto & use = m_Settings.useDirection;
    auto * on = m_App.add_flag_callback(
      "--use-direction", [&use] { use = true; }, "Rotate derivatives into physical space");
    m_App
      .add_flag_callback(
        "--ignore-direction", [&use] { use = false; }, "Keep derivatives in the axes of the grid")
      ->excludes(on);
    return *this;
  }

  Command &
  Axis()
  {
    return Value("--axis", m_Settings.axis, "0, 1 or 2 for x, y or z", CLI::Range(0, 2));
  }

  Command &
  Sigma()
  {
    return Value("--sigma", m_Settings.sigma, "Of the Gaussian, in the units of the spacing", Positive);
  }

  Command &
  Smoothing()
  {
    List("--sigma", m_Settings.sigmas, "In the units of the spacing: one value, or x,y,z")->default_str("1");
    return Flag("--keep-type", m_Settings.keepType, "Write the input's pixel type, which truncates integers");
  }

  Command &
  Approximate()
  {
    return Flag("--approximate", m_Settings.approximate, "Accumulate in float: faster on GPUs with slow doubles");
  }

  Command &
  Gaussian()
  {
    return Sigma().Flag("--normalize", m_Settings.normalize, "Make derivatives comparable across scales").Approximate();
  }

  Command &
  KernelError()
  {
    return Value("--maximum-error",
                 m_Settings.maximumError,
                 "The share of the Gaussian that its kernel may leave out",
                 NumberThatIs("between 0 and 1", [](double x) { return x > 0 && x < 1; }));
  }

  Command &
  Objectness()
  {
    return Value("--object-dimension",
                 m_Settings.objectDimension,
                 "0 for blobs, 1 for vessels, 2 for plates",
                 CLI::Range(0, 2))
      .Value("--alpha", m_Settings.alpha, "Objectness: weight of the ratio that tells lines from plates", NotNegative)
      .Value("--beta", m_Settings.beta, "Objectness: weight of the ratio that tells lines from blobs", NotNegative)
      .Value("--gamma", m_Settings.gamma, "Objectness: weight of the Hessian's norm, against noise", NotNegative)
      .Flag("--dark", m_Settings.dark, "Objectness: find dark objects on a bright background")
      .Flag("--unscaled", m_Settings.unscaled, "Objectness: do not multiply by the largest eigenvalue");
  }

  Command &
  Vesselness()
  {
    return Value("--alpha1", m_Settings.alpha1, "Vesselness: weight where the third eigenvalue is negative", Positive)
      .Value("--alpha2", m_Settings.alpha2, "Vesselness: weight where it is positive", Positive);
  }

  Command &
  Threshold()
  {
    auto & threshold = m_Settings.threshold;
    m_App
      .add_option_function<double>(
        "--threshold", [&threshold](double value) { threshold = value; }, "Maxima must be above this, and minima below")
      ->check(NumberThatIs("a number", [](double) { return true; }));
    return *this;
  }

  /** The arguments of every command, and its example. */
  void
  Example(const std::string & arguments)
  {
    const std::string group = "Common options";
    Request &         request = m_Request;
    m_App.add_option("input", request.input, "An image file, or a folder of DICOM, TIFF or PNG slices")->required();
    m_App.add_option("output", request.output, "A NRRD, MetaImage, NIfTI, TIFF or PNG file")->required();
    auto * cpu = m_App.add_flag("--cpu", m_Settings.onCPU, "Run ITK's CPU filter")->group(group);
    m_App.add_flag("--compare", request.compare, "Report the error and the speed-up against ITK's CPU filter")
      ->excludes(cpu)
      ->group(group);
    m_App.add_option("--preview", request.preview, "Also write the middle slice as a picture")
      ->type_name("PNG")
      ->group(group);
    m_App.add_option("--device", m_Settings.device, "The CUDA device, from 0")
      ->check(NotNegative)
      ->excludes(cpu)
      ->group(group);
    m_App
      .add_option_function<unsigned int>(
        "--channel",
        [&request](unsigned int channel) { request.channel = channel; },
        "Filter one component of colours or vectors, from 0")
      ->check(NotNegative)
      ->group(group);
    m_App.add_option("--series", request.series, "Choose among the series of a DICOM folder, from 1")
      ->check(Positive)
      ->group(group);
    List("--spacing", request.spacing, "Replace the input's spacing: x,y or x,y,z")->group(group);
    m_App.footer("Example:\n  itk-cuda-features " + m_App.get_name() + ' ' + arguments);
  }

  static inline const CLI::Validator Positive = NumberThatIs("a positive number", [](double x) { return x > 0; });
  static inline const CLI::Validator NotNegative =
    NumberThatIs("zero or a positive number", [](double x) { return x >= 0; });

private:
  CLI::Option *
  List(const char * name, std::vector<double> & values, const char * help)
  {
    return m_App.add_option(name, values, help)->delimiter(',')->allow_extra_args(false)->check(Positive);
  }

  CLI::App & m_App;
  Request &  m_Request;
  Settings & m_Settings;
};
} // namespace

void
AddCommands(CLI::App & app, Request & request)
{
  const auto add = [&](const char * name, const char * summary, Builder * build, Takes takes = Takes::Scalars) {
    CLI::App & command = *app.add_subcommand(name, summary)->group("Filters");
    command.callback([&request, build, takes] {
      request.build = build;
      request.takes = takes;
    });
    return Command(command, request);
  };
  Settings & settings = request.settings;

  add("gradient", "Central differences, as vectors", BuildGradient)
    .Spacing()
    .Direction()
    .Example("head.nii.gz gradient.nrrd --preview gradient.png");
  add("gradient-magnitude", "The length of that gradient", BuildGradientMagnitude)
    .Spacing()
    .Example("head.nii.gz magnitude.nii.gz --compare");
  add("laplacian", "The sum of second differences", BuildLaplacian).Spacing().Example("head.nii.gz laplacian.nii.gz");
  add("derivative", "A difference of any order along one axis", BuildDerivative)
    .Axis()
    .Value("--order", settings.derivativeOrder, "Of the derivative", CLI::Range(0, 128))
    .Spacing()
    .Example("head.nii.gz dzz.nii.gz --axis 2 --order 2");
  add("sobel", "Sobel's edge strength", BuildSobel).Example("slice.png sobel.tif");
  add("jacobian-determinant", "The change of volume in a displacement field", BuildJacobianDeterminant, Takes::Vectors)
    .Spacing()
    .Direction()
    .Example("field.nrrd jacobian.nii.gz --use-direction");
  add("vector-gradient-magnitude",
      "The edge strength of colours or vectors",
      BuildVectorGradientMagnitude,
      Takes::Vectors)
    .Flag("--sum-of-squares", settings.sumOfSquares, "The root of the summed squares, not principal components")
    .Spacing()
    .Example("field.nrrd edges.nrrd --sum-of-squares");

  add("smooth", "A recursive Gaussian along every axis", BuildSmoothing)
    .Smoothing()
    .Approximate()
    .Example("head.nii.gz smooth.nii.gz --sigma 2,2,4");
  add("discrete-gaussian", "A Gaussian by convolution", BuildDiscreteGaussian)
    .Smoothing()
    .KernelError()
    .Value(
      "--maximum-kernel-width", settings.maximumKernelWidth, "Where ITK cuts the kernel short", CLI::Range(1, 4096))
    .Spacing()
    .Example("slice.png smooth.png --sigma 1.5 --keep-type");
  add("recursive-gaussian", "A Gaussian or its derivative along one axis", BuildRecursiveGaussian)
    .Gaussian()
    .Axis()
    .Value("--order", settings.gaussianOrder, "Of the derivative", CLI::Range(0, 2))
    .Example("head.nii.gz dy.nii.gz --sigma 3 --axis 1 --order 1");
  add("gaussian-gradient", "The gradient at a scale, as vectors", BuildGaussianGradient)
    .Gaussian()
    .Direction()
    .Example("head.nii.gz gradient.nrrd --sigma 3");
  add("gaussian-gradient-magnitude", "The length of that gradient", BuildGaussianGradientMagnitude)
    .Gaussian()
    .Example("head.nii.gz edges.nii.gz --sigma 3");
  add("gaussian-laplacian", "The Laplacian at a scale", BuildGaussianLaplacian)
    .Gaussian()
    .Example("head.nii.gz blobs.nii.gz --sigma 4 --normalize");

  add("hessian", "Second derivatives at a scale, as tensors", BuildHessian)
    .Gaussian()
    .Example("head.nii.gz hessian.nrrd --sigma 3");
  add("eigenvalues", "The eigenvalues of the Hessian, or of tensors", BuildEigenvalues, Takes::ScalarsOrTensors)
    .Gaussian()
    .Flag("--by-magnitude", settings.byMagnitude, "Order them by magnitude instead of value")
    .Example("head.nii.gz eigenvalues.nrrd --sigma 3");
  add("objectness", "Frangi's measure of blobs, vessels or plates", BuildObjectness, Takes::ScalarsOrTensors)
    .Gaussian()
    .Objectness()
    .Example("head.nii.gz plates.nii.gz --sigma 3 --object-dimension 2");
  add("vesselness", "Sato's measure of bright lines in a volume", BuildVesselness, Takes::ScalarsOrTensors)
    .Gaussian()
    .Vesselness()
    .Example("head.nii.gz vessels.nii.gz --sigma 2");
  add("multiscale", "The largest objectness or vesselness over scales", BuildMultiScale)
    .Value("--sigma-min", settings.sigmaMinimum, "The first scale, in the units of the spacing", Command::Positive)
    .Value("--sigma-max", settings.sigmaMaximum, "The last scale", Command::Positive)
    .Value("--steps", settings.steps, "The number of scales, spaced logarithmically", CLI::Range(1, 1000))
    .Value("--measure", settings.measure, "objectness or vesselness", CLI::IsMember({ "objectness", "vesselness" }))
    .Approximate()
    .Objectness()
    .Vesselness()
    .Example("head.nii.gz vessels.nii.gz --sigma-min 2 --sigma-max 6 --steps 3");

  add("canny", "Canny's edges, as 0 and 1", BuildCanny)
    .Value("--sigma", settings.sigma, "Of the smoothing, in the units of the spacing", Command::NotNegative)
    .Value("--upper", settings.upper, "An edge starts where its strength is above this", Command::NotNegative)
    .Value("--lower", settings.lower, "It goes on while its strength is above this", Command::NotNegative)
    .KernelError()
    .Example("slice.png edges.nrrd --sigma 2 --lower 3 --upper 8 --preview edges.png");
  add("local-extrema", "Strict local maxima or minima, as 0 and 1", BuildLocalExtrema)
    .Flag("--minima", settings.minima, "Find minima instead of maxima")
    .Flag("--face-connected", settings.faceConnected, "Compare with face neighbours only")
    .Threshold()
    .Example("head.nii.gz peaks.nii.gz --threshold 100");
}
} // namespace cli
