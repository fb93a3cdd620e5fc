// SPDX-License-Identifier: Apache-2.0
#ifndef itkCudaImageFeaturesFactory_h
#define itkCudaImageFeaturesFactory_h

#include "CudaImageFeaturesExport.h"
#include "itkObjectFactoryBase.h"

#include <set>
#include <string>
#include <typeinfo>

namespace itk
{
namespace CudaFeatures::detail
{
template <typename TFilter, typename = void>
inline constexpr bool IsQuickerThanTransfers = false;

template <typename TFilter>
inline constexpr bool IsQuickerThanTransfers<TFilter, std::enable_if_t<TFilter::IsQuickerThanTransfers>> = true;

template <typename TCudaFilter>
LightObject::Pointer
NewOverride()
{
  const auto filter = TCudaFilter::New();
  if constexpr (IsQuickerThanTransfers<TCudaFilter>)
  {
    filter->OnlyInChainsOn();
  }
  return filter.GetPointer();
}
} // namespace CudaFeatures::detail

/** \class CudaImageFeaturesFactory
 * \brief Makes `New()` of ITK's filters give this module's, also inside ITK's composite filters.
 *
 * An override matches one exact instantiation. The usual ones are built in, and Override() adds others. Register the
 * factory before creating the filters: a composite creates its inner filters in its constructor.
 *
 * \ingroup CudaImageFeatures
 */
class CudaImageFeatures_EXPORT CudaImageFeaturesFactory : public ObjectFactoryBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaImageFeaturesFactory);

  using Self = CudaImageFeaturesFactory;
  using Superclass = ObjectFactoryBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkFactorylessNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaImageFeaturesFactory);

  [[nodiscard]] const char *
  GetITKSourceVersion() const override;
  [[nodiscard]] const char *
  GetDescription() const override;

  /** Registers the factory unless it is registered already, and returns it. It takes the place of the plug-in. */
  static Self *
  RegisterOneFactory();

  /** Removes the factory. The filters that it has already made are not affected. */
  static void
  UnRegisterOneFactory();

  /** Makes `New()` of TCudaFilter's parent in ITK give a TCudaFilter. */
  template <typename TCudaFilter>
  void
  Override()
  {
    using CPUFilter = typename TCudaFilter::CPUFilterType;
    static_assert(std::is_base_of_v<CPUFilter, TCudaFilter>, "Only a subclass of an ITK filter can override it.");
    this->AddOverride(typeid(CPUFilter), typeid(TCudaFilter), CudaFeatures::detail::NewOverride<TCudaFilter>);
  }

protected:
  CudaImageFeaturesFactory();
  ~CudaImageFeaturesFactory() override;

  /** With the trace on, names each filter once that the module has a class for, but no override. */
  LightObject::Pointer
  CreateObject(const char * className) override;

private:
  void
  AddOverride(const std::type_info & original, const std::type_info & replacement, LightObject::Pointer (*create)());

  /** These name the templates of ITK that the module has a class for, such as "itk::GradientImageFilter". */
  std::set<std::string> m_Templates;
};
} // namespace itk

#endif
