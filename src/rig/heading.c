/* Reads a heading from a figure's toes and hips. See heading.h. */
#include "rig/heading.h"

/* Some rigs start a leg with a helper joint that is nearer than this to the hips, in character
 * heights. */
static const double SOCKET_OFFSET = 0.02;

/* The axes of the hips show a heading only if their +Y is within this angle of up. */
static const double UPRIGHT_HIPS_TILT = 10 * GT_DEGREE;

double gt_standing_heading(const gt_figure *figure, const gt_affine *hips) {
    double yaw;
    if (gt_figure_facing(figure, &yaw)) return yaw;
    bool is_upright = gt_vec_unit(hips->y).y > gt_sin_cos(UPRIGHT_HIPS_TILT).cos;
    return is_upright ? gt_atan2(hips->z.x, hips->z.z) : 0;
}

bool gt_figure_stands_on(const gt_figure *figure, const gt_contact *feet, int count) {
    for (int i = 0; i < count; i++)
        if (figure->nodes[feet[i].node].position.y > figure->nodes[figure->hips].position.y)
            return false;
    return true;
}

/* The highest joint of a foot's leg that is clear of the node where the two legs fork. */
static int hip_socket(const gt_figure *figure, int foot, int other_foot) {
    const gt_figure_node *nodes = figure->nodes;
    int fork = foot;
    int socket = foot;
    while (fork != GAIT_NONE && !gt_figure_is_under(figure, other_foot, fork))
        fork = nodes[fork].parent;
    for (int node = foot; fork != GAIT_NONE && node != fork; node = nodes[node].parent)
        if (gt_vec_distance(nodes[node].position, nodes[fork].position) >
            SOCKET_OFFSET * figure->height)
            socket = node;
    return socket;
}

gt_biped_heading gt_biped_heading_begin(const gt_figure *figure, int foot, int other_foot) {
    return (gt_biped_heading){
        .figure = figure,
        .feet = {foot, other_foot},
        .sockets = {hip_socket(figure, foot, other_foot), hip_socket(figure, other_foot, foot)}};
}

static gt_vec offset_in_pose(gt_figure_pose pose, int from, int to) {
    return gt_vec_sub(pose.position(pose.context, to), pose.position(pose.context, from));
}

/* The direction in which the feet point in a pose, or zero if that is unclear. */
static gt_vec biped_toes_direction(const gt_biped_heading *heading, gt_figure_pose pose) {
    const gt_figure *figure = heading->figure;
    gt_toe_sum sum = {0};
    for (int i = 0; i < figure->node_count; i++) {
        int joint = figure->order[i];
        int parent = figure->nodes[joint].parent;
        if (figure->nodes[joint].is_joint &&
            (gt_figure_is_under(figure, parent, heading->feet[0]) ||
             gt_figure_is_under(figure, parent, heading->feet[1])))
            gt_toe_sum_add(&sum, offset_in_pose(pose, parent, joint));
    }
    return gt_toe_sum_direction(&sum, figure->height);
}

void gt_biped_heading_add(gt_biped_heading *heading, gt_figure_pose pose, double yaw) {
    gt_sincos rotation = gt_sin_cos(yaw);
    gt_vec toes = biped_toes_direction(heading, pose);
    gt_vec across = offset_in_pose(pose, heading->sockets[1], heading->sockets[0]);
    heading->toes = gt_vec_add(heading->toes, gt_vec_rotate_yaw(toes, rotation));
    heading->across = gt_vec_add(heading->across, gt_vec_rotate_yaw(across, rotation));
}

double gt_biped_heading_yaw(const gt_biped_heading *heading, double fallback) {
    gt_vec ahead = {-heading->across.z, 0, heading->across.x};
    double agreement = gt_vec_dot(ahead, heading->toes);
    return agreement == 0 ? fallback : gt_atan2(ahead.x * agreement, ahead.z * agreement);
}
