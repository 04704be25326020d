/* Making and steering a distance node. */
#include "core/sized.h"
#include "graph/distance.h"

#include <float.h>

/* A curve is flat where it falls at less than this share of its mean slope. */
static const double FLAT = 0.02;

/* In character heights. A root that gets further than this from what was extracted is travelling in
 * the pose, and a jump that ends more than this lower has gone down a step. */
static const double SWAY = 0.15, STEP_DOWN = 0.05;

/* Seconds by which a marker may miss its clip: key times have been floats. */
static const double SLACK = 1e-3;

GT_NO_TAIL_PADDING(gait_distance_options, root_motion);

static const gait_distance_options DEFAULTS = {
    .max_rate = INFINITY, .limit = INFINITY, .axes = {GAIT_AUTO, GAIT_AUTO, GAIT_AUTO, GAIT_AUTO}};

void gait_distance_options_init(gait_distance_options *options, size_t size) {
    gt_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static gait_status check_options(const gait_distance_options *o, gait_error *error) {
    if (!(o->min_rate <= o->max_rate && o->min_rate <= GT_MAX_CONTROL && o->max_rate > 0))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "%g to %g is not a range of rates that lets a clip play", o->min_rate,
                       o->max_rate);
    GT_TRY(gt_check_control(o->smoothing, 0, "smoothing", error));
    GT_TRY(gt_check_control(o->arrival, 0, "the arrival", error));
    if (!(o->limit >= 0))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the limit is %g; it must be zero or more",
                       o->limit);
    for (int axis = 0; axis < GT_AXES; axis++)
        if (o->axes[axis] < GAIT_AUTO || o->axes[axis] > GAIT_AXIS_FORWARD)
            return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d is not an axis mode", o->axes[axis]);
    if ((unsigned)o->approach <= GAIT_APPROACH_LOOP) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d is not an approach", (int)o->approach);
}

static bool travels_in_pose(const gait_clip *clip) {
    gt_vec first = {0, 0, 0};
    for (int i = 0; i < clip->path.count; i++) {
        gait_delta carried = gait_motion_at(gt_clip_motion(clip), clip->path.times[i]);
        gt_vec root = gt_vec_flat(gt_delta_offset(gait_delta_between(carried, clip->path.keys[i])));
        if (i == 0) first = root;
        if (gt_vec_distance(root, first) > SWAY * clip->skeleton->height) return true;
    }
    return false;
}

/* The actor does what the curve measures, so the pose must not do it too. */
static void choose_axes(gt_distance_node *of, const gait_clip *clip) {
    gait_basis basis = of->curve.basis;
    bool ground = basis == GAIT_BASIS_POSITION && travels_in_pose(clip);
    bool taken[GT_AXES] = {ground, basis == GAIT_BASIS_HEIGHT, ground,
                           basis == GAIT_BASIS_ROTATION};
    for (int axis = 0; axis < GT_AXES; axis++) {
        int usual = taken[axis] ? GAIT_AXIS_FORWARD : GAIT_AXIS_EXTRACTED;
        int asked = of->options.axes[axis];
        of->axes[axis] = (uint8_t)(asked == GAIT_AUTO ? usual : asked);
    }
    if (basis != GAIT_BASIS_HEIGHT || of->options.axes[GAIT_AXIS_Y] != GAIT_AUTO) return;
    of->standing[0] = 0;
    if (clip->path.keys[clip->path.count - 1].y > -STEP_DOWN * clip->skeleton->height)
        of->standing[1] = 0;
}

static void choose_range(gt_distance_node *of) {
    const gait_curve *curve = &of->curve;
    gait_approach approach = of->options.approach;
    double length = gt_curve_length(curve), limit = gt_min(of->options.limit, DBL_MAX);
    of->furthest = limit, of->nearest = -limit;
    if (approach != GAIT_APPROACH_LOOP) of->furthest = gt_min(limit, curve->distances[0]);
    if (approach == GAIT_APPROACH_AWAY || approach == GAIT_APPROACH_BOTH)
        of->nearest = gt_max(-limit, curve->distances[curve->count - 1]);
    if (length > 0)
        of->flat = FLAT * length / (curve->times[curve->count - 1] - curve->times[0]);
    else
        of->furthest = -INFINITY;
}

gait_status gait_graph_add_distance(gait_graph *graph, const gait_clip *clip,
                                    const gait_curve *curve, const gait_distance_options *options,
                                    int *node, gait_error *error) {
    gait_distance_options chosen = DEFAULTS;
    GT_TRY(gt_sized_read(&chosen, sizeof chosen, options, "gait_distance_options", error));
    GT_TRY(check_options(&chosen, error));
    if (!curve) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a distance node needs a curve");
    if (clip && (curve->marker < clip->from - SLACK || curve->marker > clip->to + SLACK))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "the curve's marker, at %g s, is outside clip \"%s\", from %g to %g s",
                       curve->marker, clip->names, clip->from, clip->to);
    gt_node *made;
    GT_TRY(gt_node_make(graph, &gt_distance_kind, sizeof(gt_distance_node), &made, error));
    gt_distance_node *of = (gt_distance_node *)made;
    of->curve = *curve, of->options = chosen;
    of->standing[0] = of->standing[1] = -INFINITY;
    choose_range(of);
    if (clip) choose_axes(of, clip);
    gt_timeline line = {clip ? clip->from : curve->times[0],
                        clip ? clip->to : curve->times[curve->count - 1],
                        chosen.approach == GAIT_APPROACH_LOOP ? GAIT_WRAP_LOOP : GAIT_WRAP_ONCE};
    GT_TRY(gt_cues_make(&graph->arena, clip, line, NULL, 0, &of->cues, error));
    made->state_size = sizeof(gt_distance_state);
    made->plays_additive = clip && clip->additive;
    made->plays_plain = clip && !clip->additive;
    return gt_graph_add(graph, made, clip ? clip->skeleton : NULL, node, error);
}

gait_status gait_character_set_distance(gait_character *character, int node, double distance,
                                        gait_error *error) {
    gt_node *found;
    GT_TRY(gt_character_find(character, node, &gt_distance_kind, &found, error));
    if (isnan(distance))
        return GT_NODE_FAIL(error, found, GAIT_ERROR_ARGUMENT, "the distance is not a number");
    const gt_distance_node *of = (const gt_distance_node *)found;
    if (of->curve.basis != GAIT_BASIS_ROTATION)
        distance /= fabs(gt_mover_factor(&character->state->mover));
    if (of->options.approach == GAIT_APPROACH_AWAY) distance = -fabs(distance);
    if (of->options.approach == GAIT_APPROACH_TOWARDS) distance = gt_max(distance, 0);
    ((gt_distance_state *)gt_state_of(character, found))->distance = distance;
    return GAIT_OK;
}

gait_status gait_character_seek_marker(gait_character *character, int node, double seconds,
                                       gait_error *error) {
    gt_node *found;
    GT_TRY(gt_character_find(character, node, &gt_distance_kind, &found, error));
    GT_TRY(gt_check_control(seconds, -GT_MAX_CONTROL, "the time to the marker", error));
    const gt_distance_node *of = (const gt_distance_node *)found;
    double time = gt_cues_fold(&of->cues, of->curve.marker - seconds).time;
    *(gt_distance_state *)gt_state_of(character, found) = (gt_distance_state){
        .playhead = {.at = time, .fresh = 1}, .distance = INFINITY, .started = true};
    return GAIT_OK;
}
