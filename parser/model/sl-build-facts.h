/* What a build's reader knows beyond its spans. */

#pragma once

#include "base/sl-vec.h"
#include "model/sl-span-ref.h"

/* An edge of Ninja's, or without its log a run of the compiler. */
typedef struct
{
  const char *name;
  SlSpanRef span;
} SlBuildJob;

typedef enum
{
  SL_BUILD_HEADER,
  SL_BUILD_TEMPLATE,
  SL_N_BUILD_SORTS
} SlBuildSort;

/* A header, or all instances of a template, over all files. Its time holds that of those inside it. */
typedef struct
{
  SlBuildSort sort;
  const char *name;
  gint64 ns;
  gint64 direct_ns; /* the part in which it was inside no other of its sort */
  guint32 n_jobs;
  guint32 worst_job; /* which has its longest occurrence */
  SlRange worst;
} SlBuildCost;

typedef struct
{
  SL_VEC (SlBuildJob) jobs; /* by their starts */
  SL_VEC (SlBuildCost) costs;
  gboolean has_compilations;
} SlBuildFacts;
