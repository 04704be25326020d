/* Plays a blend of clips through the runtime, and records the path and the footprints that it
 * leaves. They are seen from above, so a chart point's y is the world's z. */
#ifndef GT_CONVERT_TRACE_PLAYBACK_H
#define GT_CONVERT_TRACE_PLAYBACK_H

#include "convert/document.h"
#include "convert/graph/play.h"
#include "convert/trace/chart.h"
#include "core/vector.h"

#include <gait/character.h>

typedef struct layer {
    const gt_job_clip *clip;
    double weight;
} layer;

typedef struct gt_playback {
    layer *layers; /* Each is played by the character's node of the same index. */
    int count;
    int heaviest; /* The layer with the most weight, whose footfalls are used. */
    gait_character *character;
    /* If a graph plays, this owns `character`, and the only layer is a clip that shows the feet. */
    gt_graph_play graph;
    double seconds; /* How long the playback is to last. */
    double time;
    gait_delta actor;
} gt_playback;

/* Plays what each setting `clip` names, with the `weight` after it. Without one, it plays the
 * document's only clip. Stop the playback even after a failure. */
bool gt_playback_start(gait_job *job, gt_playback *playback, const gt_document *compiled,
                       const gt_settings *settings);

/* Plays the document's graph instead. The footprints are of the feet that `feet_from` has. */
bool gt_playback_start_graph(gait_job *job, gt_playback *playback, gt_document *document,
                             const gt_job_clip *feet_from);

/* The ticks that reach the end at this rate. The last may be shorter. */
long gt_playback_ticks(const gt_playback *playback, double rate);

/* Ticks up to the end of tick number `tick`, which counts from 1. */
bool gt_playback_advance(gait_job *job, gt_playback *playback, long tick, double rate);

void gt_playback_stop(gt_playback *playback);

/* The length of a person's foot, in character heights. */
#define FOOT_LENGTH 0.14

/* One contact of a foot with the ground. */
typedef struct footprint {
    int foot;
    gt_vec *joints; /* For each tick of the contact, where each joint of the foot was. */
    int tick_count;
    int flattest;          /* The tick in which the foot reached farthest along the ground. */
    double reach;          /* How far that was, from the ankle. */
    double yaw;            /* The direction of the foot in that tick. */
    gt_chart_point middle; /* The middle of the foot in that tick. */
    /* The line along which the foot slid, by tick. A foot that only rolls leaves a point. */
    gt_chart_point *track;
} footprint;

typedef struct gt_trail_foot {
    int *joints; /* The foot's own joint, then all of its descendants. */
    int joint_count;
    int print; /* The footprint that it is in, or GAIT_NONE. */
} gt_trail_foot;

typedef struct gt_trail {
    const gait_skeleton *skeleton;
    gt_chart_point *path; /* The actor's position at each tick. */
    double *yaws;
    int count;
    gt_trail_foot *feet; /* In the skeleton's order. */
    int foot_count;
    footprint *prints;
    int print_count;
} gt_trail;

/* Plays to the end. */
bool gt_trail_record(gait_job *job, gt_trail *trail, gt_playback *playback, double rate);

#endif
