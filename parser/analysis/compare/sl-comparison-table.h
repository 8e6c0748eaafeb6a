/* A comparison as people read it. */

#pragma once

#include "analysis/compare/sl-comparison.h"
#include "text/sl-table.h"

/* It borrows @comparison. */
SlTable sl_comparison_get_table (const SlComparison *comparison);
