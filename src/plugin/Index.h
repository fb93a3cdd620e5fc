// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_Index_h
#define CudaImageFeatures_src_Index_h

#include <cstddef>

// What the plug-in knows of its families without loading them. Indexer.cxx writes the definitions during the build.
namespace itk::CudaFeatures::plugin
{
struct IndexRow
{
  /** These are the names from typeid of ITK's filter and of the module's. */
  const char * original;
  const char * replacement;
  /** The file of the library that holds it. */
  const char * family;
};

extern const IndexRow    IndexRows[];
extern const std::size_t NumberOfIndexRows;

/** The name of the library ITKCommon that the families were built against, and its DescribeITK(). */
extern const char * const LibraryOfITK;
extern const char * const DescriptionOfITK;
} // namespace itk::CudaFeatures::plugin

#endif
