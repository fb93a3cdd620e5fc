// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_Scans_h
#define CudaImageFeatures_test_Scans_h

#include "itkImageFileReader.h"
#include "itkNiftiImageIO.h"
#include "itkPNGImageIO.h"
#include "support/Images.h"

namespace test
{
template <typename TImage>
typename TImage::Pointer
Read(const std::string & name, itk::ImageIOBase * io)
{
  const auto reader = itk::ImageFileReader<TImage>::New();
  reader->SetImageIO(io);
  reader->SetFileName(std::string(TEST_DATA_DIR) + '/' + name);
  reader->Update();
  typename TImage::Pointer image = reader->GetOutput();
  image->DisconnectPipeline();
  return image;
}

/** A slice or a volume of a head, on an oblique grid. */
template <typename TImage>
typename TImage::Pointer
RealImage()
{
  auto image = TImage::ImageDimension == 2
                 ? Read<TImage>("Input/BrainProtonDensitySlice.png", itk::PNGImageIO::New())
                 : Read<TImage>("Input/KmeansTest_T1UCharRaw.nii.gz", itk::NiftiImageIO::New());
  MakeOblique(*image);
  return image;
}
} // namespace test

#endif
