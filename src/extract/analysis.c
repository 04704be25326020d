/* Runs the stages of an analysis (draft.h), and gives its results to the public API. */
#include "extract/draft.h"

#include "core/sized.h"
#include "extract/carriers.h"

/* Reading a finished analysis. Results are given in the character's space. */

GT_NO_TAIL_PADDING(gait_summary, animation);

void gait_summary_init(gait_summary *summary, size_t size) {
    gait_summary empty = {
        .reason = "", .root_node = GAIT_NONE, .character_node = GAIT_NONE, .animation = GAIT_NONE};
    gt_sized_init(summary, size, &empty, sizeof empty);
}

void gait_analysis_destroy(gait_analysis *analysis) {
    if (analysis) gt_arena_free(&analysis->arena);
}

void gait_analysis_summary(const gait_analysis *analysis, gait_summary *summary) {
    if (analysis) gt_sized_write(summary, &analysis->summary, sizeof analysis->summary);
}

const gait_motion *gait_analysis_motion(const gait_analysis *analysis) {
    bool has_one = analysis && analysis->summary.source != GAIT_SOURCE_NONE;
    return has_one ? &analysis->motion : NULL;
}

static gait_delta motion_since_start(const gait_analysis *analysis, double time) {
    const gait_motion *motion = gait_analysis_motion(analysis);
    if (!motion) return GT_DELTA_ZERO;
    return gait_delta_between(motion->keys[0], gait_motion_at(motion, time));
}

/* Adding zero turns -0 into 0. */
static gt_vec in_character_space(const gait_analysis *analysis, gt_vec vector) {
    gt_affine from_ground = GT_AFFINE_IDENTITY;
    gt_affine_invert(&analysis->character, &from_ground);
    return gt_vec_add(gt_affine_vector(&from_ground, vector), (gt_vec){0, 0, 0});
}

gait_dvec3 gait_analysis_offset(const gait_analysis *analysis, double time) {
    if (!analysis) return (gt_vec){0, 0, 0};
    gt_vec pivot = gt_vec_horizontal(analysis->pivot);
    gt_vec carried = gt_delta_apply(motion_since_start(analysis, time), pivot);
    return in_character_space(analysis, gt_vec_sub(carried, pivot));
}

double gait_analysis_turn(const gait_analysis *analysis, double time) {
    double yaw = motion_since_start(analysis, time).yaw;
    return yaw != 0 && gt_affine_determinant(&analysis->character) < 0 ? -yaw : yaw;
}

int gait_analysis_footfall(const gait_analysis *analysis, int footfall, double *plant,
                           double *lift) {
    if (!analysis || footfall < 0 || footfall >= analysis->footfalls.count) return GAIT_NONE;
    const gt_footfall *fall = &analysis->footfalls.falls[footfall];
    if (plant) *plant = fall->plant;
    if (lift) *lift = fall->lift;
    return analysis->footfalls.contacts[fall->contact].node;
}

static double motion_path_length(const gait_analysis *analysis) {
    const gait_motion *motion = gait_analysis_motion(analysis);
    double length = 0;
    gt_vec before = {0, 0, 0};
    for (int i = 1; motion && i < motion->count; i++) {
        gt_vec offset = gait_analysis_offset(analysis, motion->times[i]);
        length += gt_vec_distance(offset, before);
        before = offset;
    }
    return length;
}

/* Fills the summary's vectors and figures from the finished analysis. */
static void summarize_analysis(gait_analysis *analysis, const gt_analysis_input *input) {
    gait_summary *summary = &analysis->summary;
    summary->reason = analysis->reason;
    summary->notice = *analysis->notice ? analysis->notice : NULL;
    summary->from = input->from;
    summary->to = input->to;
    summary->duration = input->to - input->from;
    summary->character_node = input->options.character_node;
    summary->character_height =
        gt_vec_length(in_character_space(analysis, (gt_vec){0, input->height, 0}));
    summary->up_axis = input->options.up;
    summary->cycle_offset = gait_analysis_offset(analysis, input->to);
    summary->cycle_distance = gt_vec_length(summary->cycle_offset);
    summary->cycle_rotation = gait_analysis_turn(analysis, input->to);
    summary->travel_direction = gt_vec_unit(summary->cycle_offset);
    summary->path_length = motion_path_length(analysis);
    summary->average_speed =
        summary->duration > 0 ? summary->cycle_distance / summary->duration : 0;
    summary->loops = input->loops;
}

static gait_status keep_motion(gait_analysis *analysis, const gt_keys *keys, gait_motion *motion,
                               gait_error *error) {
    if (keys->count == 0) return GAIT_OK;
    size_t count = (size_t)keys->count;
    const double *times = gt_arena_copy(&analysis->arena, keys->times, count, sizeof *times);
    const gait_delta *copy = gt_arena_copy(&analysis->arena, keys->keys, count, sizeof *copy);
    if (!times || !copy) return GT_NO_MEMORY(error);
    *motion = gt_motion_view(times, copy, keys->count);
    return GAIT_OK;
}

static gait_status keep_motions(gt_analysis_draft *draft, gait_error *error) {
    gait_analysis *analysis = draft->analysis;
    gt_keys *motions[GT_MAX_LEVELS + 2];
    int count = 0;
    if (draft->motion.count > 0) motions[count++] = &draft->motion;
    if (draft->taken.count > 0) motions[count++] = &draft->taken;
    for (int i = 0; i < draft->level_count; i++)
        motions[count++] = &draft->levels[i];
    GT_TRY(
        gt_grid_thin(&draft->trunk.grid, analysis->height, motions, count, draft->scratch, error));
    gt_carrier_level *levels = GT_ARENA_NEW(&analysis->arena, gt_carrier_level, draft->level_count);
    if (!levels) return GT_NO_MEMORY(error);
    for (int i = 0; i < draft->level_count; i++) {
        levels[i].node = draft->level_nodes[i];
        GT_TRY(keep_motion(analysis, &draft->levels[i], &levels[i].motion, error));
    }
    analysis->levels = levels;
    analysis->level_count = draft->level_count;
    GT_TRY(keep_motion(analysis, &draft->taken, &analysis->taken, error));
    return keep_motion(analysis, &draft->motion, &analysis->motion, error);
}

/* Chooses the node to report as the root. Travel that no key holds yet belongs on the topmost
 * joint, which carries all the others. */
static int choose_root_node(const gt_analysis_draft *draft) {
    const gt_analysis_input *input = &draft->input;
    const gt_stored_motion *stored = input->animation->stored;
    if (stored && stored->root != GAIT_NONE) return stored->root;
    bool holds_motion = !stored && draft->trunk.levels[draft->trunk.root].carries;
    if (holds_motion || draft->root_path.travels || draft->root_path.turns ||
        draft->movement.rise != 0 || input->options.source == GAIT_SOURCE_ROOT ||
        input->options.root_node != GAIT_AUTO)
        return draft->trunk.levels[draft->trunk.root].node;
    return input->body.top;
}

static gait_status find_carriers(gt_analysis_draft *draft, gait_error *error) {
    gait_analysis *analysis = draft->analysis;
    bool turns = analysis->summary.extracts_rotation || analysis->center.yaw != 0 ||
                 (analysis->motion.count > 0 && analysis->motion.keys[0].yaw != 0);
    gt_carriers carriers;
    analysis->summary.root_node = choose_root_node(draft);
    GT_TRY(gt_carriers_find(&draft->input, &draft->poser, analysis->summary.root_node, turns,
                            analysis->taken.count > 0 ? &analysis->taken : NULL, draft->scratch,
                            &carriers, error));
    analysis->carrier_count = carriers.count;
    analysis->other_character = carriers.other_character;
    analysis->carriers = gt_arena_copy(&analysis->arena, carriers.nodes,
                                       (size_t)analysis->carrier_count, sizeof(int));
    return analysis->carriers ? GAIT_OK : GT_NO_MEMORY(error);
}

static gait_status find_footfalls(gt_analysis_draft *draft, gait_error *error) {
    gait_analysis *analysis = draft->analysis;
    gait_motion added = draft->added.count ? gt_keys_motion(&draft->added) : (gait_motion){0};
    gt_footfalls found = {0};
    GT_TRY(gt_feet_footfalls(draft->feet, added.count ? &added : NULL, draft->scratch, &found,
                             &analysis->summary.slide, error));
    gt_arena *arena = &analysis->arena;
    found.contacts =
        gt_arena_copy(arena, found.contacts, (size_t)found.contact_count, sizeof *found.contacts);
    found.falls = gt_arena_copy(arena, found.falls, (size_t)found.count, sizeof *found.falls);
    int *nodes = GT_ARENA_NEW(arena, int, found.contact_count);
    if (!found.contacts || !found.falls || !nodes) return GT_NO_MEMORY(error);
    for (int i = 0; i < found.contact_count; i++)
        nodes[i] = found.contacts[i].node;
    analysis->footfalls = found;
    analysis->summary.contact_nodes = nodes;
    analysis->summary.contact_count = found.contact_count;
    return GAIT_OK;
}

static gait_status find_motion(gt_analysis_draft *draft, gait_error *error) {
    gt_analysis_input *input = &draft->input;
    bool feet_read_as_loop = input->loops;
    GT_TRY(gt_find_root_motion(draft, error));
    if (input->loops != feet_read_as_loop)
        GT_TRY(gt_feet_read(input, draft->scratch, &draft->feet, error));
    return gt_find_feet_motion(draft, error);
}

static gait_status analyze_body(gt_analysis_draft *draft, gait_error *error) {
    gt_analysis_input *input = &draft->input;
    const gt_stored_motion *details = input->animation->stored;
    gait_motion stored;
    if (details)
        GT_TRY(gt_stored_in_ground(input, details->motion.keys, draft->scratch, &stored, error));
    GT_TRY(gt_trunk_read(input, &draft->poser, details ? &stored : NULL, draft->scratch,
                         &draft->trunk, error));
    GT_TRY(details ? gt_find_stored(draft, &stored, error) : gt_find_root_path(draft, error));
    GT_TRY(gt_feet_read(input, draft->scratch, &draft->feet, error));
    if (!details) GT_TRY(find_motion(draft, error));
    GT_TRY(find_footfalls(draft, error));
    GT_TRY(gt_find_placement(draft, error));
    GT_TRY(keep_motions(draft, error));
    return find_carriers(draft, error);
}

static bool moves_a_node(const gt_animation *animation) {
    for (int i = 0; i < animation->track_count; i++)
        if (animation->tracks[i].node != GAIT_NONE) return true;
    return false;
}

static gait_status analyze_nothing(gt_analysis_draft *draft, gait_error *error) {
    gait_analysis *analysis = draft->analysis;
    gt_append(analysis->reason, sizeof analysis->reason, "the clip moves no node");
    draft->input.loops = draft->input.animation->looping == GAIT_LOOPING_YES;
    gait_delta still = GT_DELTA_ZERO;
    return keep_motion(analysis, &(gt_keys){&draft->input.from, &still, 1}, &analysis->path, error);
}

static gait_status run_analysis(gt_analysis_draft *draft, const gait_scene *scene, int animation,
                                const gait_extract_options *options, gait_error *error) {
    gt_analysis_input *input = &draft->input;
    gait_analysis *analysis = draft->analysis;
    GT_TRY(gt_analysis_input_init(input, scene, animation, options, draft->scratch, error));
    GT_TRY(gt_poser_init(&draft->poser, draft->scratch, scene, input->animation, &input->ground,
                         error));
    double first, last;
    gt_animation_range(input->animation, &first, &last);
    analysis->is_cut = input->from > first || input->to < last;
    analysis->other_character = GAIT_NONE;
    analysis->is_sparse = input->is_sparse;
    analysis->ground = input->ground;
    analysis->character = input->character;
    analysis->height = input->height;
    analysis->node_count = scene->node_count;
    analysis->starts_at_origin = gt_is_on(input->options.center);
    analysis->summary =
        (gait_summary){.confidence = 1, .root_node = GAIT_NONE, .animation = animation};
    bool has_body =
        input->hips != GAIT_NONE && (moves_a_node(input->animation) || input->animation->stored);
    GT_TRY(has_body ? analyze_body(draft, error) : analyze_nothing(draft, error));
    summarize_analysis(analysis, input);
    return GAIT_OK;
}

gait_status gait_analyze(const gait_scene *scene, int animation,
                         const gait_extract_options *options, const gait_allocator *allocator,
                         gait_analysis **analysis, gait_error *error) {
    if (!analysis) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no pointer to receive the analysis");
    *analysis = NULL;
    gt_arena arena = gt_arena_make(allocator);
    gt_arena scratch = gt_arena_make(allocator);
    gait_analysis *made = GT_ARENA_NEW(&arena, gait_analysis, 1);
    if (!made) return GT_NO_MEMORY(error);
    made->arena = arena;
    gt_analysis_draft draft = {.analysis = made, .scratch = &scratch};
    gait_status status = run_analysis(&draft, scene, animation, options, error);
    gt_arena_free(&scratch);
    if (status == GAIT_OK)
        *analysis = made;
    else
        gait_analysis_destroy(made);
    return status;
}
