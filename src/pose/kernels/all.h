/* The kernels of one width. kernels.c includes this once for each. Each header needs those before
 * it. */
#if GT_SIMD_WIDTH == 16
#include "pose/kernels/quaternions_avx512.h"
#else
#include "pose/kernels/quaternions.h"
#endif

#include "pose/kernels/groups.h"

#include "pose/kernels/clips.h"
#include "pose/kernels/matrices.h"

#if GT_SIMD_WIDTH != 16
#include "pose/kernels/blend.h"
#include "pose/kernels/mirror.h"
#include "pose/kernels/offsets.h"
#endif
