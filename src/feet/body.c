/* Decides which of a scene's nodes are the character, and in which pose it stands. */
#include "feet/body.h"

#include "feet/bind_pose.h"
#include "feet/odd_skins.h"

#include <string.h>

/* A rig without a skin consists of the nodes that its clips animate. This many clips show all of
 * them. Looking at every clip for every clip would take quadratic time. */
enum { CLIPS_SURVEYED = 16 };

/* The fewest joints of a skeleton: hips, a head, and two legs of two joints. */
enum { SMALLEST_SKELETON = 6 };

/* A joint that moves counts as this many that are only keyed: enough for a child beside a giant,
 * and not for a pair of eyes beside a still body. */
enum { MOVING_JOINT = 4 };

static bool has_any_track(const gt_posed_node *node) {
    return node->tracks[GAIT_PROPERTY_TRANSLATION] || node->tracks[GAIT_PROPERTY_ROTATION] ||
           node->tracks[GAIT_PROPERTY_SCALE];
}

/* Marks all descendants of the marked nodes. */
static void mark_descendants(const gait_scene *scene, bool *marks) {
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        if (parent != GAIT_NONE && marks[parent]) marks[node] = true;
    }
}

static void mark_surveyed_clips(const gait_scene *scene, bool *marks) {
    for (int i = 0; i < gt_imin(scene->animation_count, CLIPS_SURVEYED); i++) {
        const gt_animation *animation = &scene->animations[i];
        for (int j = 0; j < animation->track_count; j++)
            if (animation->tracks[j].node != GAIT_NONE) marks[animation->tracks[j].node] = true;
    }
}

/* Unmarks what is outside the scope, unless that would leave nothing. */
static void narrow_to_scope(const gait_scene *scene, const bool *scope, bool *marks) {
    bool any = false;
    for (int node = 0; node < scene->node_count; node++)
        any |= marks[node] && scope[node];
    for (int node = 0; any && node < scene->node_count; node++)
        marks[node] &= scope[node];
}

static int count_marked(const gt_skin *skin, const bool *marks) {
    int count = 0;
    for (int i = 0; i < skin->count; i++)
        count += marks[skin->joints[i]];
    return count;
}

static void mark_skin(const gt_skin *skin, bool *marks) {
    for (int i = 0; i < skin->count; i++)
        marks[skin->joints[i]] = true;
}

/* Scores a skin as the clip's main character. Exporters write keys for every character in every
 * clip, so a joint that really moves counts for more. */
static int score_skin(const gt_skin *skin, const gt_poser *moving, const bool *moved) {
    int weight = 0;
    for (int i = 0; i < skin->count; i++)
        if (moved[skin->joints[i]])
            weight += moving && moving->nodes[skin->joints[i]].moves ? MOVING_JOINT : 1;
    return weight;
}

/* Marks the skin with the best score, and the skins that share a joint with it, such as clothes.
 * Returns the number of joints. */
static int mark_main_skins(const gait_scene *scene, const gt_poser *moving, const bool *moved,
                           bool *is_joint) {
    int main_skin = GAIT_NONE;
    int most = 0;
    int count = 0;
    for (int i = 0; i < scene->skin_count; i++) {
        int moved_joints = score_skin(&scene->skins[i], moving, moved);
        if (moved_joints > most) main_skin = i;
        most = gt_imax(most, moved_joints);
    }
    if (main_skin == GAIT_NONE) return 0;
    mark_skin(&scene->skins[main_skin], is_joint);
    for (int i = 0; i < scene->skin_count; i++)
        if (count_marked(&scene->skins[i], is_joint) > 0) mark_skin(&scene->skins[i], is_joint);
    for (int node = 0; node < scene->node_count; node++)
        count += is_joint[node];
    return count;
}

/* Whether most animated nodes are in no skin, and carry meshes of their own, as in a robot of rigid
 * parts whose hands alone are skinned. An animator's controls carry none. */
static bool skin_is_a_detail(const gait_scene *scene, const bool *keyed, int skinned_joints,
                             bool *in_skin) {
    memset(in_skin, 0, (size_t)scene->node_count);
    for (int i = 0; i < scene->skin_count; i++)
        mark_skin(&scene->skins[i], in_skin);
    int unskinned = 0;
    int rigid_parts = 0;
    for (int node = 0; node < scene->node_count; node++) {
        unskinned += keyed[node] && !in_skin[node];
        rigid_parts += scene->nodes[node].holds;
    }
    return unskinned > 2 * skinned_joints &&
           (rigid_parts >= SMALLEST_SKELETON || skinned_joints < 2 * SMALLEST_SKELETON);
}

typedef struct joint_tree {
    int joints;
    bool varies;
} joint_tree;

static int top_joint(const gait_scene *scene, const bool *is_joint, int node) {
    while (scene->nodes[node].parent != GAIT_NONE && is_joint[scene->nodes[node].parent])
        node = scene->nodes[node].parent;
    return node;
}

static void mark_varying(const gait_scene *scene, const gt_poser *moving, const int *tops,
                         joint_tree *trees) {
    for (int i = 0; i < gt_imin(scene->animation_count, CLIPS_SURVEYED); i++)
        for (int j = 0; j < scene->animations[i].track_count; j++) {
            const gt_track *track = &scene->animations[i].tracks[j];
            if (track->node != GAIT_NONE && !trees[tops[track->node]].varies)
                trees[tops[track->node]].varies = gt_track_varies(track);
        }
    for (int node = 0; moving && node < scene->node_count; node++)
        trees[tops[node]].varies |= moving->nodes[node].moves;
}

/* Whether a node's position changes along more than one axis. */
static bool moves_about(const gt_poser *moving, int node) {
    const gt_track *track = moving ? moving->nodes[node].tracks[GAIT_PROPERTY_TRANSLATION] : NULL;
    int axes = 0;
    for (int axis = 0; track && axis < 3; axis++) {
        bool changes = false;
        for (int key = 1; key < track->count && !changes; key++)
            changes = gt_track_value(track, key)[axis] != gt_track_value(track, 0)[axis];
        axes += changes;
    }
    return axes > 1;
}

/* Exporters write keys for everything in a scene. Next to a skeleton, a camera, a light or a
 * loose node whose keys never change is scenery. So is a loose node that only stores a value:
 * VRM animations keep an expression's weight in one node's X, and the gaze in another's
 * rotation. */
static gait_status leave_out_scenery(const gait_scene *scene, const gt_poser *moving,
                                     gt_arena *arena, bool *is_joint, gait_error *error) {
    int *tops = GT_ARENA_NEW(arena, int, scene->node_count);
    int largest = 0;
    int armature = GAIT_NONE;
    joint_tree *trees = GT_ARENA_NEW(arena, joint_tree, scene->node_count);
    if (!tops || !trees) return GT_NO_MEMORY(error);
    for (int node = 0; node < scene->node_count; node++) {
        tops[node] = top_joint(scene, is_joint, node);
        trees[tops[node]].joints += is_joint[node];
        if (trees[tops[node]].joints > largest) armature = scene->nodes[tops[node]].parent;
        largest = gt_imax(largest, trees[tops[node]].joints);
    }
    if (largest < SMALLEST_SKELETON) return GAIT_OK;
    mark_varying(scene, moving, tops, trees);
    for (int node = 0; node < scene->node_count; node++) {
        const joint_tree *own = &trees[tops[node]];
        if (own->joints != 1 || !is_joint[node]) continue;
        int parent = scene->nodes[node].parent;
        bool is_in_armature = parent != GAIT_NONE && parent == armature;
        bool is_dial = !is_in_armature && !moves_about(moving, node);
        if (!own->varies || scene->nodes[node].holds || is_dial) is_joint[node] = false;
    }
    return GAIT_OK;
}

static void list_body_joints(const gait_scene *scene, gt_body *body) {
    body->joint_count = 0;
    for (int i = 0; i < scene->node_count; i++)
        if (body->is_joint[scene->order[i]]) body->joints[body->joint_count++] = scene->order[i];
}

static gait_status find_body_joints(const gait_scene *scene, const gt_poser *moving, int within,
                                    gt_arena *arena, gt_body *body, gait_error *error) {
    size_t count = (size_t)scene->node_count;
    bool *keyed = GT_ARENA_NEW(arena, bool, 4 * count);
    body->is_joint = GT_ARENA_NEW(arena, bool, count);
    body->joints = GT_ARENA_NEW(arena, int, count);
    if (!keyed || !body->is_joint || !body->joints) return GT_NO_MEMORY(error);
    bool *moved = keyed + count;
    bool *scope = moved + count;
    bool *scratch = scope + count;
    if (within != GAIT_NONE) scope[within] = true;
    mark_descendants(scene, scope);
    for (size_t node = 0; node < count; node++) {
        keyed[node] = moving && has_any_track(&moving->nodes[node]);
        moved[node] = !moving || keyed[node];
    }
    mark_descendants(scene, moved);
    narrow_to_scope(scene, scope, moved);

    int skinned_joints = mark_main_skins(scene, moving, moved, body->is_joint);
    body->skinned = skinned_joints > 0 && !skin_is_a_detail(scene, keyed, skinned_joints, scratch);
    if (!body->skinned) {
        memcpy(body->is_joint, scene->animation_count > 0 ? keyed : moved, count);
        mark_surveyed_clips(scene, body->is_joint);
        mark_descendants(scene, body->is_joint);
        narrow_to_scope(scene, scope, body->is_joint);
        GT_TRY(leave_out_scenery(scene, moving, arena, body->is_joint, error));
    }
    list_body_joints(scene, body);
    return GAIT_OK;
}

/* Where the rest pose is in doubt, the first frames of this many clips are measured. */
enum { CLIPS_MEASURED = 4 };

/* Puts the body's figure in a pose, and returns its extent there. */
static gt_vec pose_body_figure(gt_body *body, const gt_poser *pose) {
    for (int node = 0; node < body->figure.node_count; node++)
        body->figure.nodes[node].position = gt_poser_position(pose, node);
    return gt_figure_extent(&body->figure);
}

/* The extent of a clip's first frame. Where the clip moves most joints, those that it leaves behind
 * do not count: a body that starts on a ledge is no taller for the root bone on the floor. */
static gt_vec extent_in_clip(gt_body *body, const gt_poser *pose) {
    gt_vec whole = pose_body_figure(body, pose);
    int moving = 0;
    gt_vec inside = {0, 0, 0};
    for (int i = 0; i < body->joint_count; i++) {
        if (!pose->nodes[body->joints[i]].moves) continue;
        moving++;
        inside = gt_poser_position(pose, body->joints[i]);
    }
    if (2 * moving <= body->joint_count) return whole;
    for (int node = 0; node < body->figure.node_count; node++)
        if (!pose->nodes[node].moves) body->figure.nodes[node].position = inside;
    return gt_figure_extent(&body->figure);
}

/* The heights of joints in two standing poses correlate by more than this. */
static const double LEAST_HEIGHT_CORRELATION = 0.5;

/* In some capture files every bone points one way at rest. That heap may be tall enough to pass for
 * a body, but a clip's pose is taller still, and has other joints on top. */
static bool rest_is_a_heap(const gt_body *body, gt_vec rest, const gt_poser *pose, gt_vec posed) {
    if (posed.y <= rest.y) return false;
    double sums[2] = {0, 0};
    double squares[2] = {0, 0};
    double products = 0;
    for (int i = 0; i < body->joint_count; i++) {
        double heights[2] = {gt_poser_position(&body->standing, body->joints[i]).y,
                             gt_poser_position(pose, body->joints[i]).y};
        for (int which = 0; which < 2; which++) {
            sums[which] += heights[which];
            squares[which] += heights[which] * heights[which];
        }
        products += heights[0] * heights[1];
    }
    double count = body->joint_count;
    double spread =
        (count * squares[0] - sums[0] * sums[0]) * (count * squares[1] - sums[1] * sums[1]);
    return count >= SMALLEST_SKELETON && spread > 0 && gt_extent_is_upright(posed) &&
           count * products - sums[0] * sums[1] < LEAST_HEIGHT_CORRELATION * sqrt(spread);
}

/* Chooses the rest pose, or the tallest first frame if the rest pose is unlike the clips. */
static gait_status choose_standing_pose(const gait_scene *scene, const gt_poser *moving,
                                        const gt_affine *ground, gt_arena *arena, gt_body *body,
                                        gait_error *error) {
    if (body->skinned) GT_TRY(gt_stand_as_bound(&body->standing, body->is_joint, arena, error));
    body->stands_at_rest = true;
    gt_vec rest = pose_body_figure(body, &body->standing);
    if (moving && gt_extent_is_upright(rest)) {
        gt_vec posed = extent_in_clip(body, moving);
        if (gt_extent_stands_like(rest, posed) && !rest_is_a_heap(body, rest, moving, posed))
            return GAIT_OK;
    }

    gt_poser tallest = body->standing;
    gt_vec largest = {0, 0, 0};
    for (int i = 0; i < gt_imin(scene->animation_count, CLIPS_MEASURED); i++) {
        gt_poser pose;
        GT_TRY(gt_poser_init(&pose, arena, scene, &scene->animations[i], ground, error));
        gt_vec extent = extent_in_clip(body, &pose);
        if (extent.y <= largest.y) continue;
        largest = extent;
        tallest = pose;
    }
    body->stands_at_rest =
        gt_extent_stands_like(rest, largest) && !rest_is_a_heap(body, rest, &tallest, largest);
    if (!body->stands_at_rest) body->standing = tallest;
    return GAIT_OK;
}

/* The height of the body's unskinned meshes. It serves for a body of one joint, such as a prop. */
static double rigid_mesh_height(const gait_scene *scene, const gt_body *body) {
    double low = INFINITY;
    double high = -INFINITY;
    for (int i = 0; i < scene->mesh_count; i++) {
        const gt_mesh *mesh = &scene->meshes[i];
        if (mesh->skin != GAIT_NONE || !body->is_joint[mesh->node]) continue;
        const gt_affine *world = &body->standing.nodes[mesh->node].world;
        for (int vertex = 0; vertex < mesh->count; vertex++) {
            double y = gt_affine_point(world, gt_vec_from(mesh->positions[vertex])).y;
            low = gt_min(low, y);
            high = gt_max(high, y);
        }
    }
    return high - low;
}

/* Of several loose objects, the one that the clip moves is the body. */
static void prefer_what_moves(const gt_poser *moving, gt_body *body) {
    if (!moving || body->skinned || body->figure.top == GAIT_NONE) return;
    int first = GAIT_NONE;
    for (int i = 0; i < body->joint_count; i++) {
        int joint = body->joints[i];
        if (!moving->nodes[joint].moves) continue;
        if (gt_figure_is_under(&body->figure, joint, body->figure.top)) return;
        if (first == GAIT_NONE) first = joint;
    }
    if (first == GAIT_NONE) return;
    body->figure.top = first;
    body->figure.hips = first;
}

gait_status gt_body_find(const gait_scene *scene, const gt_poser *moving, int within,
                         const gt_affine *ground, gt_arena *arena, gt_body *body,
                         gait_error *error) {
    *body = (gt_body){0};
    GT_TRY(find_body_joints(scene, moving, within, arena, body, error));
    GT_TRY(gt_poser_init(&body->standing, arena, scene, NULL, ground, error));
    if (gt_add_unskinned_limbs(scene, body)) {
        body->skinned = false;
        list_body_joints(scene, body);
    }
    gt_figure_node *nodes = GT_ARENA_NEW(arena, gt_figure_node, scene->node_count);
    if (!nodes) return GT_NO_MEMORY(error);
    for (int i = 0; i < scene->node_count; i++)
        nodes[i] = (gt_figure_node){
            .named_as_leaf = scene->nodes[i].name && strstr(scene->nodes[i].name, "_end"),
            .parent = scene->nodes[i].parent,
            .is_joint = body->is_joint[i],
            .translates = moving && moving->nodes[i].varies[GAIT_PROPERTY_TRANSLATION]};
    body->figure =
        (gt_figure){.nodes = nodes, .order = scene->order, .node_count = scene->node_count};

    GT_TRY(choose_standing_pose(scene, moving, ground, arena, body, error));
    bool is_point = !(gt_vec_length(pose_body_figure(body, &body->standing)) > 0);
    double point_height = is_point ? rigid_mesh_height(scene, body) : 0;
    GT_TRY(gt_figure_describe(&body->figure, point_height, arena, error));
    gt_prefer_animated_hips(scene, body);
    prefer_what_moves(moving, body);
    body->top = body->figure.top;
    body->hips = body->figure.hips;
    body->height = body->figure.height;
    body->size = body->figure.size;
    return GAIT_OK;
}
