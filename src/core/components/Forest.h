// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_components_Forest_h
#define CudaImageFeatures_src_components_Forest_h

#include "core/masks/Bits.h"

#include <utility>

// Components are the trees of a union-find forest. Its nodes are a mask's runs along x, numbered in the order of
// memory. A root hooks only onto a smaller one, so each tree's root is its first run, whatever the order of the
// threads.
namespace itk::CudaFeatures::detail
{
using Node = std::uint32_t;

/** The runs that one word holds a part of. */
struct alignas(16) WordRuns
{
  Word bits;
  /** These are the first pixels of runs. */
  Word starts;
  /** This many runs start before the word. */
  Node earlier;

  /** The last run that starts at or before this pixel. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Node
  At(int bit) const
  {
    return earlier + CountBits(starts & BitsUpTo(bit)) - 1;
  }

  /** Whether the pixel before the word is the mask's, if the word's first one is. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Word
  Continues() const
  {
    return bits & ~starts & 1;
  }
};

/** The first bits of a word's stretches of ones, where `before` is the bit before the word. */
ITK_CUDA_FEATURES_HOST_DEVICE Word
StartsOf(Word bits, Word before = 0)
{
  return bits & ~(bits << 1 | before);
}

struct Forest
{
  /** Once every node points to its root, this bit tells that a root has a mark or a number in place of its parent. */
  static constexpr Node Flag = Node{ 1 } << 31;

  Bits mask;
  /** For each word, and once more at the end, this holds the number of runs that start before it. */
  Node * earlier;
  Node * parents;

  /** The last pixel of the word before, in the same row. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Word
  BitBefore(int word, const Place & place) const
  {
    return place.x > 0 ? mask.words[word - 1] >> (WordBits - 1) : 0;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Word
  BitAfter(int word, const Place & place) const
  {
    return place.x + WordBits < mask.size[0] ? mask.words[word + 1] & 1 : 0;
  }

  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE WordRuns
  RunsOf(int word, const Place & place) const
  {
    return { mask.words[word], StartsOf(mask.words[word], BitBefore(word, place)), earlier[word] };
  }

  /** Halves the path as it goes. Other threads do so too, and a read may be stale: any ancestor is a valid parent. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Node
  RootOf(Node node) const
  {
    for (Node parent = parents[node]; parent != node;)
    {
      const Node grandparent = parents[parent];
      if (grandparent != parent)
      {
        parents[node] = grandparent;
      }
      node = parent;
      parent = grandparent;
    }
    return node;
  }

  ITK_CUDA_FEATURES_HOST_DEVICE void
  Join(Node a, Node b) const
  {
    for (a = RootOf(a), b = RootOf(b); a != b;)
    {
      const Node larger = Max(a, b);
      b = Min(a, b);
      // The exchange sees memory as it is, and so finds out if the node is a root no longer.
#ifdef __CUDA_ARCH__
      const Node found = atomicCAS(parents + larger, larger, b);
#else
      const Node found = std::exchange(parents[larger], b);
#endif
      a = found == larger ? b : RootOf(found);
    }
  }

  /** Points a node to its root. Only one thread writes to each, and the others' progress shortens its path. */
  ITK_CUDA_FEATURES_HOST_DEVICE void
  PointToRoot(Node node) const
  {
    Node parent = parents[node];
    for (Node grandparent = parents[parent]; grandparent != parent; grandparent = parents[parent])
    {
      parents[node] = parent = grandparent;
    }
  }

  /** What the root of a node holds, once every node points to its root. */
  [[nodiscard]] ITK_CUDA_FEATURES_HOST_DEVICE Node
  AtRootOf(Node node) const
  {
    const Node parent = parents[node];
    return (parent & Flag) != 0 ? parent : parents[parent];
  }
};
} // namespace itk::CudaFeatures::detail

#endif
