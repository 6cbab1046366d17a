/* Whether results have too many cases to read one by one, and which axes to fold then. */
#ifndef ANALYSIS_FOLD_CHOICE_H
#define ANALYSIS_FOLD_CHOICE_H

#include "analysis/fold_axes.h"

/* Leaves `axes` empty if the cases are few. The sizes are never folded. */
fo_status fold_choose_axes(const results *r, fold_axes *axes, fo_error *error);

#endif
