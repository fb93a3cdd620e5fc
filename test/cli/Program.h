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

using Point = std::array<double, 3>;
using Values = std::vector<double>;

/** A volume whose first pixel lies at 0. */
struct Lattice
{
  std::array<int, 3> size{ 12, 12, 12 };
  /** The way to the next pixel along each axis. */
  std::array<Point, 3> steps{ { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } };
  /** Further lines of a NRRD header. */
  std::string header = "space: left-posterior-superior\n";
};

bool
Contains(const std::string & text, const std::string & part);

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

  [[nodiscard]] double
  At(int x, int y, int z, unsigned int component = 0) const
  {
    return image->GetPixel({ { x, y, z } })[component];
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

  /** A NRRD file of floats, with the components that `valuesAt` gives for each position. */
  static void
  SaveFunction(const std::string &                          path,
               const Lattice &                              lattice,
               const std::function<Values(const Point &)> & valuesAt);

  /** Overwrites bytes of a file. */
  template <typename T>
  static void
  Patch(const std::string & path, std::size_t offset, const std::vector<T> & values)
  {
    const std::size_t bytes = values.size() * sizeof(T);
    Save(path, ContentOf(path).replace(offset, bytes, reinterpret_cast<const char *>(values.data()), bytes));
  }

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
    int         number = 0;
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

/** The parameter is whether to use the GPU. */
class ProgramOnEither
  : public GPUProgram
  , public ::testing::WithParamInterface<bool>
{
protected:
  void
  SetUp() override;

  /** Expects success, on that device. */
  static Finished
  Filter(const std::string & command);

  /** Writes out.mha. */
  static Loaded
  Result(const std::string & command);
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
