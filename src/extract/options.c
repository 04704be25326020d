#include "extract/options.h"

#include "core/sized.h"

GT_NO_TAIL_PADDING(gait_extract_options, center);

static const gait_extract_options DEFAULTS = {.from = -INFINITY,
                                              .to = INFINITY,
                                              .up = {0, 1, 0},
                                              .height = GAIT_AUTO,
                                              .snap = GAIT_AUTO,
                                              .min_travel = 0.1,
                                              .min_turn = 10 * GT_DEGREE,
                                              .samples_per_second = 60,
                                              .smoothing = GAIT_AUTO,
                                              .root_node = GAIT_AUTO,
                                              .character_node = GAIT_NONE,
                                              .source = GAIT_SOURCE_AUTO,
                                              .rotation = GAIT_TURNING_AUTO,
                                              .lateral = GAIT_AUTO,
                                              .vertical = GAIT_AUTO,
                                              .center = GAIT_AUTO};

void gait_extract_options_init(gait_extract_options *options, size_t size) {
    gt_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static bool is_amount(double value) {
    return value >= 0 && isfinite(value);
}

static bool is_positive(double value) {
    return value > 0 && isfinite(value);
}

static const char *fault_in(const gait_extract_options *options) {
    if (!(options->from <= options->to)) return "the range must not end before it starts";
    if (!is_positive(gt_vec_length(options->up))) return "the up axis must have a length";
    if (options->height != GAIT_AUTO && !is_positive(options->height))
        return "the character's height must be above 0";
    if (options->snap != GAIT_AUTO && !is_amount(options->snap))
        return "the snap angle must be 0 or more";
    if (!is_amount(options->min_travel)) return "the least travel must be 0 or more";
    if (!is_amount(options->min_turn)) return "the least turn must be 0 or more";
    if (!is_positive(options->samples_per_second)) return "samples per second must be above 0";
    if (options->smoothing != GAIT_AUTO && !(options->smoothing >= 0 && options->smoothing <= 1))
        return "smoothing must be from 0 to 1";
    if (options->source < GAIT_SOURCE_ROOT || options->source > GAIT_SOURCE_AUTO)
        return "the source must be auto, root or contacts";
    if ((unsigned)options->rotation > GAIT_TURNING_CONTACTS)
        return "the rotation must be auto, off, root or contacts";
    if (options->contact_count < 0 || (options->contact_count > 0 && !options->contact_nodes))
        return "contact_count must be the number of contact_nodes";
    return NULL;
}

gait_status gt_extract_options_read(const gait_scene *scene, const gait_extract_options *given,
                                    gait_extract_options *options, gait_error *error) {
    gait_extract_options_init(options, sizeof *options);
    GT_TRY(gt_sized_read(options, sizeof *options, given, "gait_extract_options", error));
    const char *fault = fault_in(options);
    if (fault) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%s", fault);
    if (options->root_node != GAIT_AUTO)
        GT_TRY(gt_scene_check_node(scene, options->root_node, "the root", error));
    if (options->character_node != GAIT_NONE)
        GT_TRY(gt_scene_check_node(scene, options->character_node, "the character", error));
    for (int i = 0; i < options->contact_count; i++)
        GT_TRY(gt_scene_check_node(scene, options->contact_nodes[i], "a contact", error));
    return GAIT_OK;
}
