#include "rig/legs.h"
