#pragma once

/* What a format knows of a boot beyond its spans. A zeroed one tells nothing. */

#include "base/sl-range.h"
#include "base/sl-vec.h"

typedef struct
{
  const char *name;
  SlRange time;
  guint32 first_dependency, end_dependency;
} SlBootUnit;

typedef struct
{
  gint64 finished;       /* when the last of its work was done, which may be after its path ends; or 0 */
  const char *end_title; /* where the path ends, if that is not the end of the boot; or NULL */

  /* Each unit comes after those that it waited for, and the last is the one that the boot is for. */
  SL_VEC (SlBootUnit) units;
  SL_VEC (guint32) dependencies; /* indexes of units */

  char *shareable; /* the boot as the text of a file that holds nothing private; or NULL */
} SlBootFacts;
