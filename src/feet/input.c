/* Checks the options of an analysis, and resolves them into its range, spaces and body. */
#include "feet/input.h"

#include "core/limits.h"
#include "core/sized.h"

GT_NO_TAIL_PADDING(gait_extract_options, center);

static const gait_extract_options EXTRACT_DEFAULTS = {.from = -INFINITY,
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
    gt_sized_init(options, size, &EXTRACT_DEFAULTS, sizeof EXTRACT_DEFAULTS);
}

static bool is_finite_amount(double value) {
    return value >= 0 && isfinite(value);
}

static bool is_finite_positive(double value) {
    return value > 0 && isfinite(value);
}

static const char *extract_options_fault(const gait_extract_options *options) {
    if (!(options->from <= options->to)) return "the range must not end before it starts";
    if (!is_finite_positive(gt_vec_length(options->up))) return "the up axis must have a length";
    if (options->height != GAIT_AUTO && !is_finite_positive(options->height))
        return "the character's height must be above 0";
    if (options->snap != GAIT_AUTO && !is_finite_amount(options->snap))
        return "the snap angle must be 0 or more";
    if (!is_finite_amount(options->min_travel)) return "the least travel must be 0 or more";
    if (!is_finite_amount(options->min_turn)) return "the least turn must be 0 or more";
    if (!is_finite_positive(options->samples_per_second))
        return "samples per second must be above 0";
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
    const char *fault = extract_options_fault(options);
    if (fault) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%s", fault);
    if (options->root_node != GAIT_AUTO)
        GT_TRY(gt_scene_check_node(scene, options->root_node, "the root", error));
    if (options->character_node != GAIT_NONE)
        GT_TRY(gt_scene_check_node(scene, options->character_node, "the character", error));
    for (int i = 0; i < options->contact_count; i++)
        GT_TRY(gt_scene_check_node(scene, options->contact_nodes[i], "a contact", error));
    return GAIT_OK;
}

gt_affine gt_ground_for(gt_vec up) {
    return gt_affine_rigid(gt_quat_between(up, (gt_vec){0, 1, 0}), (gt_vec){0, 0, 0});
}

/* A clip is sampled at the full rate for this many seconds, plus one for each key of its densest
 * track. A longer clip has nothing to show between its keys, and gets only that many samples. */
static const double SPARSE_SECONDS = 600;

static double useful_rate(const gt_analysis_input *input) {
    int keys = 0;
    for (int i = 0; i < input->animation->track_count; i++)
        keys = gt_imax(keys, input->animation->tracks[i].count);
    double rate = input->options.samples_per_second;
    double seconds = input->to - input->from;
    if (seconds <= SPARSE_SECONDS + keys) return rate;
    return rate * (SPARSE_SECONDS + keys) / seconds;
}

static double steps_in_range(const gt_analysis_input *input) {
    return ceil((input->to - input->from) * input->options.samples_per_second - 0.01);
}

/* Sets the range and the number of samples. Both ends are rounded to floats, because keys will
 * be put there. */
static gait_status choose_input_range(gt_analysis_input *input, gait_error *error) {
    const gait_extract_options *options = &input->options;
    const gt_stored_motion *stored = input->animation->stored;
    double first, last;
    gt_animation_range(input->animation, &first, &last);
    if (stored && first == last) {
        first = (float)stored->motion.times[0];
        last = (float)stored->motion.times[stored->motion.count - 1];
    }
    bool misses = options->from >= last || options->to <= first;
    bool is_one_pose =
        options->from == options->to && options->from >= first && options->to <= last;
    if (first < last ? misses && !is_one_pose : options->from > last || options->to < first)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "the range lies outside the clip, which runs from %g to %g s", first, last);
    input->from = (float)gt_clamp(options->from, first, last);
    input->to = (float)gt_clamp(options->to, first, last);
    if (steps_in_range(input) >= GT_MAX_SAMPLES)
        return GT_FAIL(error, GAIT_ERROR_LIMIT,
                       "%g s at %g samples a second is past the limit of %d samples",
                       input->to - input->from, options->samples_per_second, GT_MAX_SAMPLES);
    double rate = useful_rate(input);
    input->is_sparse = rate < options->samples_per_second;
    input->options.samples_per_second = rate;
    input->sample_count = input->to > input->from ? gt_imax((int)steps_in_range(input), 1) + 1 : 1;
    return GAIT_OK;
}

/* Sets `character` to the character node's transform in the scene. */
static gait_status find_character_space(gt_analysis_input *input, gt_arena *arena,
                                        gait_error *error) {
    const gait_scene *scene = input->scene;
    int node = input->options.character_node;
    int root = input->options.root_node;
    input->character = GT_AFFINE_IDENTITY;
    if (node == GAIT_NONE) return GAIT_OK;
    gt_poser poser;
    GT_TRY(gt_poser_init(&poser, arena, scene, input->animation, NULL, error));
    const char *name = scene->nodes[node].name;
    if (poser.nodes[node].moves)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "the clip animates the character node \"%s\"; name one that stays still",
                       name);
    if (root != GAIT_AUTO && !gt_scene_is_in_subtree(scene, root, node))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "the root \"%s\" is not under the character node \"%s\"",
                       scene->nodes[root].name, name);
    input->character = poser.nodes[node].world;
    if (!gt_affine_invert(&input->character, &(gt_affine){0}))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the character node \"%s\" has no size", name);
    return GAIT_OK;
}

/* Sets `ground`, and leaves `options.up` as the unit up axis in the character's space. */
static void choose_ground(gt_analysis_input *input) {
    gt_affine to_character = GT_AFFINE_IDENTITY;
    gt_affine_invert(&input->character, &to_character);
    gt_vec up = gt_vec_unit(gt_affine_vector(&input->character, input->options.up));
    if (input->animation->stored) up = input->animation->stored->up;
    input->options.up = gt_vec_unit(gt_affine_vector(&to_character, up));
    input->ground = gt_ground_for(up);
    input->character = gt_affine_mul(&input->ground, &input->character);
}

static gait_status find_input_body(gt_analysis_input *input, gt_arena *arena, gait_error *error) {
    const gait_extract_options *options = &input->options;
    gt_body *body = &input->body;
    gt_poser moving;
    GT_TRY(gt_poser_init(&moving, arena, input->scene, input->animation, &input->ground, error));
    int within = options->root_node != GAIT_AUTO ? options->root_node : options->character_node;
    GT_TRY(gt_body_find(input->scene, &moving, within, &input->ground, arena, body, error));
    if (options->height != GAIT_AUTO) {
        body->height =
            options->height * gt_vec_length(gt_affine_vector(&input->character, options->up));
        body->size = body->height;
        body->figure.height = body->height;
        body->figure.size = body->height;
    }
    input->height = body->height;
    input->joints = body->joints;
    input->joint_count = body->joint_count;
    input->hips = body->hips;
    return GAIT_OK;
}

gait_status gt_analysis_input_init(gt_analysis_input *input, const gait_scene *scene, int animation,
                                   const gait_extract_options *options, gt_arena *arena,
                                   gait_error *error) {
    GT_TRY(gt_scene_check_animation(scene, animation, error));
    *input = (gt_analysis_input){.scene = scene, .animation = &scene->animations[animation]};
    GT_TRY(gt_extract_options_read(scene, options, &input->options, error));
    GT_TRY(choose_input_range(input, error));
    GT_TRY(find_character_space(input, arena, error));
    choose_ground(input);
    return find_input_body(input, arena, error);
}
