/* Opens assimp, and has it read the file. */
#include "io/fbx/assimp/converter.h"

#include "io/fbx/scan.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <dlfcn.h>
#include <string.h>

enum {
    VERSION_BYTE = 23,   /* of a binary file */
    FIRST_VERSION = 7100 /* FBX 2011, the oldest that assimp reads */
};

typedef struct library {
    void *handle;
    bool lacking;
    unsigned (*major)(void), (*minor)(void);
    struct aiPropertyStore *(*create_store)(void);
    void (*set)(struct aiPropertyStore *, const char *, int);
    const struct aiScene *(*import)(const char *, unsigned, unsigned, const char *,
                                    const struct aiPropertyStore *);
    const char *(*cause)(void);
} library;

/* ISO C has no cast from dlsym's pointer to a function's. */
static void find(library *assimp, const char *name, void *function) {
    void *address = dlsym(assimp->handle, name);
    assimp->lacking |= !address;
    memcpy(function, &address, sizeof address);
}

static gait_status open_library(library *assimp, gt_assimp *others, gait_error *error) {
    assimp->handle = dlopen(GT_ASSIMP_FOLDER "/" GT_ASSIMP_NAME, RTLD_LAZY);
    if (!assimp->handle) assimp->handle = dlopen(GT_ASSIMP_NAME, RTLD_LAZY);
    if (!assimp->handle)
        return GT_FAIL(error, GAIT_ERROR_UNSUPPORTED,
                       "FBX needs assimp, which is not installed (%s)", dlerror());
    find(assimp, "aiGetVersionMajor", &assimp->major);
    find(assimp, "aiGetVersionMinor", &assimp->minor);
    find(assimp, "aiCreatePropertyStore", &assimp->create_store);
    find(assimp, "aiSetImportPropertyInteger", &assimp->set);
    find(assimp, "aiImportFileFromMemoryWithProperties", &assimp->import);
    find(assimp, "aiGetErrorString", &assimp->cause);
    find(assimp, "aiGetMaterialFloatArray", &others->floats);
    find(assimp, "aiGetMaterialString", &others->text);
    /* Its structs change between versions that share a library name. */
    if (!assimp->lacking && assimp->major() == GT_ASSIMP_MAJOR &&
        assimp->minor() == GT_ASSIMP_MINOR)
        return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_UNSUPPORTED,
                   "this gait was built for assimp %d.%d, and another is installed; build it again",
                   GT_ASSIMP_MAJOR, GT_ASSIMP_MINOR);
}

static gait_status explain(const gt_input *input, const char *cause, gait_error *error) {
    bool old = gt_fbx_is_binary(input)
                   ? input->size > VERSION_BYTE + sizeof(uint32_t) &&
                         gt_read_u32(input->bytes + VERSION_BYTE) < FIRST_VERSION
                   : strstr(cause, "old format version") != NULL;
    if (old)
        return GT_FAIL(error, GAIT_ERROR_UNSUPPORTED,
                       "it is older than FBX 7.1; export it again as FBX 2011 or later");
    if (strstr(cause, "bad_alloc"))
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "it claims more memory than its size allows");
    return GT_FAIL(error, GAIT_ERROR_DATA, "assimp cannot read it: %s", cause);
}

gait_status gt_fbx_import(gt_converter *converter, bool unfold, const struct aiScene **scene,
                          gait_error *error) {
    library assimp = {.lacking = false};
    GT_TRY(open_library(&assimp, &converter->assimp, error));
    struct aiPropertyStore *settings = assimp.create_store();
    assimp.set(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, unfold);
    /* A curve that holds still is part of its take: it gives the take its length. */
    assimp.set(settings, AI_CONFIG_IMPORT_FBX_OPTIMIZE_EMPTY_ANIMATION_CURVES, 0);
    const char *text = (const char *)converter->input->bytes;
    size_t mark = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    *scene = assimp.import(text + mark, (unsigned)(converter->input->size - mark),
                           aiProcess_Triangulate, "fbx", settings);
    /* A scene without a mesh is flagged as incomplete, and is just what a clip is. */
    if (*scene && (*scene)->mRootNode) return GAIT_OK;
    return explain(converter->input, assimp.cause(), error);
}

double gt_fbx_number(const struct aiMetadata *metadata, const char *key, double otherwise) {
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &metadata->mValues[i];
        if (strcmp(metadata->mKeys[i].data, key) != 0) continue;
        if (entry->mType == AI_INT32) return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT) return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE) return *(const double *)entry->mData;
    }
    return otherwise;
}
