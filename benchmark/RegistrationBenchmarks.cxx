// SPDX-License-Identifier: Apache-2.0
#include "CudaImageFeatures/Demons.h"
#include "Device.h"
#include "itkCastImageFilter.h"
#include "itkCudaImageFeaturesFactory.h"
#include "itkDemonsRegistrationFilter.h"
#include "itkDiffeomorphicDemonsRegistrationFilter.h"
#include "itkWarpImageFilter.h"

// The kernels read wherever a field points, so these time a smooth pattern and a smooth warp of it, and not noise.
namespace bench
{
namespace
{
using Scan = itk::Image<std::uint8_t, 3>;
using Volume = itk::Image<float, 3>;
using Field = itk::Image<itk::Vector<float, 3>, 3>;

constexpr Extent       Block{ 256, 256, 256 };
constexpr Extent       Head{ 181, 217, 181 };
constexpr unsigned int Iterations = 20;

/** Returns a smooth pattern that is moved by up to `shift` pixels along each axis. */
template <typename TImage>
typename TImage::Pointer
Pattern(const Extent & size, float shift)
{
  auto image = TImage::New();
  image->SetRegions(itk::MakeSize(size[0], size[1], size[2]));
  image->Allocate();
  const auto wave = [shift](float along, float across) {
    return std::sin(0.2F * (along + shift * std::cos(0.05F * across)));
  };
  const auto paintSlice = [&](itk::SizeValueType z) {
    auto * pixel = image->GetBufferPointer() + z * size[0] * size[1];
    for (int y = 0; y < size[1]; ++y)
    {
      for (int x = 0; x < size[0]; ++x)
      {
        *pixel++ = static_cast<typename TImage::PixelType>(120 + 35 * (wave(x, y) + wave(y, z) + wave(z, x)));
      }
    }
  };
  itk::MultiThreaderBase::New()->ParallelizeArray(0, size[2], paintSlice, nullptr);
  return image;
}

/** Two images on the device, with room for a field, a result and scratch. */
struct Resident
{
  static constexpr std::size_t ImageBytes = PixelCount(Block) * sizeof(float);

  Resident()
  {
    for (const auto & [image, shift] : { std::pair{ fixed.get(), 0.0F }, std::pair{ moving.get(), 3.0F } })
    {
      Check(cudaMemcpy(image, Pattern<Volume>(Block, shift)->GetBufferPointer(), ImageBytes, cudaMemcpyHostToDevice));
    }
  }

  static ImageView<const float>
  View(const std::shared_ptr<void> & memory, int components = 1)
  {
    return { static_cast<const float *>(memory.get()), Block, components };
  }

  void
  Register(const DemonsParameters & parameters) const
  {
    Check(cudaMemsetAsync(field.get(), 0, 3 * ImageBytes));
    LaunchDemons(parameters, View(fixed), View(moving), static_cast<float *>(field.get()), scratch);
  }

  std::shared_ptr<void> fixed = detail::AllocateOnDevice(ImageBytes);
  std::shared_ptr<void> moving = detail::AllocateOnDevice(ImageBytes);
  std::shared_ptr<void> field = detail::AllocateOnDevice(3 * ImageBytes);
  std::shared_ptr<void> result = detail::AllocateOnDevice(3 * ImageBytes);
  std::shared_ptr<void> room = detail::AllocateOnDevice(8 * ImageBytes);
  Scratch               scratch{ room.get(), 8 * ImageBytes };
};

DemonsParameters
Registration(DemonsParameters::Kind kind)
{
  const PlacedGrid grid{ { 3, Spacing, Oblique } };
  return { kind, grid, grid, Iterations };
}

/** Times `launch`, which makes `steps` steps, with the field of a registration at hand. */
void
AddResident(const std::string &                           what,
            unsigned int                                  steps,
            const std::function<void(const Resident &)> & launch,
            const std::string &                           memory,
            const std::vector<Target> &                   targets)
{
  const auto prepare = [=]() -> Timed {
    const auto resident = std::make_shared<const Resident>();
    resident->Register(Registration(DemonsParameters::Kind::Classic));
    launch(*resident);
    Check(cudaDeviceSynchronize());
    return [=](std::string & note) {
      note = memory;
      const double seconds = Seconds([&] {
        launch(*resident);
        Check(cudaDeviceSynchronize());
      });
      return seconds / steps;
    };
  };
  Add("device/" + what + " 256^3", 7, prepare, targets);
}

void
AddIteration(const std::string & what, DemonsParameters::Kind kind, const std::vector<Target> & targets = {})
{
  const DemonsParameters parameters = Registration(kind);
  AddResident(
    what + ", an iteration,",
    Iterations,
    [parameters](const Resident & resident) { resident.Register(parameters); },
    BytesAVoxel(DemonsScratchBytes<float, float, float>(parameters, Block, Block), 4, Block),
    targets);
}

/** Code that knows nothing of this module. Making the filters is timed too, and freeing their images is not. */
template <typename TDemons>
double
TimeProgram(const Scan * fixed, const Scan * moving)
{
  std::vector<itk::ProcessObject::Pointer> filters;
  return Seconds([&] {
    const auto toFloat = [&filters](const Scan * scan) {
      const auto cast = itk::CastImageFilter<Scan, Volume>::New();
      cast->SetInput(scan);
      filters.emplace_back(cast);
      return cast->GetOutput();
    };
    const auto demons = TDemons::New();
    demons->SetFixedImage(toFloat(fixed));
    demons->SetMovingImage(toFloat(moving));
    demons->SetNumberOfIterations(Iterations);
    demons->SetStandardDeviations(1.0);
    const auto warp = itk::WarpImageFilter<Scan, Scan, Field>::New();
    warp->SetInput(moving);
    warp->SetDisplacementField(demons->GetOutput());
    warp->SetOutputParametersFromImage(fixed);
    warp->Update();
    filters.insert(filters.end(), { demons.GetPointer(), warp.GetPointer() });
  });
}

template <typename TDemons>
void
AddProgram(const std::string & what)
{
  const auto prepare = [](bool withFactory) {
    return [withFactory]() -> Timed {
      Timed timed = [withFactory, fixed = Pattern<Scan>(Head, 0), moving = Pattern<Scan>(Head, 3)](std::string & note) {
        if (withFactory)
        {
          itk::CudaImageFeaturesFactory::RegisterOneFactory();
        }
        double              seconds = 0;
        const std::uint64_t peak = PeakDeviceBytes([&] { seconds = TimeProgram<TDemons>(fixed, moving); });
        itk::CudaImageFeaturesFactory::UnRegisterOneFactory();
        note = withFactory ? std::to_string(peak / PixelCount(Head)) + " B/voxel" : "";
        return seconds;
      };
      if (std::string note; withFactory)
      {
        timed(note);
      }
      return timed;
    };
  };
  const std::string name = "host/" + what + ", casts, 20 iterations and a warp, 181x217x181";
  Add(name + ", ITK", 1, prepare(false));
  Add(name + ", factory", 7, prepare(true), { { Kind::Faster, 50, name + ", ITK" } });
}
} // namespace

void
AddRegistrationBenchmarks()
{
  AddProgram<itk::DemonsRegistrationFilter<Volume, Volume, Field>>("Demons");
  AddProgram<itk::DiffeomorphicDemonsRegistrationFilter<Volume, Volume, Field>>("diffeomorphic Demons");

  AddIteration("Demons", DemonsParameters::Kind::Classic, { { Kind::Milliseconds, 0.8 } });
  AddIteration("fast symmetric Demons", DemonsParameters::Kind::FastSymmetricForces);
  AddIteration("diffeomorphic Demons", DemonsParameters::Kind::Diffeomorphic);

  const PlacedGrid grid = Registration(DemonsParameters::Kind::Classic).fixed;
  AddResident("warp",
              1,
              [grid](const Resident & resident) {
                LaunchWarp(WarpParameters{ grid },
                           Resident::View(resident.moving),
                           Resident::View(resident.field, 3),
                           ImageView<float>{ static_cast<float *>(resident.result.get()), Block });
              },
              BytesAVoxel(0, 4, Block),
              {});
  const ExponentialFieldParameters exponential{ grid.grid, 4 };
  AddResident("exponential field, 4 squarings,",
              1,
              [exponential](const Resident & resident) {
                LaunchFilter(exponential,
                             Resident::View(resident.field, 3),
                             static_cast<float *>(resident.result.get()),
                             resident.scratch);
              },
              BytesAVoxel(FilterScratchBytes<float, float>(exponential, Block, 3), 5, Block),
              {});
}
} // namespace bench
