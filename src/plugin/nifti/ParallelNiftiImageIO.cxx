// SPDX-License-Identifier: Apache-2.0
#include "plugin/nifti/ParallelNiftiImageIO.h"

#include "itkMultiThreaderBase.h"
#include "itksys/SystemTools.hxx"
#include "plugin/Libraries.h"
#include "plugin/nifti/PlainFile.h"
#include "plugin/nifti/StagedFile.h"
#include "plugin/nifti/Trace.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>

namespace itk::CudaFeatures::plugin
{
namespace
{
/** NIfTI-1 keeps the length of each axis as a short, from this byte on. */
using Length = std::int16_t;
constexpr std::size_t OffsetOfLengths = 42;
constexpr std::size_t HeaderBytes = 352;

/** An image whose components, of `componentBytes` each, go to the file one whole plane after another. */
struct Planes
{
  const char * pixels;
  std::size_t  numberOfPixels;
  std::size_t  pixelBytes;
  std::size_t  componentBytes;

  void
  Copy(std::size_t start, std::size_t end, char * to) const
  {
    if (componentBytes == pixelBytes)
    {
      std::copy(pixels + start, pixels + end, to);
      return;
    }
    for (std::size_t at = start / componentBytes; at < end / componentBytes;)
    {
      const std::size_t pixel = at % numberOfPixels;
      const std::size_t count = std::min(numberOfPixels - pixel, end / componentBytes - at);
      const char *      from = pixels + pixel * pixelBytes + at / numberOfPixels * componentBytes;
      const auto        gather = componentBytes == 8   ? Gather<8>
                                 : componentBytes == 4 ? Gather<4>
                                 : componentBytes == 2 ? Gather<2>
                                                       : Gather<1>;
      gather(from, pixelBytes, count, to);
      at += count;
      to += count * componentBytes;
    }
  }

  template <std::size_t VBytes>
  static void
  Gather(const char * from, std::size_t stride, std::size_t count, char * to)
  {
    for (std::size_t i = 0; i < count; ++i)
    {
      std::memcpy(to + i * VBytes, from + i * stride, VBytes);
    }
  }
};

Content
HeaderAndPlanes(const std::string & header, const Planes & planes)
{
  return { HeaderBytes + planes.numberOfPixels * planes.pixelBytes,
           [header, planes](std::size_t start, std::size_t end, char * to) {
             if (start < HeaderBytes)
             {
               to += header.copy(to, end - start, start);
             }
             planes.Copy(std::max(start, HeaderBytes) - HeaderBytes, std::max(end, HeaderBytes) - HeaderBytes, to);
           } };
}

/** The runtime is large, so it is not linked. The factory has loaded it for the trace, or has warned. */
void
Trace(const std::string & file, const std::string & how, std::chrono::duration<double> time)
try
{
  reinterpret_cast<decltype(&itkCudaFeaturesTraceWrite)>(LoadSymbol(RUNTIME_FILE, "itkCudaFeaturesTraceWrite"))(
    file, how, time);
}
catch (const std::runtime_error &)
{}
} // namespace

void
ParallelNiftiImageIO::Write(const void * buffer)
{
  // ITK writes a name such as x.nii.nii.gz to another file.
  const std::string extension = ".nii.gz";
  if (!itksys::SystemTools::StringEndsWith(m_FileName, extension.c_str()) || !this->CanWriteFile(m_FileName.c_str()) ||
      this->CanWriteFile(m_FileName.substr(0, m_FileName.size() - extension.size()).c_str()))
  {
    Superclass::Write(buffer);
    return;
  }
  const auto  start = std::chrono::steady_clock::now();
  std::string how;
  try
  {
    const unsigned int threads = MultiThreaderBase::GetGlobalDefaultNumberOfThreads();
    this->Compress(static_cast<const char *>(buffer), threads);
    how = "on up to " + std::to_string(threads) + (threads == 1 ? " thread" : " threads");
  }
  catch (const NoPlainFile & reason)
  {
    Superclass::Write(buffer);
    how = std::string("with ITK's code, because ") + reason.what();
  }
  catch (const std::runtime_error & error)
  {
    itkExceptionMacro("Cannot write " << m_FileName << ": " << error.what() << '.');
  }
  if (IsTraceAskedFor())
  {
    Trace(m_FileName, how, std::chrono::steady_clock::now() - start);
  }
}

void
ParallelNiftiImageIO::Compress(const char * pixels, unsigned int threads)
{
  std::optional<Content> content = this->ContentInPlace(pixels);
  if (!content)
  {
    content = this->WritePlain(pixels, m_Dimensions);
  }
  StagedFile file(m_FileName);
  Gzip(*content, threads, [&file](std::string_view bytes) { file.Append(bytes); });
  file.Commit();
}

Content
ParallelNiftiImageIO::WritePlain(const char * pixels, std::vector<SizeValueType> dimensions)
{
  std::string name;
  const auto  exchange = [&](void *) {
    m_FileName.swap(name);
    m_Dimensions.swap(dimensions);
  };
  exchange(this);
  const std::unique_ptr<void, decltype(exchange)> restore(this, exchange);
  return CapturePlainFile(HeaderBytes + this->GetImageSizeInBytes(), [&](const char * path) {
    m_FileName = path;
    Superclass::Write(pixels);
  });
}

std::optional<Content>
ParallelNiftiImageIO::ContentInPlace(const char * pixels)
{
  // With fewer, ITK would negate no component of a vector in 2D.
  constexpr std::size_t TrialPixels = 3;
  const auto isValid = [](SizeValueType length) { return length > 0 && length <= std::numeric_limits<Length>::max(); };
  if (m_Dimensions.empty() || !std::all_of(m_Dimensions.begin(), m_Dimensions.end(), isValid))
  {
    return std::nullopt;
  }

  // These bytes make no NaN, and hardly repeat.
  const std::size_t pixelBytes = this->GetPixelSize();
  std::string       trial(TrialPixels * pixelBytes, '\0');
  std::generate(trial.begin(), trial.end(), [i = 0]() mutable { return 1 + i++ % 61; });
  std::vector<SizeValueType> dimensions(m_Dimensions.size(), 1);
  dimensions[0] = TrialPixels;
  const Content plain = this->WritePlain(trial.data(), dimensions);
  std::string   written(plain.size, '\0');
  plain.copy(0, plain.size, written.data());

  std::string header = written.substr(0, HeaderBytes);
  for (std::size_t axis = 0; axis < m_Dimensions.size(); ++axis)
  {
    const Length length = m_Dimensions[axis];
    std::memcpy(&header[OffsetOfLengths + axis * sizeof length], &length, sizeof length);
  }
  // Colours and complex numbers stay whole. Tensors in 3D, and vectors that ITK turns to RAS, match neither.
  for (const std::size_t componentBytes : { pixelBytes, std::size_t{ this->GetComponentSize() } })
  {
    std::string arranged = trial;
    Planes{ trial.data(), TrialPixels, pixelBytes, componentBytes }.Copy(0, trial.size(), arranged.data());
    if (written.compare(HeaderBytes, std::string::npos, arranged) == 0)
    {
      const std::size_t numberOfPixels = this->GetImageSizeInPixels();
      return HeaderAndPlanes(header, { pixels, numberOfPixels, pixelBytes, componentBytes });
    }
  }
  return std::nullopt;
}
} // namespace itk::CudaFeatures::plugin
