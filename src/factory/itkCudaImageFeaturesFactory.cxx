// SPDX-License-Identifier: Apache-2.0
#include "itkCudaImageFeaturesFactory.h"

#include "factory/Entries.h"
#include "itkVersion.h"

namespace itk
{
namespace
{
/** One class for all the entries, where CreateObjectFunction would be one for each. */
class CreateThroughFunction : public CreateObjectFunctionBase
{
public:
  using Pointer = SmartPointer<CreateThroughFunction>;
  itkFactorylessNewMacro(CreateThroughFunction);

  LightObject::Pointer
  CreateObject() override
  {
    return function();
  }

  LightObject::Pointer (*function)() = nullptr;
};

CudaImageFeaturesFactory *
FindRegistered()
{
  for (ObjectFactoryBase * factory : ObjectFactoryBase::GetRegisteredFactories())
  {
    if (auto * ours = dynamic_cast<CudaImageFeaturesFactory *>(factory))
    {
      return ours;
    }
  }
  return nullptr;
}
} // namespace

CudaImageFeaturesFactory::CudaImageFeaturesFactory()
{
  CudaFeatures::detail::AddFiniteDifferenceEntries(*this);
  CudaFeatures::detail::AddSmoothingEntries(*this);
  CudaFeatures::detail::AddGaussianEntries(*this);
  CudaFeatures::detail::AddMeasureEntries(*this);
}

CudaImageFeaturesFactory::~CudaImageFeaturesFactory() = default;

const char *
CudaImageFeaturesFactory::GetITKSourceVersion() const
{
  return ITK_SOURCE_VERSION;
}

const char *
CudaImageFeaturesFactory::GetDescription() const
{
  return "CUDA versions of ITK's derivative filters";
}

auto
CudaImageFeaturesFactory::RegisterOneFactory() -> Self *
{
  if (FindRegistered() == nullptr)
  {
    ObjectFactoryBase::RegisterFactory(New());
  }
  return FindRegistered();
}

void
CudaImageFeaturesFactory::UnRegisterOneFactory()
{
  if (Self * factory = FindRegistered())
  {
    ObjectFactoryBase::UnRegisterFactory(factory);
  }
}

void
CudaImageFeaturesFactory::AddOverride(const std::type_info & original,
                                      const std::type_info & replacement,
                                      LightObject::Pointer (*create)())
{
  // With float input, several entries are the same class.
  if (!this->GetEnableFlag(original.name(), replacement.name()))
  {
    const auto creator = CreateThroughFunction::New();
    creator->function = create;
    this->RegisterOverride(original.name(), replacement.name(), "CUDA override", true, creator);
  }
}
} // namespace itk
