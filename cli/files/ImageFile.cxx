// SPDX-License-Identifier: Apache-2.0
#include "files/ImageFile.h"

#include <algorithm>
#include <cstring>
#include <fstream>

namespace cli
{
namespace
{
template <typename... T>
std::optional<cuda::ScalarType>
TypeWith(std::size_t bytes, bool isReal, bool isSigned, cuda::TypeList<T...>)
{
  std::optional<cuda::ScalarType> type;
  ((type = sizeof(T) == bytes && cuda::IsReal<T> == isReal && (isReal || std::is_signed_v<T> == isSigned)
             ? cuda::ScalarTypeOf<T>
             : type),
   ...);
  return type;
}
} // namespace

Failure
Unreadable(const fs::path & path, const std::string & cause)
{
  return Failure("Cannot read " + Quoted(path) + ": " + cause + '.');
}

Failure
Damaged(const fs::path & path, const std::string & cause)
{
  return Failure(Quoted(path) + " is truncated or damaged: " + cause + '.');
}

Failure
Truncated(const fs::path & path, std::uintmax_t bytes, std::uintmax_t expected)
{
  return Failure(Quoted(path) + " is truncated: it holds " + std::to_string(bytes) + " of the " +
                 std::to_string(expected) + " bytes that its header describes.");
}

Failure
Unwritable(const fs::path & path, const std::string & cause)
{
  return Failure("Cannot write " + Quoted(path) + ": " + cause + '.');
}

cuda::ScalarType
StoredType(const fs::path & path, std::size_t bytes, bool isReal, bool isSigned)
{
  const auto type = TypeWith(bytes, isReal || bytes == sizeof(double), isSigned, cuda::ScalarTypes{});
  if (!type)
  {
    throw Unreadable(path,
                     "no filter takes its " + std::to_string(8 * bytes) + "-bit " + (isReal ? "floats" : "integers"));
  }
  return *type;
}

void
SetLengths(Layout & layout, const std::vector<std::size_t> & lengths, const fs::path & path)
{
  if (std::count(lengths.begin(), lengths.end(), 0) > 0)
  {
    throw Unreadable(path, "its header describes no pixels");
  }
  if (lengths.size() < 2)
  {
    throw Failure(Quoted(path) + " is not a 2D or 3D image.");
  }
  layout.geometry.dimension = lengths.size() == 2 ? 2 : 3;
  std::copy_n(lengths.begin(), layout.geometry.dimension, layout.geometry.size.begin());
  for (std::size_t axis = 3; axis < lengths.size(); ++axis)
  {
    if (lengths[axis] > 1 && layout.series.count > 1)
    {
      throw Unreadable(path, "it has several axes beyond x, y and z, and a series has one");
    }
    layout.series.count *= lengths[axis];
  }
}

void
RequireReadable(const fs::path & path)
{
  if (!fs::exists(path))
  {
    throw Failure(Quoted(path) + " does not exist.");
  }
  if (!fs::is_regular_file(path))
  {
    throw Failure(Quoted(path) + " is not a regular file.");
  }
  if (!std::ifstream(path))
  {
    throw Failure("Cannot open " + Quoted(path) + ": " + std::strerror(errno) + '.');
  }
  if (fs::is_empty(path))
  {
    throw Failure(Quoted(path) + " is empty.");
  }
}
} // namespace cli
