/* Greedy triangulation: edges are added shortest first, unless they cross an existing one. Unlike
 * Delaunay triangulation it has no trouble with the cocircular points of typical blend spaces. */
#include "core/triangulation.h"

#include "core/scalar.h"

/* No edge may pass closer to a point than this fraction of its length. Measured velocities are
 * never quite collinear, and a sliver triangle from idle to run would bypass the walk. */
static const double EDGE_CLEARANCE = 0.05;

static gt_point point_sub(gt_point a, gt_point b) {
    return (gt_point){a.x - b.x, a.y - b.y};
}

static double point_dot(gt_point a, gt_point b) {
    return a.x * b.x + a.y * b.y;
}

/* Twice the signed area of a triangle. */
static double signed_area(gt_point a, gt_point b, gt_point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static double point_distance_squared(gt_point a, gt_point b) {
    return point_dot(point_sub(a, b), point_sub(a, b));
}

/* Returns the point's projection onto the edge, from 0 at `a` to 1 at `b`. */
static double fraction_along_edge(gt_point a, gt_point b, gt_point point) {
    return point_dot(point_sub(point, a), point_sub(b, a)) / point_distance_squared(a, b);
}

static bool edge_is_clear(const gt_triangulation *mesh, int from, int to) {
    gt_point a = mesh->points[from];
    gt_point b = mesh->points[to];
    for (int i = 0; i < mesh->count; i++) {
        double fraction = fraction_along_edge(a, b, mesh->points[i]);
        double off = fabs(signed_area(a, b, mesh->points[i]));
        double reach = gt_min(4 * EDGE_CLEARANCE * gt_min(fraction, 1 - fraction), EDGE_CLEARANCE);
        if (i != from && i != to && off < reach * point_distance_squared(a, b)) return false;
    }
    for (int i = 0; i < mesh->edge_count; i++) {
        gt_point c = mesh->points[mesh->edges[i].corners[0]];
        gt_point d = mesh->points[mesh->edges[i].corners[1]];
        if (signed_area(a, b, c) * signed_area(a, b, d) < 0 &&
            signed_area(c, d, a) * signed_area(c, d, b) < 0)
            return false;
    }
    return true;
}

/* Finds the closest pair of points that has not been tried, and marks it as tried. */
static bool next_shortest_pair(const gt_triangulation *mesh, uint64_t *tried, int *from, int *to) {
    double shortest = INFINITY;
    for (int a = 0; a < mesh->count; a++)
        for (int b = a + 1; b < mesh->count; b++) {
            double length = point_distance_squared(mesh->points[a], mesh->points[b]);
            if ((tried[a] >> b & 1) || length >= shortest) continue;
            shortest = length;
            *from = a;
            *to = b;
        }
    if (shortest == INFINITY) return false;
    tried[*from] |= (uint64_t)1 << *to;
    return true;
}

/* Computes a point's barycentric weights, and returns whether it is inside the triangle. */
static bool barycentric_weights(const gt_triangulation *mesh, gt_cell triangle, gt_point point,
                                double weights[3]) {
    gt_point a = mesh->points[triangle.corners[0]];
    gt_point b = mesh->points[triangle.corners[1]];
    gt_point c = mesh->points[triangle.corners[2]];
    double whole = signed_area(a, b, c);
    weights[0] = signed_area(point, b, c) / whole;
    weights[1] = signed_area(a, point, c) / whole;
    weights[2] = signed_area(a, b, point) / whole;
    return weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0;
}

static void add_triangle_if_empty(gt_triangulation *mesh, int a, int b, int c) {
    gt_cell triangle = {{(uint8_t)a, (uint8_t)b, (uint8_t)c}};
    double weights[3];
    for (int i = 0; i < mesh->count; i++)
        if (i != a && i != b && i != c &&
            barycentric_weights(mesh, triangle, mesh->points[i], weights))
            return;
    mesh->triangles[mesh->triangle_count++] = triangle;
}

gait_status gt_triangulation_join(gt_arena *arena, gt_triangulation *mesh, gait_error *error) {
    /* An upper bound on the number of edges, and of triangles, of a planar graph. */
    int capacity = 3 * mesh->count;
    mesh->edges = GT_ARENA_NEW(arena, gt_cell, 2 * capacity);
    if (!mesh->edges) return GT_NO_MEMORY(error);
    mesh->triangles = mesh->edges + capacity;
    mesh->edge_count = 0;
    mesh->triangle_count = 0;
    uint64_t tried[GT_MAX_TRIANGULATED] = {0};
    uint64_t joined[GT_MAX_TRIANGULATED] = {0};
    for (int a = 0, b = 0;
         mesh->edge_count < capacity && next_shortest_pair(mesh, tried, &a, &b);) {
        if (!edge_is_clear(mesh, a, b)) continue;
        mesh->edges[mesh->edge_count++] = (gt_cell){{(uint8_t)a, (uint8_t)b, (uint8_t)b}};
        for (int c = 0; c < mesh->count && mesh->triangle_count < capacity; c++)
            if ((joined[a] & joined[b]) >> c & 1) add_triangle_if_empty(mesh, a, b, c);
        joined[a] |= (uint64_t)1 << b;
        joined[b] |= (uint64_t)1 << a;
    }
    return GAIT_OK;
}

gt_spot gt_triangulation_nearest(const gt_triangulation *mesh, gt_point point) {
    gt_spot best = {.point = point};
    for (int i = 0; i < mesh->triangle_count; i++) {
        best.cell = mesh->triangles[i];
        if (barycentric_weights(mesh, best.cell, point, best.weights)) return best;
    }
    best = (gt_spot){.weights = {1, 0, 0}, .point = mesh->points[0]};
    for (int i = 0; i < mesh->edge_count; i++) {
        gt_cell edge = mesh->edges[i];
        gt_point a = mesh->points[edge.corners[0]];
        gt_point b = mesh->points[edge.corners[1]];
        double fraction = gt_clamp(fraction_along_edge(a, b, point), 0, 1);
        gt_point on = {gt_lerp(a.x, b.x, fraction), gt_lerp(a.y, b.y, fraction)};
        if (point_distance_squared(on, point) < point_distance_squared(best.point, point))
            best = (gt_spot){edge, {1 - fraction, fraction, 0}, on};
    }
    return best;
}

double gt_triangulation_overshoot(const gt_triangulation *mesh, gt_point point) {
    const gt_point origin = {0, 0};
    double best = 1;
    double least = INFINITY;
    for (int i = 0; i < mesh->edge_count; i++) {
        gt_point a = mesh->points[mesh->edges[i].corners[0]];
        gt_point b = mesh->points[mesh->edges[i].corners[1]];
        /* The point is a linear combination of the edge's ends, with these area ratios as
         * weights. */
        double whole = signed_area(origin, a, b);
        if (whole == 0) continue;
        double of_a = signed_area(origin, point, b) / whole;
        double of_b = signed_area(origin, a, point) / whole;
        double factor = of_a + of_b;
        double off = gt_max(factor, 1 / factor);
        if (of_a < 0 || of_b < 0 || !(off < least)) continue;
        least = off;
        best = factor;
    }
    return best;
}
