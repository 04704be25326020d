/* The database's insides. Its tables hold no pointers and may lie in a pack; gt_database_open
 * derives the rest from them.
 *
 * A take is a clip on a smoothed root. A source plays one take, or a blend of some, at a rate; its
 * clock runs in real seconds from 0. A row is a pose of a source. */
#ifndef GT_MATCH_DATABASE_H
#define GT_MATCH_DATABASE_H

#include "match/index.h"
#include "match/mirror.h"
#include "pose/mix.h"
#include "rig/front.h"

#include <gait/database.h>

enum {
    GT_MAX_FEATURES = 64,
    GT_MAX_TRAITS = 32,
    GT_MAX_TRAIT_SETS = 1024,
    GT_MAX_ROWS = 1 << 23,
    GT_MAX_PARTS = 3 /* the corners of a blend space's triangle */
};

/* Limits of a cost multiplier, and of a stored value. With them, costs fit a float. */
#define GT_LEAST_COST 1e-3
#define GT_MOST_COST 1e3
#define GT_LARGEST_VALUE 1e6F

typedef struct gt_feature {
    int kind, joint, axis, responds;
    int first, count; /* its columns */
    int first_time;   /* of a trajectory's points, in `times` */
    int name;         /* where it starts in `names` */
} gt_feature;

/* A row holds (value - mean) * scale. */
typedef struct gt_column {
    double mean, scale;
} gt_column;

typedef struct gt_take {
    int clip;
    int first_key, key_count; /* of its path */
    int loops, mirrored;
} gt_take;

/* At a source's time t, the take's playhead is start + t * pace. */
typedef struct gt_part {
    double weight, start, pace;
    int take;
    int front; /* a gt_front. That of the first source's first part is the database's. */
} gt_part;

typedef struct gt_row_source {
    gt_part parts[GT_MAX_PARTS]; /* the heaviest first */
    double duration, cost;
    double entry[2], exit[2]; /* x and z of directions of length 1, or zero */
    int part_count, loops;
    int first_row, row_count; /* at least two, evenly from its start to its end */
} gt_row_source;

/* An idle row is searchable, and goes on standing for long. A restless one has a slow root under
 * a busy body, as a jump or a blow on the spot has. */
enum { GT_ROW_PLAYABLE = 1, GT_ROW_SEARCHABLE = 2, GT_ROW_IDLE = 4, GT_ROW_RESTLESS = 8 };

typedef struct gt_row {
    uint32_t traits; /* a bit for each */
    uint32_t flags;
    float speed, turning;
} gt_row;

typedef struct gt_tag {
    double from, to, cost;
    int clip, kind, name;
    int trait; /* its bit, or GAIT_NONE */
} gt_tag;

typedef struct gt_tables {
    const gait_clip *const *clips; /* as they were added */
    const char *names;
    const gt_feature *features;
    const double *times;
    const gt_column *columns;
    const gt_take *takes;
    const double *path_times;
    const gait_delta *path_keys;
    const gt_row_source *sources;
    const gt_tag *tags;
    const gt_row *rows;
    const float *multipliers, *values;
    int clip_count, names_size, feature_count, time_count, column_count, take_count, key_count;
    int source_count, tag_count, row_count;
    int glitches, holds;
} gt_tables;

/* The searchable rows that have one set of traits. */
typedef struct gt_partition {
    gt_index index;
    gt_index idles; /* of those that are idle; without lines if none is */
    uint32_t traits;
} gt_partition;

struct gait_database {
    gt_arena arena;
    const gait_skeleton *skeleton;
    struct gt_plan *plan; /* what it is built from; NULL once it is finished */
    gt_tables tables;
    const gait_mirror *mirror;      /* NULL if no take is mirrored */
    const gait_clip *views;         /* for each take */
    const gt_partition *partitions; /* in order of their first rows */
    int partition_count;
    double top_speed; /* that its clips keep up */
    gait_database_report report;
};

/* Sets the views, from the clips, the takes, their paths and the mirror. */
gait_status gt_database_view(gait_database *database, gt_arena *arena, gait_error *error);

/* Sets all else that is derived, from sound tables. Fails if nothing is searchable. */
gait_status gt_database_open(gait_database *database, gt_arena *arena, gait_error *error);

/* Checks tables that may hold anything. */
gait_status gt_tables_check(const gt_tables *tables, const gait_skeleton *skeleton, bool has_mirror,
                            gait_error *error);

/* The rows with just these traits, or NULL. */
const gt_partition *gt_database_partition(const gait_database *database, uint32_t traits);

static inline int gt_database_front(const gait_database *database) {
    return database->tables.sources[0].parts[0].front;
}

/* The source that a row belongs to. */
const gt_row_source *gt_source_of(const gt_tables *tables, int row);

static inline double gt_source_step(const gt_row_source *source) {
    return source->duration / (source->row_count - 1);
}

static inline double gt_row_time(const gt_row_source *source, int row) {
    return source->duration * (row - source->first_row) / (source->row_count - 1);
}

/* The row nearest to a time within the source. */
static inline int gt_row_at(const gt_row_source *source, double time) {
    return source->first_row + (int)(time / gt_source_step(source) + 0.5);
}

/* Brings any time within the source. */
static inline double gt_source_fold(const gt_row_source *source, double time) {
    gt_timeline line = {0, source->duration, source->loops ? GAIT_WRAP_LOOP : GAIT_WRAP_ONCE};
    return gt_timeline_fold(&line, time).time;
}

/* The step that plays a part from one time of its source to another. */
gt_step gt_part_step(const gait_database *database, const gt_part *part, double from, double to);

/* The time on a part's clip at a time of its source. */
double gt_part_time(const gait_database *database, const gt_part *part, double time);

/* How far a source's root goes between two times, height included. It stops at ends that do not
 * loop. */
gait_delta gt_source_travel(const gait_database *database, const gt_row_source *source, double from,
                            double to);

/* Likewise from a time within the source, but on past its ends in a straight line. */
gait_delta gt_source_extrapolate(const gait_database *database, const gt_row_source *source,
                                 double from, double to);

/* Sets a pose to a source's, relative to its root. */
void gt_source_pose(const gait_database *database, const gt_row_source *source, double time,
                    gait_pose *pose);

#endif
