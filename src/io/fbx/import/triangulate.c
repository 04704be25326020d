/* Cuts polygons into triangles, by ear clipping. */
#include "io/fbx/import/geometry.h"

enum { MAX_CLIPPED_CORNERS = 2048 }; /* A larger polygon would take too long, and becomes a fan. */

/* The corners that are left of a polygon, as a ring. */
typedef struct ring {
    const gt_fbx_geometry *geometry;
    int first;
    int *previous, *next;
    gt_vec normal;
    uint64_t steps;
} ring;

static gt_vec position_of(const ring *r, int corner) {
    return gt_fbx_vec_at(r->geometry->coordinates.items, r->geometry->corners[r->first + corner]);
}

/* Positive if a, b and c turn the same way as the polygon. */
static double winding(const ring *r, gt_vec a, gt_vec b, gt_vec c) {
    return gt_vec_dot(gt_vec_cross(gt_vec_sub(b, a), gt_vec_sub(c, a)), r->normal);
}

/* Whether a corner is convex, and no other lies in its triangle or on the edge that cuts it off. */
static bool is_ear(ring *r, int corner) {
    gt_vec a = position_of(r, r->previous[corner]);
    gt_vec b = position_of(r, corner);
    gt_vec c = position_of(r, r->next[corner]);
    if (winding(r, a, b, c) <= 0) return false;
    for (int other = r->next[r->next[corner]]; other != r->previous[corner];
         other = r->next[other]) {
        gt_vec p = position_of(r, other);
        r->steps++;
        if (winding(r, c, a, p) >= 0 && winding(r, a, b, p) > 0 && winding(r, b, c, p) > 0)
            return false;
    }
    return true;
}

uint64_t gt_fbx_triangulate(const gt_fbx_geometry *geometry, int polygon, int *scratch,
                            int *triangles) {
    int first = geometry->polygon_starts[polygon];
    int count = geometry->polygon_starts[polygon + 1] - first;
    ring r = {.geometry = geometry, .first = first};
    r.previous = scratch;
    r.next = scratch + count;
    bool clips = count > 3 && count <= MAX_CLIPPED_CORNERS;
    for (int i = 0; i < count; i++) {
        r.previous[i] = i > 0 ? i - 1 : count - 1;
        r.next[i] = i + 1 < count ? i + 1 : 0;
        if (!clips || i < 2) continue;
        gt_vec origin = position_of(&r, 0);
        r.normal = gt_vec_add(r.normal, gt_vec_cross(gt_vec_sub(position_of(&r, i - 1), origin),
                                                     gt_vec_sub(position_of(&r, i), origin)));
    }
    for (int corner = 1, left = count; left >= 3; left--) {
        /* A polygon that crosses itself may have no ear. What is left of it becomes a fan. */
        for (int tries = 0; clips && left > 3 && !is_ear(&r, corner); corner = r.next[corner])
            clips = ++tries < left;
        int before = r.previous[corner];
        int after = r.next[corner];
        *triangles++ = first + before;
        *triangles++ = first + corner;
        *triangles++ = first + after;
        r.next[before] = after;
        r.previous[after] = before;
        corner = after;
    }
    return r.steps + (uint64_t)count;
}
