/* Included before the demo character's sources, so that the scenario's input does not depend on the
 * platform's libm. */
#ifndef TESTS_EXACT_MATH_H
#define TESTS_EXACT_MATH_H

#include "core/scalar.h"

#define sin(x) (gt_sin_cos(x).sin)
#define cos(x) (gt_sin_cos(x).cos)
#define acos(x) gt_acos(x)
#define exp(x) gt_exp(x)
#define tanh(x) (1 - 2 / (gt_exp(2 * (x)) + 1))

#endif
