/* Finding a cycle in a take. From each sample, the first return to a like pose ends a candidate.
 * The best has the smallest gap beside how much the body moves at its two ends, so standing still,
 * which repeats perfectly, does not win. */
#include "extract/analysis.h"

#include <gait/bake.h>

enum {
    RATE = 60,             /* samples a second */
    SHORTEST = RATE / 5,   /* samples in a cycle: a small dog's gallop */
    LONGEST = 4 * RATE,    /* and a giant's walk */
    MOST_JOINTS = 24,      /* compared; more add cost and no news */
    LOOK_AHEAD = RATE / 15 /* samples over which a joint's velocity is taken */
};

/* A pose has returned once it is nearer to the first than this share of the farthest it has been.
 */
static const double RETURNED = 0.4;

/* Gaps below this, in character heights, are all as good as none. */
static const double UNSEEN = 0.002;

/* A cycle whose gap is more than this share of its movement is no cycle. */
static const double WORST = 0.5;

typedef struct take {
    float *features; /* by sample: each joint's place and step, as the hips see them */
    int count, width;
    double from, step, height;
} take;

static double distance(const take *t, int a, int b) {
    const float *p = t->features + (size_t)a * (size_t)t->width;
    const float *q = t->features + (size_t)b * (size_t)t->width;
    double sum = 0;
    for (int i = 0; i < t->width; i++)
        sum += (double)(p[i] - q[i]) * (p[i] - q[i]);
    return sqrt(6 * sum / t->width) / t->height;
}

/* Ends of limbs move the most. Those of a hand say the same, so joints are taken evenly. */
static int choose_joints(const gt_body *body, const gt_poser *poser, int *joints) {
    int moving = 0, count = 0;
    for (int i = 0; i < body->joint_count; i++)
        moving += poser->nodes[body->joints[i]].moves;
    for (int i = 0, seen = 0; i < body->joint_count; i++)
        if (poser->nodes[body->joints[i]].moves &&
            (long)seen++ * MOST_JOINTS >= (long)count * moving)
            joints[count++] = body->joints[i];
    return count;
}

static void describe(const gait_analysis *analysis, gt_poser *poser, const int *joints, int count,
                     double time, double ahead, float *features) {
    const gait_motion *taken = analysis->taken.count > 0 ? &analysis->taken : NULL;
    gt_sincos undo = gt_sin_cos(-gait_motion_at(taken, time).yaw);
    gt_vec places[MOST_JOINTS];
    gt_poser_seek(poser, time);
    gt_vec center = gt_vec_flat(gt_poser_position(poser, joints[0]));
    for (int i = 0; i < count; i++)
        places[i] = gt_poser_position(poser, joints[i]);
    gt_poser_seek(poser, time + ahead);
    for (int i = 0; i < count; i++, features += 6) {
        gait_vec3 p = gt_vec_floats(gt_vec_turn(gt_vec_sub(places[i], center), undo));
        gait_vec3 v = gt_vec_floats(
            gt_vec_turn(gt_vec_sub(gt_poser_position(poser, joints[i]), places[i]), undo));
        features[0] = p.x, features[1] = p.y, features[2] = p.z;
        features[3] = v.x, features[4] = v.y, features[5] = v.z;
    }
}

static gait_status read_take(const gait_scene *scene, const gait_analysis *analysis,
                             gt_arena *arena, take *t, gait_error *error) {
    const gait_summary *summary = &analysis->summary;
    gt_poser poser;
    gt_body body;
    GT_TRY(gt_poser_init(&poser, arena, scene, &scene->animations[summary->animation],
                         &analysis->ground, error));
    GT_TRY(gt_body_find(scene, &poser, GAIT_NONE, &analysis->ground, arena, &body, error));
    int joints[MOST_JOINTS], count = choose_joints(&body, &poser, joints);
    int steps = gt_imax((int)round(summary->duration * RATE), 1);
    *t = (take){NULL,
                count > 0 ? gt_imax(steps + 1 - LOOK_AHEAD, 0) : 0,
                6 * count,
                summary->from,
                summary->duration / steps,
                analysis->height};
    t->features = gt_arena_alloc(arena, (size_t)t->count, (size_t)t->width * sizeof(float));
    if (!t->features) return GT_NO_MEMORY(error);
    gt_poser_select(&poser, joints, count);
    for (int i = 0; i < t->count; i++)
        describe(analysis, &poser, joints, count, t->from + i * t->step, LOOK_AHEAD * t->step,
                 t->features + (size_t)i * (size_t)t->width);
    return GAIT_OK;
}

/* The sample at which the pose of `first` comes back, or GAIT_NONE. */
static int first_return(const take *t, int first) {
    double farthest = 0, before = 0;
    for (int i = first + 1; i < gt_imin(t->count, first + LONGEST + 2); i++) {
        double gap = distance(t, first, i);
        if (i - first > SHORTEST && gap >= before && before < RETURNED * farthest) return i - 1;
        farthest = gt_max(farthest, gap);
        before = gap;
    }
    return GAIT_NONE;
}

static double score(const take *t, int first, int last) {
    int quarter = (last - first) / 4;
    double movement =
        gt_min(distance(t, first, first + quarter), distance(t, last - quarter, last));
    return movement > 0 ? gt_max(distance(t, first, last), UNSEEN) / movement : INFINITY;
}

static gait_status find(const take *t, double *from, double *to, gait_error *error) {
    double best = WORST;
    for (int first = 0; first < t->count; first++) {
        int last = first_return(t, first);
        if (last == GAIT_NONE || score(t, first, last) >= best) continue;
        best = score(t, first, last);
        *from = t->from + first * t->step;
        *to = t->from + last * t->step;
    }
    if (best < WORST) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_NOT_FOUND, "no movement repeats within %d s", LONGEST / RATE);
}

gait_status gait_scene_find_cycle(const gait_scene *scene, const gait_analysis *analysis,
                                  double *from, double *to, gait_error *error) {
    GT_TRY(gt_analysis_check(scene, analysis, error));
    if (!from || !to) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no place for the cycle's times");
    gt_arena arena = gt_arena_make(&scene->allocator);
    take t = {0};
    gait_status status =
        analysis->is_sparse ? GAIT_OK : read_take(scene, analysis, &arena, &t, error);
    if (status == GAIT_OK) status = find(&t, from, to, error);
    gt_arena_free(&arena);
    return status;
}
