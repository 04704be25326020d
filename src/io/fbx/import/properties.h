/* The animated user properties of nodes, which become the named curves of their clips. */
#ifndef GT_IO_FBX_IMPORT_PROPERTIES_H
#define GT_IO_FBX_IMPORT_PROPERTIES_H

#include "core/names.h"
#include "io/fbx/animation/bake.h"
#include "io/fbx/import/importer.h"

/* One number of a user property, in one take. */
typedef struct gt_fbx_user_curve {
    const char *name;
    gt_fbx_keys keys;
    int node;
    bool leaves_rest;
    struct gt_fbx_user_curve *next;
} gt_fbx_user_curve;

/* Bakes the user properties of the take that is entered, as a list. */
gait_status gt_fbx_bake_properties(gt_fbx_importer *importer, gt_fbx_baker *baker,
                                   const gt_fbx_take *take, gt_fbx_user_curve **curves);

/* Writes those curves whose names have an index in `wanted` into an animation's extras. */
void gt_fbx_write_properties(gt_tree *tree, const gt_fbx_user_curve *curves,
                             const gt_name_table *wanted, gt_tree_node *animation);

#endif
