/* Solves the smoother's tridiagonal system, which is cyclic for a looping clip. */
#include "feet/smoother.h"

/* A regularizer that keeps the system solvable where all weights are zero. It is too small to
 * affect the rest. */
static const double SMOOTHER_EPSILON = 1e-12;

gait_status gt_smoother_init(gt_smoother *smoother, gt_arena *arena, int count, bool cyclic,
                             gait_error *error) {
    size_t length = (size_t)count;
    gt_vec *values = GT_ARENA_NEW(arena, gt_vec, length);
    double *memory = GT_ARENA_NEW(arena, double, 4 * length);
    if (!values || !memory) return GT_NO_MEMORY(error);
    *smoother = (gt_smoother){
        values, memory, memory + length, memory + 2 * length, memory + 3 * length, count, cyclic};
    return GAIT_OK;
}

void gt_smoother_span(gt_smoother *smoother, double samples) {
    for (int i = 0; i < smoother->count; i++)
        smoother->stiffness[i] = samples * samples + SMOOTHER_EPSILON;
}

/* Forward elimination of the tridiagonal system (the Thomas algorithm). It is written as springs
 * in series, so that nothing cancels however stiff they are. A second right-hand side, `seam`,
 * is the response to a unit force between the two ends. */
static void sweep_forward(gt_smoother *s) {
    double held = 0;
    double seam = 1;
    gt_vec pull = {0, 0, 0};
    for (int i = 0; i < s->count; i++) {
        s->held[i] = held + s->weights[i] + SMOOTHER_EPSILON;
        s->values[i] = gt_vec_add(pull, gt_vec_scale(s->values[i], s->weights[i]));
        s->seam[i] = seam;
        double passed = s->stiffness[i] / (s->stiffness[i] + s->held[i]);
        held = s->held[i] * passed;
        pull = gt_vec_scale(s->values[i], passed);
        seam = seam > SMOOTHER_EPSILON * SMOOTHER_EPSILON ? seam * passed
                                                          : 0; /* Denormal numbers are slow. */
    }
    s->seam[s->count - 1] -= 1;
}

static void sweep_back(gt_smoother *s) {
    gt_vec next = {0, 0, 0};
    double seam = 0;
    for (int i = s->count - 1; i >= 0; i--) {
        double spring = i + 1 < s->count ? s->stiffness[i] : 0;
        double scale = 1 / (s->held[i] + spring);
        next = gt_vec_scale(gt_vec_add(s->values[i], gt_vec_scale(next, spring)), scale);
        seam =
            (s->seam[i] + (fabs(seam) > SMOOTHER_EPSILON * SMOOTHER_EPSILON ? seam * spring : 0)) *
            scale;
        s->values[i] = next;
        s->seam[i] = seam;
    }
}

/* The spring across a cycle's seam is a rank-one update (the Sherman-Morrison formula). */
static void close_cycle(gt_smoother *s) {
    int last = s->count - 1;
    double give = 1 / s->stiffness[last] + s->seam[0] - s->seam[last];
    gt_vec force = gt_vec_scale(gt_vec_sub(s->values[last], s->values[0]), 1 / give);
    for (int i = 0; i <= last; i++)
        s->values[i] = gt_vec_add(s->values[i], gt_vec_scale(force, s->seam[i]));
}

void gt_smoother_run(gt_smoother *smoother) {
    if (smoother->count < 1) return;
    sweep_forward(smoother);
    sweep_back(smoother);
    if (smoother->cyclic) close_cycle(smoother);
}

void gt_smoother_even(gt_smoother *smoother, double samples) {
    for (int i = 0; i < smoother->count; i++)
        smoother->weights[i] = 1;
    gt_smoother_span(smoother, samples);
    gt_smoother_run(smoother);
}
