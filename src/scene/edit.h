/* These declarations are in animation.h. */
#include "scene/animation.h"
