/* The table of the kinds of node that a graph file can name, with the keys of each and the function
 * that adds it. The words of a choice are in the order of its enum. docs/graphs.md lists them. */
#include "pack/graph/kinds.h"

#include "pose/checks.h"

#include <gait/mirror.h>
#include <gait/rig.h>

#define IN_FILE(field) offsetof(gt_file_settings, field)
#define IN_NODE(field) offsetof(gt_node_settings, field)
#define IN_TRANSITION(field) offsetof(gt_transition_settings, field)
#define AXIS_WORDS "extracted|keep|discard|forward"
#define TRANSITION_WORDS "crossfade|inertialize"

const gt_key gt_file_keys[] = {{"$schema", GT_KEY_TEXT, .offset = IN_FILE(schema)},
                               {"version", GT_KEY_INTEGER, IN_FILE(version), .required = true},
                               {"keepSpeed", GT_KEY_FLAG, .offset = IN_FILE(graph.keep_speed)},
                               {"inertialize", GT_KEY_FLAG, .offset = IN_FILE(graph.inertialize)},
                               {"parameters", GT_KEY_PARAMETERS, .offset = IN_FILE(parameters)},
                               {"masks", GT_KEY_MASKS, .offset = IN_FILE(masks)},
                               {"syncGroups", GT_KEY_NODES, .offset = IN_FILE(groups)},
                               {"root", GT_KEY_ANY, IN_FILE(root), .required = true},
                               {"adjusters", GT_KEY_NODES, .offset = IN_FILE(adjusters)},
                               {0}};

const gt_key gt_parameter_keys[] = {
    {"type", GT_KEY_CHOICE, offsetof(gait_parameter, kind), .choices = "number|boolean|trigger"},
    {"default", GT_KEY_NUMBER, .offset = offsetof(gait_parameter, initial)},
    {"min", GT_KEY_NUMBER, .offset = offsetof(gait_parameter, least)},
    {"max", GT_KEY_NUMBER, .offset = offsetof(gait_parameter, most)},
    {"hold", GT_KEY_NUMBER, .offset = offsetof(gait_parameter, hold)},
    {0}};

const gt_key gt_mask_keys[] = {
    {"joints", GT_KEY_WEIGHTS, offsetof(gt_mask_settings, joints), .required = true},
    {"modelSpace", GT_KEY_FLAG, .offset = offsetof(gt_mask_settings, model_space)},
    {0}};

const gt_key gt_transition_keys[] = {
    {"from", GT_KEY_ANY, .offset = IN_TRANSITION(from)},
    {"to", GT_KEY_TEXT, IN_TRANSITION(to), .required = true},
    {"when", GT_KEY_TEXT, .offset = IN_TRANSITION(options.when)},
    {"exitTime", GT_KEY_NUMBER, .offset = IN_TRANSITION(options.exit_time)},
    {"atEnd", GT_KEY_FLAG, .offset = IN_TRANSITION(options.at_end)},
    {"priority", GT_KEY_INTEGER, .offset = IN_TRANSITION(options.priority)},
    {"fade", GT_KEY_NUMBER, .offset = IN_TRANSITION(options.seconds)},
    {"transition", GT_KEY_CHOICE, IN_TRANSITION(options.transition), .choices = TRANSITION_WORDS},
    {0}};

const gt_key gt_marker_keys[] = {
    {"name", GT_KEY_TEXT, offsetof(gait_marker, name), .required = true},
    {"time", GT_KEY_NUMBER, offsetof(gait_marker, time), .required = true},
    {"length", GT_KEY_NUMBER, .offset = offsetof(gait_marker, length)},
    {0}};

const gt_key gt_node_keys[] = {{"type", GT_KEY_TEXT, .offset = IN_NODE(type)},
                               {"name", GT_KEY_TEXT, .offset = IN_NODE(name)},
                               {0}};

const gt_key gt_child_keys[] = {
    {"weight", GT_KEY_NUMBER, .offset = IN_NODE(attach.weight)},
    {"rootWeight", GT_KEY_NUMBER, .offset = IN_NODE(attach.root_weight)},
    {"mask", GT_KEY_MASK, .offset = IN_NODE(attach.mask)},
    {"join", GT_KEY_CHOICE, IN_NODE(attach.join), .choices = "blend|over|add"},
    {"x", GT_KEY_NUMBER, .offset = IN_NODE(attach.x)},
    {"y", GT_KEY_NUMBER, .offset = IN_NODE(attach.y)},
    {"fadeIn", GT_KEY_NUMBER, .offset = IN_NODE(attach.fade_in)},
    {"fadeOut", GT_KEY_NUMBER, .offset = IN_NODE(attach.fade_out)},
    {"transition", GT_KEY_CHOICE, IN_NODE(attach.transition), .choices = TRANSITION_WORDS},
    {"restart", GT_KEY_FLAG, .offset = IN_NODE(attach.restart)},
    {"mode", GT_KEY_CHOICE, IN_NODE(attach.mode), .choices = "ignore|translate|velocity|accel"},
    {0}};

void gt_node_settings_init(gt_node_settings *settings) {
    *settings = (gt_node_settings){.normalise = 1,
                                   .dimensions = 1,
                                   .sync = GAIT_SYNC_FOOTFALLS,
                                   .database = GAIT_NONE,
                                   .max_rate = 1};
    gait_attach_options_init(&settings->attach, sizeof settings->attach);
    gait_play_options_init(&settings->play, sizeof settings->play);
    gait_distance_options_init(&settings->distance, sizeof settings->distance);
    gait_matching_options_init(&settings->matching, sizeof settings->matching);
    gait_picker_options_init(&settings->picker, sizeof settings->picker);
    gait_controller_options_init(&settings->controller, sizeof settings->controller);
    gait_warp_options_init(&settings->warp, sizeof settings->warp);
    gait_legs_options_init(&settings->legs, sizeof settings->legs);
    gait_leg_warp_options_init(&settings->leg_warp, sizeof settings->leg_warp);
    gait_reach_options_init(&settings->reach, sizeof settings->reach);
    gait_look_options_init(&settings->look, sizeof settings->look);
    /* The rig supplies these, unless the file does. */
    settings->reach.forward = (gait_dvec3){0, 0, 0};
    settings->look.forward = (gait_dvec3){0, 0, 0};
}

/* Nodes that play clips. */

static void destroy_owned_mirror(void *mirror) {
    gait_mirror_destroy(mirror);
}

static gait_status mirror_file_clip(gt_builder *builder, const gait_clip **clip,
                                    gait_error *error) {
    if (!builder->mirror) {
        GT_TRY(gait_mirror_create(gait_pack_skeleton(builder->pack), NULL,
                                  &builder->graph->arena.allocator, &builder->mirror, error));
        GT_TRY(gt_graph_own(builder->graph, builder->mirror, destroy_owned_mirror, error));
    }
    return gait_mirror_clip(builder->mirror, *clip, clip, error);
}

static const gt_key PLAYER_KEYS[] = {
    {"clip", GT_KEY_CLIP, IN_NODE(clip), .required = true},
    {"mirror", GT_KEY_FLAG, .offset = IN_NODE(mirrored)},
    {"from", GT_KEY_NUMBER, .offset = IN_NODE(play.from)},
    {"to", GT_KEY_NUMBER, .offset = IN_NODE(play.to)},
    {"start", GT_KEY_NUMBER, .offset = IN_NODE(play.start)},
    {"speed", GT_KEY_NUMBER, .offset = IN_NODE(play.speed)},
    {"wrap", GT_KEY_CHOICE, IN_NODE(play.wrap), .choices = "loop|once|pingPong"},
    {"sync", GT_KEY_NODE, .offset = IN_NODE(play.sync)},
    {"markers", GT_KEY_MARKERS, .offset = IN_NODE(markers)},
    {"axisX", GT_KEY_CHOICE, IN_NODE(play.axes[GAIT_AXIS_X]), .choices = AXIS_WORDS},
    {"axisY", GT_KEY_CHOICE, IN_NODE(play.axes[GAIT_AXIS_Y]), .choices = AXIS_WORDS},
    {"axisZ", GT_KEY_CHOICE, IN_NODE(play.axes[GAIT_AXIS_Z]), .choices = AXIS_WORDS},
    {"axisYaw", GT_KEY_CHOICE, IN_NODE(play.axes[GAIT_AXIS_YAW]), .choices = AXIS_WORDS},
    {"zeroRootRotation", GT_KEY_FLAG, .offset = IN_NODE(play.zero_root_rotation)},
    {0}};

/* A range or a marker that misses the clip would do nothing. Most are in frames, not seconds. */
static gait_status check_player_times(const gait_clip *clip, const gait_play_options *play,
                                      gait_error *error) {
    double first = gait_clip_from(clip);
    double last = gait_clip_to(clip);
    if (play->from > last || play->to < first)
        return GT_BAD_DATA(error, "its range misses the clip, which is from %g to %g s", first,
                           last);
    double from = gt_clamp(play->from, first, last);
    double to = gt_clamp(play->to, first, last);
    for (int i = 0; i < play->marker_count; i++) {
        const gait_marker *marker = &play->markers[i];
        if (marker->time > to || marker->time + marker->length < from)
            return GT_BAD_DATA(error, "marker \"%s\" is at %g s, but only %.9g to %.9g s play",
                               marker->name, marker->time, from, to);
    }
    return GAIT_OK;
}

static gait_status add_file_player(gt_builder *builder, gt_node_settings *settings, int *node,
                                   gait_error *error) {
    GT_TRY(check_player_times(settings->clip, &settings->play, error));
    if (settings->mirrored) GT_TRY(mirror_file_clip(builder, &settings->clip, error));
    return gait_graph_add_player(builder->graph, settings->clip, &settings->play, node, error);
}

static const gt_key DISTANCE_KEYS[] = {
    {"clip", GT_KEY_CLIP, IN_NODE(clip), .required = true},
    {"curve", GT_KEY_TEXT, IN_NODE(curve), .required = true},
    {"approach", GT_KEY_CHOICE, IN_NODE(distance.approach), .choices = "towards|away|both|loop"},
    {"minRate", GT_KEY_NUMBER, .offset = IN_NODE(distance.min_rate)},
    {"maxRate", GT_KEY_NUMBER, .offset = IN_NODE(distance.max_rate)},
    {"smoothing", GT_KEY_NUMBER, .offset = IN_NODE(distance.smoothing)},
    {"arrival", GT_KEY_NUMBER, .offset = IN_NODE(distance.arrival)},
    {"limit", GT_KEY_NUMBER, .offset = IN_NODE(distance.limit)},
    {"axisX", GT_KEY_CHOICE, IN_NODE(distance.axes[GAIT_AXIS_X]), .choices = AXIS_WORDS},
    {"axisY", GT_KEY_CHOICE, IN_NODE(distance.axes[GAIT_AXIS_Y]), .choices = AXIS_WORDS},
    {"axisZ", GT_KEY_CHOICE, IN_NODE(distance.axes[GAIT_AXIS_Z]), .choices = AXIS_WORDS},
    {"axisYaw", GT_KEY_CHOICE, IN_NODE(distance.axes[GAIT_AXIS_YAW]), .choices = AXIS_WORDS},
    {"rootMotion", GT_KEY_FLAG, .offset = IN_NODE(distance.root_motion)},
    {0}};

static gait_status add_file_distance(gt_builder *builder, gt_node_settings *settings, int *node,
                                     gait_error *error) {
    const gait_curve *curve;
    GT_TRY(gait_pack_find_curve(builder->pack, settings->clip, settings->curve, &curve, error));
    return gait_graph_add_distance(builder->graph, settings->clip, curve, &settings->distance, node,
                                   error);
}

static gait_status find_file_database(const gt_builder *builder, int index,
                                      const gait_database **database, gait_error *error) {
    index = index == GAIT_NONE ? 0 : index;
    *database = gait_pack_database(builder->pack, index);
    if (*database) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_NOT_FOUND, "the pack has no match database %d", index);
}

static const gt_key MATCHING_KEYS[] = {
    {"database", GT_KEY_INTEGER, .offset = IN_NODE(database)},
    {"interval", GT_KEY_NUMBER, .offset = IN_NODE(matching.interval)},
    {"blend", GT_KEY_NUMBER, .offset = IN_NODE(matching.blend)},
    {"favour", GT_KEY_NUMBER, .offset = IN_NODE(matching.favour)},
    {"positionTolerance", GT_KEY_NUMBER, .offset = IN_NODE(matching.position_tolerance)},
    {"facingToleranceDegrees", GT_KEY_DEGREES, .offset = IN_NODE(matching.facing_tolerance)},
    {"inputBlend", GT_KEY_NUMBER, .offset = IN_NODE(matching.input_blend)},
    {"warpRateDegrees", GT_KEY_DEGREES, .offset = IN_NODE(matching.warp_rate)},
    {"warpAngleDegrees", GT_KEY_DEGREES, .offset = IN_NODE(matching.warp_angle)},
    {"warpPace", GT_KEY_NUMBER, .offset = IN_NODE(matching.warp_pace)},
    {0}};

static gait_status add_file_matching(gt_builder *builder, gt_node_settings *settings, int *node,
                                     gait_error *error) {
    const gait_database *database;
    GT_TRY(find_file_database(builder, settings->database, &database, error));
    return gait_graph_add_matching(builder->graph, database, &settings->matching, node, error);
}

static const gt_key PICKER_KEYS[] = {
    {"database", GT_KEY_INTEGER, .offset = IN_NODE(database)},
    {"marker", GT_KEY_TEXT, .offset = IN_NODE(picker.marker)},
    {"basis", GT_KEY_CHOICE, IN_NODE(picker.basis), .choices = "position|rotation|height"},
    {"window", GT_KEY_NUMBER, .offset = IN_NODE(picker.window)},
    {"entryWeight", GT_KEY_NUMBER, .offset = IN_NODE(picker.entry_weight)},
    {"exitWeight", GT_KEY_NUMBER, .offset = IN_NODE(picker.exit_weight)},
    {"sumCosts", GT_KEY_FLAG, .offset = IN_NODE(picker.sum_costs)},
    {0}};

static gait_status add_file_picker(gt_builder *builder, gt_node_settings *settings, int *node,
                                   gait_error *error) {
    const gait_database *database;
    GT_TRY(find_file_database(builder, settings->database, &database, error));
    return gait_graph_add_picker(builder->graph, database, &settings->picker, node, error);
}

static const gt_key CONTROLLER_KEYS[] = {
    {"database", GT_KEY_INTEGER, .offset = IN_NODE(database)},
    {"response", GT_KEY_NUMBER, .offset = IN_NODE(controller.response)},
    {"turnRateDegrees", GT_KEY_DEGREES, .offset = IN_NODE(controller.turn_rate)},
    {"gravity", GT_KEY_NUMBER, .offset = IN_NODE(controller.gravity)},
    {"style", GT_KEY_CHOICE, IN_NODE(controller.style), .choices = "auto|blend|distance|matching"},
    {"lockFeet", GT_KEY_FLAG, .offset = IN_NODE(controller.lock_feet)},
    {0}};

static void destroy_owned_controller(void *controller) {
    gait_controller_destroy(controller);
}

static gait_status add_file_controller(gt_builder *builder, gt_node_settings *settings, int *node,
                                       gait_error *error) {
    gait_graph *graph = builder->graph;
    gait_controller *controller;
    if (settings->database != GAIT_NONE)
        GT_TRY(
            find_file_database(builder, settings->database, &settings->controller.database, error));
    GT_TRY(gait_controller_create(builder->pack, &settings->controller, &graph->arena.allocator,
                                  &controller, error));
    GT_TRY(gt_graph_own(graph, controller, destroy_owned_controller, error));
    return gait_graph_add_controller(graph, controller, node, error);
}

/* Nodes with children. */

#define CHILDREN_KEY                                                                               \
    { "children", GT_KEY_NODES, IN_NODE(children), .required = true }

static const gt_key PARENT_KEYS[] = {CHILDREN_KEY, {0}};

static const gt_key BLEND_KEYS[] = {
    CHILDREN_KEY, {"normalise", GT_KEY_FLAG, .offset = IN_NODE(normalise)}, {0}};

static const gt_key BLEND_SPACE_KEYS[] = {
    CHILDREN_KEY,
    {"dimensions", GT_KEY_INTEGER, .offset = IN_NODE(dimensions)},
    {"maxRate", GT_KEY_NUMBER, .offset = IN_NODE(max_rate)},
    {0}};

static const gt_key MACHINE_KEYS[] = {
    {"states", GT_KEY_NODES, IN_NODE(children), .required = true},
    {"transitions", GT_KEY_TRANSITIONS, .offset = IN_NODE(transitions)},
    {0}};

static gait_status add_file_blend(gt_builder *builder, gt_node_settings *settings, int *node,
                                  gait_error *error) {
    return gait_graph_add_blend(builder->graph, settings->normalise != 0, node, error);
}

static gait_status add_file_blend_space(gt_builder *builder, gt_node_settings *settings, int *node,
                                        gait_error *error) {
    return gait_graph_add_blend_space(builder->graph, settings->dimensions, settings->max_rate,
                                      node, error);
}

static gait_status add_file_switch(gt_builder *builder, gt_node_settings *settings, int *node,
                                   gait_error *error) {
    (void)settings;
    return gait_graph_add_switch(builder->graph, node, error);
}

static gait_status add_file_one_shot(gt_builder *builder, gt_node_settings *settings, int *node,
                                     gait_error *error) {
    (void)settings;
    return gait_graph_add_one_shot(builder->graph, node, error);
}

static gait_status add_file_machine(gt_builder *builder, gt_node_settings *settings, int *node,
                                    gait_error *error) {
    (void)settings;
    return gait_graph_add_machine(builder->graph, node, error);
}

/* Nodes outside the tree. */

static const gt_key SYNC_KEYS[] = {
    {"by", GT_KEY_CHOICE, IN_NODE(sync), .choices = "none|footfalls|markers|time"}, {0}};

static gait_status add_file_sync(gt_builder *builder, gt_node_settings *settings, int *node,
                                 gait_error *error) {
    return gait_graph_add_sync(builder->graph, (gait_sync)settings->sync, node, error);
}

static const gt_key MOTION_WARP_KEYS[] = {
    {"player", GT_KEY_NODE, IN_NODE(player), .required = true},
    {"from", GT_KEY_NUMBER, .offset = IN_NODE(warp.from)},
    {"to", GT_KEY_NUMBER, .offset = IN_NODE(warp.to)},
    {"warpsGround", GT_KEY_FLAG, .offset = IN_NODE(warp.ground)},
    {"warpsHeight", GT_KEY_FLAG, .offset = IN_NODE(warp.height)},
    {"warpsFacing", GT_KEY_FLAG, .offset = IN_NODE(warp.facing)},
    {0}};

static gait_status add_file_motion_warp(gt_builder *builder, gt_node_settings *settings, int *node,
                                        gait_error *error) {
    return gait_graph_add_motion_warp(builder->graph, settings->player, &settings->warp, node,
                                      error);
}

static const gt_key LEASH_KEYS[] = {
    {"distance", GT_KEY_NUMBER, IN_NODE(max_distance), .required = true},
    {"angleDegrees", GT_KEY_DEGREES, IN_NODE(max_angle), .required = true},
    {0}};

static gait_status add_file_leash(gt_builder *builder, gt_node_settings *settings, int *node,
                                  gait_error *error) {
    return gait_graph_add_leash(builder->graph, settings->max_distance, settings->max_angle, node,
                                error);
}

static void destroy_owned_legs(void *legs) {
    gait_legs_destroy(legs);
}

/* Finds the legs from the pack's clips, and from the feet that the node names, if it does. */
static gait_status find_file_legs(gt_builder *builder, gt_node_settings *settings, gait_legs **legs,
                                  gait_error *error) {
    const gait_pack *pack = builder->pack;
    settings->legs.feet = settings->joints;
    settings->legs.foot_count = settings->joint_count;
    GT_TRY(gait_legs_create(pack->skeleton, pack->clips, pack->clip_count, &settings->legs,
                            &builder->graph->arena.allocator, legs, error));
    return gt_graph_own(builder->graph, *legs, destroy_owned_legs, error);
}

static const gt_key FOOT_LOCK_KEYS[] = {
    {"feet", GT_KEY_JOINTS, .offset = IN_NODE(joint_names)},
    {"source", GT_KEY_CHOICE, IN_NODE(legs.source), .choices = "footfalls|markers|calls"},
    {"softness", GT_KEY_NUMBER, .offset = IN_NODE(legs.softness)},
    {"maxDrop", GT_KEY_NUMBER, .offset = IN_NODE(legs.max_drop)},
    {"maxSlip", GT_KEY_NUMBER, .offset = IN_NODE(legs.max_slip)},
    {"maxTwistDegrees", GT_KEY_DEGREES, .offset = IN_NODE(legs.max_twist)},
    {"maxStep", GT_KEY_NUMBER, .offset = IN_NODE(legs.max_step)},
    {"release", GT_KEY_NUMBER, .offset = IN_NODE(legs.release)},
    {"teleport", GT_KEY_NUMBER, .offset = IN_NODE(legs.teleport)},
    {0}};

static gait_status add_file_foot_lock(gt_builder *builder, gt_node_settings *settings, int *node,
                                      gait_error *error) {
    gait_legs *legs;
    GT_TRY(find_file_legs(builder, settings, &legs, error));
    return gait_graph_add_foot_lock(builder->graph, legs, node, error);
}

static const gt_key LEG_WARP_KEYS[] = {
    {"feet", GT_KEY_JOINTS, .offset = IN_NODE(joint_names)},
    {"minStride", GT_KEY_NUMBER, .offset = IN_NODE(leg_warp.min_stride)},
    {"maxStride", GT_KEY_NUMBER, .offset = IN_NODE(leg_warp.max_stride)},
    {"maxYawDegrees", GT_KEY_DEGREES, .offset = IN_NODE(leg_warp.max_yaw)},
    {"smoothing", GT_KEY_NUMBER, .offset = IN_NODE(leg_warp.smoothing)},
    {0}};

static gait_status add_file_leg_warp(gt_builder *builder, gt_node_settings *settings, int *node,
                                     gait_error *error) {
    gait_legs *legs;
    GT_TRY(find_file_legs(builder, settings, &legs, error));
    return gait_graph_add_leg_warp(builder->graph, legs, &settings->leg_warp, node, error);
}

/* Finds the pack's rig, and replaces a zero `forward` by the direction that it faces. */
static gait_status find_file_rig(gt_builder *builder, gait_dvec3 *forward, gait_error *error) {
    const gait_pack *pack = builder->pack;
    if (!builder->rig)
        GT_TRY(gait_rig_create(pack->skeleton, pack->clips, pack->clip_count,
                               &builder->scratch.allocator, &builder->rig, error));
    gt_sincos facing = gt_sin_cos(gait_rig_facing(builder->rig));
    if (gt_vec_length(*forward) == 0) *forward = (gait_dvec3){facing.sin, 0, facing.cos};
    return GAIT_OK;
}

/* The first joint of a body part above a joint, past any twist joints; or GAIT_NONE. */
static int first_joint_of_part(const gt_builder *builder, int below, gait_body_part part) {
    const gait_skeleton *skeleton = builder->pack->skeleton;
    int found = GAIT_NONE;
    for (int joint = gait_skeleton_joint_parent(skeleton, below); joint != GAIT_NONE;
         joint = gait_skeleton_joint_parent(skeleton, joint))
        if (gait_rig_part(builder->rig, joint) == part) found = joint;
    return found;
}

static const gt_key REACH_KEYS[] = {
    {"hand", GT_KEY_JOINT, IN_NODE(reach.hand), .required = true},
    {"elbow", GT_KEY_JOINT, .offset = IN_NODE(reach.elbow)},
    {"shoulder", GT_KEY_JOINT, .offset = IN_NODE(reach.shoulder)},
    {"forward", GT_KEY_VECTOR, .offset = IN_NODE(reach.forward)},
    {"keepRotation", GT_KEY_FLAG, .offset = IN_NODE(reach.keep_rotation)},
    {0}};

static gait_status add_file_reach(gt_builder *builder, gt_node_settings *settings, int *node,
                                  gait_error *error) {
    gait_reach_options *arm = &settings->reach;
    GT_TRY(find_file_rig(builder, &arm->forward, error));
    if (arm->elbow == GAIT_NONE)
        arm->elbow = first_joint_of_part(builder, arm->hand, GAIT_BODY_FOREARM);
    if (arm->shoulder == GAIT_NONE && arm->elbow != GAIT_NONE)
        arm->shoulder = first_joint_of_part(builder, arm->elbow, GAIT_BODY_UPPER_ARM);
    return gait_graph_add_reach(builder->graph, builder->pack->skeleton, &settings->reach, node,
                                error);
}

static const gt_key LOOK_AT_KEYS[] = {
    {"head", GT_KEY_JOINT, .offset = IN_NODE(look.head)},
    {"base", GT_KEY_JOINT, .offset = IN_NODE(look.base)},
    {"forward", GT_KEY_VECTOR, .offset = IN_NODE(look.forward)},
    {"maxYawDegrees", GT_KEY_DEGREES, .offset = IN_NODE(look.max_yaw)},
    {"maxUpDegrees", GT_KEY_DEGREES, .offset = IN_NODE(look.max_up)},
    {"maxDownDegrees", GT_KEY_DEGREES, .offset = IN_NODE(look.max_down)},
    {"smoothing", GT_KEY_NUMBER, .offset = IN_NODE(look.smoothing)},
    {0}};

static gait_status add_file_look_at(gt_builder *builder, gt_node_settings *settings, int *node,
                                    gait_error *error) {
    GT_TRY(find_file_rig(builder, &settings->look.forward, error));
    if (settings->look.head == GAIT_NONE) settings->look.head = gait_rig_head(builder->rig);
    return gait_graph_add_look_at(builder->graph, builder->pack->skeleton, &settings->look, node,
                                  error);
}

/* A node with no "type" is the first for its place, but an adjuster needs one. */
const gt_node_type gt_node_types[] = {
    {"player", "player", GT_IN_TREE, add_file_player, PLAYER_KEYS, gt_player_inputs},
    {"blend", "blend", GT_IN_TREE, add_file_blend, BLEND_KEYS, gt_no_inputs},
    {"blendSpace", "blend space", GT_IN_TREE, add_file_blend_space, BLEND_SPACE_KEYS,
     gt_blend_space_inputs},
    {"switch", "switch", GT_IN_TREE, add_file_switch, PARENT_KEYS, gt_switch_inputs},
    {"oneShot", "one-shot", GT_IN_TREE, add_file_one_shot, PARENT_KEYS, gt_no_inputs},
    {"machine", "machine", GT_IN_TREE, add_file_machine, MACHINE_KEYS, gt_no_inputs},
    {"controller", "controller", GT_IN_TREE, add_file_controller, CONTROLLER_KEYS,
     gt_controller_inputs},
    {"distance", "distance node", GT_IN_TREE, add_file_distance, DISTANCE_KEYS, gt_distance_inputs},
    {"matching", "matching", GT_IN_TREE, add_file_matching, MATCHING_KEYS, gt_matching_inputs},
    {"picker", "picker", GT_IN_TREE, add_file_picker, PICKER_KEYS, gt_picker_inputs},
    {"sync", "sync group", GT_IN_SYNC_GROUPS, add_file_sync, SYNC_KEYS, gt_no_inputs},
    {"footLock", "foot lock", GT_IN_ADJUSTERS, add_file_foot_lock, FOOT_LOCK_KEYS, gt_no_inputs},
    {"legWarp", "leg warp", GT_IN_ADJUSTERS, add_file_leg_warp, LEG_WARP_KEYS, gt_no_inputs},
    {"motionWarp", "motion warp", GT_IN_ADJUSTERS, add_file_motion_warp, MOTION_WARP_KEYS,
     gt_target_inputs},
    {"leash", "leash", GT_IN_ADJUSTERS, add_file_leash, LEASH_KEYS, gt_target_inputs},
    {"reach", "reach", GT_IN_ADJUSTERS, add_file_reach, REACH_KEYS, gt_reach_inputs},
    {"lookAt", "look-at", GT_IN_ADJUSTERS, add_file_look_at, LOOK_AT_KEYS, gt_look_inputs},
    {0}};
