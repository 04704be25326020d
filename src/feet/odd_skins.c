/* Finds legs that a skin lacks, and control rigs that it includes. See odd_skins.h. */
#include "feet/odd_skins.h"

/* This many clips show which joints are animated. */
enum { CLIPS_SAMPLED = 4 };
/* A joint rotates if the cosine of half its angle falls below this: about 5 degrees. */
static const float STILL_COSINE = 0.999F;

/* Two legs have at least this many animated nodes. They hang below the skin's lowest joint by this
 * fraction of its height. */
enum { FEWEST_LEG_NODES = 4 };
static const double UNSKINNED_LEG_DROP = 0.3;

/* A joint's double is within this many character heights of it, and carries joints to within the
 * second of the floor and the third of the top. Only so many are tried. */
static const double DOUBLE_DISTANCE = 0.02;
static const double DOUBLE_FEET = 0.1;
static const double DOUBLE_HEAD = 0.25;
enum { MOST_DOUBLES = 8 };

static bool rotates_in_clips(const gait_scene *scene, int node) {
    for (int i = 0; i < gt_imin(scene->animation_count, CLIPS_SAMPLED); i++) {
        const gt_track *track =
            gt_animation_track(&scene->animations[i], node, GAIT_PROPERTY_ROTATION);
        for (int key = 1; track && key < track->count; key++) {
            const float *a = gt_track_value(track, 0);
            const float *b = gt_track_value(track, key);
            if (fabsf(a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]) < STILL_COSINE)
                return true;
        }
    }
    return false;
}

bool gt_add_unskinned_limbs(const gait_scene *scene, gt_body *body) {
    int holder = body->joint_count > 0 ? scene->nodes[body->joints[0]].parent : GAIT_NONE;
    if (!body->skinned || holder == GAIT_NONE) return false;
    double low = INFINITY;
    double high = -INFINITY;
    for (int i = 0; i < body->joint_count; i++) {
        low = gt_min(low, gt_poser_position(&body->standing, body->joints[i]).y);
        high = gt_max(high, gt_poser_position(&body->standing, body->joints[i]).y);
    }
    double knees = low - UNSKINNED_LEG_DROP * (high - low);
    if (!(gt_poser_position(&body->standing, holder).y > knees)) return false;
    int hanging = 0;
    for (int node = 0; node < scene->node_count && hanging < FEWEST_LEG_NODES; node++)
        hanging += gt_poser_position(&body->standing, node).y < knees &&
                   gt_scene_is_in_subtree(scene, node, holder) && rotates_in_clips(scene, node);
    if (hanging < FEWEST_LEG_NODES) return false;
    body->is_joint[holder] = true;
    for (int i = 0; i < scene->node_count; i++) {
        const gt_scene_node *node = &scene->nodes[scene->order[i]];
        if (node->parent != GAIT_NONE && body->is_joint[node->parent] && !node->holds)
            body->is_joint[scene->order[i]] = true;
    }
    return true;
}

/* Whether the joints under one reach from the feet to the head. */
static bool carries_whole_body(const gt_body *body, int hips) {
    const gt_figure *figure = &body->figure;
    double low = INFINITY;
    double high = -INFINITY;
    for (int i = 0; i < body->joint_count; i++) {
        if (!gt_figure_is_under(figure, body->joints[i], hips)) continue;
        low = gt_min(low, figure->nodes[body->joints[i]].position.y - figure->floor);
        high = gt_max(high, figure->nodes[body->joints[i]].position.y - figure->floor);
    }
    return low < DOUBLE_FEET * figure->height && high > (1 - DOUBLE_HEAD) * figure->height;
}

/* The fraction of the joints that hang below some hips, and that the clips rotate. */
static double animated_fraction(const gait_scene *scene, const gt_body *body, int hips) {
    double joints = 0;
    double animated = 0;
    for (int i = 0; i < body->joint_count; i++) {
        if (!gt_figure_is_under(&body->figure, body->joints[i], hips) ||
            body->figure.nodes[body->joints[i]].position.y > body->figure.nodes[hips].position.y)
            continue;
        joints++;
        animated += rotates_in_clips(scene, body->joints[i]);
    }
    return animated / joints;
}

void gt_prefer_animated_hips(const gait_scene *scene, gt_body *body) {
    gt_figure *figure = &body->figure;
    if (!body->skinned || figure->hips == GAIT_NONE) return;
    for (int i = 0, tried = 0; i < body->joint_count && tried < MOST_DOUBLES; i++) {
        int other = body->joints[i];
        if (gt_vec_distance(figure->nodes[other].position, figure->nodes[figure->hips].position) >
                DOUBLE_DISTANCE * figure->height ||
            gt_figure_is_under(figure, other, figure->hips) ||
            gt_figure_is_under(figure, figure->hips, other))
            continue;
        tried++;
        if (!carries_whole_body(body, other) ||
            !(animated_fraction(scene, body, other) > animated_fraction(scene, body, figure->hips)))
            continue;
        figure->hips = other;
        figure->top = other;
        for (int up = scene->nodes[other].parent; up != GAIT_NONE; up = scene->nodes[up].parent)
            if (body->is_joint[up]) figure->top = up;
    }
}
