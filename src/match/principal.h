/* The directions in which rows spread most. */
#ifndef GT_MATCH_PRINCIPAL_H
#define GT_MATCH_PRINCIPAL_H

#include "match/index.h"

/* Sets `center` to the mean of some rows, and `axes` to their principal axes: a square matrix with
 * one of length 1 in each row, the widest first. `room` holds another such matrix. */
void gt_principal_axes(const gt_table *table, const int *rows, int count, float *center,
                       double *axes, double *room);

#endif
