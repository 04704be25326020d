/* The layout of a controller. cast/ decides what each clip is for, repertoire.c prepares those
 * clips for playback, and play/ is the graph node that plays them.
 *
 * Directions here are yaws in model space unless they are said to be from the front. */
#ifndef GT_CONTROL_CONTROLLER_H
#define GT_CONTROL_CONTROLLER_H

#include "control/cast/cast.h"
#include "control/legwork.h"
#include "control/seam.h"
#include "graph/cues.h"
#include "match/database.h"

/* Forward cycles are also played in reverse, where no clip goes backwards. */
enum { GT_MAX_REVERSED_CYCLES = 4, GT_MAX_CYCLES = GT_MAX_CAST_CYCLES + GT_MAX_REVERSED_CYCLES };

/* A cycle or the idle, as it is played. */
typedef struct gt_cycle {
    gt_cues cues;
    const gait_part *part;
    int source;      /* Its source in the database, which has its pose features. */
    int strides;     /* The strides in one lap. */
    bool on_path;    /* It plays with the database's smoothed root path, as captures must. */
    double overlap;  /* The seconds over which its seam is crossfaded, or 0. */
    double rounding; /* The seconds on each side of its seam in which a corner is rounded, or 0. */
    double bridging; /* The same, for a seam that has a gap. */
    double start; /* The clip time of phase 0, when the first leg is in the middle of its stance. */
    double period;         /* The clip seconds of one stride, negative in reverse. */
    gt_vec stride;         /* The travel of one stride. */
    gt_seam_halt halt;     /* Its stride includes the travel that this makes up. */
    double rise;           /* How far a stride climbs. */
    double speed, cadence; /* Its speed, and its strides a second. */
} gt_cycle;

/* The cycles that go in one direction, from the slowest to the fastest. */
typedef struct gt_lane {
    double direction; /* From the front. */
    int first, count; /* A range of the controller's cycles. */
    bool reversed;    /* Its cycles are forward ones, played backwards. */
} gt_lane;

/* A start, stop, pivot, turn or jump, or its mirror image. Times are its source's. */
typedef struct gt_transition {
    const gait_part *part;
    int source;
    /* When it sets off, comes to rest, is slowest, begins to turn or leaves the ground. */
    double key;
    double end; /* When it is at full speed, has settled, has turned or lands. */
    bool mirrored;
} gt_transition;

struct gait_controller {
    gt_arena arena;
    gait_controller_options options; /* With every automatic value chosen. */
    const gait_skeleton *skeleton;
    gait_legs *legs; /* NULL if the clips stand on no feet. */
    gt_cast cast;
    gt_vec ahead; /* The unit vector of the cast's front. */
    /* For two legs: 1 if the first is on the side that positive yaw turns to, or -1. Otherwise 0.
     */
    int first_leg_side;
    /* Its feet are too many or too far apart to pivot on one of them, so it steps round a turn. */
    bool is_broad;
    gait_style automatic_style;

    gt_cycle idle;
    gt_cycle cycles[GT_MAX_CYCLES];
    gt_lane lanes[GT_MAX_CYCLES]; /* The first goes ahead, or as near to it as any. */
    int cycle_count, lane_count;
    gt_transition *transitions;
    int transition_count;

    const gait_database *database;
    gait_database *own_database;    /* NULL if the database is the host's. */
    const gt_cues *take_cues;       /* For each take of the database. */
    const gait_part **source_parts; /* For each source: its clip's last part, or NULL. */
    const gt_legwork *legwork;      /* For each part of the cast. */
    gt_index
        index; /* The rows that motion matching may jump to. `lines` is NULL if there are none. */

    const float *seconds_left; /* With an index: how long a match can play on from each row. */

    gait_graph *graph;
};

/* Builds everything that is played, from the cast. */
gait_status gt_repertoire_build(gait_controller *controller, gait_error *error);

static inline const gt_legwork *gt_part_legwork(const gait_controller *controller,
                                                const gait_part *part) {
    return &controller->legwork[part - controller->cast.parts];
}

static inline double gt_controller_walk_speed(const gait_controller *controller) {
    return controller->cycles[controller->lanes[0].first].speed;
}

static inline double gt_controller_run_speed(const gait_controller *controller) {
    const gt_lane *ahead = &controller->lanes[0];
    return controller->cycles[ahead->first + ahead->count - 1].speed;
}

static inline const gt_row_source *gt_controller_source(const gait_controller *controller,
                                                        int source) {
    return &controller->database->tables.sources[source];
}

/* The database's row at a time of a source. */
static inline const gt_row *gt_controller_row(const gait_controller *controller, int source,
                                              double time) {
    const gt_row_source *found = gt_controller_source(controller, source);
    return &controller->database->tables.rows[gt_row_at(found, gt_source_wrap_time(found, time))];
}

/* Converts a time in a source's main clip to the source's own. */
static inline double gt_source_time_of(const gt_row_source *source, double clip_time) {
    return gt_source_wrap_time(source,
                               (clip_time - source->parts[0].start) / source->parts[0].pace);
}

#endif
