/* A comparison as people read it. */

#pragma once

#include "analysis/sl-comparison.h"
#include "model/sl-table.h"

/* It borrows @comparison. */
SlTable sl_comparison_get_table (const SlComparison *comparison);
