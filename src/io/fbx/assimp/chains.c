/* An FBX node with pivots is a chain of transforms: translation, pivot, rotation and so on. assimp
 * folds the chain into one node, but still animates its links, which then name no node. A second
 * import, with the links as nodes, shows the chain, and it is multiplied out here. */
#include "io/fbx/assimp/converter.h"

#include <string.h>

enum {
    MOST_LINKS = 17, /* that assimp knows */
    LEAST_RATE = 20  /* keys a second: a turn about a pivot moves the node along an arc */
};

typedef struct link {
    gt_affine rest;
    gt_track tracks[GT_PROPERTIES]; /* with no keys if it is not animated */
    int cursors[GT_PROPERTIES];
} link;

/* From the node up. */
typedef struct chain {
    link links[MOST_LINKS];
    int count;
} chain;

static const struct aiNode *find_below(const struct aiNode *node, const char *name) {
    const struct aiNode *found = strcmp(node->mName.data, name) == 0 ? node : NULL;
    for (unsigned i = 0; i < node->mNumChildren && !found; i++)
        found = find_below(node->mChildren[i], name);
    return found;
}

static bool is_link_of(const struct aiNode *node, const char *name) {
    return node && strncmp(node->mName.data, name, strlen(name)) == 0 &&
           strncmp(node->mName.data + strlen(name), GT_FBX_LINK_MARK, strlen(GT_FBX_LINK_MARK)) ==
               0;
}

/* Where a link has no curve for an axis, assimp keys it as the identity's instead of its own. */
static void restore_axes(gt_track *track, gt_vec rest, float identity) {
    const double parts[] = {rest.x, rest.y, rest.z};
    for (int axis = 0; axis < GT_COUNT(parts); axis++) {
        int key = 0;
        while (key < track->count && gt_track_value(track, key)[axis] == identity)
            key++;
        for (int i = 0; key == track->count && i < track->count; i++)
            gt_track_value(track, i)[axis] = (float)parts[axis];
    }
}

static gait_status read_links(gt_converter *converter, const struct aiAnimation *take, int node,
                              chain *found, gait_error *error) {
    const char *name = converter->scene->nodes[node].name;
    const struct aiNode *at = find_below(converter->unfolded->mRootNode, name);
    for (; at && is_link_of(at->mParent, name) && found->count < MOST_LINKS; at = at->mParent) {
        link *next = &found->links[found->count++];
        next->rest = gt_fbx_affine(converter, &at->mParent->mTransformation);
        for (unsigned i = 0; i < take->mNumChannels; i++)
            if (strcmp(take->mChannels[i]->mNodeName.data, at->mParent->mName.data) == 0)
                GT_TRY(gt_fbx_read_channel(converter, take, take->mChannels[i], node, next->tracks,
                                           error));
        gt_trs rest = gt_affine_decompose(&next->rest);
        restore_axes(&next->tracks[GAIT_PROPERTY_TRANSLATION], rest.translation, 0);
        restore_axes(&next->tracks[GAIT_PROPERTY_SCALE], rest.scale, 1);
    }
    return GAIT_OK;
}

/* The first key of any link after a time; infinity if there is none. */
static float next_key(const chain *links, float after) {
    float next = INFINITY;
    for (const link *at = links->links; at && at < links->links + links->count; at++) {
        for (const gt_track *track = at->tracks; track < at->tracks + GT_PROPERTIES; track++) {
            int key = track->count > 0 ? gt_track_find(track, after, 0) : 0;
            if (key < track->count && track->times[key] <= after) key++;
            if (key < track->count && track->times[key] < next) next = track->times[key];
        }
    }
    return next;
}

/* With NULL `times` it only counts. */
static int list_times(const chain *links, float *times) {
    int count = 0;
    for (float time = next_key(links, -1); isfinite(time);) {
        float next = next_key(links, time);
        int steps = isfinite(next) ? (int)ceil((double)(next - time) * LEAST_RATE) : 1;
        for (int step = 0; step < steps; step++, count++)
            if (times)
                times[count] = step == 0 ? time : time + (next - time) * (float)step / (float)steps;
        time = next;
    }
    return count;
}

static gt_affine link_at(link *at, double time) {
    double parts[GT_PROPERTIES][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    bool animated = false;
    for (int property = 0; property < GT_PROPERTIES; property++) {
        if (at->tracks[property].count == 0) continue;
        gt_track_sample(&at->tracks[property], time, &at->cursors[property], parts[property]);
        animated = true;
    }
    const double *t = parts[GAIT_PROPERTY_TRANSLATION], *r = parts[GAIT_PROPERTY_ROTATION],
                 *s = parts[GAIT_PROPERTY_SCALE];
    gt_trs local = {{t[0], t[1], t[2]}, {r[0], r[1], r[2], r[3]}, {s[0], s[1], s[2]}};
    return animated ? gt_affine_compose(&local) : at->rest;
}

static gt_trs chain_at(chain *links, double time) {
    gt_affine whole = GT_AFFINE_IDENTITY;
    for (int i = 0; i < links->count; i++) {
        gt_affine local = link_at(&links->links[i], time);
        whole = gt_affine_mul(&local, &whole);
    }
    return gt_affine_decompose(&whole);
}

gait_status gt_fbx_read_chain(gt_converter *converter, const struct aiAnimation *take, int node,
                              gt_track tracks[GT_PROPERTIES], gait_error *error) {
    chain links = {.count = 0};
    if (!converter->unfolded) GT_TRY(gt_fbx_import(converter, true, &converter->unfolded, error));
    GT_TRY(read_links(converter, take, node, &links, error));
    int count = list_times(&links, NULL);
    for (int property = 0; property < GT_PROPERTIES; property++) {
        tracks[property] = gt_fbx_track(node, property);
        if (count > 0) GT_TRY(gt_track_alloc(NULL, &tracks[property], count, error));
        list_times(&links, tracks[property].times);
    }
    for (int key = 0; key < count; key++) {
        gt_trs parts = chain_at(&links, tracks->times[key]);
        for (int property = 0; property < GT_PROPERTIES; property++)
            gt_fbx_set_key(&tracks[property], key, &parts);
    }
    converter->nodes[node].chained = count > 0;
    if (count > 0) return GAIT_OK;
    return gt_scene_notify(
        converter->scene, error,
        "Node \"%s\" has animated pivots, which assimp misreads, so its keys are "
        "left out. Export again with pivots baked, or as glTF.",
        converter->scene->nodes[node].name);
}
