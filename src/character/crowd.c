/* Crowds: ticks and poses a range of characters, with prefetching and levels of detail. */
#include "character/prefetch.h"
#include "core/sized.h"
#include "graph/instance.h"
#include "pose/batch.h"

#include <gait/crowd.h>

GT_NO_TAIL_PADDING(gait_crowd, stride_3x4);

enum { CACHED_MATRICES = 1 << 18 }; /* 16 MB: half of a usual last-level cache. */

struct gait_worker {
    const gait_skeleton *skeleton;
    gt_batch batch;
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
    gait_status status =
        made ? gt_batch_init(&made->batch, skeleton, &arena, error) : GT_NO_MEMORY(error);
    if (status != GAIT_OK) {
        gt_arena_free(&arena);
        return status;
    }
    made->skeleton = skeleton;
    made->arena = arena;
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
        skeleton = worker->skeleton;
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

/* A large crowd's characters are not in the cache. Each is prefetched in two stages, since its
 * struct holds the addresses of its state and its steps. */
static void prefetch_characters(const gait_crowd *crowd, int index, int end) {
    if (end - index > 12)
        gt_prefetch_lines(crowd->characters[index + 12], offsetof(gait_character, step_events));
    if (end - index > 6) gt_character_prefetch(crowd->characters[index + 6]);
}

/* Where a crowd's matrices are written. */
typedef struct crowd_output {
    gt_batch *batch;    /* NULL if nothing is posed. */
    char *matrices;     /* The first character's. */
    size_t member_size; /* The bytes from one character's to the next's. */
} crowd_output;

/* Matrices that cannot fit in the cache bypass it if possible, which halves memory traffic. */
static crowd_output begin_crowd_output(const gait_crowd *crowd, gait_worker *worker) {
    const gait_skeleton *skeleton = worker->skeleton;
    int each =
        crowd->skin == GAIT_NONE ? skeleton->joint_count : skeleton->skins[crowd->skin].count;
    size_t stride = crowd->matrices ? crowd->stride : crowd->stride_3x4;
    crowd_output output = {&worker->batch,
                           crowd->matrices ? (char *)crowd->matrices : (char *)crowd->matrices_3x4,
                           (size_t)each * stride};
    bool is_large = (int64_t)crowd->count * each > CACHED_MATRICES;
    gt_matrix_format format = crowd->matrices ? GT_MATRIX_4X4 : GT_MATRIX_3X4;
    if (format == GT_MATRIX_4X4 && is_large && skeleton->simd == GT_SIMD_EIGHT &&
        stride % GT_CACHE_LINE == 0 && (uintptr_t)output.matrices % GT_CACHE_LINE == 0)
        format = GT_MATRIX_4X4_STREAMED;
    gt_batch_begin(output.batch, crowd->skin, format, stride);
    return output;
}

/* Writes a full batch, whose last member is at `index`. It guesses that the next batch is as far
 * on again, but never prefetches for another range, whose thread would have to reclaim the lines.
 */
static void write_full_batch(const crowd_output *output, int index, int end) {
    char *const *outputs = output->batch->outputs;
    size_t ahead =
        (size_t)(outputs[GT_BATCH_POSES - 1] - outputs[0]) / (GT_BATCH_POSES - 1) * GT_BATCH_POSES;
    gt_batch_write(output->batch, ahead < (size_t)(end - index) * output->member_size ? ahead : 0);
}

static void pose_member(const gait_crowd *crowd, const crowd_output *output, int index, int end) {
    gait_character *character = crowd->characters[index];
    gt_batch *batch = output->batch;
    int lane = batch->count++;
    gait_pose *pose = &batch->poses[lane];
    if (crowd->detail) gait_pose_set_detail(pose, crowd->detail[index], crowd->others);
    gt_character_pose(character, crowd->ground, pose);
    if (crowd->in_world) batch->bases[lane] = gait_mover_matrix(&character->state->mover);
    batch->outputs[lane] = output->matrices + (size_t)index * output->member_size;
    if (batch->count == GT_BATCH_POSES) write_full_batch(output, index, end);
}

gait_status gait_crowd_update(const gait_crowd *crowd, int first, int end, gait_worker *worker,
                              gait_error *error) {
    if (!crowd) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no crowd");
    gait_crowd known = CROWD_DEFAULTS;
    GT_TRY(gt_sized_read(&known, sizeof known, crowd, "gait_crowd", error));
    GT_TRY(check_crowd(&known, first, end, worker, error));
    crowd_output output = {0};
    if (crowd_is_posed(&known)) output = begin_crowd_output(&known, worker);
    gait_status status = GAIT_OK;
    for (int i = first; i < end; i++) {
        gait_character *character = known.characters[i];
        prefetch_characters(&known, i, end);
        /* Only dt can be at fault, so this fails for the first character or for none. */
        GT_TRY(gt_character_animate(character, known.dt, error));
        gait_error *first_error = status == GAIT_OK ? error : NULL;
        if (gt_mover_move(&character->state->mover, known.dt,
                          known.physics ? &known.physics[i] : NULL, first_error) != GAIT_OK) {
            gt_error_within(first_error, "character %d", i);
            status = GAIT_ERROR_ARGUMENT;
        }
        if (output.batch && pose_is_due(&known, i)) pose_member(&known, &output, i, end);
    }
    if (!output.batch) return status;
    gt_batch_write(output.batch, 0);
    if (output.batch->format == GT_MATRIX_4X4_STREAMED) gt_simd_fence();
    return status;
}
