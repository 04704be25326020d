#include "feet/body.h"
