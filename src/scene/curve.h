/* These declarations are in fit.h. */
#include "scene/fit.h"
