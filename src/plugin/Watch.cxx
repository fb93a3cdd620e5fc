// SPDX-License-Identifier: Apache-2.0
#include "itkCommand.h"
#include "itkCudaFeatures/detail/Reports.h"
#include "itkCudaFeatures/detail/Work.h"
#include "itkImage.h"
#include "itkProcessObject.h"
#include "plugin/Exports.h"

#include <cstring>

// Times the filters that the module lacks, for the trace. A factory never sees a filter that it does not make. But it
// can make the image that the filter's constructor asks for, and that image then learns of its source.
namespace itk::CudaFeatures::plugin
{
namespace
{
using namespace detail;
using Clock = std::chrono::steady_clock;

void
Time(const ProcessObject & filter)
{
  const auto start = std::make_shared<Clock::time_point>();
  filter.AddObserver(StartEvent(), [start](const EventObject &) { *start = Clock::now(); });
  filter.AddObserver(EndEvent(), [start, &filter](const EventObject &) {
    // The parts of the module's own filters count with those.
    if (!IsKeptToCPU() && std::string_view(filter.GetNameOfClass()).rfind("Cuda", 0) != 0)
    {
      AddLackingToSummary(ReadableTypeName(typeid(filter).name()), Clock::now() - *start);
    }
  });
}

/** Observes the first change of an image, which for a filter's output is that it gets its source. */
class FirstChange : public Command
{
public:
  void
  Execute(Object * caller, const EventObject & event) override
  {
    this->Execute(static_cast<const Object *>(caller), event);
  }

  void
  Execute(const Object * caller, const EventObject &) override
  {
    auto & image = const_cast<DataObject &>(static_cast<const DataObject &>(*caller));
    // The tag of the first observer is 0. One that stayed would keep the image out of chains.
    image.RemoveObserver(0);
    // Each filter has this name for exactly one of its outputs, while that base is being constructed.
    if (const auto source = image.GetSource(); source && std::strcmp(source->GetNameOfClass(), "ImageSource") == 0)
    {
      Time(*source);
    }
  }
};

template <typename TImage>
DataObject::Pointer
NewIfNamed(const char * className)
{
  return std::strcmp(className, typeid(TImage).name()) == 0 ? DataObject::Pointer(TImage::New()) : nullptr;
}

template <unsigned int VDimension, typename... TPixels>
DataObject::Pointer
NewImageOfPixels(const char * className)
{
  DataObject::Pointer image;
  ((image = image ? image : NewIfNamed<Image<TPixels, VDimension>>(className)), ...);
  return image;
}

template <unsigned int VDimension>
DataObject::Pointer
NewImage(const char * className)
{
  return NewImageOfPixels<VDimension,
                          unsigned char,
                          short,
                          unsigned short,
                          int,
                          unsigned int,
                          unsigned long,
                          float,
                          double,
                          Vector<float, VDimension>,
                          Vector<double, VDimension>>(className);
}
} // namespace

void
itkCudaFeaturesNewWatchedImage(const char * className, LightObject::Pointer & image)
{
  static Command * const firstChange = new FirstChange;
  for (const DataObject::Pointer & made : { NewImage<2>(className), NewImage<3>(className) })
  {
    if (made)
    {
      made->AddObserver(ModifiedEvent(), firstChange);
      image = made;
    }
  }
}
} // namespace itk::CudaFeatures::plugin
