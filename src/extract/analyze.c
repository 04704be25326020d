/* The steps of an analysis, in order. */
#include "extract/finding.h"

#include "extract/carriers.h"

gait_status gt_finding_keys(gt_finding *finding, const gait_delta *keys, gt_keys *motion,
                            gait_error *error) {
    const gt_grid *grid = &finding->trunk.grid;
    gait_delta *own = keys ? gt_arena_copy(finding->scratch, keys, (size_t)grid->count, sizeof *own)
                           : GT_ARENA_NEW(finding->scratch, gait_delta, grid->count);
    if (!own) return GT_NO_MEMORY(error);
    *motion = (gt_keys){grid->times, own, grid->count};
    return GAIT_OK;
}

gait_status gt_finding_sample(gt_finding *finding, const gait_motion *motion, gt_keys *keys,
                              gait_error *error) {
    GT_TRY(gt_finding_keys(finding, NULL, keys, error));
    for (int i = 0; i < keys->count; i++)
        keys->keys[i] = gait_motion_at(motion, keys->times[i]);
    return GAIT_OK;
}

static gait_status keep(gait_analysis *analysis, const gt_keys *keys, gait_motion *motion,
                        gait_error *error) {
    if (keys->count == 0) return GAIT_OK;
    size_t count = (size_t)keys->count;
    const double *times = gt_arena_copy(&analysis->arena, keys->times, count, sizeof *times);
    const gait_delta *copy = gt_arena_copy(&analysis->arena, keys->keys, count, sizeof *copy);
    if (!times || !copy) return GT_NO_MEMORY(error);
    *motion = gt_motion_view(times, copy, keys->count);
    return GAIT_OK;
}

static gait_status keep_motions(gt_finding *finding, gait_error *error) {
    gait_analysis *analysis = finding->analysis;
    gt_keys *motions[GT_MAX_LEVELS + 2];
    int count = 0;
    if (finding->motion.count > 0) motions[count++] = &finding->motion;
    if (finding->taken.count > 0) motions[count++] = &finding->taken;
    for (int i = 0; i < finding->level_count; i++)
        motions[count++] = &finding->levels[i];
    GT_TRY(gt_grid_thin(&finding->trunk.grid, analysis->height, motions, count, finding->scratch,
                        error));
    gt_level *levels = GT_ARENA_NEW(&analysis->arena, gt_level, finding->level_count);
    if (!levels) return GT_NO_MEMORY(error);
    for (int i = 0; i < finding->level_count; i++) {
        levels[i].node = finding->level_nodes[i];
        GT_TRY(keep(analysis, &finding->levels[i], &levels[i].motion, error));
    }
    analysis->levels = levels;
    analysis->level_count = finding->level_count;
    GT_TRY(keep(analysis, &finding->taken, &analysis->taken, error));
    return keep(analysis, &finding->motion, &analysis->motion, error);
}

/* Travel that no key holds yet belongs on the topmost joint, which carries all the others. */
static int root_node(const gt_finding *finding) {
    const gt_subject *subject = &finding->subject;
    const gt_stored_motion *stored = subject->animation->stored;
    if (stored && stored->root != GAIT_NONE) return stored->root;
    bool holds_motion = !stored && finding->trunk.levels[finding->trunk.root].carries;
    if (holds_motion || finding->course.travels || finding->course.turns ||
        finding->movement.rise != 0 || subject->options.source == GAIT_SOURCE_ROOT ||
        subject->options.root_node != GAIT_AUTO)
        return finding->trunk.levels[finding->trunk.root].node;
    return subject->body.top;
}

static gait_status find_carriers(gt_finding *finding, gait_error *error) {
    gait_analysis *analysis = finding->analysis;
    bool turns = analysis->summary.extracts_rotation || analysis->center.yaw != 0 ||
                 (analysis->motion.count > 0 && analysis->motion.keys[0].yaw != 0);
    gt_carriers carriers;
    analysis->summary.root_node = root_node(finding);
    GT_TRY(gt_carriers_find(&finding->subject, &finding->poser, analysis->summary.root_node, turns,
                            analysis->taken.count > 0 ? &analysis->taken : NULL, finding->scratch,
                            &carriers, error));
    analysis->carrier_count = carriers.count;
    analysis->stranger = carriers.stranger;
    analysis->carriers = gt_arena_copy(&analysis->arena, carriers.nodes,
                                       (size_t)analysis->carrier_count, sizeof(int));
    return analysis->carriers ? GAIT_OK : GT_NO_MEMORY(error);
}

static gait_status find_footfalls(gt_finding *finding, gait_error *error) {
    gait_analysis *analysis = finding->analysis;
    gait_motion added = finding->added.count ? gt_keys_motion(&finding->added) : (gait_motion){0};
    gt_footfalls found = {0};
    GT_TRY(gt_feet_footfalls(finding->feet, added.count ? &added : NULL, finding->scratch, &found,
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

static gait_status find_motion(gt_finding *finding, gait_error *error) {
    gt_subject *subject = &finding->subject;
    bool feet_read_as_loop = subject->loops;
    GT_TRY(gt_find_root_motion(finding, error));
    if (subject->loops != feet_read_as_loop)
        GT_TRY(gt_feet_read(subject, finding->scratch, &finding->feet, error));
    return gt_find_feet_motion(finding, error);
}

static gait_status analyze_body(gt_finding *finding, gait_error *error) {
    gt_subject *subject = &finding->subject;
    const gt_stored_motion *details = subject->animation->stored;
    gait_motion stored;
    if (details)
        GT_TRY(
            gt_stored_in_ground(subject, details->motion.keys, finding->scratch, &stored, error));
    GT_TRY(gt_trunk_read(subject, &finding->poser, details ? &stored : NULL, finding->scratch,
                         &finding->trunk, error));
    GT_TRY(details ? gt_find_stored(finding, &stored, error) : gt_find_root_course(finding, error));
    GT_TRY(gt_feet_read(subject, finding->scratch, &finding->feet, error));
    if (!details) GT_TRY(find_motion(finding, error));
    GT_TRY(find_footfalls(finding, error));
    GT_TRY(gt_find_placement(finding, error));
    GT_TRY(keep_motions(finding, error));
    return find_carriers(finding, error);
}

static bool moves_a_node(const gt_animation *animation) {
    for (int i = 0; i < animation->track_count; i++)
        if (animation->tracks[i].node != GAIT_NONE) return true;
    return false;
}

static gait_status analyze_nothing(gt_finding *finding, gait_error *error) {
    gait_analysis *analysis = finding->analysis;
    gt_append(analysis->reason, sizeof analysis->reason, "the clip moves no node");
    finding->subject.loops = finding->subject.animation->looping == GAIT_LOOPING_YES;
    gait_delta still = GT_DELTA_ZERO;
    return keep(analysis, &(gt_keys){&finding->subject.from, &still, 1}, &analysis->path, error);
}

static gait_status analyze(gt_finding *finding, const gait_scene *scene, int animation,
                           const gait_extract_options *options, gait_error *error) {
    gt_subject *subject = &finding->subject;
    gait_analysis *analysis = finding->analysis;
    GT_TRY(gt_subject_init(subject, scene, animation, options, finding->scratch, error));
    GT_TRY(gt_poser_init(&finding->poser, finding->scratch, scene, subject->animation,
                         &subject->ground, error));
    double first, last;
    gt_animation_range(subject->animation, &first, &last);
    analysis->is_cut = subject->from > first || subject->to < last;
    analysis->stranger = GAIT_NONE;
    analysis->is_sparse = subject->is_sparse;
    analysis->ground = subject->ground;
    analysis->character = subject->character;
    analysis->height = subject->height;
    analysis->node_count = scene->node_count;
    analysis->starts_at_origin = gt_is_on(subject->options.center);
    analysis->summary =
        (gait_summary){.confidence = 1, .root_node = GAIT_NONE, .animation = animation};
    bool has_body = subject->hips != GAIT_NONE &&
                    (moves_a_node(subject->animation) || subject->animation->stored);
    GT_TRY(has_body ? analyze_body(finding, error) : analyze_nothing(finding, error));
    gt_analysis_summarise(analysis, subject);
    return GAIT_OK;
}

gait_status gait_analyze(const gait_scene *scene, int animation,
                         const gait_extract_options *options, const gait_allocator *allocator,
                         gait_analysis **analysis, gait_error *error) {
    if (!analysis) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no place for the analysis");
    *analysis = NULL;
    gt_arena arena = gt_arena_make(allocator), scratch = gt_arena_make(allocator);
    gait_analysis *made = GT_ARENA_NEW(&arena, gait_analysis, 1);
    if (!made) return GT_NO_MEMORY(error);
    made->arena = arena;
    gt_finding finding = {.analysis = made, .scratch = &scratch};
    gait_status status = analyze(&finding, scene, animation, options, error);
    gt_arena_free(&scratch);
    if (status == GAIT_OK)
        *analysis = made;
    else
        gait_analysis_destroy(made);
    return status;
}
