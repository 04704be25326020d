/* Crowds: ticks and poses a range of characters, with prefetching and levels of detail. */
#include "character/prefetch.h"
#include "core/sized.h"
#include "graph/instance.h"
#include "pose/kernels.h"

#include <gait/crowd.h>

GT_NO_TAIL_PADDING(gait_crowd, stride_3x4);

enum {
    PAGES_AT_ONCE = 8,                /* Characters whose pages are looked up together. */
    STREAM_BURST = 8 * GT_CACHE_LINE, /* Bytes: fewer lines than a processor can wait for. */
    CACHED_MATRICES = 1 << 18         /* 16 MB: half of a usual last-level cache */
};

struct gait_worker {
    gait_pose pose;
    /* Two characters' model matrices, when the output is skinned, 3x4 or streamed. One's are
     * streamed out while the other's are made. */
    gait_matrix *models[2];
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
    gait_matrix *model = GT_ARENA_NEW(&arena, gait_matrix, 2 * skeleton->joint_count);
    if (!made || !groups || !model) {
        gt_arena_free(&arena);
        return GT_NO_MEMORY(error);
    }
    *made = (gait_worker){
        gt_pose_view(skeleton, groups), {model, model + skeleton->joint_count}, arena};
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

/* A large crowd's characters are not in the cache. Each is prefetched in two stages, since its
 * struct holds the addresses of its state and its steps. */
static void prefetch_characters(const gait_crowd *crowd, int index, int end) {
    if (end - index > 4) gt_prefetch_bytes(crowd->characters[index + 4], sizeof(gait_character));
    if (end - index > 2) gt_character_prefetch(crowd->characters[index + 2]);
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
    bool is_large; /* The matrices cannot all fit in the cache. */
    /* They are then written with non-temporal stores if possible, which halves memory traffic. */
    bool bypasses_cache;
    gt_transfer stream; /* The matrices of the last character that was posed, on their way out. */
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
    output.is_large = (int64_t)crowd->count * each > CACHED_MATRICES;
    bool is_packed = !output.skin && !output.is_3x4 && crowd->stride == sizeof(gait_matrix) &&
                     !(crowd->detail && crowd->others == GAIT_DETAIL_SKIP);
    output.bypasses_cache = output.is_large && is_packed && pose->simd == GT_SIMD_EIGHT &&
                            (uintptr_t)crowd->matrices % GT_CACHE_LINE == 0;
    return output;
}

static void advance_stream(crowd_output *output) {
    if (output->bypasses_cache) output->kernels->stream(&output->stream, STREAM_BURST);
}

/* In a large crowd, each character's memory and matrices are on pages that the TLB has lost. The
 * processor looks up several at once in little more time than one. */
static void prefetch_pages(const gait_crowd *crowd, const crowd_output *output, int index,
                           int end) {
    if (end - index < 2 * PAGES_AT_ONCE) return;
    for (int i = index + PAGES_AT_ONCE; i < index + 2 * PAGES_AT_ONCE; i++) {
        gt_prefetch(crowd->characters[i]);
        gt_prefetch(output->matrices.bytes + (size_t)i * output->member_size);
    }
}

/* `next` is the character that is likely to be posed after this one. */
static void write_member_matrices(crowd_output *to, int index, int next, const gait_pose *pose,
                                  const gait_matrix *base, gait_worker *worker) {
    gt_matrices own = {to->matrices.bytes + (size_t)index * to->member_size, to->matrices.stride};
    gt_matrices model = {(char *)worker->models[0], sizeof(gait_matrix)};
    if (to->bypasses_cache) {
        if (to->stream.from == model.bytes) model.bytes = (char *)worker->models[1];
        to->kernels->matrices(pose, base, model, &to->stream);
        to->kernels->stream(&to->stream, SIZE_MAX);
        to->stream = (gt_transfer){model.bytes, own.bytes, to->member_size, 0};
        return;
    }
    gt_transfer prefetch = {.to = to->matrices.bytes + (size_t)next * to->member_size,
                            .size = to->member_size};
    to->kernels->matrices(pose, base, to->skin || to->is_3x4 ? model : own, &prefetch);
    if (to->is_3x4)
        to->kernels->skinning_3x4(pose, to->skin, model, own);
    else if (to->skin)
        to->kernels->skinning(pose, *to->skin, model, own);
}

static void pose_member(const gait_crowd *crowd, crowd_output *output, int index, int end,
                        gait_worker *worker) {
    gait_character *character = crowd->characters[index];
    gait_pose pose = worker->pose;
    if (crowd->detail) set_member_detail(crowd, index, &pose);
    advance_stream(output);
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
        advance_stream(&output);
        if (output.is_large && i % PAGES_AT_ONCE == 0) prefetch_pages(&known, &output, i, end);
        prefetch_characters(&known, i, end);
        /* Only dt can be at fault, so this fails for the first character or for none. */
        GT_TRY(gt_character_animate(character, known.dt, error));
        gait_error *first_error = status == GAIT_OK ? error : NULL;
        if (gt_mover_move(&character->state->mover, known.dt,
                          known.physics ? &known.physics[i] : NULL, first_error) != GAIT_OK) {
            gt_error_within(first_error, "character %d", i);
            status = GAIT_ERROR_ARGUMENT;
        }
        if (output.kernels && pose_is_due(&known, i)) pose_member(&known, &output, i, end, worker);
    }
    if (output.bypasses_cache) {
        output.kernels->stream(&output.stream, SIZE_MAX);
        gt_simd_fence();
    }
    return status;
}
