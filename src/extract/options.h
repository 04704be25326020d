#include "feet/input.h"
