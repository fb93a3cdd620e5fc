// SPDX-License-Identifier: Apache-2.0
#include "cli/Program.h"

#include "itkRGBAPixel.h"

namespace test
{
namespace
{
class ProgramReading : public ProgramTest
{
protected:
  void
  ExpectReadsVolume(const std::string & input, bool withGeometry = true)
  {
    const Loaded read = AsRead(input);
    EXPECT_EQ(DoublesOf(*read.image), DoublesOf(*volume)) << input;
    EXPECT_TRUE(!withGeometry || HasGeometryOf(*read.image, *volume)) << input;
  }

  static ::testing::AssertionResult
  RefusesInput(const std::string & input, const std::string & cause)
  {
    return Refuses({ "gradient", input, "out.nrrd" }, cause);
  }

  /** At lengths throughout the file. Only the `slack` last bytes, which hold no pixels, may go unmissed. */
  static void
  ExpectRefusesTruncated(const std::string & path, const std::string & input, std::size_t slack = 0)
  {
    const std::string content = ContentOf(path);
    const std::size_t longest = content.size() - slack - 1;
    for (const std::size_t length :
         { std::size_t{ 0 }, std::size_t{ 150 }, longest / 3, longest / 2, longest - 40, longest })
    {
      Save(path, content.substr(0, length));
      EXPECT_TRUE(RefusesInput(input, length == 0 && input == path ? "empty" : "truncated"))
        << path << " at " << length;
    }
    Save(path, content);
  }

  void
  UseDicomGeometry()
  {
    volume->SetDirection(Short3D::DirectionType::GetIdentity());
    volume->SetSpacing(itk::MakeVector(0.5, 0.75, 2.5));
    volume->SetOrigin(itk::MakePoint(-10.0, 0.0, 0.0));
  }

  Short3D::Pointer volume = FileImage<Short3D>({ { 20, 16, 12 } }, 30000);
};

TEST_F(ProgramReading, Formats)
{
  for (const std::string & extension : Split(".nii .nii.gz .hdr .nrrd .nhdr .mha .mhd .tif"))
  {
    for (const bool compress : { false, true })
    {
      itk::WriteImage(volume, "in" + extension, compress);
      ExpectReadsVolume("in" + extension, extension != ".tif");
    }
  }
}

TEST_F(ProgramReading, UpperCaseSpacesAndAccents)
{
  fs::create_directory("tête de l'été");
  for (const auto & [lower, upper] : std::map<std::string, std::string>{
         { ".nii", ".NII" }, { ".nii.gz", ".NII.gz" }, { ".nrrd", ".NRRD" }, { ".mha", ".MHA" }, { ".tif", ".TIF" } })
  {
    itk::WriteImage(volume, "in" + lower);
    const std::string path = "tête de l'été/Größe 100% $(x)" + upper;
    fs::rename("in" + lower, path);
    ExpectReadsVolume(path, lower != ".tif");
  }
}

TEST_F(ProgramReading, CompressedNiftiBesideAPlainOneOfThatName)
{
  itk::WriteImage(volume, "in.nii.gz");
  itk::WriteImage(FileImage<Short3D>(volume->GetBufferedRegion().GetSize(), 5), "in.nii");
  ExpectReadsVolume("in.nii.gz");
}

TEST_F(ProgramReading, AVolumeOfASeriesKeepsItsDirection)
{
  using Series = itk::Image<short, 4>;
  for (const itk::SizeValueType count : { 1, 3 })
  {
    const auto series = Series::New();
    series->SetRegions(Series::SizeType{ { 20, 16, 12, count } });
    series->Allocate(true);
    std::copy_n(volume->GetBufferPointer(), SamplesOf(*volume).count, series->GetBufferPointer());
    auto direction = series->GetDirection();
    direction.GetVnlMatrix().update(volume->GetDirection().GetVnlMatrix().as_matrix());
    series->SetDirection(direction);
    series->SetSpacing(itk::MakeVector(volume->GetSpacing()[0], volume->GetSpacing()[1], volume->GetSpacing()[2], 1.0));
    series->SetOrigin(itk::MakeFilled<Series::PointType>(volume->GetOrigin()[0]));
    for (const char * path : { "in.nii.gz", "in.nrrd", "in.mha" })
    {
      itk::WriteImage(series, path);
      if (count == 1)
      {
        ExpectReadsVolume(path);
      }
      else
      {
        const Loaded first = AsRead(path, { "--channel", "0" });
        EXPECT_EQ(DoublesOf(*first.image), DoublesOf(*volume)) << path;
        EXPECT_TRUE(HasGeometryOf(*first.image, *volume)) << path;
      }
    }
  }
}

TEST_F(ProgramReading, PixelsThatFloatWouldRound)
{
  const auto integers = FileImage<itk::Image<int, 2>>({ { 3, 1 } });
  integers->FillBuffer(2'000'000'000);
  integers->SetPixel({ { 2, 0 } }, 2'000'000'002);
  integers->SetSpacing(itk::MakeVector(1.0, 1.0));
  itk::WriteImage(integers, "in.mha");
  ASSERT_TRUE(Succeeds(Split("derivative in.mha out.mha")));
  EXPECT_EQ(DoublesOf(*Load("out.mha").image), std::vector<double>({ 0, 1, 1 }));

  Save("wide.nrrd", "NRRD0004\ntype: int64\ndimension: 2\nsizes: 2 1\nencoding: ascii\n\n-1099511627777 3\n");
  EXPECT_EQ(DoublesOf(*AsRead("wide.nrrd").image), std::vector<double>({ -1099511627777, 3 }));
}

TEST_F(ProgramReading, GreyPaletteAndGreyColours)
{
  const std::string palette = TEST_DATA_DIR "/Input/BrainProtonDensitySlice.png";
  const auto        colours = DoublesOf(*Load(palette).image);
  const auto        grey = DoublesOf(*AsRead(palette).image);
  ASSERT_EQ(colours.size(), 3 * grey.size());
  for (std::size_t i = 0; i < grey.size(); ++i)
  {
    ASSERT_EQ(grey[i], colours[3 * i]);
  }

  const auto image = FileImage<itk::Image<itk::RGBAPixel<unsigned char>, 2>>({ { 2, 1 } });
  image->GetBufferPointer()[0].Set(7, 7, 7, 255);
  image->GetBufferPointer()[1].Set(9, 9, 9, 255);
  itk::WriteImage(image, "in.png");
  EXPECT_EQ(DoublesOf(*AsRead("in.png").image), std::vector<double>({ 7, 9 }));

  image->GetBufferPointer()[1].SetBlue(50);
  itk::WriteImage(image, "in.png");
  EXPECT_TRUE(RefusesInput("in.png", "holds colours"));
  EXPECT_EQ(DoublesOf(*AsRead("in.png", { "--channel", "2" }).image), std::vector<double>({ 7, 50 }));
  EXPECT_TRUE(Refuses(Split("gradient in.png out.nrrd --channel 4"), "--channel counts from 0"));
}

TEST_F(ProgramReading, PixelsOfTheWrongKind)
{
  itk::WriteImage(FileImage<itk::Image<itk::Vector<float, 3>, 3>>(), "field.nrrd");
  itk::WriteImage(volume, "in.nrrd");
  EXPECT_TRUE(RefusesInput("field.nrrd", "3 float components"));
  EXPECT_TRUE(Refuses(Split("jacobian-determinant in.nrrd out.nrrd"), "one component for each axis"));
  EXPECT_TRUE(Refuses(Split("vector-gradient-magnitude in.nrrd out.nrrd"), "2 or 3 components"));
  Save("complex.nrrd",
       "NRRD0004\ntype: float\ndimension: 3\nsizes: 2 1 1\nkinds: complex domain domain\nencoding: ascii\n\n1 2\n");
  EXPECT_TRUE(RefusesInput("complex.nrrd", "complex numbers"));
}

TEST_F(ProgramReading, OneSliceIsFilteredIn2DAndKeepsItsPlace)
{
  const auto slice = FileImage<Short3D>({ { 20, 16, 1 } });
  itk::WriteImage(slice, "in.nrrd");
  ASSERT_TRUE(Succeeds(Split("hessian in.nrrd out.nrrd")));
  EXPECT_TRUE(HasGeometryOf(*Load("out.nrrd").image, *slice));
  EXPECT_EQ(Load("out.nrrd").image->GetVectorLength(), 3U);
}

TEST_F(ProgramReading, FolderOfPicturesInTheOrderOfTheirNumbers)
{
  fs::create_directory("stack");
  const auto slice = FileImage<itk::Image<short, 2>>({ { 20, 16 } });
  for (int z = 0; z < 12; ++z)
  {
    std::copy_n(volume->GetBufferPointer() + z * 20 * 16, 20 * 16, slice->GetBufferPointer());
    itk::WriteImage(slice, "stack/z" + std::to_string(z) + ".tif");
  }
  Save("stack/notes.txt", "12 slices");
  Save("stack/._z1.tif", "macOS");
  ExpectReadsVolume("stack", false);
  EXPECT_EQ(AsRead("stack", { "--spacing", "0.5,0.25,2" }).image->GetSpacing(), itk::MakeVector(0.5, 0.25, 2.0));

  itk::WriteImage(FileImage<itk::Image<short, 2>>({ { 5, 5 } }), "stack/z12.tif");
  EXPECT_TRUE(RefusesInput("stack", "differ in size"));
}

TEST_F(ProgramReading, NiftiValuesAreTheFilesOwn)
{
  constexpr std::size_t Slope = 112;
  const auto            field = FileImage<itk::Image<itk::Vector<short, 3>, 3>>({ { 5, 4, 3 } });
  const auto            reals = FileImage<itk::Image<itk::Vector<float, 3>, 3>>({ { 5, 4, 3 } });
  itk::WriteImage(field, "short.nii");
  itk::WriteImage(field, "pair.hdr");
  itk::WriteImage(reals, "float.nii");
  for (const auto & [path, stored] :
       std::map<std::string, double>{ { "short.nii", field->GetPixel({ { 4, 3, 2 } })[2] },
                                      { "pair.hdr", field->GetPixel({ { 4, 3, 2 } })[2] },
                                      { "float.nii", reals->GetPixel({ { 4, 3, 2 } })[2] } })
  {
    Patch<float>(path, Slope, { 0.25, -3 });
    EXPECT_FLOAT_EQ(AsRead(path, { "--channel", "2" }).At(4, 3, 2), 0.25 * stored - 3) << path;
  }
  EXPECT_FLOAT_EQ(AsRead("pair.img", { "--channel", "0" }).At(1, 0, 0), 0.25 * field->GetPixel({ { 1, 0, 0 } })[0] - 3);

  // A float would round these.
  const auto integers = FileImage<itk::Image<int, 2>>({ { 3, 1 } });
  integers->FillBuffer(2'000'000'000);
  integers->SetPixel({ { 2, 0 } }, 2'000'000'002);
  itk::WriteImage(integers, "int.nii");
  Patch<float>("int.nii", Slope, { 1, -2e9 });
  EXPECT_EQ(DoublesOf(*AsRead("int.nii").image), Values({ 0, 0, 2 }));
}

TEST_F(ProgramReading, NonFiniteValuesAreCounted)
{
  const auto image = FileImage<itk::Image<float, 2>>({ { 4, 1 } });
  std::copy_n(std::array<float, 4>{ 1, NAN, -HUGE_VALF, 4 }.begin(), 4, image->GetBufferPointer());
  for (const char * path : { "in.nii", "in.nrrd", "in.mha", "in.tif" })
  {
    itk::WriteImage(image, path);
    EXPECT_TRUE(Contains(Run({ "sobel", path, "out.mha", "--cpu" }).err, "2 values that are NaN or infinite")) << path;
    EXPECT_EQ(DoublesOf(*AsRead(path, { "--replace-non-finite", "-7" }).image), Values({ 1, -7, -7, 4 })) << path;
  }
}

TEST_F(ProgramReading, HeadersThatAreAmbiguousOrMalformed)
{
  const std::string nrrd = "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 2 2\n";
  const std::string meta = "NDims = 2\nDimSize = 2 2\nElementType = MET_UCHAR\n";
  itk::WriteImage(volume, "nifti2.nii");
  Patch<int>("nifti2.nii", 0, { 540 });
  Save("row.raw", "ab");
  for (const auto & [path, content, cause] : std::vector<std::array<std::string, 3>>{
         { "a.nrrd", nrrd + "spacings: 1,5 2,5\nencoding: raw\n\nabcd", "\"spacings: 1,5 2,5\" has commas" },
         { "b.nrrd", nrrd + "encoding: raw \n\nabcd", "spaces at the ends" },
         { "c.nrrd", "\xef\xbb\xbf" + nrrd + "encoding: raw\n\nabcd", "byte order mark" },
         { "d.nrrd", nrrd + "encoding: bzip2\n\nabcd", "bz" },
         { "d.nhdr", nrrd + "encoding: raw\ndata file: row.raw", "no line end" },
         { "e.mha", meta + "ElementSpacing = 1,5 2,5\nElementDataFile = LOCAL\nabcd", "has commas" },
         { "f.mhd", meta + "ElementDataFile = LIST\nrow.raw\nrow.raw", "lists 1 of its 2" },
         { "nifti2.nii", ContentOf("nifti2.nii"), "NIfTI-2" } })
  {
    Save(path, content);
    EXPECT_TRUE(RefusesInput(path, cause));
    EXPECT_FALSE(Contains(Run({ "sobel", path, "out.mha" }).err, "damaged")) << path;
  }
}

TEST_F(ProgramReading, NrrdAxesInAnyOrderAndUnit)
{
  Save("in.nrrd",
       "NRRD0005\ntype: short\ndimension: 3\nsizes: 3 2 2\nkinds: time space space\nspace: RAS\n"
       "space units: \"um\" \"um\" \"mm\"\nspace directions: none (2,0,0) (0,0,0.003)\nencoding: ascii\n\n"
       "1 2 3 4 5 6 7 8 9 10 11 12\n");
  const Loaded read = AsRead("in.nrrd", { "--channel", "1" });
  EXPECT_EQ(DoublesOf(*read.image), Values({ 2, 5, 8, 11 }));
  const auto corner = read.image->TransformIndexToPhysicalPoint<double>(itk::MakeIndex(1, 1, 0));
  EXPECT_LT(corner.EuclideanDistanceTo(itk::MakePoint(-2.0, 0.0, 3.0)), 1e-9);
}

TEST_F(ProgramReading, DicomFolder)
{
  UseDicomGeometry();
  SaveDicomSeries("scan é", *volume);
  Save("scan é/README.txt", "A scan");
  ExpectReadsVolume("scan é");

  DicomSlice other{ "1.2.826.0.1.3680043.2.1125.2", "Scout" };
  SaveDicom("scan é/scout.dcm", *volume, 0, other);
  EXPECT_TRUE(RefusesInput("scan é", "1 = \"Head\" (12 files), 2 = \"Scout\""));
  EXPECT_EQ(DoublesOf(*AsRead("scan é", { "--series", "1" }).image), DoublesOf(*volume));
}

TEST_F(ProgramReading, DicomSlicesWithScalesOfTheirOwn)
{
  SaveDicomSeries("scan", *volume);
  DicomSlice slice;
  slice.z = 2.5;
  slice.hasHalfSlope = true;
  SaveDicom("scan/IM99", *volume, 1, slice);
  auto expected = DoublesOf(*volume);
  std::for_each(expected.begin() + 20 * 16, expected.begin() + 2 * 20 * 16, [](double & value) { value /= 2; });
  EXPECT_EQ(DoublesOf(*AsRead("scan").image), expected);
}

TEST_F(ProgramReading, DicomOfATiltedGantry)
{
  fs::create_directory("scan");
  for (unsigned int z = 0; z < 5; ++z)
  {
    DicomSlice slice;
    slice.y = 0.6 * z;
    slice.z = 0.8 * z;
    SaveDicom("scan/" + std::to_string(z), *volume, z, slice);
  }
  const auto last = AsRead("scan").image->TransformIndexToPhysicalPoint<double>(itk::MakeIndex(0, 0, 4));
  EXPECT_LT(last.EuclideanDistanceTo(itk::MakePoint(-10.0, 2.4, 3.2)), 1e-9);
  EXPECT_TRUE(Refuses(Split("sobel scan out.nii"), "right angles"));
}

TEST_F(ProgramReading, DicomTimeSeries)
{
  fs::create_directory("scan");
  for (int i = 0; i < 12; ++i)
  {
    DicomSlice slice;
    slice.z = 2 * (i % 4);
    slice.number = i + 1;
    SaveDicom("scan/" + std::to_string(i * 5 % 12), *volume, i, slice);
  }
  const Values all = DoublesOf(*volume);
  EXPECT_EQ(DoublesOf(*AsRead("scan", { "--channel", "2" }).image), Values(all.begin() + 8 * 20 * 16, all.end()));
  EXPECT_TRUE(Contains(Run(Split("sobel scan out.nii --cpu")).out, "3 volumes of 20 x 16 x 4"));
}

TEST_F(ProgramReading, DicomFoldersThatAreNoVolume)
{
  SaveDicomSeries("scan", *volume);
  fs::rename("scan/IM95", "IM95");
  EXPECT_TRUE(RefusesInput("scan", "one is missing: \"IM94\" lies 5 mm"));
  fs::rename("IM95", "scan/IM95");
  DicomSlice again;
  again.z = 5;
  SaveDicom("scan/again", *volume, 2, again);
  EXPECT_TRUE(RefusesInput("scan", "time series"));
  again.z = 30;
  again.isSagittal = true;
  SaveDicom("scan/again", *volume, 2, again);
  EXPECT_TRUE(RefusesInput("scan", "not parallel"));
  fs::create_directory("nothing");
  EXPECT_TRUE(RefusesInput("nothing", "holds no DICOM, TIFF or PNG"));
}

TEST_F(ProgramReading, MissingAndForeignFiles)
{
  EXPECT_TRUE(RefusesInput("absent.nii", "\"absent.nii\" does not exist"));
  Save("notes.txt", "words");
  EXPECT_TRUE(RefusesInput("notes.txt", "no format"));
  for (const std::string & extension : Split(".nii .nii.gz .nrrd .mha .tif .png .dcm"))
  {
    Save("words" + extension, std::string(1000, 'w'));
    EXPECT_TRUE(RefusesInput("words" + extension, "not a "));
  }
  for (const auto & [header, data] :
       std::map<std::string, std::string>{ { "a.mhd", "a.raw" }, { "b.nhdr", "b.raw" }, { "c.hdr", "c.img" } })
  {
    itk::WriteImage(volume, header);
    fs::remove(data);
    EXPECT_TRUE(RefusesInput(header, data));
  }
}

TEST_F(ProgramReading, TruncatedFiles)
{
  constexpr std::size_t GzipTrailer = 8;
  for (const char * path : { "in.nii", "in.nii.gz", "in.nrrd", "in.mha" })
  {
    itk::WriteImage(volume, path);
    ExpectRefusesTruncated(path, path);
  }
  for (const char * path : { "zipped.nrrd", "zipped.mha" })
  {
    itk::WriteImage(volume, path, true);
    ExpectRefusesTruncated(path, path, GzipTrailer + 2);
  }
  itk::WriteImage(volume, "in.tif");
  ExpectRefusesTruncated("in.tif", "in.tif", 100);
  for (const char * path : { "in.png", "in.jpg", "in.bmp" })
  {
    itk::WriteImage(FileImage<Byte2D>(), path);
    ExpectRefusesTruncated(path, path);
  }
}

TEST_F(ProgramReading, TruncatedSliceAtTheEndOfASeries)
{
  SaveDicomSeries("scan", *volume);
  ExpectRefusesTruncated("scan/IM100", "scan/IM100");
  fs::rename("scan/IM100", "scan/IM100.dcm");
  ExpectRefusesTruncated("scan/IM100.dcm", "scan");
}

TEST_F(ProgramReading, NiftiWithAWrongChecksum)
{
  itk::WriteImage(volume, "in.nii.gz");
  std::string content = ContentOf("in.nii.gz");
  content[content.size() - 8] ^= 1;
  Save("in.nii.gz", content);
  EXPECT_TRUE(RefusesInput("in.nii.gz", "damaged"));
}

TEST_F(ProgramReading, HeadersThatClaimMoreThanMemoryHolds)
{
  // The second overflows 64 bits.
  for (const char * size : { "100000 100000 100000", "2000000000 2000000000 2000000000" })
  {
    Save("in.mha",
         std::string("ObjectType = Image\nNDims = 3\nDimSize = ") + size +
           "\nElementType = MET_FLOAT\nElementDataFile = LOCAL\n1234");
    EXPECT_TRUE(RefusesInput("in.mha", "GiB of memory"));
  }
  Save("in.nrrd", "NRRD0004\ntype: short\ndimension: 3\nsizes: 90000 90000 90000\nencoding: raw\nendian: little\n\n12");
  EXPECT_TRUE(RefusesInput("in.nrrd", "90000 x 90000 x 90000 short pixels"));
}
} // namespace
} // namespace test
