#include "match/principal.h"

#include "core/scalar.h"

enum {
    MOST_ROWS = 16384, /* any axes keep the search exact, so a sample of the rows will do */
    SWEEPS = 8         /* and Jacobi's method need not converge */
};

static void find_covariance(const gt_table *table, const int *rows, int count, float *center,
                            double *covariance) {
    ptrdiff_t n = table->columns;
    int step = count / MOST_ROWS + 1, taken = (count + step - 1) / step;
    double sums[GT_MAX_COLUMNS] = {0}, offset[GT_MAX_COLUMNS];
    for (int r = 0; r < count; r += step)
        for (int i = 0; i < n; i++)
            sums[i] += table->values[rows[r] * n + i];
    for (int i = 0; i < n; i++)
        center[i] = (float)(sums[i] / taken);
    for (int r = 0; r < count; r += step) {
        for (int i = 0; i < n; i++)
            offset[i] = (double)table->values[rows[r] * n + i] - center[i];
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                covariance[i * n + j] += offset[i] * offset[j];
    }
}

/* Turns two rows, or two columns, of a matrix within their plane. */
static void turn(double *a, double *b, ptrdiff_t stride, ptrdiff_t count, gt_sincos by) {
    for (ptrdiff_t i = 0; i < count * stride; i += stride) {
        double first = a[i];
        a[i] = by.cos * first + by.sin * b[i];
        b[i] = by.cos * b[i] - by.sin * first;
    }
}

void gt_principal_axes(const gt_table *table, const int *rows, int count, float *center,
                       double *axes, double *room) {
    ptrdiff_t n = table->columns;
    for (ptrdiff_t i = 0; i < n * n; i++)
        room[i] = 0, axes[i] = i % (n + 1) == 0;
    find_covariance(table, rows, count, center, room);
    /* Of the two angles that clear an entry, this one leaves the greater variance first. So the
     * sweeps sort the axes too. */
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (ptrdiff_t p = 0; p < n; p++)
            for (ptrdiff_t q = p + 1; q < n; q++) {
                double lead = room[p * n + p] - room[q * n + q];
                gt_sincos by = gt_sin_cos(gt_atan2(2 * room[p * n + q], lead) / 2);
                turn(room + p * n, room + q * n, 1, n, by);
                turn(room + p, room + q, n, n, by);
                turn(axes + p * n, axes + q * n, 1, n, by);
            }
}
