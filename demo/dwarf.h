/* The demo's second character: the mannequin with short legs, a broad chest and a large head. It
 * has no clips of its own, so the tutorial retargets some to it. */
#ifndef DEMO_DWARF_H
#define DEMO_DWARF_H

#include "mesh.h"

/* Returns a joint's position in the scene at rest, in metres. */
vec dwarf_position(int joint);

/* Turns the mesh from hero_model into the dwarf's. */
void dwarf_reshape(hero_mesh *mesh);

#endif
