/* Building a database. The plan records what the caller adds. gait_database_finish then runs a
 * series of stages that turn the plan into a draft, and the draft into the finished tables. */
#ifndef GT_MATCH_BUILD_PLAN_H
#define GT_MATCH_BUILD_PLAN_H

#include "core/checks.h"
#include "match/features.h"

#include <string.h>

/* A growable array in an arena. Outgrown blocks stay allocated until the arena is freed. */
#define GT_LIST(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        int count, capacity;                                                                       \
    }

/* Makes room for `more` items. If memory runs out, it returns from the calling function. */
#define GT_RESERVE(arena, list, more, error)                                                       \
    do {                                                                                           \
        void *gt_room =                                                                            \
            gt_list_room(arena, (void *)(list).items, (list).count + (more), &(list).capacity,     \
                         sizeof *(list).items); /* NOLINT(bugprone-sizeof-expression) */           \
        if (!gt_room) return GT_NO_MEMORY(error);                                                  \
        (list).items = gt_room;                                                                    \
    } while (0)

/* One clip, or one blend of clips, that the caller added. */
typedef struct gt_use {
    gait_database_clip_options options; /* GAIT_AUTO in `loops` is already resolved. */
    const gait_clip *clips[GT_MAX_PARTS];
    double weights[GT_MAX_PARTS]; /* Sorted, largest first. */
    int count;
} gt_use;

typedef struct gt_planned_tag {
    gait_tag tag;
    const gait_clip *clip;
} gt_planned_tag;

typedef struct gt_plan {
    gait_database_options options;
    gait_mirror_options mirror;
    GT_LIST(gait_feature) features; /* GAIT_AUTO and NULL times are already resolved. */
    GT_LIST(gt_use) uses;
    GT_LIST(gt_planned_tag) tags;
} gt_plan;

/* A database under construction, with the working data that the stages share. */
typedef struct gt_draft {
    gait_database database; /* Its arena holds everything that outlives the build. */
    gt_arena scratch;
    const gt_plan *plan;
    GT_LIST(const gait_clip *) clips;
    GT_LIST(char) names;
    GT_LIST(gait_feature) features;
    GT_LIST(gt_take) takes;
    GT_LIST(double) path_times;
    GT_LIST(gait_delta) path_keys;
    GT_LIST(gt_row_source) sources;
    GT_LIST(const gt_use *) uses; /* For each source, the use that it came from. */
    GT_LIST(gt_tag) tags;
    GT_LIST(gt_row) rows;
    GT_LIST(float) multipliers;
    GT_LIST(int) feet; /* The joints that most clips stand on. */
    gait_pose pose;
    gait_matrix *matrices; /* Model matrices for GT_DRAFT_POSES poses. */
} gt_draft;

enum { GT_DRAFT_POSES = 5 };

/* Fails if the database is NULL or already finished. */
gait_status gt_plan_check_open(const gait_database *database, gait_error *error);

/* Validates a feature and fills in its defaults, including `value_count`. */
gait_status gt_plan_read_feature(const gait_skeleton *skeleton, const gait_feature *feature,
                                 gait_feature *chosen, gait_error *error);

/* Appends a name to the name table, and sets its offset. */
static inline gait_status gt_draft_name(gt_draft *draft, const char *name, int *offset,
                                        gait_error *error) {
    enum { MAX_BYTES = 1 << 28 };
    size_t size = strlen(name) + 1;
    if (size > (size_t)(MAX_BYTES - draft->names.count))
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "the database's names are too long together");
    GT_RESERVE(&draft->scratch, draft->names, (int)size, error);
    *offset = draft->names.count;
    memcpy(draft->names.items + *offset, name, size);
    draft->names.count += (int)size;
    return GAIT_OK;
}

/* Returns the index of a clip, or GAIT_NONE if it has not been added. */
static inline int gt_draft_clip(const gt_draft *draft, const gait_clip *clip) {
    for (int i = 0; i < draft->clips.count; i++)
        if (draft->clips.items[i] == clip) return i;
    return GAIT_NONE;
}

/* Points the database's tables at the draft's lists. Call it after a list changes. */
static inline void gt_draft_sync_tables(gt_draft *draft) {
    gt_tables *tables = &draft->database.tables;
    tables->clips = draft->clips.items;
    tables->clip_count = draft->clips.count;
    tables->names = draft->names.items;
    tables->names_size = draft->names.count;
    tables->takes = draft->takes.items;
    tables->take_count = draft->takes.count;
    tables->sources = draft->sources.items;
    tables->source_count = draft->sources.count;
    tables->tags = draft->tags.items;
    tables->tag_count = draft->tags.count;
    tables->rows = draft->rows.items;
    tables->row_count = draft->rows.count;
    tables->multipliers = draft->multipliers.items;
}

/* The stages, in the order in which they run. */

/* Creates the takes and the sources. */
gait_status gt_draft_sources(gt_draft *draft, gait_error *error);
/* Chooses the features and assigns their columns. */
gait_status gt_draft_features(gt_draft *draft, gait_error *error);
/* Tags spikes in motion capture as not to be used. */
gait_status gt_draft_glitches(gt_draft *draft, gait_error *error);
/* Creates the rows, with their flags, traits and cost multipliers. */
gait_status gt_draft_rows(gt_draft *draft, gait_error *error);
/* Flags idles, and adds a held pose for each set of traits that has none. */
gait_status gt_draft_holds(gt_draft *draft, gait_error *error);
/* Measures every feature of every row, in the clips' units. */
gait_status gt_draft_values(gt_draft *draft, float *values, gait_error *error);
/* Normalises and weights the values in place. */
gait_status gt_draft_normalise(gt_draft *draft, float *values, gait_error *error);

/* Finds which direction the clips face, and rotates the takes' paths to agree. The sources must
 * exist. */
gait_status gt_draft_facing(gt_draft *draft, gait_error *error);

/* Appends a source and assigns its rows. The caller sets its parts, duration and `loops`. */
gait_status gt_draft_add_source(gt_draft *draft, gt_row_source *source, const gt_use *use,
                                gait_error *error);

/* Returns a joint's position from a pose's model matrices. */
static inline gt_vec gt_draft_joint_position(const gait_matrix *matrices, int joint) {
    return (gt_vec){matrices[joint].m[12], matrices[joint].m[13], matrices[joint].m[14]};
}

/* Returns the matrices of one pose. The slots form a ring buffer, so any frame number can be
 * passed. */
static inline gait_matrix *gt_draft_matrices(const gt_draft *draft, int slot) {
    return draft->matrices +
           (ptrdiff_t)(slot % GT_DRAFT_POSES) * draft->database.skeleton->joint_count;
}

#endif
