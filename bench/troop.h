/* Characters that each blend three clips, at times and weights of their own: once in gait, and once
 * in the scalar baseline. */
#ifndef BENCH_TROOP_H
#define BENCH_TROOP_H

#include "scalar.h"

enum { TROOP_CLIPS = BENCH_CLIPS + 2 }; /* the blend, a masked layer and an additive one */

typedef struct troop_plan {
    int count;
    int copies;   /* Copies of the three clips, assigned to characters round-robin. */
    bool layered; /* with the two layers */
} troop_plan;

typedef struct scalar_character {
    const scalar_clip *clips[TROOP_CLIPS];
    double times[TROOP_CLIPS], weights[BENCH_CLIPS];
    gait_delta place;
} scalar_character;

typedef struct troop {
    const bench_cast *cast;
    troop_plan plan;
    gait_crowd crowd;
    gait_worker *worker;
    gait_character **characters;
    gait_graph **graphs; /* one for each copy */
    gait_mask *mask;

    scalar_character *twins;
    scalar_clip *clips; /* TROOP_CLIPS for each copy */
    scalar_rig rig;
    float *mask_weights;
    gait_matrix *twin_matrices;
} troop;

/* Makes both, and checks that they move and pose alike. */
troop troop_make(const bench_cast *cast, troop_plan plan);

void troop_free(troop *t);

/* Jobs: one frame of every character, with 4x4 or 3x4 matrices, or of root motion alone. */
void troop_frame(void *context);
void troop_frame_3x4(void *context);
void troop_roots(void *context);
void troop_scalar_frame(void *context);
void troop_scalar_roots(void *context);

static inline bench_job troop_job(void (*run)(void *context), troop *t) {
    return (bench_job){.run = run, .context = t, .units = t->plan.count};
}

#endif
