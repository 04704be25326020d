/* What a database is told before it is finished, and the stages that finish it. */
#ifndef GT_MATCH_BUILD_PLAN_H
#define GT_MATCH_BUILD_PLAN_H

#include "core/checks.h"
#include "match/features.h"

#include <string.h>

/* Items that grow within an arena, which keeps what they outgrow. */
#define GT_LIST(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        int count, capacity;                                                                       \
    }

/* Makes room for `more` items, or returns from the calling function for want of memory. */
#define GT_RESERVE(arena, list, more, error)                                                       \
    do {                                                                                           \
        void *gt_room =                                                                            \
            gt_list_room(arena, (void *)(list).items, (list).count + (more), &(list).capacity,     \
                         sizeof *(list).items); /* NOLINT(bugprone-sizeof-expression) */           \
        if (!gt_room) return GT_NO_MEMORY(error);                                                  \
        (list).items = gt_room;                                                                    \
    } while (0)

void *gt_list_room(gt_arena *arena, void *items, int wanted, int *capacity, size_t size);

/* A clip, or a blend of some, as it was added. */
typedef struct gt_use {
    gait_database_clip_options options; /* `loops` is resolved */
    const gait_clip *clips[GT_MAX_PARTS];
    double weights[GT_MAX_PARTS]; /* the heaviest first */
    int count;
} gt_use;

typedef struct gt_marked {
    gait_tag tag;
    const gait_clip *clip;
} gt_marked;

typedef struct gt_plan {
    gait_database_options options;
    gait_mirror_options mirror;
    GT_LIST(gait_feature) features; /* with GAIT_AUTO and NULL times resolved */
    GT_LIST(gt_use) uses;
    GT_LIST(gt_marked) tags;
} gt_plan;

/* A database that is being finished. The real one changes only when all has gone well. */
typedef struct gt_draft {
    gait_database database; /* its arena holds what is kept */
    gt_arena scratch;
    const gt_plan *plan;
    GT_LIST(const gait_clip *) clips;
    GT_LIST(char) names;
    GT_LIST(gait_feature) features;
    GT_LIST(gt_take) takes;
    GT_LIST(double) path_times;
    GT_LIST(gait_delta) path_keys;
    GT_LIST(gt_row_source) sources;
    GT_LIST(const gt_use *) uses; /* for each source */
    GT_LIST(gt_tag) tags;
    GT_LIST(gt_row) rows;
    GT_LIST(float) multipliers;
    GT_LIST(int) feet; /* the joints that most clips stand on */
    gait_pose pose;
    gait_matrix *matrices; /* room for GT_DRAFT_POSES poses' */
} gt_draft;

enum { GT_DRAFT_POSES = 5 };

/* Fails unless there is a database, and it is not finished. */
gait_status gt_plan_check_open(const gait_database *database, gait_error *error);

/* Checks the caller's options (NULL: the defaults) for `count` clips, and fills a use's. */
gait_status gt_plan_read_use(const gait_database *database, const gait_clip *const *clips,
                             int count, const gait_database_clip_options *options, gt_use *use,
                             gait_error *error);

/* Checks a feature, and resolves what it leaves to gait. Its `count` becomes its number of values.
 */
gait_status gt_plan_read_feature(const gait_skeleton *skeleton, const gait_feature *feature,
                                 gait_feature *chosen, gait_error *error);

/* Appends a name, and gives where it starts. */
gait_status gt_draft_name(gt_draft *draft, const char *name, int *offset, gait_error *error);

/* The index of a clip, or GAIT_NONE if no use has it. */
int gt_draft_clip(const gt_draft *draft, const gait_clip *clip);

/* Points the database's tables at the draft's lists. Do so after they change. */
void gt_draft_show(gt_draft *draft);

/* The stages, in order. */
gait_status gt_draft_sources(gt_draft *draft, gait_error *error);
gait_status gt_draft_features(gt_draft *draft, gait_error *error);
gait_status gt_draft_glitches(gt_draft *draft, gait_error *error);
gait_status gt_draft_rows(gt_draft *draft, gait_error *error);
gait_status gt_draft_holds(gt_draft *draft, gait_error *error);
gait_status gt_draft_values(gt_draft *draft, float *values, gait_error *error);
gait_status gt_draft_weigh(gt_draft *draft, float *values, gait_error *error);

/* Sets the database's front, once it has its sources, and turns the takes' paths to agree. */
gait_status gt_draft_facing(gt_draft *draft, gait_error *error);

/* Appends the path of a clip's smoothed root, and sets the take's keys. */
gait_status gt_draft_smooth(gt_draft *draft, gt_take *take, gait_error *error);

/* Appends a source whose parts, duration and `loops` are set. */
gait_status gt_draft_add_source(gt_draft *draft, gt_row_source *source, const gt_use *use,
                                gait_error *error);

/* Where a joint is, in the matrices of a pose. */
static inline gt_vec gt_draft_origin(const gait_matrix *matrices, int joint) {
    return (gt_vec){matrices[joint].m[12], matrices[joint].m[13], matrices[joint].m[14]};
}

/* The room for the matrices of one of the poses, which take turns. */
static inline gait_matrix *gt_draft_matrices(const gt_draft *draft, int turn) {
    return draft->matrices +
           (ptrdiff_t)(turn % GT_DRAFT_POSES) * draft->database.skeleton->joint_count;
}

#endif
