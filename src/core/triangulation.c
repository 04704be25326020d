/* The greedy triangulation: edges are taken shortest first, unless they cross one that is there.
 * Unlike Delaunay's it has no trouble with the rings and squares that blend spaces are made of. */
#include "core/triangulation.h"

#include "core/scalar.h"

/* No edge passes a point by less than this share of its length. Measured velocities are never quite
 * in line, and a sliver from idle to run would leave the walk out. */
static const double CLEARANCE = 0.05;

static gt_point minus(gt_point a, gt_point b) {
    return (gt_point){a.x - b.x, a.y - b.y};
}

static double dot(gt_point a, gt_point b) {
    return a.x * b.x + a.y * b.y;
}

/* Twice the signed area of a triangle. */
static double area(gt_point a, gt_point b, gt_point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static double squared_distance(gt_point a, gt_point b) {
    return dot(minus(a, b), minus(a, b));
}

/* How far from `a` to `b` the point lies, as a share. */
static double along(gt_point a, gt_point b, gt_point point) {
    return dot(minus(point, a), minus(b, a)) / squared_distance(a, b);
}

static bool is_clear(const gt_triangulation *mesh, int from, int to) {
    gt_point a = mesh->points[from], b = mesh->points[to];
    for (int i = 0; i < mesh->count; i++) {
        double share = along(a, b, mesh->points[i]), off = fabs(area(a, b, mesh->points[i]));
        double reach = gt_min(4 * CLEARANCE * gt_min(share, 1 - share), CLEARANCE);
        if (i != from && i != to && off < reach * squared_distance(a, b)) return false;
    }
    for (int i = 0; i < mesh->edge_count; i++) {
        gt_point c = mesh->points[mesh->edges[i].corners[0]];
        gt_point d = mesh->points[mesh->edges[i].corners[1]];
        if (area(a, b, c) * area(a, b, d) < 0 && area(c, d, a) * area(c, d, b) < 0) return false;
    }
    return true;
}

/* Finds the shortest pair that is not yet tried, and marks it. */
static bool next_pair(const gt_triangulation *mesh, uint64_t *tried, int *from, int *to) {
    double shortest = INFINITY;
    for (int a = 0; a < mesh->count; a++)
        for (int b = a + 1; b < mesh->count; b++) {
            double length = squared_distance(mesh->points[a], mesh->points[b]);
            if ((tried[a] >> b & 1) || length >= shortest) continue;
            shortest = length;
            *from = a;
            *to = b;
        }
    if (shortest == INFINITY) return false;
    tried[*from] |= (uint64_t)1 << *to;
    return true;
}

/* Weighs a triangle's corners for a point, and says whether the point is in it. */
static bool weigh(const gt_triangulation *mesh, gt_cell triangle, gt_point point,
                  double weights[3]) {
    gt_point a = mesh->points[triangle.corners[0]], b = mesh->points[triangle.corners[1]];
    gt_point c = mesh->points[triangle.corners[2]];
    double whole = area(a, b, c);
    weights[0] = area(point, b, c) / whole;
    weights[1] = area(a, point, c) / whole;
    weights[2] = area(a, b, point) / whole;
    return weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0;
}

static void add_if_empty(gt_triangulation *mesh, int a, int b, int c) {
    gt_cell triangle = {{(uint8_t)a, (uint8_t)b, (uint8_t)c}};
    double weights[3];
    for (int i = 0; i < mesh->count; i++)
        if (i != a && i != b && i != c && weigh(mesh, triangle, mesh->points[i], weights)) return;
    mesh->triangles[mesh->triangle_count++] = triangle;
}

gait_status gt_triangulation_join(gt_arena *arena, gt_triangulation *mesh, gait_error *error) {
    int room = 3 * mesh->count; /* edges that do not cross are fewer, and so are their triangles */
    mesh->edges = GT_ARENA_NEW(arena, gt_cell, 2 * room);
    if (!mesh->edges) return GT_NO_MEMORY(error);
    mesh->triangles = mesh->edges + room;
    mesh->edge_count = mesh->triangle_count = 0;
    uint64_t tried[GT_MAX_TRIANGULATED] = {0}, joined[GT_MAX_TRIANGULATED] = {0};
    for (int a = 0, b = 0; mesh->edge_count < room && next_pair(mesh, tried, &a, &b);) {
        if (!is_clear(mesh, a, b)) continue;
        mesh->edges[mesh->edge_count++] = (gt_cell){{(uint8_t)a, (uint8_t)b, (uint8_t)b}};
        for (int c = 0; c < mesh->count && mesh->triangle_count < room; c++)
            if ((joined[a] & joined[b]) >> c & 1) add_if_empty(mesh, a, b, c);
        joined[a] |= (uint64_t)1 << b;
        joined[b] |= (uint64_t)1 << a;
    }
    return GAIT_OK;
}

gt_spot gt_triangulation_nearest(const gt_triangulation *mesh, gt_point point) {
    gt_spot best = {.point = point};
    for (int i = 0; i < mesh->triangle_count; i++) {
        best.cell = mesh->triangles[i];
        if (weigh(mesh, best.cell, point, best.weights)) return best;
    }
    best = (gt_spot){.weights = {1, 0, 0}, .point = mesh->points[0]};
    for (int i = 0; i < mesh->edge_count; i++) {
        gt_cell edge = mesh->edges[i];
        gt_point a = mesh->points[edge.corners[0]], b = mesh->points[edge.corners[1]];
        double share = gt_clamp(along(a, b, point), 0, 1);
        gt_point on = {gt_lerp(a.x, b.x, share), gt_lerp(a.y, b.y, share)};
        if (squared_distance(on, point) < squared_distance(best.point, point))
            best = (gt_spot){edge, {1 - share, share, 0}, on};
    }
    return best;
}

double gt_triangulation_overshoot(const gt_triangulation *mesh, gt_point point) {
    const gt_point origin = {0, 0};
    double best = 1, least = INFINITY;
    for (int i = 0; i < mesh->edge_count; i++) {
        gt_point a = mesh->points[mesh->edges[i].corners[0]];
        gt_point b = mesh->points[mesh->edges[i].corners[1]];
        /* The point is a sum of the edge's two ends, by these areas over the whole. */
        double whole = area(origin, a, b);
        if (whole == 0) continue;
        double of_a = area(origin, point, b) / whole, of_b = area(origin, a, point) / whole;
        double factor = of_a + of_b, off = gt_max(factor, 1 / factor);
        if (of_a < 0 || of_b < 0 || !(off < least)) continue;
        least = off;
        best = factor;
    }
    return best;
}
