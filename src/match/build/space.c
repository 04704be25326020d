/* A blend space as a grid of blends, each of which the database treats as a clip. */
#include "core/triangulation.h"
#include "match/build/plan.h"

enum { MOST_STEPS = 32 };

/* A share of a blend that rounding left, and the difference between blends that are the same. */
static const double TRACE = 1e-6;

static gait_status read_points(const double *points, int count, gt_triangulation *mesh,
                               gt_point *low, gt_point *high, gait_error *error) {
    *low = *high = (gt_point){points[0], points[1]};
    for (mesh->count = 0; mesh->count < count; points += 2) {
        gt_point point = {points[0], points[1]};
        GT_TRY(gt_check_within(gt_hypot(point.x, point.y), 0, 1e9, "a point's distance from zero",
                               error));
        for (int i = 0; i < mesh->count; i++)
            if (mesh->points[i].x == point.x && mesh->points[i].y == point.y)
                return GT_BAD_ARGUMENT(error, "two clips of the space are at (%g, %g)", point.x,
                                       point.y);
        *low = (gt_point){gt_min(low->x, point.x), gt_min(low->y, point.y)};
        *high = (gt_point){gt_max(high->x, point.x), gt_max(high->y, point.y)};
        mesh->points[mesh->count++] = point;
    }
    return GAIT_OK;
}

static void set_blend(gt_use *use, const gait_clip *const *clips, gt_spot spot) {
    double total = 0;
    for (use->count = 0; use->count < GT_MAX_PARTS; use->count++) {
        int heaviest = 0;
        for (int i = 1; i < GT_MAX_PARTS; i++)
            if (spot.weights[i] > spot.weights[heaviest]) heaviest = i;
        if (spot.weights[heaviest] < TRACE) break;
        use->clips[use->count] = clips[spot.cell.corners[heaviest]];
        total += use->weights[use->count] = spot.weights[heaviest];
        spot.weights[heaviest] = 0;
    }
    for (int i = 0; i < use->count; i++)
        use->weights[i] /= total;
}

static bool is_among(const gt_use *use, const gt_use *first, const gt_use *end) {
    for (const gt_use *other = first; other < end; other++) {
        bool same = other->count == use->count;
        for (int i = 0; same && i < use->count; i++)
            same = other->clips[i] == use->clips[i] &&
                   fabs(other->weights[i] - use->weights[i]) < TRACE;
        if (same) return true;
    }
    return false;
}

gait_status gait_database_add_blend_space(gait_database *database, const gait_clip *const *clips,
                                          const double *points, int count, int steps,
                                          const gait_database_clip_options *options,
                                          gait_error *error) {
    GT_TRY(gt_check_within(clips && points ? count : 0, 2, GT_MAX_TRIANGULATED,
                           "the number of a space's clips", error));
    GT_TRY(gt_check_within(steps, 1, MOST_STEPS, "a space's steps", error));
    gt_use use;
    GT_TRY(gt_plan_read_use(database, clips, count, options, &use, error));
    gt_triangulation mesh = {.count = 0};
    gt_point low, high;
    GT_TRY(read_points(points, count, &mesh, &low, &high, error));
    GT_TRY(gt_triangulation_join(&database->arena, &mesh, error));
    gt_plan *plan = database->plan;
    int across = steps + 1, grid = across * across;
    GT_RESERVE(&database->arena, plan->uses, count + grid, error);
    const gt_use *first = plan->uses.items + plan->uses.count;
    /* The clips themselves come first, as the grid may miss them. Beyond the hull it finds the rim.
     */
    for (int i = -count; i < grid; i++) {
        int column = i % across, line = i / across;
        gt_point point = i < 0 ? mesh.points[i + count]
                               : (gt_point){gt_lerp(low.x, high.x, (double)column / steps),
                                            gt_lerp(low.y, high.y, (double)line / steps)};
        set_blend(&use, clips, gt_triangulation_nearest(&mesh, point));
        if (!is_among(&use, first, plan->uses.items + plan->uses.count))
            plan->uses.items[plan->uses.count++] = use;
    }
    return GAIT_OK;
}
