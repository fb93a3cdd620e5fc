// SPDX-License-Identifier: Apache-2.0
#include "plugin/Exports.h"
#include "plugin/Libraries.h"

#include <dlfcn.h>

#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <set>

// Writes the definitions for Index.h. An entry that several families hold is taken from the first.
int
main(int argc, char * argv[])
try
{
  using namespace itk::CudaFeatures::plugin;
  if (argc < 3)
  {
    throw std::runtime_error("Usage: Indexer <file to write> <family>...");
  }
  std::ofstream out;
  out.exceptions(std::ios::failbit | std::ios::badbit);
  out.open(argv[1]);
  out << "#include \"plugin/Index.h\"\nnamespace itk::CudaFeatures::plugin\n{\nconst IndexRow IndexRows[]{\n";
  std::set<std::string> written;
  for (const std::filesystem::path family : std::vector(argv + 2, argv + argc))
  {
    for (const auto & entry :
         *reinterpret_cast<decltype(&itkCudaFeaturesEntries)>(LoadSymbol(family, "itkCudaFeaturesEntries"))())
    {
      if (written.insert(entry.original->name()).second)
      {
        out << "  { " << std::quoted(entry.original->name()) << ", " << std::quoted(entry.replacement->name()) << ", "
            << family.filename() << " },\n";
      }
    }
  }
  const std::filesystem::path library = FileHolding(LoadSymbol(argv[2], VersionSymbol));
  out << "};\nconst std::size_t NumberOfIndexRows = " << written.size() << ";\n"
      << "const char * const LibraryOfITK = " << library.filename() << ";\n"
      << "const char * const DescriptionOfITK = " << std::quoted(DescribeITK(dlopen(library.c_str(), RTLD_LAZY)))
      << ";\n}\n";
  out.close();
  return EXIT_SUCCESS;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
