/* Samples the levels of the trunk on a grid of times, and chooses which is the root. */
#include "extract/trunk.h"

#include "core/limits.h"
#include "feet/trace.h"

/* How closely a motion follows its root between the source's keys, in character heights. */
static const double GRID_TOLERANCE = 1e-4;
/* The same for yaw, in radians. What the motion misses stays in the pose, so nothing is lost. */
static const double GRID_YAW_TOLERANCE = 1e-3;

/* A gap may be longer than a sample by this fraction before it is split, because key times are
 * rounded. */
static const double GRID_GAP_SLACK = 0.05;

typedef struct time_list {
    double *at;
    int count;
} time_list;

/* Merges in those of the ascending times `more` that lie inside the list's span and are not in
 * it yet. */
static gait_status merge_times(time_list *list, const double *more, int count, gt_arena *arena,
                               gait_error *error) {
    if (count > GT_MAX_KEYS - list->count)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "the root has more keys than the limit of %d",
                       GT_MAX_KEYS);
    time_list both = {GT_ARENA_NEW(arena, double, list->count + count), 0};
    if (!both.at) return GT_NO_MEMORY(error);
    for (int i = 0, j = 0; i < list->count; i++) {
        for (; j < count && more[j] < list->at[i]; j++)
            if (both.count > 0 && more[j] > both.at[both.count - 1])
                both.at[both.count++] = more[j];
        both.at[both.count++] = list->at[i];
    }
    *list = both;
    return GAIT_OK;
}

static gait_status merge_track_times(time_list *list, const gt_track *track, gt_arena *arena,
                                     gait_error *error) {
    time_list own = {GT_ARENA_NEW(arena, double, 2 * (size_t)track->count), 0};
    if (!own.at) return GT_NO_MEMORY(error);
    for (int i = 0; i < track->count; i++) {
        bool repeats = i + 1 < track->count && track->times[i + 1] == track->times[i];
        if (repeats || track->interpolation == GAIT_INTERPOLATION_STEP)
            own.at[own.count++] = track->times[i] - GT_INSTANT;
        own.at[own.count++] = track->times[i];
    }
    return merge_times(list, own.at, own.count, arena, error);
}

static gait_status fill_grid_gaps(const gt_analysis_input *input, time_list keys, gt_arena *arena,
                                  gt_grid *grid, gait_error *error) {
    int capacity = keys.count + input->sample_count + 1;
    *grid =
        (gt_grid){GT_ARENA_NEW(arena, double, capacity), GT_ARENA_NEW(arena, bool, capacity), 0};
    if (!grid->times || !grid->is_key) return GT_NO_MEMORY(error);
    for (int i = 0; i < keys.count; i++) {
        grid->is_key[grid->count] = true;
        grid->times[grid->count++] = keys.at[i];
        double next = keys.at[gt_imin(i + 1, keys.count - 1)];
        int pieces =
            (int)ceil((next - keys.at[i]) * input->options.samples_per_second - GRID_GAP_SLACK);
        for (int piece = 1; piece < pieces; piece++) {
            double time = (float)gt_lerp(keys.at[i], next, (double)piece / pieces);
            if (time > grid->times[grid->count - 1] && time < next)
                grid->times[grid->count++] = time;
        }
    }
    return GAIT_OK;
}

/* Makes the grid for the tracks of `node` and its ancestors, and for the keys of `also`, which
 * may be NULL. */
static gait_status make_grid(const gt_analysis_input *input, const gt_poser *poser, int node,
                             const gait_motion *also, gt_arena *arena, gt_grid *grid,
                             gait_error *error) {
    double ends[] = {input->from, input->to};
    time_list keys = {ends, input->to > input->from ? 2 : 1};
    for (; node != GAIT_NONE; node = input->scene->nodes[node].parent)
        for (int property = 0; property < GT_PROPERTIES; property++)
            if (poser->nodes[node].varies[property])
                GT_TRY(merge_track_times(&keys, poser->nodes[node].tracks[property], arena, error));
    if (also) GT_TRY(merge_times(&keys, also->times, also->count, arena, error));
    return fill_grid_gaps(input, keys, arena, grid, error);
}

static bool is_linear_between(const gt_keys *motion, int first, int last, double height) {
    for (int i = first + 1; i < last; i++) {
        const double *t = motion->times;
        gait_delta on_line = gt_delta_lerp(motion->keys[first], motion->keys[last],
                                           (t[i] - t[first]) / (t[last] - t[first]));
        double off = gt_vec_distance(gt_delta_offset(on_line), gt_delta_offset(motion->keys[i]));
        if (off > GRID_TOLERANCE * height ||
            fabs(on_line.yaw - motion->keys[i].yaw) > GRID_YAW_TOLERANCE)
            return false;
    }
    return true;
}

gait_status gt_grid_thin(const gt_grid *grid, double height, gt_keys *const *motions, int count,
                         gt_arena *arena, gait_error *error) {
    int *kept = GT_ARENA_NEW(arena, int, grid->count);
    int kept_count = 1;
    double *thinned = GT_ARENA_NEW(arena, double, grid->count);
    if (!kept || !thinned) return GT_NO_MEMORY(error);
    for (int first = 0, last = 1; last < grid->count; last++) {
        if (!grid->is_key[last]) continue;
        bool straight = true;
        for (int i = 0; i < count; i++)
            straight = straight && is_linear_between(motions[i], first, last, height);
        for (int key = straight ? last : first + 1; key <= last; key++)
            kept[kept_count++] = key;
        first = last;
    }
    for (int key = 0; key < kept_count; key++) {
        thinned[key] = grid->times[kept[key]];
        for (int i = 0; i < count; i++)
            motions[i]->keys[key] = motions[i]->keys[kept[key]];
    }
    for (int i = 0; i < count; i++)
        *motions[i] = (gt_keys){thinned, motions[i]->keys, kept_count};
    return GAIT_OK;
}

/* The heading is the twist about +Y that is left when the tilt since the first frame is removed
 * (a swing-twist decomposition). Near upside down, the least wobble swings that twist right
 * around. There the body's spin about +Y is integrated instead, and corrected to meet the twist
 * once the body is upright again. */

/* The twist is trusted while cos^2(tilt / 2) is above this: up to a tilt of 120 degrees. */
static const double UPRIGHT_TWIST = 0.25;

/* cos^2(tilt / 2) of a rotation. */
static double uprightness(gt_quat rotation) {
    return rotation.y * rotation.y + rotation.w * rotation.w;
}

static double yaw_between_rotations(gt_quat before, gt_quat after) {
    return gt_quat_twist(gt_quat_mul(after, gt_quat_inverse(before)));
}

/* Spreads a correction over the keys after `first`, up to `last`. */
static void spread_yaw_correction(gt_keys *trace, int first, int last, double correction) {
    double span = trace->times[last] - trace->times[first];
    for (int i = first + 1; i <= last; i++)
        trace->keys[i].yaw += correction * (trace->times[i] - trace->times[first]) / span;
}

/* Sets each key's yaw to the heading since the first rotation. It is continuous through any
 * number of turns, quaternion sign flips and somersaults. Returns whether it was ever upside down.
 */
static bool follow_heading(const gt_quat *rotations, gt_keys *trace) {
    bool tumbles = false;
    gt_quat undo_first = gt_quat_inverse(rotations[0]);
    int trusted = 0;
    trace->keys[0].yaw = 0;
    for (int i = 1; i < trace->count; i++) {
        gt_quat since = gt_quat_mul(rotations[i], undo_first);
        bool upright = uprightness(since) >= UPRIGHT_TWIST;
        double yaw = trace->keys[i - 1].yaw;
        if (!upright || trusted < i - 1)
            yaw += yaw_between_rotations(rotations[i - 1], rotations[i]);
        trace->keys[i].yaw = yaw;
        tumbles |= !upright;
        if (!upright) continue;
        spread_yaw_correction(trace, trusted, i, gt_wrap_angle(gt_quat_twist(since) - yaw));
        trusted = i;
    }
    return tumbles;
}

/* A roll over one shoulder swings the heading far out and back, while the actor should go straight.
 * So it changes evenly between the poses, before and after a tumble, in which cos^2(tilt / 2) is
 * above this: a tilt of under 60 degrees. */
static const double STANDING_TWIST = 0.75;

static void even_out_tumbles(const gt_quat *rotations, gt_keys *trace) {
    gt_quat undo_first = gt_quat_inverse(rotations[0]);
    bool tumbled = false;
    for (int i = 1, stood = 0; i < trace->count; i++) {
        double upright = uprightness(gt_quat_mul(rotations[i], undo_first));
        tumbled |= upright < UPRIGHT_TWIST;
        if (upright < STANDING_TWIST) continue;
        const double *times = trace->times;
        for (int key = stood + 1; tumbled && key < i; key++)
            trace->keys[key].yaw = gt_lerp(trace->keys[stood].yaw, trace->keys[i].yaw,
                                           (times[key] - times[stood]) / (times[i] - times[stood]));
        stood = i;
        tumbled = false;
    }
}

/* A root bone that moves was animated on purpose, and the hips under it may well end twisted.
 * Only a yaw this large counts as the hips' own turn. */
static const double OWN_TURN_YAW = 60 * GT_DEGREE;

/* A level this far from the hips along the ground, in character heights, is not their root: it
 * only swings them around from a distance. */
static const double MAX_ROOT_DISTANCE = 0.25;

static bool has_motion_track(const gt_posed_node *node) {
    return node->tracks[GAIT_PROPERTY_TRANSLATION] || node->tracks[GAIT_PROPERTY_ROTATION];
}

static void list_levels(const gt_poser *poser, int lowest, gt_trunk *trunk) {
    int upwards[GT_MAX_LEVELS] = {lowest};
    int count = 1;
    trunk->is_keyed = has_motion_track(&poser->nodes[lowest]) || poser->nodes[lowest].moves;
    for (int node = poser->scene->nodes[lowest].parent; node != GAIT_NONE && count < GT_MAX_LEVELS;
         node = poser->scene->nodes[node].parent) {
        const gt_posed_node *posed = &poser->nodes[node];
        trunk->is_keyed |= has_motion_track(posed);
        if (posed->varies[GAIT_PROPERTY_TRANSLATION] || posed->varies[GAIT_PROPERTY_ROTATION])
            upwards[count++] = node;
    }
    for (trunk->count = 0; trunk->count < count; trunk->count++)
        trunk->levels[trunk->count].node = upwards[count - 1 - trunk->count];
}

/* A node's rotation in ground space. Its own scale, which may be zero, is left out. */
static gt_quat level_rotation(const gt_poser *poser, int node) {
    gt_affine own = gt_affine_rigid(poser->nodes[node].local.rotation, (gt_vec){0, 0, 0});
    gt_affine world = gt_affine_mul(gt_poser_parent_world(poser, node), &own);
    return gt_affine_rotation(&world);
}

static gait_status trace_levels(gt_poser *poser, gt_arena *arena, gt_trunk *trunk,
                                gait_error *error) {
    const gt_grid *grid = &trunk->grid;
    size_t frames = (size_t)grid->count;
    gt_quat *rotations = GT_ARENA_NEW(arena, gt_quat, frames * (size_t)trunk->count);
    gait_delta *keys = GT_ARENA_NEW(arena, gait_delta, frames * (size_t)trunk->count);
    if (!rotations || !keys) return GT_NO_MEMORY(error);
    gt_poser_select(poser, &trunk->levels[trunk->count - 1].node, 1);
    for (size_t frame = 0; frame < frames; frame++) {
        gt_poser_seek(poser, grid->times[frame]);
        for (int i = 0; i < trunk->count; i++) {
            int node = trunk->levels[i].node;
            keys[i * frames + frame] = gt_delta_make(gt_poser_position(poser, node), 0);
            rotations[i * frames + frame] = level_rotation(poser, node);
        }
    }
    for (int i = 0; i < trunk->count; i++) {
        trunk->levels[i].trace = (gt_keys){grid->times, keys + i * frames, grid->count};
        trunk->levels[i].tumbles = follow_heading(rotations + i * frames, &trunk->levels[i].trace);
        if (trunk->levels[i].tumbles)
            even_out_tumbles(rotations + i * frames, &trunk->levels[i].trace);
        if (gt_motion_check(grid->times, keys + i * frames, grid->count, NULL) != GAIT_OK)
            return GT_FAIL(error, GAIT_ERROR_DATA, "the scales above \"%s\" overflow",
                           poser->scene->nodes[trunk->levels[i].node].name);
    }
    return GAIT_OK;
}

/* Whether a level travels or turns relative to `above`, the nearest level above it that does, or
 * NULL. */
static bool level_carries(const gt_analysis_input *input, const gt_keys *trace,
                          const gt_keys *above) {
    if (!above) {
        gt_root_path root_path = gt_root_path_of(input, trace);
        return root_path.travels || root_path.turns;
    }
    int last = trace->count - 1;
    gait_delta before = gait_delta_between(above->keys[0], trace->keys[0]);
    gait_delta after = gait_delta_between(above->keys[last], trace->keys[last]);
    gt_vec offset = gt_vec_sub(gt_delta_offset(after), gt_delta_offset(before));
    if (!gt_is_on(input->options.vertical)) offset = gt_vec_horizontal(offset);
    if (gt_is_travel(input, gt_vec_length(offset))) return true;
    return input->options.rotation != GAIT_TURNING_OFF &&
           fabs(gt_wrap_angle(after.yaw)) >= gt_max(OWN_TURN_YAW, input->options.min_turn);
}

static void choose_root_level(const gt_analysis_input *input, gt_trunk *trunk) {
    const gt_keys *above = NULL;
    const gt_keys *hips = &trunk->levels[trunk->count - 1].trace;
    trunk->root = trunk->count - 1;
    for (int i = 0; i < trunk->count; i++) {
        gt_trunk_level *level = &trunk->levels[i];
        /* A bone that somersaults the hips is swung about them, and shows no path of its own. */
        bool is_swung = level->tumbles && i < trunk->count - 1;
        level->carries = !is_swung && level_carries(input, &level->trace, above);
        if (!level->carries) continue;
        above = &level->trace;
        gt_vec apart = gt_vec_sub(gt_delta_offset(above->keys[0]), gt_delta_offset(hips->keys[0]));
        bool near = gt_vec_length(gt_vec_horizontal(apart)) < MAX_ROOT_DISTANCE * input->height;
        trunk->root = near && input->options.root_node == GAIT_AUTO ? i : trunk->count - 1;
    }
}

static void choose_riser(const gt_analysis_input *input, gt_trunk *trunk) {
    trunk->riser = trunk->count - 1;
    for (int i = 0; i < trunk->count - 1; i++) {
        gt_trunk_level *level = &trunk->levels[i];
        double rise = level->trace.keys[level->trace.count - 1].y - level->trace.keys[0].y;
        if (fabs(rise) < GT_LEAST_RISE * input->height) continue;
        trunk->riser = i;
        /* A root bone that only rises, as on a ladder, is still the root. */
        bool hips_carry = trunk->levels[trunk->count - 1].carries;
        if (!hips_carry && input->options.root_node == GAIT_AUTO && !level->carries &&
            trunk->root == trunk->count - 1)
            trunk->root = i;
    }
}

gait_status gt_trunk_read(const gt_analysis_input *input, gt_poser *poser, const gait_motion *also,
                          gt_arena *arena, gt_trunk *trunk, gait_error *error) {
    int named = input->options.root_node;
    int lowest = named == GAIT_AUTO ? input->hips : named;
    list_levels(poser, lowest, trunk);
    GT_TRY(make_grid(input, poser, lowest, also, arena, &trunk->grid, error));
    GT_TRY(trace_levels(poser, arena, trunk, error));
    choose_root_level(input, trunk);
    choose_riser(input, trunk);
    return GAIT_OK;
}
