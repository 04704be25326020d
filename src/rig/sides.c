/* Pairs a figure's left and right joints, by name where names show it, and otherwise by
 * symmetry. Joints are paired from the top down, each with a child of its parent's partner. So a
 * pair's parents are always a pair, which mirroring local transforms relies on. */
#include "rig/figure.h"

#include "core/text.h"

#include <string.h>

/* How far a joint may be from its partner's mirror image, in character heights. Measured
 * skeletons are never exactly symmetric. */
static const double MAX_ASYMMETRY = 0.05;

/* The lengths of twin limbs differ by less than this, in character heights. */
static const double TWIN_LENGTH_TOLERANCE = 0.01;
/* A normal this near an axis, as a cosine (5 degrees), is snapped to it. */
static const double NORMAL_SNAP_COSINE = 0.996;

enum {
    MOST_SIBLINGS = 256
}; /* The most siblings that are tried for each joint, which bounds the time for a flat rig. */

typedef struct side_finder {
    const gt_figure *figure;
    int *partners;
    int *given;       /* By joint: the partner that the caller asks for, or GAIT_NONE. */
    int *first_child; /* By joint. Index -1 is valid, for the joints at the top. */
    int *next_sibling;
    int *descendants;
    /* By joint: the length of its bone and of all bones under it. NULL while the plane is sought.
     */
    const double *limb_lengths;
    gt_vec normal; /* Zero while pairing by names alone. */
} side_finder;

static const char *name_in_figure(const gt_figure *figure, int node) {
    return figure->nodes[node].name ? figure->nodes[node].name : "";
}

static gt_link link_at(const gt_figure *figure, int rank) {
    int node = figure->order[rank];
    return (gt_link){node, figure->nodes[node].parent};
}

static bool starts_with_side(const char *text, const char *word) {
    while (*word && gt_ascii_lower(*text) == *word) {
        text++;
        word++;
    }
    return !*word;
}

/* Whether two names differ only in that the first has "left" or "l" where the second has "right"
 * or "r". */
static bool is_left_of(const char *a, const char *b) {
    bool differs = false;
    while (*a || *b) {
        bool by_word = starts_with_side(a, "left") && starts_with_side(b, "right");
        bool by_letter = gt_ascii_lower(*a) == 'l' && gt_ascii_lower(*b) == 'r';
        if (!by_letter && *a != *b) return false;
        differs |= by_letter;
        a += by_word ? 4 : 1;
        b += by_word ? 5 : 1;
    }
    return differs;
}

static bool named_as_pair(const side_finder *f, int a, int b) {
    const char *first = name_in_figure(f->figure, a);
    const char *second = name_in_figure(f->figure, b);
    return is_left_of(first, second) || is_left_of(second, first);
}

static gt_vec figure_bone(const side_finder *f, int joint) {
    int parent = f->figure->nodes[joint].parent;
    gt_vec at = f->figure->nodes[joint].position;
    return parent == GAIT_NONE ? at : gt_vec_sub(at, f->figure->nodes[parent].position);
}

/* How far one bone is from the mirror image of another, in character heights. */
static double asymmetry(const side_finder *f, int a, int b) {
    gt_vec bone = figure_bone(f, a);
    gt_vec image = gt_vec_sub(bone, gt_vec_scale(f->normal, 2 * gt_vec_dot(bone, f->normal)));
    return gt_vec_distance(image, figure_bone(f, b)) / f->figure->height;
}

/* A rest pose may be twisted or in mid-step. Sibling limbs of the same build are still twins.
 * Returns the joint itself if it has no such sibling. */
static int partner_by_lengths(const side_finder *f, int joint, int first) {
    if (!f->limb_lengths || f->descendants[joint] < 2) return joint;
    double tolerance = TWIN_LENGTH_TOLERANCE * f->figure->height;
    double bone = gt_vec_length(figure_bone(f, joint));
    int tried = 0;
    for (int k = first; k != GAIT_NONE && tried++ < MOST_SIBLINGS; k = f->next_sibling[k])
        if (k != joint && f->partners[k] == GAIT_NONE &&
            f->descendants[k] == f->descendants[joint] &&
            fabs(f->limb_lengths[k] - f->limb_lengths[joint]) < tolerance &&
            fabs(gt_vec_length(figure_bone(f, k)) - bone) < tolerance)
            return k;
    return joint;
}

/* Finds a partner by the pose: the joint with as many descendants that is nearest to this one's
 * mirror image. That may be the joint itself. */
static int partner_by_position(const side_finder *f, int joint, int first) {
    int best = GAIT_NONE;
    int tried = 0;
    int similar_count = 0;
    int similar = GAIT_NONE;
    bool sided = f->figure->nodes[first].parent != f->figure->nodes[joint].parent;
    double least = INFINITY;
    if (!sided) {
        best = joint;
        least = asymmetry(f, joint, joint);
    }
    for (int k = first; k != GAIT_NONE && tried++ < MOST_SIBLINGS; k = f->next_sibling[k]) {
        if (f->partners[k] != GAIT_NONE || f->descendants[k] != f->descendants[joint]) continue;
        similar_count++;
        similar = k;
        if (asymmetry(f, joint, k) < least) {
            best = k;
            least = asymmetry(f, joint, k);
        }
    }
    /* A paired limb continues, however it is posed. */
    if (sided && similar_count == 1) return similar;
    if (least <= MAX_ASYMMETRY && best != joint) return best;
    return sided ? GAIT_NONE : partner_by_lengths(f, joint, first);
}

static int partner_by_name(const side_finder *f, int joint, int first) {
    if (!*name_in_figure(f->figure, joint)) return GAIT_NONE;
    int tried = 0;
    for (int k = first; k != GAIT_NONE && tried++ < MOST_SIBLINGS; k = f->next_sibling[k])
        if (f->partners[k] == GAIT_NONE && named_as_pair(f, joint, k)) return k;
    return GAIT_NONE;
}

/* Pairs the children of two partners: first the given pairs, then by name, then by position, so
 * that no guess takes a joint that a name would pair. */
static void pair_children(side_finder *f, int parent, int other) {
    int first = f->first_child[other];
    for (int pass = 0; pass < 3 && first != GAIT_NONE; pass++)
        for (int j = f->first_child[parent]; j != GAIT_NONE; j = f->next_sibling[j]) {
            if (f->partners[j] != GAIT_NONE) continue;
            int found = pass == 0 ? f->given[j] : pass == 1 ? partner_by_name(f, j, first) : j;
            if (pass == 2 && (parent != other || gt_vec_length(f->normal) > 0))
                found = partner_by_position(f, j, first);
            if (found != GAIT_NONE && f->figure->nodes[found].parent == other) {
                f->partners[j] = found;
                f->partners[found] = j;
            }
        }
}

/* Returns the number of joints whose partner is another joint. */
static int pair_all(side_finder *f, gt_vec normal) {
    int count = f->figure->node_count;
    int paired = 0;
    f->normal = normal;
    for (int j = 0; j < count; j++)
        f->partners[j] = GAIT_NONE;
    pair_children(f, GAIT_NONE, GAIT_NONE);
    for (int rank = 0; rank < count; rank++) {
        int joint = f->figure->order[rank];
        if (f->partners[joint] == GAIT_NONE) continue;
        pair_children(f, joint, f->partners[joint]);
        paired += f->partners[joint] != joint;
    }
    return paired;
}

static const gt_vec SYMMETRY_AXES[] = {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}};

/* The direction from one side to the other. It is measured across the limbs' first joints, which
 * stay level however the limbs are posed; or across all pairs, if limbs start at one point. */
static gt_vec normal_of_pairs(const side_finder *f) {
    gt_vec sums[2] = {{0, 0, 0}, {0, 0, 0}};
    for (int j = 0; j < f->figure->node_count; j++) {
        int other = f->partners[j];
        if (other <= j) continue;
        gt_vec across = gt_vec_sub(f->figure->nodes[j].position, f->figure->nodes[other].position);
        bool first = f->figure->nodes[j].parent == f->figure->nodes[other].parent;
        for (int i = 0; i <= first; i++)
            sums[i] =
                gt_vec_add(sums[i], gt_vec_scale(across, gt_vec_dot(sums[i], across) < 0 ? -1 : 1));
    }
    gt_vec normal = gt_vec_unit(sums[gt_vec_length(sums[1]) > MAX_ASYMMETRY * f->figure->height]);
    for (int i = 0; i < GT_COUNT(SYMMETRY_AXES); i++)
        if (fabs(gt_vec_dot(normal, SYMMETRY_AXES[i])) > NORMAL_SNAP_COSINE)
            return SYMMETRY_AXES[i];
    return normal;
}

static gt_vec find_normal(side_finder *f) {
    pair_all(f, (gt_vec){0, 0, 0});
    gt_vec best = normal_of_pairs(f);
    if (gt_vec_length(best) > 0) return best;
    int most = -1;
    for (int i = 0; i < GT_COUNT(SYMMETRY_AXES); i++) {
        int paired = pair_all(f, SYMMETRY_AXES[i]);
        if (paired > most) {
            most = paired;
            best = SYMMETRY_AXES[i];
        }
    }
    return best;
}

/* A prop that hangs well off the center line on one side only, such as a holster, gets no
 * partner, so that mirroring leaves it where it is. */
static void leave_props(side_finder *f, bool *has_pair) {
    for (int rank = f->figure->node_count - 1; rank >= 0; rank--) {
        gt_link link = link_at(f->figure, rank);
        int partner = f->partners[link.joint];
        has_pair[link.joint] |=
            partner != GAIT_NONE && (partner != link.joint || f->given[partner] != GAIT_NONE);
        if (link.parent != GAIT_NONE) has_pair[link.parent] |= has_pair[link.joint];
    }
    for (int rank = 0; rank < f->figure->node_count; rank++) {
        gt_link link = link_at(f->figure, rank);
        bool orphan = link.parent != GAIT_NONE && f->partners[link.parent] == GAIT_NONE;
        if (!has_pair[link.joint] &&
            (orphan || asymmetry(f, link.joint, link.joint) > 2 * MAX_ASYMMETRY))
            f->partners[link.joint] = GAIT_NONE;
    }
}

static gait_status read_given_pairs(side_finder *f, const int *pairs, int count,
                                    gait_error *error) {
    for (int i = 0; i < 2 * count; i++) {
        int joint = pairs[i];
        int other = pairs[i ^ 1];
        if (f->given[joint] != GAIT_NONE && f->given[joint] != other)
            return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "joint \"%s\" is in two mirror pairs",
                           name_in_figure(f->figure, joint));
        f->given[joint] = other;
    }
    return GAIT_OK;
}

gait_status gt_figure_find_sides(const gt_figure *figure, const int *given, int given_count,
                                 gt_arena *scratch, gt_sides *sides, gait_error *error) {
    ptrdiff_t count = figure->node_count;
    int *memory = GT_ARENA_NEW(scratch, int, 4 * count + 1);
    bool *has_pair = GT_ARENA_NEW(scratch, bool, count);
    double *limb_lengths = GT_ARENA_NEW(scratch, double, count);
    if (!memory || !has_pair || !limb_lengths) return GT_NO_MEMORY(error);
    memset(memory, 0xFF, (size_t)(3 * count + 1) * sizeof *memory); /* Sets them to GAIT_NONE. */
    side_finder f = {.figure = figure,
                     .partners = sides->partners,
                     .given = memory,
                     .next_sibling = memory + count,
                     .first_child = memory + 2 * count + 1,
                     .descendants = memory + 3 * count + 1};
    for (int rank = figure->node_count - 1; rank >= 0; rank--) {
        gt_link link = link_at(figure, rank);
        f.next_sibling[link.joint] = f.first_child[link.parent];
        f.first_child[link.parent] = link.joint;
        limb_lengths[link.joint] += gt_vec_length(figure_bone(&f, link.joint));
        if (link.parent == GAIT_NONE) continue;
        f.descendants[link.parent] += f.descendants[link.joint] + 1;
        limb_lengths[link.parent] += limb_lengths[link.joint];
    }
    GT_TRY(read_given_pairs(&f, given, given_count, error));
    sides->normal = gt_vec_length(sides->normal) > 0 ? gt_vec_unit(sides->normal) : find_normal(&f);
    f.limb_lengths = limb_lengths;
    if (pair_all(&f, sides->normal) == 0 && given_count == 0)
        return GT_FAIL(error, GAIT_ERROR_NOT_FOUND,
                       "neither names nor the rest pose show a left and a right to mirror");
    for (int j = 0; j < count; j++)
        if (f.given[j] != GAIT_NONE && f.given[j] != f.partners[j])
            return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                           "\"%s\" and \"%s\" cannot be a mirror pair, as their parents are not",
                           name_in_figure(figure, j), name_in_figure(figure, f.given[j]));
    leave_props(&f, has_pair);
    return GAIT_OK;
}
