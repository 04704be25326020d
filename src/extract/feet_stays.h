/* From how planted a foot looks at each step, to its stays on the ground. */
#ifndef GT_EXTRACT_FEET_STAYS_H
#define GT_EXTRACT_FEET_STAYS_H

#include "extract/feet_data.h"

/* Within a stay, a foot may get this many times as loose as at its ends. */
#define GT_LOOSE 1.8

/* A foot that is never surely planted stays where it is stillest, unless that is looser than this.
 */
#define GT_LOOSEST 3.0

typedef struct gt_footing {
    double loose; /* 1 where it is surely planted; more for a foot that is higher or faster */
    bool pushes;  /* it is low and goes backwards under the body, however fast */
} gt_footing;

/* Writes, for each step, whether the foot is planted. */
void gt_feet_stays(const gt_feet *feet, const gt_footing *footing, bool *planted);

#endif
