// SPDX-License-Identifier: Apache-2.0
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"
#include "itkMetaDataObject.h"
#include "itkNiftiImageIO.h"
#include "itkNiftiImageIOFactory.h"
#include "itk_zlib.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <future>
#include <random>

// This program is built against ITK alone, and runs with the plug-in on the path.
namespace test
{
namespace
{
namespace fs = std::filesystem;
using Pixel = itk::IOPixelEnum;
using Component = itk::IOComponentEnum;

/** ITK's own class, which the factory cannot replace. */
struct OriginalIO : itk::NiftiImageIO
{
  using Pointer = itk::SmartPointer<OriginalIO>;
  itkFactorylessNewMacro(OriginalIO);
};

struct Image
{
  std::vector<itk::SizeValueType> size;
  Component                       component = Component::DOUBLE;
  Pixel                           pixel = Pixel::SCALAR;
  unsigned int                    components = 1;
  bool                            isDisplacement = false;
  /** Noise fills an image that has none. */
  std::string bytes = {};

  void
  Write(const fs::path & file, const itk::NiftiImageIO::Pointer & io = itk::NiftiImageIO::New()) const
  {
    io->SetNumberOfDimensions(size.size());
    for (unsigned int axis = 0; axis < size.size(); ++axis)
    {
      io->SetDimensions(axis, size[axis]);
      io->SetSpacing(axis, 0.7 + axis);
      io->SetOrigin(axis, 3.0 - axis);
      std::vector<double> direction(size.size());
      direction[axis < 2 && size.size() > 1 ? 1 - axis : axis] = 1;
      io->SetDirection(axis, direction);
    }
    io->SetComponentType(component);
    io->SetPixelType(pixel);
    io->SetNumberOfComponents(components);
    itk::EncapsulateMetaData<std::string>(io->GetMetaDataDictionary(), "intent_code", isDisplacement ? "1006" : "0");
    itk::EncapsulateMetaData<std::string>(io->GetMetaDataDictionary(), "ITK_FileNotes", "A note");
    io->SetFileName(file);
    std::string noise(bytes.empty() ? io->GetImageSizeInBytes() : 0, '\0');
    std::generate(noise.begin(), noise.end(), std::minstd_rand());
    io->Write(bytes.empty() ? noise.data() : bytes.data());
    EXPECT_EQ(io->GetFileName(), file);
    EXPECT_EQ(io->GetDimensions(0), size[0]);
  }
};

/** It is compressed in three chunks. */
const Image Noise{ { 61, 53, 47 } };

std::string
BytesOf(const fs::path & file)
{
  std::ostringstream bytes;
  bytes << std::ifstream(file).rdbuf();
  return bytes.str();
}

/** Expects exactly one gzip stream, with the right checksum. */
std::string
Inflate(std::string packed)
{
  constexpr int OnlyGzip = 16;
  z_stream      stream{};
  inflateInit2(&stream, MAX_WBITS + OnlyGzip);
  stream.next_in = reinterpret_cast<Bytef *>(packed.data());
  stream.avail_in = packed.size();
  std::string bytes;
  int         status = Z_OK;
  for (char part[1 << 16]; status == Z_OK; bytes.append(part, sizeof part - stream.avail_out))
  {
    stream.next_out = reinterpret_cast<Bytef *>(part);
    stream.avail_out = sizeof part;
    status = inflate(&stream, Z_NO_FLUSH);
  }
  EXPECT_EQ(status, Z_STREAM_END);
  EXPECT_EQ(stream.avail_in, 0U);
  inflateEnd(&stream);
  return bytes;
}

std::string
ErrorOfWriting(const Image & image, const fs::path & file)
try
{
  image.Write(file);
  return "none";
}
catch (const itk::ExceptionObject & error)
{
  return error.GetDescription();
}

#define EXPECT_HOLDS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

/** Makes writes past 100 kB fail, as on a full disk. */
class FullDisk
{
public:
  FullDisk()
  {
    getrlimit(RLIMIT_FSIZE, &m_Before);
    const rlimit limit{ 100'000, m_Before.rlim_max };
    setrlimit(RLIMIT_FSIZE, &limit);
    std::signal(SIGXFSZ, SIG_IGN);
  }
  ~FullDisk() { setrlimit(RLIMIT_FSIZE, &m_Before); }

private:
  rlimit m_Before{};
};

class NiftiWriter : public testing::Test
{
protected:
  void
  SetUp() override
  {
    const auto   io = itk::NiftiImageIO::New();
    const auto & handedOut = *io;
    ASSERT_NE(typeid(handedOut), typeid(itk::NiftiImageIO)) << "ITK_AUTOLOAD_PATH must name the plug-in.";
    fs::current_path(m_Folder);
    itk::MultiThreaderBase::SetGlobalDefaultNumberOfThreads(4);
  }

  void
  TearDown() override
  {
    fs::current_path(m_Folder.parent_path());
    fs::permissions(m_Folder, fs::perms::owner_all);
    fs::remove_all(m_Folder);
  }

  [[nodiscard]] static std::ptrdiff_t
  NumberOfFiles()
  {
    return std::distance(fs::directory_iterator("."), {});
  }

  static void
  ExpectToHold(const std::string & packed, const Image & image)
  {
    image.Write("itk.nii", OriginalIO::New());
    EXPECT_TRUE(Inflate(packed) == BytesOf("itk.nii"));
    fs::remove("itk.nii");
  }

  const fs::path m_Folder = mkdtemp((fs::temp_directory_path() / "nifti XXXXXX").string().data());
  const fs::path m_File = "an image.nii.gz";
};

TEST_F(NiftiWriter, HoldsTheBytesOfITKForEveryKindOfImage)
{
  const Image images[]{ Noise,
                        { { 1 }, Component::UCHAR },
                        { { 32767, 3 }, Component::SHORT },
                        { { 5, 1, 1 }, Component::FLOAT },
                        { { 7, 5, 3, 4 }, Component::LONG },
                        { { 2, 3, 4, 5, 3, 2, 2 }, Component::UINT },
                        // This one ends with its first chunk.
                        { { 32746, 2 } },
                        { { 61, 53, 17 }, Component::DOUBLE, Pixel::VECTOR, 3 },
                        { { 61, 53, 17 }, Component::DOUBLE, Pixel::VECTOR, 3, true },
                        { { 31, 23 }, Component::FLOAT, Pixel::VECTOR, 2 },
                        { { 31, 23 }, Component::FLOAT, Pixel::VECTOR, 2, true },
                        { { 7, 5, 3, 4 }, Component::SHORT, Pixel::VECTOR, 4 },
                        { { 7, 5, 3 }, Component::UCHAR, Pixel::VARIABLELENGTHVECTOR, 61 },
                        { { 7, 5, 3 }, Component::FLOAT, Pixel::DIFFUSIONTENSOR3D, 6 },
                        { { 7, 5 }, Component::DOUBLE, Pixel::SYMMETRICSECONDRANKTENSOR, 3 },
                        { { 601, 301 }, Component::UCHAR, Pixel::RGB, 3 },
                        { { 7, 5, 3 }, Component::UCHAR, Pixel::RGBA, 4 },
                        { { 7, 5, 3 }, Component::DOUBLE, Pixel::COMPLEX, 2 } };
  for (const Image & image : images)
  {
    SCOPED_TRACE(&image - images);
    image.Write(m_File);
    ExpectToHold(BytesOf(m_File), image);
  }
  EXPECT_EQ(NumberOfFiles(), 1);
}

/** Returns an image that is large enough for the writer to try its quicker methods. */
template <typename TValueAt>
Image
Doubles(TValueAt valueAt)
{
  Image               image{ { 91, 81, 73 } };
  std::vector<double> values(91 * 81 * 73);
  std::generate(values.begin(), values.end(), [&, i = 0]() mutable { return valueAt(i++); });
  image.bytes.assign(reinterpret_cast<const char *>(values.data()), values.size() * sizeof(double));
  return image;
}

TEST_F(NiftiWriter, IsAboutAsSmallAsITKsAndTheSameOnAnyNumberOfThreads)
{
  std::minstd_rand random;
  const auto       wave = [](int i) { return std::sin(i * 0.013) * std::cos(i * 0.00021); };
  const Image      images[]{ Doubles(wave),
                             Doubles([&](int i) { return static_cast<float>(wave(i)); }),
                        Doubles([&](int i) { return std::round(30 * wave(i)) + random() % 8; }),
                        Doubles([&](int i) { return std::round(2 * wave(i)); }) };
  for (const Image & image : images)
  {
    SCOPED_TRACE(&image - images);
    itk::MultiThreaderBase::SetGlobalDefaultNumberOfThreads(1);
    image.Write("serial.nii.gz");
    itk::MultiThreaderBase::SetGlobalDefaultNumberOfThreads(7);
    image.Write(m_File);
    image.Write("itk.nii.gz", OriginalIO::New());
    EXPECT_TRUE(BytesOf(m_File) == BytesOf("serial.nii.gz"));
    EXPECT_LT(fs::file_size(m_File), 1.06 * fs::file_size("itk.nii.gz"));
    ExpectToHold(BytesOf(m_File), image);
  }
}

TEST_F(NiftiWriter, ServesITKsReaderAndAWriterThatAsksForPieces)
{
  using Scan = itk::Image<short, 3>;
  itk::NiftiImageIOFactory::RegisterOneFactory();
  const auto scan = itk::ReadImage<Scan>(SCAN);
  const auto writer = itk::ImageFileWriter<Scan>::New();
  writer->SetInput(scan);
  writer->SetFileName(m_File);
  writer->SetNumberOfStreamDivisions(3);
  writer->Update();
  const itk::ImageIOBase & io = *writer->GetImageIO();
  EXPECT_HOLDS(typeid(io).name(), "ParallelNiftiImageIO");
  EXPECT_STREQ(io.GetNameOfClass(), "NiftiImageIO");
  EXPECT_TRUE(*itk::ReadImage<Scan>(m_File) == *scan);
}

TEST_F(NiftiWriter, LeavesOtherNamesAndRefusalsToITK)
{
  const Image small{ { 7, 5, 3 } };
  for (const auto & [name, made] : { std::pair("a.nii", "a.nii"),
                                     { "a.img.gz", "a.img.gz" },
                                     { "a.hdr.gz", "a.hdr.gz" },
                                     { "a.nii.nii.gz", "a.nii.gz" } })
  {
    small.Write(name);
    const std::string bytes = BytesOf(made);
    small.Write(name, OriginalIO::New());
    EXPECT_TRUE(bytes == BytesOf(made)) << name;
  }
  EXPECT_HOLDS(ErrorOfWriting(small, "A.NII.GZ"), "Bad Nifti file name");
  EXPECT_HOLDS(ErrorOfWriting({ { 40'000, 2 } }, m_File), "greater than maximum possible dimension");
  EXPECT_HOLDS(ErrorOfWriting({ { 4, 4 }, Component::FLOAT, Pixel::MATRIX, 4 }, m_File), "Can not process this pixel");
  EXPECT_HOLDS(ErrorOfWriting(small, "missing/a.nii.gz"), "missing/a.nii.gz: No such file or directory");
  EXPECT_EQ(NumberOfFiles(), 4);
}

TEST_F(NiftiWriter, AFullDiskIsAnErrorThatKeepsTheOldFile)
{
  std::ofstream(m_File) << "old";
  {
    const FullDisk full;
    EXPECT_HOLDS(ErrorOfWriting(Noise, m_File), "an image.nii.gz: File too large");
    EXPECT_HOLDS(ErrorOfWriting(Noise, "new.nii.gz"), "File too large");
  }
  EXPECT_EQ(BytesOf(m_File), "old");
  EXPECT_EQ(NumberOfFiles(), 1);
}

TEST_F(NiftiWriter, ASignalHalfwayKeepsTheOldFile)
{
  std::ofstream(m_File) << "old";
  const auto writeUntilKilled = [this] {
    const FullDisk full;
    std::signal(SIGXFSZ, [](int) { std::raise(SIGKILL); });
    Noise.Write(m_File);
  };
  EXPECT_EXIT(writeUntilKilled(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(BytesOf(m_File), "old");
  const int unnamed = open(".", O_TMPFILE | O_WRONLY, 0);
  EXPECT_EQ(NumberOfFiles(), close(unnamed) == 0 ? 1 : 2);
}

TEST_F(NiftiWriter, WritesTensorsThatFitTheLimitOnlyOnceCompressed)
{
  const Image tensors{ { 100, 100 }, Component::FLOAT, Pixel::DIFFUSIONTENSOR3D, 6, false, std::string(240'000, 'a') };
  {
    const FullDisk full;
    tensors.Write(m_File);
  }
  ExpectToHold(BytesOf(m_File), tensors);
}

TEST_F(NiftiWriter, KeepsLinksAndPermissions)
{
  fs::create_directory("links");
  fs::create_symlink(".." / m_File, "links/soft.nii.gz");
  const mode_t mask = umask(027);
  Noise.Write("links/soft.nii.gz");
  umask(mask);
  EXPECT_EQ(fs::status(m_File).permissions(), fs::perms{ 0640 });

  fs::permissions(m_File, fs::perms{ 0604 });
  Noise.Write("links/soft.nii.gz");
  EXPECT_TRUE(fs::is_symlink("links/soft.nii.gz"));
  EXPECT_EQ(fs::status(m_File).permissions(), fs::perms{ 0604 });
  ExpectToHold(BytesOf(m_File), Noise);

  fs::create_hard_link(m_File, "links/hard.nii.gz");
  for (const Image & image : { Image{ { 7, 5, 3 } }, Noise })
  {
    image.Write("links/hard.nii.gz");
    ExpectToHold(BytesOf(m_File), image);
  }
}

TEST_F(NiftiWriter, ObeysThePermissionsOfFilesAndFolders)
{
  std::ofstream(m_File) << "old";
  std::ofstream("locked.nii.gz") << "old";
  fs::permissions(m_File, fs::perms{ 0666 });
  fs::permissions("locked.nii.gz", fs::perms{ 0444 });
  const auto errorInFolderWith = [](fs::perms permissions, const fs::path & file) {
    fs::permissions(".", permissions);
    // Root may write anywhere, so it acts as nobody.
    const uid_t user = geteuid();
    EXPECT_EQ(seteuid(user == 0 ? 65534 : user), 0);
    std::string error = ErrorOfWriting(Noise, file);
    EXPECT_EQ(seteuid(user), 0);
    fs::permissions(".", fs::perms::owner_all);
    return error;
  };
  EXPECT_HOLDS(errorInFolderWith(fs::perms::all, "locked.nii.gz"), "Permission denied");
  EXPECT_HOLDS(errorInFolderWith(fs::perms{ 0555 }, "new.nii.gz"), "Permission denied");
  EXPECT_EQ(errorInFolderWith(fs::perms{ 0555 }, m_File), "none");
  EXPECT_EQ(BytesOf("locked.nii.gz"), "old");
  ExpectToHold(BytesOf(m_File), Noise);

  EXPECT_EQ(errorInFolderWith(fs::perms::all, m_File), "none");
  struct stat status = {};
  stat(m_File.c_str(), &status);
  EXPECT_EQ(status.st_uid, geteuid());
  EXPECT_EQ(NumberOfFiles(), 2);
}

TEST_F(NiftiWriter, WritesIntoAPipe)
{
  ASSERT_EQ(mkfifo(m_File.c_str(), 0600), 0);
  auto packed = std::async(std::launch::async, BytesOf, m_File);
  Noise.Write(m_File);
  ExpectToHold(packed.get(), Noise);
  EXPECT_TRUE(fs::is_fifo(m_File));
}

TEST_F(NiftiWriter, ShowsInTheTraceOnStandardError)
{
  const auto trace = [this] {
    setenv("ITK_CUDA_FEATURES_TRACE", "1", 1);
    Noise.Write(m_File);
    std::exit(EXIT_SUCCESS);
  };
  EXPECT_EXIT(trace(),
              testing::ExitedWithCode(EXIT_SUCCESS),
              "wrote an image.nii.gz in .* ms, on up to 4 threads.*In sum.* 1 x ParallelNiftiImageIO");
}
} // namespace
} // namespace test
