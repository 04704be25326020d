#include "extract/subject.h"

#include "core/limits.h"
#include "extract/options.h"

gt_affine gt_ground_for(gt_vec up) {
    return gt_affine_rigid(gt_quat_between(up, (gt_vec){0, 1, 0}), (gt_vec){0, 0, 0});
}

/* A clip is sampled at the full rate for this many seconds, and one more for each key of its
 * densest track. A longer one has nothing to show between its keys, and gets as many samples. */
static const double SPARSE_SECONDS = 600;

static double useful_rate(const gt_subject *subject) {
    int keys = 0;
    for (int i = 0; i < subject->animation->track_count; i++)
        keys = gt_imax(keys, subject->animation->tracks[i].count);
    double rate = subject->options.samples_per_second, seconds = subject->to - subject->from;
    if (seconds <= SPARSE_SECONDS + keys) return rate;
    return rate * (SPARSE_SECONDS + keys) / seconds;
}

static double steps_of(const gt_subject *subject) {
    return ceil((subject->to - subject->from) * subject->options.samples_per_second - 0.01);
}

/* Both ends are rounded to floats, as keys will be put there. */
static gait_status choose_range(gt_subject *subject, gait_error *error) {
    const gait_extract_options *options = &subject->options;
    const gt_stored_motion *stored = subject->animation->stored;
    double first, last;
    gt_animation_range(subject->animation, &first, &last);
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
    subject->from = (float)gt_clamp(options->from, first, last);
    subject->to = (float)gt_clamp(options->to, first, last);
    if (steps_of(subject) >= GT_MAX_SAMPLES)
        return GT_FAIL(error, GAIT_ERROR_LIMIT,
                       "%g s at %g samples a second is past the limit of %d samples",
                       subject->to - subject->from, options->samples_per_second, GT_MAX_SAMPLES);
    double rate = useful_rate(subject);
    subject->is_sparse = rate < options->samples_per_second;
    subject->options.samples_per_second = rate;
    subject->sample_count =
        subject->to > subject->from ? gt_imax((int)steps_of(subject), 1) + 1 : 1;
    return GAIT_OK;
}

/* Sets `character` to the character node's place in the scene. */
static gait_status find_character(gt_subject *subject, gt_arena *arena, gait_error *error) {
    const gait_scene *scene = subject->scene;
    int node = subject->options.character_node, root = subject->options.root_node;
    subject->character = GT_AFFINE_IDENTITY;
    if (node == GAIT_NONE) return GAIT_OK;
    gt_poser poser;
    GT_TRY(gt_poser_init(&poser, arena, scene, subject->animation, NULL, error));
    const char *name = scene->nodes[node].name;
    if (poser.nodes[node].moves)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "the clip animates the character node \"%s\"; name one that stays still",
                       name);
    if (root != GAIT_AUTO && !gt_scene_is_under(scene, root, node))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "the root \"%s\" is not under the character node \"%s\"",
                       scene->nodes[root].name, name);
    subject->character = poser.nodes[node].world;
    if (!gt_affine_invert(&subject->character, &(gt_affine){0}))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the character node \"%s\" has no size", name);
    return GAIT_OK;
}

/* Leaves `options.up` as the up axis, of length 1, in the character's space. */
static void choose_ground(gt_subject *subject) {
    gt_affine to_character = GT_AFFINE_IDENTITY;
    gt_affine_invert(&subject->character, &to_character);
    gt_vec up = gt_vec_unit(gt_affine_vector(&subject->character, subject->options.up));
    if (subject->animation->stored) up = subject->animation->stored->up;
    subject->options.up = gt_vec_unit(gt_affine_vector(&to_character, up));
    subject->ground = gt_ground_for(up);
    subject->character = gt_affine_mul(&subject->ground, &subject->character);
}

static gait_status find_body(gt_subject *subject, gt_arena *arena, gait_error *error) {
    const gait_extract_options *options = &subject->options;
    gt_body *body = &subject->body;
    gt_poser moving;
    GT_TRY(
        gt_poser_init(&moving, arena, subject->scene, subject->animation, &subject->ground, error));
    int within = options->root_node != GAIT_AUTO ? options->root_node : options->character_node;
    GT_TRY(gt_body_find(subject->scene, &moving, within, &subject->ground, arena, body, error));
    if (options->height != GAIT_AUTO) {
        body->height =
            options->height * gt_vec_length(gt_affine_vector(&subject->character, options->up));
        body->size = body->height;
        body->figure.height = body->height;
        body->figure.size = body->height;
    }
    subject->height = body->height;
    subject->joints = body->joints;
    subject->joint_count = body->joint_count;
    subject->hips = body->hips;
    return GAIT_OK;
}

gait_status gt_subject_init(gt_subject *subject, const gait_scene *scene, int animation,
                            const gait_extract_options *options, gt_arena *arena,
                            gait_error *error) {
    GT_TRY(gt_scene_check_animation(scene, animation, error));
    *subject = (gt_subject){.scene = scene, .animation = &scene->animations[animation]};
    GT_TRY(gt_extract_options_read(scene, options, &subject->options, error));
    GT_TRY(choose_range(subject, error));
    GT_TRY(find_character(subject, arena, error));
    choose_ground(subject);
    return find_body(subject, arena, error);
}
