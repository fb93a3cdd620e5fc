// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_nifti_ParallelNiftiImageIO_h
#define CudaImageFeatures_src_nifti_ParallelNiftiImageIO_h

#include "itkNiftiImageIO.h"
#include "plugin/nifti/Gzip.h"

#include <optional>

namespace itk::CudaFeatures::plugin
{
/** Compresses .nii.gz on all of ITK's threads, and leaves all else to ITK's class. It keeps that class's
 * GetNameOfClass(), by which programs tell the format. */
class ParallelNiftiImageIO : public NiftiImageIO
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ParallelNiftiImageIO);

  using Self = ParallelNiftiImageIO;
  using Superclass = NiftiImageIO;
  using Pointer = SmartPointer<Self>;

  itkFactorylessNewMacro(Self);

  void
  Write(const void * buffer) override;

protected:
  ParallelNiftiImageIO() = default;
  ~ParallelNiftiImageIO() override = default;

private:
  void
  Compress(const char * pixels, unsigned int threads);

  /** Has ITK write an image like this one, but of that size. */
  Content
  WritePlain(const char * pixels, std::vector<SizeValueType> dimensions);

  /** Returns the file's bytes without a copy of the image, if a trial shows how ITK would arrange them. */
  std::optional<Content>
  ContentInPlace(const char * pixels);
};
} // namespace itk::CudaFeatures::plugin

#endif
