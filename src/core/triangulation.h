/* Points in a plane, joined into triangles, for weighing the ones around any other point. Points on
 * a line make a chain of edges, so one dimension needs nothing of its own. */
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
    gt_point points[GT_MAX_TRIANGULATED]; /* all different */
    gt_cell *edges, *triangles;
    int count, edge_count, triangle_count;
} gt_triangulation;

/* A point of the mesh, as a mean of three of its corners. */
typedef struct gt_spot {
    gt_cell cell;
    double weights[3];
    gt_point point;
} gt_spot;

/* Joins the mesh's points. */
gait_status gt_triangulation_join(gt_arena *arena, gt_triangulation *mesh, gait_error *error);

/* The spot that is nearest to a point. */
gt_spot gt_triangulation_nearest(const gt_triangulation *mesh, gt_point point);

/* The factor, nearest to 1, by which a point is farther from the origin than an edge that lies in
 * its direction; 1 if there is none. */
double gt_triangulation_overshoot(const gt_triangulation *mesh, gt_point point);

#endif
