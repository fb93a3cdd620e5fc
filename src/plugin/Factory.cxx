// SPDX-License-Identifier: Apache-2.0
#include "itkObjectFactoryBase.h"
#include "itkVersion.h"
#include "plugin/Exports.h"
#include "plugin/Index.h"
#include "plugin/Libraries.h"

#include <dlfcn.h>

#include <atomic>
#include <cstdio>
#include <cstring>
#include <mutex>

// The factory that the plug-in registers. It loads a family when the program first asks for one of its filters.
namespace itk::CudaFeatures::plugin
{
namespace
{
/** The symbol of CudaFeatures::GetTrace(), which stands for all that the module exports. */
constexpr const char * SymbolOfModule = "_ZN3itk12CudaFeatures8GetTraceEv";

/** The factory is asked again for the parts of an object that it is making, and those are not watched. */
thread_local int objectsInCreation = 0;

class Factory : public ObjectFactoryBase
{
public:
  explicit Factory(std::string folder)
    : m_Folder(std::move(folder))
    , m_NewWatchedImage(IsTraceAskedFor() ? reinterpret_cast<decltype(m_NewWatchedImage)>(
                                              this->Load(RUNTIME_FILE, "itkCudaFeaturesNewWatchedImage"))
                                          : nullptr)
  {
    for (const IndexRow * row = IndexRows; row != IndexRows + NumberOfIndexRows; ++row)
    {
      const SmartPointer creator(new Creator(*this, *row));
      creator->UnRegister();
      this->RegisterOverride(row->original, row->replacement, "CUDA override", true, creator);
    }
  }

  [[nodiscard]] const char *
  GetNameOfClass() const override
  {
    return detail::NameOfPluginFactory.data(); // NOLINT(bugprone-suspicious-stringview-data-usage): it is a literal.
  }

  [[nodiscard]] const char *
  GetITKSourceVersion() const override
  {
    return ITK_SOURCE_VERSION;
  }

  [[nodiscard]] const char *
  GetDescription() const override
  {
    return "CUDA versions of ITK's filters, for work that repays the start of CUDA";
  }

protected:
  LightObject::Pointer
  CreateObject(const char * className) override
  {
    const auto                                  leave = [](int * depth) { --*depth; };
    const std::unique_ptr<int, decltype(leave)> leaving(&++objectsInCreation, leave);
    LightObject::Pointer                        object = ObjectFactoryBase::CreateObject(className);
    if (object == nullptr && m_NewWatchedImage != nullptr && objectsInCreation == 1)
    {
      m_NewWatchedImage(className, object);
    }
    return object;
  }

private:
  class Creator : public CreateObjectFunctionBase
  {
  public:
    Creator(Factory & factory, const IndexRow & row)
      : m_Factory(factory)
      , m_Row(row)
    {}

    /** ITK makes its own filter where this gives null. */
    LightObject::Pointer
    CreateObject() override
    {
      std::call_once(m_Loaded, [this] { m_Make = m_Factory.FindMaker(m_Row); });
      return m_Make != nullptr ? m_Make() : nullptr;
    }

  private:
    Factory &            m_Factory;
    const IndexRow &     m_Row;
    std::once_flag       m_Loaded;
    detail::Entry::Maker m_Make = nullptr;
  };

  detail::Entry::Maker
  FindMaker(const IndexRow & row)
  {
    if (void * entries = this->Load(row.family, "itkCudaFeaturesEntries"))
    {
      for (const detail::Entry & entry : *reinterpret_cast<decltype(&itkCudaFeaturesEntries)>(entries)())
      {
        if (std::strcmp(entry.original->name(), row.original) == 0)
        {
          return entry.newOverride;
        }
      }
    }
    return nullptr;
  }

  /** Returns null if the library cannot be had, and says why the first time. */
  void *
  Load(const char * file, const char * symbol)
  {
    // The program's copy of the module may be of another build, and the families would bind to it.
    if (dlsym(RTLD_DEFAULT, SymbolOfModule) != nullptr)
    {
      if (IsTraceAskedFor() && !m_HasSaidWhy.exchange(true))
      {
        std::fputs("CudaImageFeatures: The plug-in stands aside, because this program links the module.\n", stderr);
      }
      return nullptr;
    }
    try
    {
      return LoadSymbol(m_Folder + '/' + file, symbol);
    }
    catch (const std::runtime_error & error)
    {
      if (!m_HasSaidWhy.exchange(true))
      {
        std::fprintf(stderr, "WARNING: CudaImageFeatures cannot load a part of its plug-in: %s.\n", error.what());
      }
      return nullptr;
    }
  }

  std::string                               m_Folder;
  std::atomic<bool>                         m_HasSaidWhy{ false };
  decltype(&itkCudaFeaturesNewWatchedImage) m_NewWatchedImage;
};

/** It is never destroyed, so ITK may unregister it and load it again. */
Factory * theFactory = nullptr;

ObjectFactoryBase *
GetFactory()
{
  return theFactory;
}
} // namespace

/** Returns the function that stands for itkLoad. The families are in `folder`. */
extern "C" CudaImageFeatures_EXPORT decltype(&GetFactory)
itkCudaFeaturesOffer(const char * folder)
{
  for (const ObjectFactoryBase * factory : ObjectFactoryBase::GetRegisteredFactories())
  {
    if (factory->GetNameOfClass() == detail::NameOfPluginFactory)
    {
      throw std::runtime_error("it is loaded already");
    }
  }
  if (theFactory == nullptr)
  {
    theFactory = new Factory(folder);
  }
  return GetFactory;
}
} // namespace itk::CudaFeatures::plugin
