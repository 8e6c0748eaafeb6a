/* What a format offers. Nothing above parser/formats asks which format a trace has. */

#pragma once

#include "formats/common/sl-format-decoder.h"
#include "formats/common/sl-format-detector.h"
#include "formats/common/sl-format-importer.h"

/* What people read. All but the title are translated where they are shown, and may be NULL. */
typedef struct
{
  const char *title;       /* "Go" */
  const char *unit_title;  /* "Generations", of a segmented format */
  const char *region_hint; /* how to record regions, for a trace that has none */
  const char *label_hint;  /* how to give a profile's samples their workloads, if they can have labels */
  const char *category_titles[SL_N_CATEGORIES];
  const char *level_titles[SL_N_LEVELS];

  /* If a version's time in any of @states, which are bits, is only a lower bound, returns a sentence that says why. */
  const char *(*describe_undercount) (const char *version, guint states);
} SlFormatTexts;

typedef struct _SlFormat SlFormat;

struct _SlFormat
{
  const char *id; /* "go-trace" */

  /* What its traces hold. */
  guint kinds; /* of spans, as bits */
  const SlTrackType *track_types;
  guint8 worker_type;    /* of the tracks that wait and are sampled */
  const SlValue *values; /* up to a zeroed one; the first that a trace has is its default. A profile has its own */
  guint traits;          /* of its events, as bits */
  gboolean names_events; /* their names are the program's own */
  gboolean tells_gaps;
  gboolean tells_wakers;     /* its workers have a state at every instant, and a wait tells which of them ended it */
  gboolean has_exact_times;  /* no event lies outside its segment's time */
  gboolean has_idle_threads; /* they are sampled too, and its stacks are full of async plumbing */
  gboolean has_lines;        /* the frames of its stacks tell their files and lines */
  gboolean has_late_symbols; /* its stacks are addresses, which have names only once all of it is linked */

  /* If its spans come from several machines: how far two that ran in turn may seem to overlap. A critical path then
   * allows for that, takes a child as far as it lies in its parent, and tells a step by the names above it. */
  gint64 clock_error;

  SlFormatTexts texts;
  SlFormatDetector detector;
  const SlFormat *companion; /* whose files may be a part of its traces, or NULL */

  /* It has one of these two. */
  const SlFormatDecoder *decoder;
  const SlFormatImporter *importer;
};
