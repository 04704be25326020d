/* Finds a figure's limbs as pairs of siblings with the same bone lengths. Lengths do not depend on
 * the pose, so this works in mid-stride, and where only one hand holds a prop. */
#include "core/sort.h"
#include "rig/outline.h"

/* The shortest limb, as a fraction of the figure's size. */
static const double SHORTEST_LIMB = 0.08;
/* Twins may start at one point. They have parted once they are this fraction of their length from
 * each other. */
static const double PARTED_DISTANCE = 0.1;

/* The first bones of twins differ by less than this fraction of their length. */
static const double MAX_BONE_MISMATCH = 0.2;
/* Below this they are twins, whatever one of them holds in its hand. */
static const double SURE_MISMATCH = 0.05;
/* Otherwise the shorter twin reaches at least this fraction as far as the longer. */
static const double MIN_REACH_RATIO = 0.5;
/* Weighs the pose's asymmetry against the mismatch, to tell apart limbs of the same lengths. */
static const double ASYMMETRY_WEIGHT = 0.05;
/* Shoulders may be twisted against the hips by the angle with this cosine. */
static const double ACROSS_COSINE = 0.6;

/* The limits on siblings and candidates keep the time linear for a flat rig. */
enum { COMPARED_BONES = 4, MAX_LIMB_SIBLINGS = 32, MAX_LIMB_CANDIDATES = 1024 };

static double bone_length_to(const gt_outline *outline, int node) {
    return gt_vec_distance(gt_outline_position(outline, node),
                           gt_outline_position(outline, gt_outline_parent(outline, node)));
}

static double bone_mismatch(const gt_outline *outline, const gt_run *a, const gt_run *b) {
    double difference = 0;
    double total = 0;
    for (int i = 0; i < gt_imin(COMPARED_BONES, gt_imin(a->count, b->count)); i++) {
        double first = bone_length_to(outline, a->joints[i]);
        double second = bone_length_to(outline, b->joints[i]);
        difference += fabs(first - second);
        total += gt_max(first, second);
    }
    return total > 0 ? difference / total : 0;
}

/* How far the ends of two limbs are from being mirror images about their parent. */
static double end_asymmetry(const gt_outline *outline, const gt_run *a, const gt_run *b) {
    int last = gt_imin(a->count, b->count) - 1;
    gt_vec parent =
        gt_vec_lerp(gt_outline_position(outline, gt_outline_parent(outline, a->joints[0])),
                    gt_outline_position(outline, gt_outline_parent(outline, b->joints[0])), 0.5);
    gt_vec p = gt_vec_sub(gt_outline_position(outline, a->joints[last]), parent);
    gt_vec q = gt_vec_sub(gt_outline_position(outline, b->joints[last]), parent);
    /* Most rigs are built across X, which therefore wins a tie. */
    return gt_min(gt_vec_distance((gt_vec){-p.x, p.y, p.z}, q),
                  gt_vec_distance((gt_vec){p.x, p.y, -p.z}, q) + outline->size / 50);
}

/* Describes two subtrees as a pair. Returns its cost, or infinity if they are no twins. */
static double try_limb_pair(const gt_outline *outline, int a, int b, gt_limb_pair *pair) {
    /* A part of the body may have controls of the same build beside it. */
    if (outline->nodes[a].moves_mesh != outline->nodes[b].moves_mesh) return INFINITY;
    double shorter = gt_min(outline->nodes[a].reach, outline->nodes[b].reach);
    double longer = gt_max(outline->nodes[a].reach, outline->nodes[b].reach);
    gt_run first = gt_outline_run(outline, a);
    gt_run second = gt_outline_run(outline, b);
    double mismatch = bone_mismatch(outline, &first, &second);
    bool is_sure = gt_imin(first.count, second.count) >= COMPARED_BONES && mismatch < SURE_MISMATCH;
    if ((!is_sure && shorter < MIN_REACH_RATIO * longer) || mismatch > MAX_BONE_MISMATCH)
        return INFINITY;
    for (int i = 0; i < gt_imin(first.count, second.count); i++) {
        gt_vec p = gt_outline_position(outline, first.joints[i]);
        gt_vec q = gt_outline_position(outline, second.joints[i]);
        if (gt_vec_distance(p, q) < PARTED_DISTANCE * shorter) continue;
        *pair =
            (gt_limb_pair){{a, b}, gt_vec_unit(gt_vec_sub(p, q)), gt_vec_lerp(p, q, 0.5), shorter};
        if (fabs(pair->across.y) > ACROSS_COSINE) break;
        double asymmetry = end_asymmetry(outline, &first, &second) + longer - shorter;
        return mismatch + ASYMMETRY_WEIGHT * asymmetry / longer;
    }
    return INFINITY;
}

typedef struct limb_candidates {
    gt_limb_pair *pairs;
    gt_keyed *costs;
    int count;
} limb_candidates;

static int list_long_children(const gt_outline *outline, int parent, double shortest, int *limbs) {
    int count = 0;
    for (int child = outline->nodes[parent].first_child;
         child != GAIT_NONE && count < MAX_LIMB_SIBLINGS;
         child = outline->nodes[child].next_sibling)
        if (outline->nodes[child].reach > shortest) limbs[count++] = child;
    return count;
}

static void add_limb_candidates(const gt_outline *outline, int parent, limb_candidates *all) {
    int limbs[MAX_LIMB_SIBLINGS];
    int count = list_long_children(outline, parent, SHORTEST_LIMB * outline->size, limbs);
    for (int i = 0; i < count; i++)
        for (int j = i + 1; j < count && all->count < MAX_LIMB_CANDIDATES; j++) {
            double cost = try_limb_pair(outline, limbs[i], limbs[j], &all->pairs[all->count]);
            if (!isfinite(cost)) continue;
            all->costs[all->count] = (gt_keyed){cost, all->count};
            all->count++;
        }
}

/* The direction across the body, by its longest and most certain pair. */
static gt_vec across_body(const limb_candidates *all) {

    gt_vec across = {0, 0, 0};
    double best = 0;
    for (int i = 0; i < all->count; i++) {
        const gt_limb_pair *pair = &all->pairs[all->costs[i].index];
        double score = pair->reach / (SURE_MISMATCH + all->costs[i].key);
        if (score <= best) continue;
        best = score;
        across = pair->across;
    }
    return across;
}

static bool has_marked_ancestor(const gt_outline *outline, const bool *marks, int node) {
    for (node = gt_outline_parent(outline, node); node != GAIT_NONE;
         node = gt_outline_parent(outline, node))
        if (marks[node]) return true;
    return false;
}

/* The legs on each side of an insect or a spider may all hang from one joint. Appends their pairs,
 * and returns whether there were any. */
static bool split_limb_bundle(const gt_outline *outline, const gt_limb_pair *bundle,
                              gt_limb_pair *pairs, int *count) {
    enum { SMALLEST_BUNDLE = 3 };
    int limbs[2][MAX_LIMB_SIBLINGS];
    int found = list_long_children(outline, bundle->roots[0], bundle->reach / 3, limbs[0]);
    if (found < SMALLEST_BUNDLE || *count + found > GT_MAX_LIMB_PAIRS ||
        list_long_children(outline, bundle->roots[1], bundle->reach / 3, limbs[1]) != found)
        return false;
    /* A thigh that carries a skirt has only one child that reaches the ground. */
    int grounded = 0;
    for (int i = 0; i < found; i++)
        grounded += outline->nodes[limbs[0][i]].lowest - outline->ground < bundle->reach / 4;
    if (grounded < SMALLEST_BUNDLE) return false;
    int first = *count;
    for (int i = 0; i < found; i++) {
        double least = INFINITY;
        for (int j = 0; j < found; j++) {
            gt_limb_pair pair;
            double cost = try_limb_pair(outline, limbs[0][i], limbs[1][j], &pair);
            if (!(cost < least)) continue;
            least = cost;
            pairs[*count] = pair;
        }
        *count += isfinite(least) ? 1 : 0;
    }
    return *count > first;
}

gait_status gt_find_limb_pairs(const gt_outline *outline, gt_arena *arena, gt_limb_pair *pairs,
                               int *count, gait_error *error) {
    const gt_figure *figure = outline->figure;
    limb_candidates all = {GT_ARENA_NEW(arena, gt_limb_pair, MAX_LIMB_CANDIDATES),
                           GT_ARENA_NEW(arena, gt_keyed, MAX_LIMB_CANDIDATES), 0};
    bool *is_root = GT_ARENA_NEW(arena, bool, figure->node_count);
    if (!all.pairs || !all.costs || !is_root) return GT_NO_MEMORY(error);
    for (int i = 0; i < figure->node_count; i++)
        add_limb_candidates(outline, figure->order[i], &all);
    if (!gt_sort(&arena->allocator, all.costs, all.count)) return GT_NO_MEMORY(error);

    gt_vec across = across_body(&all);
    int accepted = 0;
    for (int i = 0; i < all.count; i++) {
        gt_limb_pair *pair = &all.pairs[all.costs[i].index];
        double along = gt_vec_dot(pair->across, across);
        if (fabs(along) < ACROSS_COSINE || is_root[pair->roots[0]] || is_root[pair->roots[1]])
            continue;
        is_root[pair->roots[0]] = true;
        is_root[pair->roots[1]] = true;
        if (along < 0)
            *pair = (gt_limb_pair){{pair->roots[1], pair->roots[0]},
                                   gt_vec_scale(pair->across, -1),
                                   pair->middle,
                                   pair->reach};
        all.costs[accepted++] = all.costs[i];
    }
    *count = 0;
    for (int i = 0; i < accepted && *count < GT_MAX_LIMB_PAIRS; i++) {
        const gt_limb_pair *pair = &all.pairs[all.costs[i].index];
        if (has_marked_ancestor(outline, is_root, pair->roots[0])) continue;
        if (!split_limb_bundle(outline, pair, pairs, count)) pairs[(*count)++] = *pair;
    }
    return GAIT_OK;
}
