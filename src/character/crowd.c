/* Crowds: ticks and poses a range of characters, with prefetching and levels of detail. */
#include "core/simd_target.h"
#include "core/sized.h"
#include "graph/instance.h"
#include "pose/kernels.h"

#include <gait/crowd.h>

GT_NO_TAIL_PADDING(gait_crowd, stride_3x4);

enum {
    PREFETCHED_STATE = 4096,  /* Bytes. Most of a larger state is of nodes that are not playing. */
    CACHED_MATRICES = 1 << 18 /* 16 MB: half of a usual last-level cache */
};

struct gait_worker {
    gait_pose pose;
    gait_matrix *model; /* Model matrices, when the output is skinned, 3x4 or streamed. */
    gt_arena arena;
};

static const gait_crowd CROWD_DEFAULTS = {
    .stride = sizeof(gait_matrix), .skin = GAIT_NONE, .stride_3x4 = sizeof(gait_matrix_3x4)};

void gait_crowd_init(gait_crowd *crowd, size_t size) {
    gt_sized_init(crowd, size, &CROWD_DEFAULTS, sizeof CROWD_DEFAULTS);
}

gait_status gait_worker_create(const gait_skeleton *skeleton, const gait_allocator *allocator,
                               gait_worker **worker, gait_error *error) {
    if (worker) *worker = NULL;
    if (!skeleton || !worker)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "no skeleton, or no output pointer for the worker");
    gt_arena arena = gt_arena_make(allocator);
    gait_worker *made = GT_ARENA_NEW(&arena, gait_worker, 1);
    void *groups = gt_arena_copy(&arena, skeleton->rest, 1, gt_pose_size(skeleton));
    gait_matrix *model = GT_ARENA_NEW(&arena, gait_matrix, skeleton->joint_count);
    if (!made || !groups || !model) {
        gt_arena_free(&arena);
        return GT_NO_MEMORY(error);
    }
    *made = (gait_worker){gt_pose_view(skeleton, groups), model, arena};
    *worker = made;
    return GAIT_OK;
}

void gait_worker_destroy(gait_worker *worker) {
    if (worker) gt_arena_free(&worker->arena);
}

/* `skeleton` is NULL if nothing is to be posed. */
static gait_status check_crowd_member(const gait_crowd *crowd, int index,
                                      const gait_skeleton *skeleton, gait_error *error) {
    const gait_character *character = crowd->characters[index];
    if (!character) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "character %d is NULL", index);
    const gait_skeleton *own = character->graph->skeleton;
    if (skeleton && own && !gt_skeleton_same(own, skeleton))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "character %d is of another skeleton than the worker", index);
    if (crowd->intervals && crowd->intervals[index] < 0)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the interval of character %d is negative",
                       index);
    return GAIT_OK;
}

static bool crowd_is_posed(const gait_crowd *crowd) {
    return crowd->matrices || crowd->matrices_3x4;
}

static gait_status check_crowd(const gait_crowd *crowd, int first, int end,
                               const gait_worker *worker, gait_error *error) {
    if (first < 0 || first > end || end > crowd->count || (!crowd->characters && first < end))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d to %d is no range of a crowd of %d", first,
                       end, crowd->characters ? crowd->count : 0);
    const gait_skeleton *skeleton = NULL;
    if (crowd->matrices && crowd->matrices_3x4)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "set `matrices` or `matrices_3x4`, not both");
    if (crowd_is_posed(crowd)) {
        if (!worker) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "matrices need a worker");
        skeleton = worker->pose.skeleton;
        GT_TRY(crowd->matrices
                   ? gt_check_matrices(crowd->matrices, sizeof(gait_matrix), crowd->stride, error)
                   : gt_check_matrices(crowd->matrices_3x4, sizeof(gait_matrix_3x4),
                                       crowd->stride_3x4, error));
        if (crowd->skin != GAIT_NONE) GT_TRY(gt_skeleton_check_skin(skeleton, crowd->skin, error));
    }
    for (int i = first; i < end; i++)
        GT_TRY(check_crowd_member(crowd, i, skeleton, error));
    return GAIT_OK;
}

static bool pose_is_due(const gait_crowd *crowd, int index) {
    if (!crowd->intervals) return true;
    uint64_t interval = (uint64_t)crowd->intervals[index];
    return interval == 1 || (interval > 1 && (crowd->frame + (uint64_t)index) % interval == 0);
}

/* Returns the next character to prefetch for. It is never in another range, whose thread would have
 * to reclaim its cache lines. */
static int next_to_pose(const gait_crowd *crowd, int index, int end) {
    int step = crowd->intervals ? crowd->intervals[index] : 1;
    return step < end - index ? index + step : index;
}

static void prefetch_range(const void *from, const void *to) {
    gt_prefetch_bytes(from, (size_t)((const char *)to - (const char *)from));
}

/* A large crowd's characters are not in the cache. Each is prefetched in two stages, since its
 * struct holds the addresses of its state and its steps. */
static void prefetch_characters(const gait_crowd *crowd, int index, int end) {
    if (end - index > 4)
        prefetch_range(crowd->characters[index + 4], crowd->characters[index + 4] + 1);
    if (end - index <= 2) return;
    const gait_character *soon = crowd->characters[index + 2];
    const gait_graph *graph = soon->graph;
    size_t state_size = graph->state_size > PREFETCHED_STATE ? graph->modes_at : graph->state_size;
    prefetch_range(soon->state, (const char *)soon->state + state_size);
    prefetch_range(soon->active_players, soon->active_players + soon->active_count);
    prefetch_range(soon->mix.steps, soon->mix.steps + soon->mix.count);
}

/* Resets the pose if adjusters run, because they may read joints that the detail leaves out and
 * must not see another character's. */
static void set_member_detail(const gait_crowd *crowd, int index, gait_pose *pose) {
    gait_pose_set_detail(pose, crowd->detail[index], crowd->others);
    const gait_graph *graph = crowd->characters[index]->graph;
    if (graph->history_size > 0 || graph->pose_adjuster_count > 0) gait_pose_reset(pose);
}

/* Where and how a crowd's matrices are written. */
typedef struct crowd_output {
    const gt_kernels *kernels;
    const gt_skin_run *skin; /* NULL for joint matrices. */
    gt_matrices matrices;    /* The first character's. */
    size_t member_size;      /* The bytes from one character's to the next's. */
    bool is_3x4;
    /* Matrices that cannot all fit in the cache are written with non-temporal stores, which halves
     * memory traffic. */
    bool bypasses_cache;
} crowd_output;

static crowd_output crowd_output_of(const gait_crowd *crowd, const gait_pose *pose) {
    crowd_output output = {.kernels = gt_kernels_of(pose),
                           .skin = gt_skeleton_skin(pose->skeleton, crowd->skin),
                           .matrices = {(char *)crowd->matrices, crowd->stride},
                           .is_3x4 = !crowd->matrices};
    if (output.is_3x4)
        output.matrices = (gt_matrices){(char *)crowd->matrices_3x4, crowd->stride_3x4};
    int each = output.skin ? output.skin->count : pose->skeleton->joint_count;
    output.member_size = (size_t)each * output.matrices.stride;
    output.bypasses_cache = pose->simd >= GT_SIMD_EIGHT && !output.skin && !output.is_3x4 &&
                            output.matrices.stride == sizeof(gait_matrix) &&
                            (uintptr_t)output.matrices.bytes % GT_CACHE_LINE == 0 &&
                            (int64_t)crowd->count * each > CACHED_MATRICES;
    return output;
}

/* `next` is the character that is likely to be posed after this one. */
static void write_member_matrices(const crowd_output *to, int index, int next,
                                  const gait_pose *pose, const gait_matrix *base,
                                  gait_worker *worker) {
    gt_matrices own = {to->matrices.bytes + (size_t)index * to->member_size, to->matrices.stride};
    gt_matrices model = {(char *)worker->model, sizeof *worker->model};
    gt_output output = {model, own.bytes, NULL};
    if (to->bypasses_cache)
        output = (gt_output){model, model.bytes, own.bytes};
    else if (!to->skin && !to->is_3x4)
        output = (gt_output){own, to->matrices.bytes + (size_t)next * to->member_size, NULL};
    to->kernels->matrices(pose, base, &output);
    if (to->is_3x4)
        to->kernels->skinning_3x4(pose, to->skin, model, own);
    else if (to->skin)
        to->kernels->skinning(pose, *to->skin, model, own);
}

static void pose_member(const gait_crowd *crowd, const crowd_output *output, int index, int end,
                        gait_worker *worker) {
    gait_character *character = crowd->characters[index];
    gait_pose pose = worker->pose;
    if (crowd->detail) set_member_detail(crowd, index, &pose);
    gait_character_pose_on(character, crowd->ground, &pose, NULL);
    gait_matrix base = GT_MATRIX_IDENTITY;
    if (crowd->in_world) base = gait_mover_matrix(&character->state->mover);
    write_member_matrices(output, index, next_to_pose(crowd, index, end), &pose, &base, worker);
}

gait_status gait_crowd_update(const gait_crowd *crowd, int first, int end, gait_worker *worker,
                              gait_error *error) {
    if (!crowd) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no crowd");
    gait_crowd known = CROWD_DEFAULTS;
    GT_TRY(gt_sized_read(&known, sizeof known, crowd, "gait_crowd", error));
    GT_TRY(check_crowd(&known, first, end, worker, error));
    crowd_output output = {0};
    if (crowd_is_posed(&known)) output = crowd_output_of(&known, &worker->pose);
    gait_status status = GAIT_OK;
    for (int i = first; i < end; i++) {
        gait_character *character = known.characters[i];
        prefetch_characters(&known, i, end);
        /* Only dt can be at fault, so this fails for the first character or for none. */
        GT_TRY(gait_character_animate(character, known.dt, error));
        gait_error *first_error = status == GAIT_OK ? error : NULL;
        if (gt_mover_move(&character->state->mover, known.dt,
                          known.physics ? &known.physics[i] : NULL, first_error) != GAIT_OK) {
            gt_error_within(first_error, "character %d", i);
            status = GAIT_ERROR_ARGUMENT;
        }
        if (output.kernels && pose_is_due(&known, i)) pose_member(&known, &output, i, end, worker);
    }
    if (output.bypasses_cache) gt_simd_fence();
    return status;
}
