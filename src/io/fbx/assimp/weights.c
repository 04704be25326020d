/* assimp lists each bone's vertices; glTF lists each vertex's joints, with weights that sum to 1.
 */
#include "io/fbx/assimp/converter.h"

static void swap_up(gt_influences *vertex, int slot) {
    float weight = vertex->weights[slot];
    uint16_t joint = vertex->joints[slot];
    vertex->weights[slot] = vertex->weights[slot - 1];
    vertex->joints[slot] = vertex->joints[slot - 1];
    vertex->weights[slot - 1] = weight;
    vertex->joints[slot - 1] = joint;
}

/* A joint that is listed twice adds up; a weak one gives way to a stronger. */
static void add_weight(gt_influences *vertex, uint16_t joint, float weight) {
    int slot = 0;
    while (slot < GT_FBX_INFLUENCES - 1 && vertex->weights[slot] > 0 &&
           vertex->joints[slot] != joint)
        slot++;
    if (vertex->joints[slot] == joint) weight += vertex->weights[slot];
    if (weight <= vertex->weights[slot]) return;
    vertex->weights[slot] = weight;
    vertex->joints[slot] = joint;
    for (; slot > 0 && weight > vertex->weights[slot - 1]; slot--)
        swap_up(vertex, slot);
}

/* A vertex that no bone moves follows the skin's top joint. */
static void normalise(gt_influences *vertex) {
    double sum = 0, others = 0;
    for (int i = 0; i < GT_FBX_INFLUENCES; i++)
        sum += vertex->weights[i];
    for (int i = 1; i < GT_FBX_INFLUENCES && sum > 0; i++) {
        vertex->weights[i] = (float)(vertex->weights[i] / sum);
        others += vertex->weights[i];
    }
    vertex->weights[0] = (float)(1 - others);
}

void gt_fbx_weigh(gt_converter *converter, const struct aiMesh *mesh, const gt_skin *skin,
                  gt_influences *vertices) {
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        int node = gt_fbx_find_node(converter, bone->mName.data), joint = 0;
        while (joint < skin->count && skin->joints[joint] != node)
            joint++;
        for (unsigned j = 0; j < bone->mNumWeights && joint < skin->count; j++) {
            struct aiVertexWeight given = bone->mWeights[j];
            if (given.mVertexId < mesh->mNumVertices && given.mWeight > 0 &&
                isfinite(given.mWeight))
                add_weight(&vertices[given.mVertexId], (uint16_t)joint, given.mWeight);
        }
    }
    for (unsigned i = 0; i < mesh->mNumVertices; i++)
        normalise(&vertices[i]);
}
