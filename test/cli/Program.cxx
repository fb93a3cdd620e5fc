// SPDX-License-Identifier: Apache-2.0
#include "cli/Program.h"

#include "itkBMPImageIOFactory.h"
#include "itkGDCMImageIO.h"
#include "itkJPEGImageIOFactory.h"
#include "itkImageFileReader.h"
#include "itkMetaDataObject.h"
#include "itkMetaImageIOFactory.h"
#include "itkNiftiImageIOFactory.h"
#include "itkNrrdImageIOFactory.h"
#include "itkPNGImageIOFactory.h"
#include "itkTIFFImageIOFactory.h"
#include "itksys/Process.h"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>

namespace test
{
namespace
{
std::map<fs::path, std::string>
Snapshot()
{
  std::map<fs::path, std::string> contents;
  for (const auto & entry : fs::recursive_directory_iterator("."))
  {
    contents[entry.path()] = entry.is_regular_file() ? ContentOf(entry.path()) : "";
  }
  return contents;
}
} // namespace

bool
Contains(const std::string & text, const std::string & part)
{
  return text.find(part) != std::string::npos;
}

Arguments
Split(const std::string & line)
{
  std::istringstream words(line);
  return { std::istream_iterator<std::string>(words), {} };
}

ProgramTest::ProgramTest()
  : m_Folder(fs::temp_directory_path() / ("CudaImageFeatures-" + std::to_string(std::random_device()())))
{
  [[maybe_unused]] static const bool registered = [] {
    itk::BMPImageIOFactory::RegisterOneFactory();
    itk::JPEGImageIOFactory::RegisterOneFactory();
    itk::MetaImageIOFactory::RegisterOneFactory();
    itk::NiftiImageIOFactory::RegisterOneFactory();
    itk::NrrdImageIOFactory::RegisterOneFactory();
    itk::PNGImageIOFactory::RegisterOneFactory();
    itk::TIFFImageIOFactory::RegisterOneFactory();
    return true;
  }();
  fs::create_directory(m_Folder);
  fs::current_path(m_Folder);
}

ProgramTest::~ProgramTest()
{
  std::error_code ignored;
  fs::current_path(m_Previous, ignored);
  fs::remove_all(m_Folder, ignored);
}

Finished
ProgramTest::Run(const Arguments & arguments, const char * errorFile)
{
  std::vector<const char *> command{ PROGRAM_PATH };
  for (const std::string & argument : arguments)
  {
    command.push_back(argument.c_str());
  }
  command.push_back(nullptr);
  const std::unique_ptr<itksysProcess, decltype(&itksysProcess_Delete)> process(itksysProcess_New(),
                                                                                itksysProcess_Delete);
  itksysProcess_SetCommand(process.get(), command.data());
  itksysProcess_SetPipeFile(process.get(), itksysProcess_Pipe_STDERR, errorFile);
  itksysProcess_Execute(process.get());

  Finished finished{};
  char *   data = nullptr;
  int      length = 0;
  while (const int pipe = itksysProcess_WaitForData(process.get(), &data, &length, nullptr))
  {
    (pipe == itksysProcess_Pipe_STDOUT ? finished.out : finished.err).append(data, length);
  }
  itksysProcess_WaitForExit(process.get(), nullptr);
  const bool exited = itksysProcess_GetState(process.get()) == itksysProcess_State_Exited;
  finished.status = exited ? itksysProcess_GetExitValue(process.get()) : -1;
  return finished;
}

::testing::AssertionResult
ProgramTest::Succeeds(Arguments arguments)
{
  arguments.emplace_back("--cpu");
  const Finished finished = Run(arguments);
  return ::testing::AssertionResult(finished.status == 0) << "status " << finished.status << ": " << finished.err;
}

::testing::AssertionResult
ProgramTest::Refuses(Arguments arguments, const std::string & cause)
{
  arguments.emplace_back("--cpu");
  const auto     before = Snapshot();
  const Finished finished = Run(arguments);
  if (Snapshot() != before)
  {
    return ::testing::AssertionFailure() << "the folder has changed; " << finished.err;
  }
  const bool oneLine = std::count(finished.err.begin(), finished.err.end(), '\n') == 1 && finished.out.empty();
  return ::testing::AssertionResult((finished.status == 1 || finished.status == 2) && oneLine &&
                                    finished.err.find(cause) != std::string::npos)
         << "status " << finished.status << ": " << finished.out << finished.err;
}

Loaded
ProgramTest::Load(const std::string & path)
{
  const auto reader = itk::ImageFileReader<itk::VectorImage<double, 3>>::New();
  reader->SetFileName(path);
  reader->Update();
  return { reader->GetOutput(), reader->GetImageIO()->GetComponentType() };
}

void
ProgramTest::Save(const std::string & path, const std::string & content)
{
  std::ofstream(path, std::ios::binary) << content;
}

void
ProgramTest::SaveFunction(const std::string &                          path,
                          const Lattice &                              lattice,
                          const std::function<Values(const Point &)> & valuesAt)
{
  const auto & [size, steps, header] = lattice;
  const std::size_t  components = valuesAt({}).size();
  const bool         vectors = components > 1;
  std::ostringstream text;
  text.precision(12);
  text << "NRRD0005\ntype: float\nencoding: ascii\ndimension: " << (vectors ? 4 : 3)
       << "\nsizes: " << (vectors ? std::to_string(components) + ' ' : "") << size[0] << ' ' << size[1] << ' '
       << size[2] << "\nkinds: " << (vectors ? "vector " : "") << "domain domain domain\n"
       << header << "space directions:" << (vectors ? " none" : "");
  for (const Point & step : steps)
  {
    text << " (" << step[0] << ',' << step[1] << ',' << step[2] << ')';
  }
  text << "\n\n";
  for (int i = 0; i < size[0] * size[1] * size[2]; ++i)
  {
    const int index[] = { i % size[0], i / size[0] % size[1], i / size[0] / size[1] };
    Point     point{};
    for (int j = 0; j < 9; ++j)
    {
      const int axis = j / 3;
      point[j % 3] += index[axis] * steps[axis][j % 3];
    }
    for (const double value : valuesAt(point))
    {
      text << value << '\n';
    }
  }
  Save(path, text.str());
}

void
ProgramOnEither::SetUp()
{
  if (GetParam())
  {
    GPUProgram::SetUp();
  }
}

Finished
ProgramOnEither::Filter(const std::string & command)
{
  Finished finished = Run(Split(command + (GetParam() ? "" : " --cpu")));
  EXPECT_EQ(finished.status, 0) << command << '\n' << finished.err;
  EXPECT_TRUE(Contains(finished.out, GetParam() ? "Filtered on the GPU" : "Filtered on the CPU")) << command;
  return finished;
}

Loaded
ProgramOnEither::Result(const std::string & command)
{
  fs::remove("out.mha");
  Filter(command + " out.mha");
  return Load("out.mha");
}

Loaded
ProgramTest::AsRead(const std::string & input, const Arguments & options)
{
  Arguments arguments{ "derivative", input, "as-read.mha", "--order", "0", "--ignore-spacing" };
  arguments.insert(arguments.end(), options.begin(), options.end());
  fs::remove("as-read.mha");
  EXPECT_TRUE(Succeeds(arguments)) << input;
  return Load("as-read.mha");
}

void
ProgramTest::SaveDicom(const std::string & path, const Short3D & volume, unsigned int index, const DicomSlice & slice)
{
  auto size = volume.GetBufferedRegion().GetSize();
  size[2] = 1;
  const auto image = Short3D::New();
  image->SetRegions(size);
  image->Allocate();
  std::copy_n(volume.GetBufferPointer() + index * size[0] * size[1], size[0] * size[1], image->GetBufferPointer());
  image->SetSpacing(itk::MakeVector(0.5, 0.75, 1.0));
  image->SetOrigin(itk::MakePoint(-10.0, slice.y, slice.z));
  if (slice.isSagittal)
  {
    constexpr double Axes[3][3] = { { 0, 0, 1 }, { 1, 0, 0 }, { 0, 1, 0 } };
    image->SetDirection(Short3D::DirectionType(Axes));
  }
  for (const auto & [tag, value] : std::map<std::string, std::string>{ { "0008|0060", "CT" },
                                                                       { "0008|103e", slice.description },
                                                                       { "0020|000d", "1.2.826.0.1.3680043.2.1125" },
                                                                       { "0020|000e", slice.series },
                                                                       { "0020|0013", std::to_string(slice.number) } })
  {
    itk::EncapsulateMetaData(image->GetMetaDataDictionary(), tag, value);
  }
  const auto io = itk::GDCMImageIO::New();
  io->KeepOriginalUIDOn();
  const auto writer = itk::ImageFileWriter<Short3D>::New();
  writer->SetImageIO(io);
  writer->SetInput(image);
  writer->SetFileName(path);
  writer->Update();

  // ITK's writer would divide the pixels by the slope. This changes the value of tag 0028,1053 alone.
  if (slice.hasHalfSlope)
  {
    std::string content = ContentOf(path);
    const auto  tag = content.find(std::string("\x28\x00\x53\x10", 4));
    ASSERT_NE(tag, std::string::npos);
    Save(path, content.replace(tag + 8, 2, ".5"));
  }
}

void
ProgramTest::SaveDicomSeries(const std::string & folder, const Short3D & volume)
{
  fs::create_directory(folder);
  for (unsigned int z = 0; z < volume.GetBufferedRegion().GetSize(2); ++z)
  {
    DicomSlice slice;
    slice.z = 2.5 * z;
    SaveDicom(folder + "/IM" + std::to_string(100 - z), volume, z, slice);
  }
}

::testing::AssertionResult
ProgramTest::HasGeometryOf(const itk::ImageBase<3> & actual, const itk::ImageBase<3> & expected)
{
  constexpr double Tolerance = 1e-5;
  return ::testing::AssertionResult(actual.GetBufferedRegion() == expected.GetBufferedRegion() &&
                                    actual.IsCongruentImageGeometry(&expected, Tolerance, Tolerance))
         << actual.GetBufferedRegion().GetSize() << actual.GetSpacing() << actual.GetOrigin() << actual.GetDirection();
}
} // namespace test
