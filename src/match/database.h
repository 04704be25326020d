/* The internals of a motion matching database. Its tables contain no pointers, so they can be used
 * straight from a pack; gt_database_open derives everything else from them.
 *
 * The tables use four terms. A take is a clip, possibly mirrored, with a smoothed root path. A
 * source is something that can be played: one take, or a blend of takes, at some rate. Its time is
 * in real seconds from 0. A part is one take within a source. A row is one sampled pose of a
 * source, with one column for each feature value. */
#ifndef GT_MATCH_DATABASE_H
#define GT_MATCH_DATABASE_H

#include "match/mirror.h"
#include "match/search/index.h"
#include "pose/mix.h"
#include "rig/front.h"

#include <gait/database.h>

enum {
    GT_MAX_FEATURES = 64,
    GT_MAX_TRAITS = 32,
    GT_MAX_TRAIT_SETS = 1024,
    GT_MAX_ROWS = 1 << 23,
    GT_MAX_PARTS = 3 /* A blend has at most the three corners of a blend space's triangle. */
};

/* The limits of a cost multiplier and of a stored value, which keep every cost within a float. */
#define GT_MIN_COST_MULTIPLIER 1e-3
#define GT_MAX_COST_MULTIPLIER 1e3
#define GT_LARGEST_VALUE 1e6F

typedef struct gt_feature {
    int kind, joint, axis, responds;
    int first, count; /* Its range of columns. */
    int first_time;   /* For a trajectory, the index of its first time in `times`. */
    int name;         /* The offset of its name in `names`. */
} gt_feature;

/* How a column is normalised: rows store (value - mean) * scale. */
typedef struct gt_column {
    double mean, scale;
} gt_column;

typedef struct gt_take {
    int clip;
    int first_key, key_count; /* Its range in `path_times` and `path_keys`. */
    int loops, mirrored;
} gt_take;

/* One take within a source. At source time t, the take's clip time is start + t * pace. */
typedef struct gt_source_part {
    double weight, start, pace;
    int take;
    int front; /* A gt_front. The first part of the first source gives the database's facing. */
} gt_source_part;

typedef struct gt_row_source {
    gt_source_part parts[GT_MAX_PARTS]; /* Sorted by weight, largest first. */
    double duration, cost;
    double entry[2], exit[2]; /* Directions of travel as unit (x, z) vectors, or zero. */
    int part_count, loops;
    int first_row, row_count; /* At least two rows, evenly spaced from its start to its end. */
} gt_row_source;

/* Row flags. A playable row may be played through, and a searchable one may be jumped to. An idle
 * row is searchable and is followed by a long stand. A restless row has a slow root under a
 * fast-moving body, as in a jump or a punch on the spot. */
enum { GT_ROW_PLAYABLE = 1, GT_ROW_SEARCHABLE = 2, GT_ROW_IDLE = 4, GT_ROW_RESTLESS = 8 };

typedef struct gt_row {
    uint32_t traits; /* One bit for each trait. */
    uint32_t flags;
    float speed;   /* The root's horizontal speed, in units per second. */
    float turning; /* The root's yaw rate, in radians per second. */
} gt_row;

typedef struct gt_tag {
    double from, to, cost;
    int clip, kind, name;
    int trait; /* The index of its trait bit, or GAIT_NONE. */
} gt_tag;

typedef struct gt_tables {
    const gait_clip *const *clips; /* The caller's clips, without smoothing or mirroring. */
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

/* The search indices for the rows that share one set of traits. */
typedef struct gt_partition {
    gt_index index;
    gt_index idles; /* Indexes only the idle rows. Its `lines` is NULL if there are none. */
    uint32_t traits;
} gt_partition;

struct gait_database {
    gt_arena arena;
    const gait_skeleton *skeleton;
    struct gt_plan *plan; /* The build inputs. NULL once the database is finished. */
    gt_tables tables;
    const gait_mirror *mirror;      /* NULL if no take is mirrored. */
    const gait_clip *views;         /* For each take, the clip that plays it. */
    const gt_partition *partitions; /* Ordered by their first rows. */
    int partition_count;
    double top_speed; /* The highest speed that the clips sustain. */
    gait_database_report report;
};

/* Returns `items`, or a larger copy in the arena, with room for `wanted` items of `size` bytes.
 * Capacity at least doubles. Returns NULL if memory runs out. */
void *gt_list_room(gt_arena *arena, void *items, int wanted, int *capacity, size_t size);

/* Builds `views` from the clips, the takes, their paths and the mirror. */
gait_status gt_database_view(gait_database *database, gt_arena *arena, gait_error *error);

/* Builds the indices and the report from valid tables. Fails if no row is searchable. */
gait_status gt_database_open(gait_database *database, gt_arena *arena, gait_error *error);

/* Validates tables that come from an untrusted pack. */
gait_status gt_tables_check(const gt_tables *tables, const gait_skeleton *skeleton, bool has_mirror,
                            gait_error *error);

/* Returns the partition with exactly these traits, or NULL. */
const gt_partition *gt_database_partition(const gait_database *database, uint32_t traits);

static inline int gt_database_front(const gait_database *database) {
    return database->tables.sources[0].parts[0].front;
}

/* The source that a row belongs to. */
const gt_row_source *gt_source_of(const gt_tables *tables, int row);

/* The seconds between two rows of a source. */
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

/* Wraps or clamps a time into the source's duration. */
static inline double gt_source_wrap_time(const gt_row_source *source, double time) {
    gt_timeline line = {0, source->duration, source->loops ? GAIT_WRAP_LOOP : GAIT_WRAP_ONCE};
    return gt_timeline_fold(&line, time).time;
}

/* Converts a source time to an unwrapped time in the part's clip. */
static inline double gt_part_playhead(const gt_source_part *part, double time) {
    return part->start + time * part->pace;
}

/* Makes the actor follow a take's path over the ground. */
static inline void gt_part_set_axes(gt_step *step) {
    memcpy(step->axes, (uint8_t[GT_AXES])GT_PATH_AXES, sizeof step->axes);
}

/* Returns the mix step that plays a part between two source times. */
gt_step gt_part_step(const gait_database *database, const gt_source_part *part, double from,
                     double to);

/* Converts a source time to a time in the part's clip. */
double gt_part_time(const gait_database *database, const gt_source_part *part, double time);

/* Returns a source's root motion between two times, including height. It stops at the ends of a
 * source that does not loop. */
gait_delta gt_source_travel(const gait_database *database, const gt_row_source *source, double from,
                            double to);

/* Like gt_source_travel, but continues past the ends in a straight line. `from` must be within the
 * source. Unless `part` is NULL, it is the travel of that part alone. */
gait_delta gt_source_extrapolate(const gait_database *database, const gt_row_source *source,
                                 const gt_source_part *part, double from, double to);

/* Samples a source's pose, relative to its root. */
void gt_source_pose(const gait_database *database, const gt_row_source *source, double time,
                    gait_pose *pose);

#endif
