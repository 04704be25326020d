/* A triangulation of points in a plane, which gives a blend space the weights of the samples around
 * its input. Collinear points form a chain of edges, so one dimension needs no special case. */
#ifndef GT_CORE_TRIANGULATION_H
#define GT_CORE_TRIANGULATION_H

#include "core/error.h"
#include "core/memory.h"

enum { GT_MAX_TRIANGULATED = 64 };

typedef struct gt_point {
    double x, y;
} gt_point;

/* A triangle; or an edge, whose last two corners are the same. */
typedef struct gt_cell {
    uint8_t corners[3];
} gt_cell;

typedef struct gt_triangulation {
    gt_point points[GT_MAX_TRIANGULATED]; /* All different. */
    gt_cell *edges, *triangles;
    int count, edge_count, triangle_count;
} gt_triangulation;

/* A point on the mesh, as barycentric weights of one cell's corners. */
typedef struct gt_spot {
    gt_cell cell;
    double weights[3];
    gt_point point;
} gt_spot;

/* Builds the edges and triangles for the mesh's points. */
gait_status gt_triangulation_join(gt_arena *arena, gt_triangulation *mesh, gait_error *error);

/* Returns the point of the mesh that is nearest to `point`. */
gt_spot gt_triangulation_nearest(const gt_triangulation *mesh, gt_point point);

/* Casts a ray from the origin through `point`, and returns the point's distance over that of an
 * edge it crosses. Of several edges, takes the ratio nearest to 1. Returns 1 if there is none. */
double gt_triangulation_overshoot(const gt_triangulation *mesh, gt_point point);

#endif
