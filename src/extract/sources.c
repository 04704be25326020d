/* The three sources of a clip's motion: the root's own keys, a motion that was stored by an earlier
 * extraction, and the feet. */
#include "extract/draft.h"

#include "extract/seam.h"
#include "extract/steady.h"

gait_status gt_grid_keys(gt_analysis_draft *draft, const gait_delta *keys, gt_keys *motion,
                         gait_error *error) {
    const gt_grid *grid = &draft->trunk.grid;
    gait_delta *own = keys ? gt_arena_copy(draft->scratch, keys, (size_t)grid->count, sizeof *own)
                           : GT_ARENA_NEW(draft->scratch, gait_delta, grid->count);
    if (!own) return GT_NO_MEMORY(error);
    *motion = (gt_keys){grid->times, own, grid->count};
    return GAIT_OK;
}

/* Resamples a motion at the times of the grid. */
static gait_status sample_on_grid(gt_analysis_draft *draft, const gait_motion *motion,
                                  gt_keys *keys, gait_error *error) {
    GT_TRY(gt_grid_keys(draft, NULL, keys, error));
    for (int i = 0; i < keys->count; i++)
        keys->keys[i] = gait_motion_at(motion, keys->times[i]);
    return GAIT_OK;
}

/* Travel, turn and rise from the root's own keys. */

/* A root that leaves its line by this much, in body sizes, follows a curve and does not just sway.
 */
static const double ROOT_CURVE_DISTANCE = 0.15;

/* A root that comes back from this far, in body sizes, has walked there. A lunge or a bite that
 * comes back from nearer stays in the pose. */
static const double EXCURSION_DISTANCE = 0.5;

static bool goes_somewhere(const gt_analysis_draft *draft) {
    return gt_is_travel(&draft->input, gt_vec_length(gt_vec_horizontal(draft->root_path.offset)));
}

/* Decides whether the clip loops, once `taken` is known at its ends. */
static gait_status find_seam(gt_analysis_draft *draft, gait_error *error) {
    gt_analysis_input *input = &draft->input;
    gait_motion taken = draft->taken.count ? gt_keys_motion(&draft->taken) : (gait_motion){0};
    gt_seam seam;
    GT_TRY(gt_seam_measure(input, &draft->poser, taken.count ? &taken : NULL, draft->scratch, &seam,
                           error));
    gait_looping looping = input->animation->looping;
    input->loops = looping == GAIT_LOOPING_AUTO ? seam.closes : looping == GAIT_LOOPING_YES;
    draft->analysis->summary.seam = seam.gap;
    draft->analysis->missing_frame = seam.missing_frame;
    return GAIT_OK;
}

static gait_status take_trace(gt_analysis_draft *draft, const gt_keys *trace,
                              gt_extracted_parts channels, gt_keys *motion, gait_error *error) {
    GT_TRY(gt_grid_keys(draft, trace->keys, motion, error));
    gt_trace_to_motion(channels, motion);
    return GAIT_OK;
}

/* Gives `taken` the height of the level that rises, without the bob of each step, scaled to end
 * at `rise`. */
static gait_status take_rise(gt_analysis_draft *draft, double rise, bool steadied,
                             gait_error *error) {
    const gt_analysis_input *input = &draft->input;
    const gt_trunk_level *riser = &draft->trunk.levels[draft->trunk.riser];
    gt_keys heights;
    GT_TRY(gt_grid_keys(draft, riser->trace.keys, &heights, error));
    if (steadied && gt_body_is_raised(&input->body, riser->node))
        GT_TRY(gt_steady_height(input, &heights, draft->scratch, error));
    double start = heights.keys[0].y;
    double whole = heights.keys[heights.count - 1].y - start;
    /* The hips go past either level as they crouch to land or to spring. That stays in the pose. */
    for (int i = 0; i < heights.count; i++) {
        double height = (heights.keys[i].y - start) * (rise / whole);
        draft->taken.keys[i].y =
            input->loops ? height : gt_clamp(height, gt_min(rise, 0), gt_max(rise, 0));
    }
    return GAIT_OK;
}

/* Every level that travels is made to stand still too, so that no two of them move against each
 * other in the in-place clip. */
static gait_status take_levels(gt_analysis_draft *draft, gt_extracted_parts channels,
                               gait_error *error) {
    channels.lateral = true;
    channels.vertical |= draft->movement.rise != 0;
    draft->level_count = 0;
    for (int i = 0; i < draft->trunk.root; i++) {
        const gt_trunk_level *level = &draft->trunk.levels[i];
        if (!level->carries) continue;
        draft->level_nodes[draft->level_count] = level->node;
        GT_TRY(take_trace(draft, &level->trace, channels, &draft->levels[draft->level_count++],
                          error));
    }
    return GAIT_OK;
}

/* Removes the sway of each step from hips that serve as the root. A root bone on the ground has
 * none. */
static gait_status steady_root(gt_analysis_draft *draft, gait_error *error) {
    const gt_analysis_input *input = &draft->input;
    gt_trunk_level *root = &draft->trunk.levels[draft->trunk.root];
    if (!draft->root_path.travels || !gt_body_is_raised(&input->body, root->node)) return GAIT_OK;
    if (gt_is_on(input->options.vertical))
        GT_TRY(gt_steady_height(input, &root->trace, draft->scratch, error));
    return gt_steady_heading(input, &root->trace, draft->scratch, error);
}

static gt_extracted_parts choose_channels(const gt_analysis_draft *draft, bool whole_path) {
    const gt_analysis_input *input = &draft->input;
    const gt_root_path *root_path = &draft->root_path;
    int lateral = input->options.lateral;
    bool curves =
        lateral == GAIT_AUTO && root_path->deviation > ROOT_CURVE_DISTANCE * input->body.size;
    /* A root that ends where it began has no direction to keep to. */
    bool returns = !goes_somewhere(draft) && gt_is_travel(input, root_path->deviation);
    bool only_rises = !goes_somewhere(draft) && !whole_path && !root_path->turns &&
                      !gt_is_on(input->options.vertical) && !gt_is_on(lateral);
    return (gt_extracted_parts){.yaw = root_path->turns,
                                .vertical = gt_is_on(input->options.vertical),
                                .lateral = !only_rises && (gt_is_on(lateral) || curves || returns),
                                .horizontal = !only_rises};
}

/* Sets `taken` from the root path and `rise`, or leaves it absent if they amount to nothing. */
static gait_status take_root_path(gt_analysis_draft *draft, double rise, bool whole_path,
                                  bool steadied, gait_error *error) {
    const gt_root_path *root_path = &draft->root_path;
    draft->taken = (gt_keys){0};
    if (!root_path->travels && !root_path->turns && !whole_path && rise == 0) return GAIT_OK;
    gt_extracted_parts channels = choose_channels(draft, whole_path);
    if (steadied) GT_TRY(steady_root(draft, error));
    GT_TRY(take_trace(draft, gt_root_trace(draft), channels, &draft->taken, error));
    if (rise != 0) GT_TRY(take_rise(draft, rise, steadied, error));
    return steadied ? take_levels(draft, channels, error) : GAIT_OK;
}

gait_status gt_find_root_path(gt_analysis_draft *draft, gait_error *error) {
    const gt_analysis_input *input = &draft->input;
    const gait_extract_options *options = &input->options;
    if (options->source == GAIT_SOURCE_ROOT && !draft->trunk.is_keyed &&
        options->root_node != GAIT_AUTO)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "the clip does not animate the root \"%s\", so it cannot be the source",
                       input->scene->nodes[options->root_node].name);
    draft->root_path = gt_root_path_of(input, gt_root_trace(draft));
    const gt_keys *riser = &draft->trunk.levels[draft->trunk.riser].trace;
    double rise = riser->keys[riser->count - 1].y - riser->keys[0].y;
    if (options->vertical != GAIT_AUTO || fabs(rise) < GT_LEAST_RISE * input->height) rise = 0;
    GT_TRY(take_root_path(draft, rise, false, false, error));
    return find_seam(draft, error);
}

gait_status gt_find_root_motion(gt_analysis_draft *draft, gait_error *error) {
    const gt_analysis_input *input = &draft->input;
    gt_root_path *root_path = &draft->root_path;
    GT_TRY(gt_judge_movement(input, &draft->poser, &draft->trunk, root_path, draft->feet,
                             draft->scratch, &draft->movement, error));
    draft->keeps_posture = (root_path->travels && !draft->movement.travels) ||
                           (root_path->turns && !draft->movement.turns);
    root_path->travels = draft->movement.travels;
    root_path->turns = draft->movement.turns;
    bool forced = input->options.source == GAIT_SOURCE_ROOT && draft->trunk.is_keyed;
    bool wanders = !goes_somewhere(draft) &&
                   root_path->deviation > EXCURSION_DISTANCE * input->body.size &&
                   gt_is_travel(input, root_path->deviation);
    root_path->travels |= wanders;
    GT_TRY(take_root_path(draft, draft->movement.rise, forced || wanders, true, error));
    return find_seam(draft, error);
}

/* Puts the whole path of a root that ends where it began into `taken`. */
static gait_status take_root_surge(gt_analysis_draft *draft, gait_error *error) {
    return take_root_path(draft, draft->movement.rise, true, true, error);
}

/* The motion of an animation that was extracted before. */

gait_status gt_stored_in_ground(const gt_analysis_input *input, const gait_delta *keys,
                                gt_arena *arena, gait_motion *motion, gait_error *error) {
    const gt_keys *stored = &input->animation->stored->motion;
    gait_delta *turned = GT_ARENA_NEW(arena, gait_delta, stored->count);
    if (!turned) return GT_NO_MEMORY(error);
    for (int i = 0; i < stored->count; i++)
        turned[i] =
            gt_delta_make(gt_affine_vector(&input->ground, gt_delta_offset(keys[i])), keys[i].yaw);
    *motion = gt_motion_view(stored->times, turned, stored->count);
    return GAIT_OK;
}

gait_status gt_find_stored(gt_analysis_draft *draft, const gait_motion *stored, gait_error *error) {
    const gt_stored_motion *details = draft->input.animation->stored;
    gait_analysis *analysis = draft->analysis;
    GT_TRY(sample_on_grid(draft, stored, &draft->added, error));
    draft->level_count = gt_imin(details->level_count, GT_MAX_LEVELS);
    for (int i = 0; i < draft->level_count; i++) {
        gait_motion level;
        GT_TRY(gt_stored_in_ground(&draft->input, details->levels[i].keys, draft->scratch, &level,
                                   error));
        GT_TRY(sample_on_grid(draft, &level, &draft->levels[i], error));
        draft->level_nodes[i] = details->levels[i].node;
    }
    for (int i = 0; i < draft->trunk.count; i++)
        if (draft->trunk.levels[i].node == details->root) draft->trunk.root = i;
    analysis->summary.source = details->source;
    analysis->summary.stored = true;
    gt_append(analysis->reason, sizeof analysis->reason,
              "it plays in place, with its motion stored beside it");
    return find_seam(draft, error);
}

/* Travel from the feet, and the reason that the user is given for the choice of source. */

/* Hips that go this far and come back, in body sizes, while the feet travel, belong to a start
 * or a stop whose mean velocity was removed. The motion must include their changes of speed. */
static const double SURGE_DISTANCE = 0.25;

/* A root that goes this many character heights and comes back has pounced, or walked a circuit
 * on which the feet drift a little. Travel from the feet then counts only if it is longer than
 * both the root's excursion and this many body sizes. */
static const double POUNCE_DISTANCE = 0.5;

/* A start that plays in place may end with its hips this many character heights from where they
 * began. Travel from the feet then counts if it is longer than the second, in body sizes. */
static const double SHIFTED_HIPS = 0.25;
static const double TRAVEL_PAST_SHIFT = 1;

static bool covers_ground(const gt_analysis_draft *draft) {
    const gt_root_path *root_path = &draft->root_path;
    return root_path->travels &&
           gt_is_travel(&draft->input, gt_hypot(root_path->offset.x, root_path->offset.z));
}

static bool may_only_shift(const gt_analysis_draft *draft) {
    const gt_root_path *root_path = &draft->root_path;
    double distance = gt_hypot(root_path->offset.x, root_path->offset.z);
    return !draft->input.loops && distance < SHIFTED_HIPS * draft->input.height;
}

static void describe_root(gt_analysis_draft *draft) {
    const gt_analysis_input *input = &draft->input;
    const gt_root_path *root_path = &draft->root_path;
    char *reason = draft->analysis->reason;
    size_t size = sizeof draft->analysis->reason;
    int node = draft->trunk.levels[draft->trunk.root].node;
    double heights = gt_vec_length(root_path->offset) / input->height;
    double rise = draft->movement.rise / input->height;
    bool is_taken = draft->taken.count > 0;
    if (*input->scene->nodes[node].name)
        gt_append(reason, size, "\"%.100s\" ", input->scene->nodes[node].name);
    else
        gt_append(reason, size, "node #%d ", node);
    if (root_path->travels && gt_is_travel(input, gt_vec_length(root_path->offset)))
        gt_append(reason, size, "travels %.2f heights", heights);
    else if (is_taken &&
             root_path->deviation > (root_path->turns ? POUNCE_DISTANCE * input->height : 0) &&
             gt_is_travel(input, root_path->deviation))
        gt_append(reason, size, "goes %.2f heights and comes back",
                  root_path->deviation / input->height);
    else if (root_path->travels && !root_path->turns)
        gt_append(reason, size, "rises and falls");
    else if (draft->keeps_posture && !is_taken &&
             gt_is_travel(input, gt_vec_length(root_path->offset)))
        gt_append(reason, size, "moves only as the posture changes");
    else if (heights < 0.005)
        gt_append(reason, size, rise != 0 ? "stays over one spot" : "ends where it began");
    else
        gt_append(reason, size, "ends only %.2f heights from where it began", heights);
    if (root_path->turns && fabs(root_path->yaw) >= input->options.min_turn)
        gt_append(reason, size, " and turns %.0f degrees", fabs(root_path->yaw) / GT_DEGREE);
    if (rise != 0)
        gt_append(reason, size, " and %s %.2f heights", rise > 0 ? "climbs" : "descends",
                  fabs(rise));
}

static gt_root_evidence root_evidence_of(const gt_analysis_draft *draft) {
    const gt_root_path *root_path = &draft->root_path;
    const gt_body *body = &draft->input.body;
    double least_travel = 0;
    if (root_path->deviation > POUNCE_DISTANCE * body->height)
        least_travel = gt_max(root_path->deviation, POUNCE_DISTANCE * body->size);
    if (covers_ground(draft)) least_travel = gt_max(least_travel, TRAVEL_PAST_SHIFT * body->size);
    return (gt_root_evidence){.root_turns = root_path->turns,
                              .root_yaw = root_path->yaw,
                              .root_spins = root_path->widest_yaw > GT_PI / 2,
                              .root_rises = draft->movement.rise != 0,
                              .changes_posture = draft->movement.changes_posture,
                              .least_travel = least_travel};
}

/* Decides whether hips that go and come back, while the feet travel, add to the motion. Those of a
 * roll swing about the actor as they were animated to, so the clip stays in place as it is. */
static gait_status choose_surge(gt_analysis_draft *draft, gait_error *error) {
    gt_root_path *root_path = &draft->root_path;
    const gait_extract_options *options = &draft->input.options;
    bool needs_root = goes_somewhere(draft) || root_path->turns || draft->movement.rise != 0 ||
                      gt_is_on(options->vertical) || gt_is_on(options->lateral);
    if (needs_root || !gt_feet_tumble(draft->feet)) {
        bool surges = draft->taken.count == 0 && !draft->input.loops &&
                      root_path->deviation > SURGE_DISTANCE * draft->input.body.size;
        return surges ? take_root_surge(draft, error) : GAIT_OK;
    }
    root_path->travels = false;
    draft->taken = (gt_keys){0};
    draft->level_count = 0;
    return GAIT_OK;
}

gait_status gt_find_feet_motion(gt_analysis_draft *draft, gait_error *error) {
    gait_analysis *analysis = draft->analysis;
    gait_summary *summary = &analysis->summary;
    gait_source wanted = draft->input.options.source;
    describe_root(draft);
    summary->source = draft->taken.count > 0 ? GAIT_SOURCE_ROOT : GAIT_SOURCE_NONE;
    bool root_suffices = covers_ground(draft) && !may_only_shift(draft);
    if (wanted == GAIT_SOURCE_ROOT || (wanted == GAIT_SOURCE_AUTO && root_suffices)) return GAIT_OK;

    gt_feet_travel travel = {0};
    gt_root_evidence known = root_evidence_of(draft);
    GT_TRY(gt_feet_solve(draft->feet, &known, draft->scratch, &travel, error));
    gt_append(analysis->reason, sizeof analysis->reason, "; %s", travel.reason);
    if (travel.motion.count == 0 && draft->taken.count > 0) return GAIT_OK;
    summary->confidence = travel.confidence;
    gt_append(analysis->notice, sizeof analysis->notice, "%s", travel.warning);
    if (travel.motion.count == 0) return GAIT_OK;
    summary->source = GAIT_SOURCE_CONTACTS;
    GT_TRY(choose_surge(draft, error));
    gait_motion found = gt_keys_motion(&travel.motion);
    return sample_on_grid(draft, &found, &draft->added, error);
}
