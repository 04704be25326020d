/* Follows the soles through a performance, finds their ground, and measures how they slide. */
#include "feet/slide.h"

#include "motion/delta.h"

#include <gait/motion.h>

/* Clips of over 20 minutes get longer steps. */
enum { MAX_SLIDE_STEPS = 36000 };

/* A foot's ground is the lowest level that it reaches within this many steps, which is a second. */
enum { GROUND_STEPS = 30 };

/* The lengths below are in character heights. */
/* Points this near a sole's lowest point touch the ground along with it. */
static const double TOUCHING_BAND = 0.01;
static const double ON_FLOOR = 0.05; /* A rest pose this near to height 0 stands on the floor. */
/* A sole more than this far below that floor is on lower ground. */
static const double DEEPEST_SOLE = 0.12;
/* A joint that stays this far above the lowest joint never touches the ground. */
static const double FOOT_TOP = 0.08;

gait_delta gt_performance_travel(const gt_performance *performance, double time) {
    const gait_motion *added = performance->added;
    const gait_motion *taken = performance->taken;
    gait_delta travel = added && added->count ? gait_motion_at(added, time) : GT_DELTA_ZERO;
    if (!taken || !taken->count) return travel;
    return gait_delta_then(travel, gt_delta_inverse(gait_motion_at(taken, time)));
}

int gt_performance_step_count(const gt_performance *performance) {
    double steps = round((performance->to - performance->from) * GT_SLIDE_STEPS_PER_SECOND);
    return (int)gt_min(gt_max(steps, 2), MAX_SLIDE_STEPS);
}

double gt_performance_time(const gt_performance *performance, int step) {
    double fraction = (double)step / gt_performance_step_count(performance);
    return gt_lerp(performance->from, performance->to, fraction);
}

static gait_status select_soles(gt_poser *poser, const gt_sole_points *soles, gt_arena *arena,
                                gait_error *error) {
    int *nodes = GT_ARENA_NEW(arena, int, (size_t)soles->point_count *GT_INFLUENCES);
    if (!nodes) return GT_NO_MEMORY(error);
    int count = 0;
    for (int i = 0; i < soles->point_count; i++)
        for (int j = 0; j < soles->points[i].influence_count; j++)
            nodes[count++] = soles->points[i].nodes[j];
    gt_poser_select(poser, nodes, count);
    return GAIT_OK;
}

/* A foot rolls, so the points that should stand still are those that are low in this step. */
static void record_patch_step(const gt_sole_paths *paths, int step, double seconds,
                              const gt_vec *from, const gt_vec *to) {
    const gt_sole_points *soles = paths->soles;
    for (int patch = 0; patch < soles->patch_count; patch++)
        gt_patch_steps(paths, patch)[step] = (gt_patch_step){INFINITY, INFINITY, 0, INFINITY};
    for (int i = 0; i < soles->point_count; i++) {
        gt_patch_step *now = &gt_patch_steps(paths, soles->points[i].patch)[step];
        now->height = (float)gt_min(now->height, gt_max(from[i].y, to[i].y));
        now->lowest = (float)gt_min(now->lowest, gt_min(from[i].y, to[i].y));
    }
    for (int i = 0; i < soles->point_count; i++) {
        gt_patch_step *now = &gt_patch_steps(paths, soles->points[i].patch)[step];
        if (gt_max(from[i].y, to[i].y) > now->height + TOUCHING_BAND) continue;
        double distance = gt_vec_length(gt_vec_horizontal(gt_vec_sub(to[i], from[i])));
        now->speed = (float)gt_min(now->speed, distance / seconds);
    }
}

static double least_height(const gt_patch_step *steps, int first, int last) {
    double least = INFINITY;
    for (int i = first; i <= last; i++)
        least = gt_min(least, steps[i].height);
    return least;
}

/* On stairs, the ground under a foot is the higher of the levels just before and just after. Near
 * an end of the clip, one of the two may only be a part of a swing. */
static double patch_ground_at(const gt_patch_step *steps, int count, int step) {
    double before = least_height(steps, gt_imax(step - GROUND_STEPS, 0), step);
    double after = least_height(steps, step, gt_imin(step + GROUND_STEPS, count - 1));
    bool near_end = step < GROUND_STEPS || step + GROUND_STEPS >= count;
    return near_end ? gt_min(before, after) : gt_max(before, after);
}

static void find_clearances(const gt_sole_paths *paths, double floor) {
    int count = paths->step_count;
    double lowest = INFINITY;
    for (int patch = 0; patch < paths->soles->patch_count; patch++)
        lowest = gt_min(lowest, least_height(gt_patch_steps(paths, patch), 0, count - 1));
    for (int patch = 0; patch < paths->soles->patch_count; patch++) {
        gt_patch_step *steps = gt_patch_steps(paths, patch);
        bool is_mesh = paths->soles->patches[patch].is_mesh;
        bool stands = is_mesh || least_height(steps, 0, count - 1) < lowest + FOOT_TOP;
        for (int i = 0; i < count; i++) {
            double ground = stands ? patch_ground_at(steps, count, i) : lowest;
            /* Soles often sink into the floor. Their contact starts when they reach it. */
            if (is_mesh && fabs(floor) < ON_FLOOR && ground > floor - DEEPEST_SOLE)
                ground = gt_max(ground, floor);
            steps[i].clearance = (float)(steps[i].height - ground);
        }
    }
}

gait_status gt_sole_paths_trace(const gt_performance *performance, const gt_sole_points *soles,
                                gt_arena *arena, gt_sole_paths *paths, gait_error *error) {
    int count = gt_performance_step_count(performance);
    size_t all = (size_t)count * (size_t)soles->patch_count;
    *paths = (gt_sole_paths){soles, GT_ARENA_NEW(arena, gt_patch_step, all), count};
    gt_vec *positions[] = {GT_ARENA_NEW(arena, gt_vec, soles->point_count),
                           GT_ARENA_NEW(arena, gt_vec, soles->point_count)};
    if (!paths->steps || !positions[0] || !positions[1]) return GT_NO_MEMORY(error);
    gt_poser poser;
    GT_TRY(gt_poser_init(&poser, arena, performance->scene, performance->animation,
                         performance->ground, error));
    GT_TRY(select_soles(&poser, soles, arena, error));
    double seconds = (performance->to - performance->from) / count;
    for (int step = 0; step <= count; step++) {
        double time = gt_performance_time(performance, step);
        gt_affine travel = gt_delta_affine(gt_performance_travel(performance, time));
        gt_vec *now = positions[step % 2];
        gt_poser_seek(&poser, time);
        for (int i = 0; i < soles->point_count; i++) {
            gt_vec position = gt_sole_point_position(&soles->points[i], &poser);
            now[i] = gt_vec_scale(gt_affine_point(&travel, position), 1 / performance->height);
        }
        if (step > 0) record_patch_step(paths, step - 1, seconds, positions[1 - step % 2], now);
    }
    find_clearances(paths, soles->floor / performance->height);
    return GAIT_OK;
}

gt_step_slide gt_slide_in_step(const gt_sole_paths *paths, const gt_sole_paths *contacts,
                               double band, int step) {
    gt_step_slide slide = GT_NO_STEP_SLIDE;
    for (int patch = 0; patch < paths->soles->patch_count; patch++)
        gt_step_slide_add(&slide, paths->soles->patches[patch].node,
                          gt_patch_steps(paths, patch)[step].speed,
                          gt_patch_steps(contacts, patch)[step].clearance, band);
    return slide;
}

double gt_slide_mean(const gt_sole_paths *paths, const gt_sole_paths *contacts, double band) {
    gt_slide_average average = {0};
    for (int step = 0; step < paths->step_count; step++)
        gt_slide_average_add(&average, gt_slide_in_step(paths, contacts, band, step), 1);
    return gt_slide_average_value(&average);
}

static gait_status measure_slide_in(const gt_performance *performance,
                                    const gt_footfalls *footfalls, gt_arena *arena, double *slide,
                                    gait_error *error) {
    int *feet = GT_ARENA_NEW(arena, int, footfalls->contact_count);
    if (!feet) return GT_NO_MEMORY(error);
    for (int i = 0; i < footfalls->contact_count; i++)
        feet[i] = footfalls->contacts[i].node;
    gt_sole_points soles;
    GT_TRY(gt_sole_points_find(performance->scene, performance->ground, feet,
                               footfalls->contact_count, GT_SOLES_FROM_MESH, arena, &soles, error));
    gt_sole_paths paths;
    GT_TRY(gt_sole_paths_trace(performance, &soles, arena, &paths, error));
    *slide = gt_slide_mean(&paths, &paths, GT_CONTACT_BAND);
    return GAIT_OK;
}

gait_status gt_slide_measure(const gt_performance *performance, const gt_footfalls *footfalls,
                             const gait_allocator *allocator, double *slide, gait_error *error) {
    *slide = 0;
    if (footfalls->contact_count == 0 || !(performance->to > performance->from)) return GAIT_OK;
    gt_arena arena = gt_arena_make(allocator);
    gait_status status = measure_slide_in(performance, footfalls, &arena, slide, error);
    gt_arena_free(&arena);
    return status;
}
