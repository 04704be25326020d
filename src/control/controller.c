/* Creates a controller, and describes its cast. */
#include "control/controller.h"

#include "core/checks.h"
#include "core/sized.h"

GT_NO_TAIL_PADDING(gait_controller_options, lock_feet);
GT_NO_TAIL_PADDING(gait_part, overruled);

static const gait_controller_options CONTROLLER_DEFAULTS = {.size = sizeof CONTROLLER_DEFAULTS,
                                                            .response = 0.3,
                                                            .turn_rate = GAIT_AUTO,
                                                            .gravity = 8,
                                                            .lock_feet = 1};

/* Two legs are broad if their feet are farther apart than this many character heights. */
static const double BROAD_STANCE = 1.2;
/* A long or broad body swings its feet through a wider circle, so it turns more slowly. */
static const double NARROW_TURN_RATE = 540 * GT_DEGREE;
static const double BROAD_TURN_RATE = 360 * GT_DEGREE;

void gait_controller_options_init(gait_controller_options *options, size_t size) {
    gt_sized_init(options, size, &CONTROLLER_DEFAULTS, sizeof CONTROLLER_DEFAULTS);
}

void gait_part_init(gait_part *part, size_t size) {
    gt_sized_init(part, size, &(gait_part){.role = GAIT_ROLE_NONE}, sizeof *part);
}

static gait_status read_controller_options(const gait_controller_options *options,
                                           gait_controller_options *chosen, gait_error *error) {
    *chosen = CONTROLLER_DEFAULTS;
    GT_TRY(gt_sized_read(chosen, sizeof *chosen, options, "gait_controller_options", error));
    GT_CHECK_FIELD(chosen, response, 0.02, 10, error);
    if (chosen->turn_rate != GAIT_AUTO) GT_CHECK_FIELD(chosen, turn_rate, 0.01, 1000, error);
    GT_CHECK_FIELD(chosen, gravity, 0.01, 1000, error);
    if ((unsigned)chosen->style > GAIT_STYLE_MATCHING)
        return GT_BAD_ARGUMENT(error, "%d is not a style", (int)chosen->style);
    if (chosen->database && chosen->database->plan)
        return GT_BAD_ARGUMENT(error, "a controller needs a finished database, or none");
    return GAIT_OK;
}

/* Finds the legs that some clips stand on. A character with none can still be steered. */
static gait_status find_controller_legs(gait_controller *controller, const gait_clip *const *clips,
                                        int count, gait_error *error) {
    gait_legs_destroy(controller->legs);
    controller->legs = NULL;
    gait_status status = gait_legs_create(controller->skeleton, clips, count, NULL,
                                          &controller->arena.allocator, &controller->legs, NULL);
    return status == GAIT_ERROR_MEMORY ? GT_NO_MEMORY(error) : GAIT_OK;
}

static bool legs_are_broad(const gait_legs *legs) {
    if (gait_legs_count(legs) != 2) return gait_legs_count(legs) > 2;
    return gt_vec_distance(legs->legs[0].footing, legs->legs[1].footing) >
           BROAD_STANCE * legs->skeleton->height;
}

static gait_status build_controller(gait_controller *controller, const gait_pack *pack,
                                    gait_error *error) {
    int count = gait_pack_clip_count(pack);
    const gait_clip **clips =
        GT_ARENA_NEW(&controller->arena, const gait_clip *, 1 + GT_MAX_CAST_CYCLES + count);
    if (!clips) return GT_NO_MEMORY(error);
    for (int i = 0; i < count; i++)
        clips[i] = gait_pack_clip(pack, i);
    GT_TRY(find_controller_legs(controller, clips, count, error));
    gt_cast *cast = &controller->cast;
    GT_TRY(gt_cast_pack(&controller->arena, pack, controller->options.database, controller->legs,
                        cast, error));
    /* Clips that were left out may crawl on their hands, or bend a knee the wrong way. */
    for (int i = 0; i < cast->count; i++)
        clips[i] = cast->parts[i].clip;
    GT_TRY(find_controller_legs(controller, clips, cast->count, error));
    controller->is_broad = legs_are_broad(controller->legs);
    if (controller->options.turn_rate == GAIT_AUTO)
        controller->options.turn_rate = controller->is_broad ? BROAD_TURN_RATE : NARROW_TURN_RATE;
    GT_TRY(gt_repertoire_build(controller, error));

    int node;
    GT_TRY(gait_graph_create(NULL, &controller->arena.allocator, &controller->graph, error));
    GT_TRY(gait_graph_add_controller(controller->graph, controller, &node, error));
    return gait_graph_finish(controller->graph, node, error);
}

gait_status gait_controller_create(const gait_pack *pack, const gait_controller_options *options,
                                   const gait_allocator *allocator, gait_controller **controller,
                                   gait_error *error) {
    if (controller) *controller = NULL;
    if (!pack || !controller)
        return GT_BAD_ARGUMENT(error, "no pack, or no output pointer for the controller");
    gait_controller_options chosen;
    GT_TRY(read_controller_options(options, &chosen, error));
    gt_arena arena = gt_arena_make(allocator);
    gait_controller *made = GT_ARENA_NEW(&arena, gait_controller, 1);
    if (!made) return GT_NO_MEMORY(error);
    made->arena = arena;
    made->options = chosen;
    made->skeleton = gait_pack_skeleton(pack);
    gait_status status = build_controller(made, pack, error);
    if (status == GAIT_OK)
        *controller = made;
    else
        gait_controller_destroy(made);
    return status;
}

void gait_controller_destroy(gait_controller *controller) {
    if (!controller) return;
    gait_graph_destroy(controller->graph);
    gait_database_destroy(controller->own_database);
    gait_legs_destroy(controller->legs);
    gt_arena_free(&controller->arena);
}

const gait_graph *gait_controller_graph(const gait_controller *controller) {
    return controller ? controller->graph : NULL;
}

double gait_controller_walk_speed(const gait_controller *controller) {
    return controller ? gt_controller_walk_speed(controller) : 0;
}

double gait_controller_run_speed(const gait_controller *controller) {
    return controller ? gt_controller_run_speed(controller) : 0;
}

int gait_controller_part_count(const gait_controller *controller) {
    return controller ? controller->cast.count : 0;
}

bool gait_controller_part(const gait_controller *controller, int index, gait_part *part) {
    if (!part || !gt_is_index(index, gait_controller_part_count(controller))) return false;
    gt_sized_write(part, &controller->cast.parts[index], sizeof *part);
    return true;
}
