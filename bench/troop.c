/* Builds the two crowds of troop.h, and checks that they agree. */
#include "troop.h"

#include <math.h>
#include <stdlib.h>

enum { OVER = BENCH_CLIPS, ADDED, CHECKED_FRAMES = 3 };

static const float OVER_WEIGHT = 0.75F;
static const float ADDED_WEIGHT = 0.5F;

/* In character heights. The baseline sums steps where gait blends twists. */
static const double SAME_PLACE = 0.001;

void troop_frame(void *context) {
    troop *t = context;
    bench_ok(gait_crowd_update(&t->crowd, 0, t->plan.count, t->worker, &bench_error));
    t->crowd.frame++;
}

void troop_frame_3x4(void *context) {
    const troop *t = context;
    gait_crowd crowd = t->crowd;
    crowd.matrices_3x4 = (gait_matrix_3x4 *)crowd.matrices;
    crowd.matrices = NULL;
    bench_ok(gait_crowd_update(&crowd, 0, crowd.count, t->worker, &bench_error));
}

void troop_roots(void *context) {
    gait_crowd crowd = ((troop *)context)->crowd;
    crowd.matrices = NULL;
    bench_ok(gait_crowd_update(&crowd, 0, crowd.count, NULL, &bench_error));
}

static void move_twin(const troop *t, scalar_character *twin) {
    gait_delta sum = {0, 0, 0, 0};
    for (int i = 0; i < BENCH_CLIPS; i++) {
        gait_delta step = scalar_advance(twin->clips[i], &twin->times[i], BENCH_DT);
        double by = twin->weights[i];
        sum = (gait_delta){sum.x + step.x * by, sum.y + step.y * by, sum.z + step.z * by,
                           sum.yaw + step.yaw * by};
    }
    twin->place = scalar_then(twin->place, sum);
    for (int i = OVER; t->plan.layered && i < TROOP_CLIPS; i++)
        scalar_advance(twin->clips[i], &twin->times[i], BENCH_DT);
}

void troop_scalar_roots(void *context) {
    troop *t = context;
    for (int i = 0; i < t->plan.count; i++)
        move_twin(t, &t->twins[i]);
}

void troop_scalar_frame(void *context) {
    troop *t = context;
    for (ptrdiff_t i = 0; i < t->plan.count; i++) {
        scalar_character *twin = &t->twins[i];
        move_twin(t, twin);
        scalar_blend(&t->rig, twin->clips, twin->times, twin->weights, BENCH_CLIPS);
        if (t->plan.layered) {
            scalar_over(&t->rig, twin->clips[OVER], twin->times[OVER], OVER_WEIGHT,
                        t->mask_weights);
            scalar_add(&t->rig, twin->clips[ADDED], twin->times[ADDED], ADDED_WEIGHT);
        }
        scalar_matrices(&t->rig, t->twin_matrices + i * t->rig.joint_count);
    }
}

/* The mask is the branch that comes nearest to three quarters of the joints: the upper body. */
static void make_mask(troop *t) {
    int count = t->rig.joint_count;
    int top = 0;
    int *sizes = bench_alloc((size_t)count, sizeof *sizes);
    for (int joint = 0; joint < count; joint++)
        for (int up = joint; up != GAIT_NONE; up = t->rig.parents[up])
            sizes[up]++;
    for (int joint = 0; joint < count; joint++)
        if (abs(4 * sizes[joint] - 3 * count) < abs(4 * sizes[top] - 3 * count)) top = joint;
    free(sizes);
    t->mask_weights = bench_alloc((size_t)count, sizeof *t->mask_weights);
    for (int joint = 0; joint < count; joint++)
        for (int up = joint; up != GAIT_NONE; up = t->rig.parents[up])
            if (up == top) t->mask_weights[joint] = 1;
    bench_ok(gait_mask_create(t->cast->skeleton, NULL, &t->mask, &bench_error));
    bench_ok(gait_mask_set_branch(t->mask, top, 1, &bench_error));
}

static int clip_count(const troop *t) {
    return t->plan.layered ? TROOP_CLIPS : BENCH_CLIPS;
}

/* Node 0 is the blend, and node i + 1 plays clip i. */
static void make_copy(troop *t, int copy) {
    gait_graph **graph = &t->graphs[copy];
    bench_ok(gait_graph_create(NULL, NULL, graph, &bench_error));
    bench_ok(gait_graph_add_blend(*graph, true, NULL, &bench_error));
    for (int i = 0; i < clip_count(t); i++) {
        int source = i % BENCH_CLIPS;
        bool shared = copy == 0 && i != ADDED;
        const gait_clip *clip =
            shared ? t->cast->clips[source] : bench_cast_compile(t->cast, source, i == ADDED);
        t->clips[copy * TROOP_CLIPS + i] = scalar_clip_make(t->cast, source, i == ADDED);
        gait_attach_options how;
        gait_attach_options_init(&how, sizeof how);
        if (i == OVER) {
            how.join = GAIT_JOIN_OVER;
            how.weight = OVER_WEIGHT;
            how.mask = t->mask;
        }
        if (i == ADDED) {
            how.join = GAIT_JOIN_ADD;
            how.weight = ADDED_WEIGHT;
        }
        how.root_weight = i < BENCH_CLIPS;
        bench_ok(gait_graph_add_player(*graph, clip, NULL, NULL, &bench_error));
        bench_ok(gait_graph_attach(*graph, 0, i + 1, &how, &bench_error));
    }
    bench_ok(gait_graph_finish(*graph, 0, &bench_error));
}

static void make_character(troop *t, int index, uint64_t *seed) {
    int copy = index % t->plan.copies;
    gait_character **character = &t->characters[index];
    scalar_character *twin = &t->twins[index];
    bench_ok(gait_character_create(t->graphs[copy], NULL, character, &bench_error));
    twin->weights[0] = 0.2 + 0.2 * bench_random(seed);
    twin->weights[1] = 0.2 + 0.2 * bench_random(seed);
    twin->weights[2] = 1 - twin->weights[0] - twin->weights[1];
    for (int i = 0; i < clip_count(t); i++) {
        const scalar_clip *clip = &t->clips[copy * TROOP_CLIPS + i];
        twin->clips[i] = clip;
        twin->times[i] = clip->from + (clip->to - clip->from) * bench_random(seed);
        bench_ok(gait_character_seek(*character, i + 1, twin->times[i], &bench_error));
        if (i < BENCH_CLIPS)
            bench_ok(
                gait_character_set_weight(*character, i + 1, twin->weights[i], 0, &bench_error));
    }
}

static void check(troop *t) {
    for (int frame = 0; frame < CHECKED_FRAMES; frame++) {
        troop_frame(t);
        troop_scalar_frame(t);
    }
    for (ptrdiff_t i = 0; i < t->plan.count; i++) {
        ptrdiff_t first = i * t->rig.joint_count;
        scalar_require_same(t->cast, t->crowd.matrices + first, t->twin_matrices + first);
        gait_dvec3 ours = gait_mover_place(gait_character_mover(t->characters[i])).position;
        gait_delta theirs = t->twins[i].place;
        scalar_require_near(t->cast, hypot(ours.x - theirs.x, ours.z - theirs.z), SAME_PLACE,
                            "a path");
    }
}

troop troop_make(const bench_cast *cast, troop_plan plan) {
    size_t count = (size_t)plan.count;
    size_t copies = (size_t)plan.copies;
    size_t joints = (size_t)cast->joint_count;
    troop t = {.cast = cast,
               .plan = plan,
               .characters = (gait_character **)bench_alloc(count, sizeof(gait_character *)),
               .graphs = (gait_graph **)bench_alloc(copies, sizeof(gait_graph *)),
               .twins = bench_alloc(count, sizeof *t.twins),
               .clips = bench_alloc(copies * TROOP_CLIPS, sizeof *t.clips),
               .rig = scalar_rig_make(cast->skeleton),
               .twin_matrices = bench_alloc(count * joints, sizeof(gait_matrix))};
    make_mask(&t);
    for (int copy = 0; copy < plan.copies; copy++)
        make_copy(&t, copy);
    uint64_t seed = 1;
    for (int i = 0; i < plan.count; i++)
        make_character(&t, i, &seed);
    bench_ok(gait_worker_create(cast->skeleton, NULL, &t.worker, &bench_error));
    gait_crowd_init(&t.crowd, sizeof t.crowd);
    t.crowd.characters = t.characters;
    t.crowd.count = plan.count;
    t.crowd.dt = BENCH_DT;
    t.crowd.matrices = bench_alloc(count * joints, sizeof(gait_matrix));
    check(&t);
    return t;
}

void troop_free(troop *t) {
    for (int i = 0; i < t->plan.count; i++)
        gait_character_destroy(t->characters[i]);
    for (int i = 0; i < t->plan.copies; i++)
        gait_graph_destroy(t->graphs[i]);
    for (int i = 0; i < t->plan.copies * TROOP_CLIPS; i++)
        scalar_clip_free(&t->clips[i]);
    gait_worker_destroy(t->worker);
    gait_mask_destroy(t->mask);
    scalar_rig_free(&t->rig);
    void *blocks[] = {(void *)t->characters, (void *)t->graphs, t->twins,         t->clips,
                      t->mask_weights,       t->twin_matrices,  t->crowd.matrices};
    for (int i = 0; i < COUNT(blocks); i++)
        free(blocks[i]);
}
