// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_Program_h
#define CudaImageFeatures_test_Program_h

#include "itkImageFileWriter.h"
#include "manual/Manual.h"
#include "support/Filters.h"

#include <filesystem>
#include <map>

namespace test
{
namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;
using Short3D = itk::Image<short, 3>;
using Byte2D = itk::Image<unsigned char, 2>;

struct Finished
{
  /** Negative after a crash. */
  int         status;
  std::string out;
  std::string err;
};

/** An image file as ITK's reader sees it, in 3D. */
struct Loaded
{
  itk::VectorImage<double, 3>::Pointer image;
  itk::IOComponentEnum                 component;

  [[nodiscard]] Samples
  Values() const
  {
    return SamplesOf(*image);
  }
};

Arguments
Split(const std::string & line);

/** Runs itk-cuda-features in a folder of its own, which is also the test's current one. */
class ProgramTest : public GPUTest
{
protected:
  ProgramTest();
  ~ProgramTest() override;

  void
  SetUp() override
  {}

  /** The standard error goes to `errorFile` if there is one. */
  static Finished
  Run(const Arguments & arguments, const char * errorFile = nullptr);

  /** On the CPU. */
  static ::testing::AssertionResult
  Succeeds(Arguments arguments);

  /** With status 1 or 2, one line that contains `cause`, and the folder left as it was. */
  static ::testing::AssertionResult
  Refuses(Arguments arguments, const std::string & cause);

  static Loaded
  Load(const std::string & path);

  static void
  Save(const std::string & path, const std::string & content);

  /** What the program takes `input` for: a derivative of order 0 copies it. */
  static Loaded
  AsRead(const std::string & input, const Arguments & options = {});

  struct DicomSlice
  {
    std::string series = "1.2.826.0.1.3680043.2.1125.1";
    std::string description = "Head";
    double      y = 0;
    double      z = 0;
    bool        hasHalfSlope = false;
    bool        isSagittal = false;
  };
  /** Slice `index` of `volume`, with pixels 0.5 mm wide and 0.75 mm high. */
  static void
  SaveDicom(const std::string & path, const Short3D & volume, unsigned int index, const DicomSlice & slice);

  /** The slices of `volume` 2.5 mm apart, under names that sort in another order. */
  static void
  SaveDicomSeries(const std::string & folder, const Short3D & volume);

  static ::testing::AssertionResult
  HasGeometryOf(const itk::ImageBase<3> & actual, const itk::ImageBase<3> & expected);

private:
  fs::path m_Previous = fs::current_path();
  fs::path m_Folder;
};

/** Skipped without a GPU. */
class GPUProgram : public ProgramTest
{
protected:
  void
  SetUp() override
  {
    GPUTest::SetUp(); // NOLINT(bugprone-parent-virtual-call): ProgramTest's own does not ask for a GPU.
  }
};

/** Oblique noise that starts at index 0, as the image in a file does. */
template <typename TImage>
typename TImage::Pointer
FileImage(const typename TImage::SizeType & size = SmallSize<TImage::ImageDimension>(), double high = 100)
{
  auto image = TImage::New();
  image->SetRegions(size);
  image->Allocate();
  MakeOblique(*image);
  FillWithNoise(SamplesOf(*image), 0, high, 1);
  return image;
}

template <typename TImage>
std::vector<double>
DoublesOf(const TImage & image)
{
  const Samples       samples = SamplesOf(image);
  std::vector<double> values(samples.count);
  for (std::size_t i = 0; i < values.size(); ++i)
  {
    values[i] = samples[i];
  }
  return values;
}
} // namespace test

#endif
