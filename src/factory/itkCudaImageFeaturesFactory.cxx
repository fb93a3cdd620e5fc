// SPDX-License-Identifier: Apache-2.0
#include "itkCudaImageFeaturesFactory.h"

#include "CudaImageFeatures/Runtime.h"
#include "factory/Entry.h"
#include "itkCudaFeatures/detail/Reports.h"
#include "itkVersion.h"

#include <cstring>
#include <regex>

namespace itk
{
namespace
{
/** The filters that an overriding one makes for its CPU path are not the user's concern. */
thread_local int overridesInCreation = 0;

std::string
TemplateOf(const std::string & type)
{
  return type.substr(0, type.find('<'));
}

/** Whether an instantiation has only images that the module's classes compile for. */
bool
HasSupportedImages(const std::string & type)
{
  static const std::regex unsupported(R"(\b(long|bool|complex|__int64)\b|Image<[a-z ]+, (?![23]>)|>, (?![23]>)\d)");
  return !std::regex_search(type, unsupported);
}

/** This one class serves all the entries, where CreateObjectFunction would be compiled for each. */
class CreateThroughFunction : public CreateObjectFunctionBase
{
public:
  using Pointer = SmartPointer<CreateThroughFunction>;
  itkFactorylessNewMacro(CreateThroughFunction);

  LightObject::Pointer
  CreateObject() override
  {
    const auto                                  leave = [](int * depth) { --*depth; };
    const std::unique_ptr<int, decltype(leave)> leaving(&++overridesInCreation, leave);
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

std::vector<CudaFeatures::detail::Entry>
CudaFeatures::detail::BuiltInEntries()
{
  std::vector<Entry> entries;
  for (const auto & shard :
       { EntriesOfIntegers2D(), EntriesOfIntegers3D(), EntriesOfMetrics(), EntriesOfReals2D(), EntriesOfReals3D() })
  {
    entries.insert(entries.end(), shard.begin(), shard.end());
  }
  return entries;
}

CudaImageFeaturesFactory::CudaImageFeaturesFactory()
{
  for (const CudaFeatures::detail::Entry & entry : CudaFeatures::detail::BuiltInEntries())
  {
    this->AddOverride(*entry.original, *entry.replacement, entry.newOverride);
  }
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
  return "CUDA versions of ITK's derivative, smoothing, intensity and registration filters";
}

auto
CudaImageFeaturesFactory::RegisterOneFactory() -> Self *
{
  if (FindRegistered() == nullptr)
  {
    // The plug-in would answer first.
    for (ObjectFactoryBase * factory : ObjectFactoryBase::GetRegisteredFactories())
    {
      if (factory->GetNameOfClass() == CudaFeatures::detail::NameOfPluginFactory)
      {
        ObjectFactoryBase::UnRegisterFactory(factory);
      }
    }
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

LightObject::Pointer
CudaImageFeaturesFactory::CreateObject(const char * className)
{
  LightObject::Pointer object = Superclass::CreateObject(className);
  // ITK asks for every object that it makes, so the quick tests come first.
  if (object == nullptr && overridesInCreation == 0 && std::strstr(className, "Filter") != nullptr &&
      CudaFeatures::GetTrace())
  {
    const std::string type = CudaFeatures::detail::ReadableTypeName(className);
    if (m_Templates.count(TemplateOf(type)) > 0 && HasSupportedImages(type) &&
        CudaFeatures::detail::IsFirstMention(type))
    {
      CudaFeatures::detail::PrintTrace(
        type + " has no override. To add one: itk::CudaImageFeaturesFactory::RegisterOneFactory()->Override<itk::Cuda" +
        type.substr(std::strlen("itk::")) + ">();");
    }
  }
  return object;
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
    const std::string name = TemplateOf(CudaFeatures::detail::ReadableTypeName(original.name()));
    if (TemplateOf(CudaFeatures::detail::ReadableTypeName(replacement.name())) ==
        "itk::Cuda" + name.substr(name.rfind(':') + 1))
    {
      m_Templates.insert(name);
    }
  }
}
} // namespace itk
