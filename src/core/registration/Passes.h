// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_src_registration_Passes_h
#define CudaImageFeatures_src_registration_Passes_h

#include "core/registration/DemonsOperators.h"

// The kernels of this family, one function each. Unless stated, the volumes of a call are on the device, have one real
// type and one box, and the output is none of the inputs.
namespace itk::CudaFeatures::detail
{
/** `output` may be either input, and `added` may be left out. */
void
ScaleAndAdd(const Executor & executor,
            double           scale,
            const Volume &   scaled,
            const Volume &   added,
            const Volume &   output);

void
Clear(const Executor & executor, const Volume & volume);

/** The displacement of following `first` and then `second`. */
void
Compose(const Executor & executor,
        const Grid &     grid,
        const Volume &   first,
        const Volume &   second,
        const Volume &   output);

/** Interpolates a field at the pixels of another grid, whose box may differ. */
void
Resample(const Executor &   executor,
         const PlacedGrid & fieldGrid,
         const Volume &     field,
         const PlacedGrid & outputGrid,
         const Volume &     output);

/** The input has a box of its own. The field covers the output, and those two may lie anywhere and have any type.
 * Values are rounded as for a pixel of `storedType`. */
void
WarpOnGrid(const Executor &       executor,
           const WarpParameters & parameters,
           const Volume &         input,
           const Volume &         field,
           const Volume &         output,
           ScalarType             storedType);

/** Waits for the result. */
double
LongestSquaredLength(const Executor & executor, const Volume & field);

/** `contrast` is a single value; see Contrast.h. */
void
MeasureContrast(const Executor & executor, const Volume & image, const Volume & contrast);

/** Whether SmoothInOnePass takes these taps. */
bool
IsShort(const FieldSmoothing & smoothing);

void
SmoothInOnePass(const Executor &       executor,
                const FieldSmoothing & smoothing,
                const Volume &         field,
                const Volume &         output);

/** The result gets `scale` times the update, and `sums` is on the device. */
void
ApplyForce(const Executor &         executor,
           const DemonsParameters & parameters,
           const ForceVolumes &     volumes,
           double                   scale,
           DemonsSums *             sums);
} // namespace itk::CudaFeatures::detail

#endif
