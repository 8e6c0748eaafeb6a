#include "ingest/sl-boot-path.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"

/* A real path has about one piece for each span. Many waits on a deep stack could make thousands. */
#define MAX_PIECES_A_SPAN 4
#define MAX_FURTHER_PIECES 1000000

void
sl_path_init (SlPath *self, SlLoadedTrace *loaded, gint64 start)
{
  *self = (SlPath){ .now = start, .loaded = loaded, .phase_start = start };
  self->n_calls = self->n_sources =
      loaded->spans[SL_KIND_REGION].len + loaded->spans[SL_KIND_PROCESS].len + loaded->spans[SL_KIND_UNIT].len;
  self->tracks[SL_PATH_PHASE_TRACK] =
      sl_loaded_trace_add_track (loaded, &(SlNamedTrack){ .name = _ ("Phases"), .type = SL_PATH_PHASE_TRACK });
  self->tracks[SL_PATH_TRACK] =
      sl_loaded_trace_add_track (loaded, &(SlNamedTrack){ .name = _ ("Boot path"), .type = SL_PATH_TRACK });
}

SlPathFrame
sl_path_frame_of (const SlPath *self, SlKind kind, guint32 index)
{
  const SlSpan *span = &self->loaded->spans[kind].at[index];

  guint32 call = kind == SL_KIND_REGION ? index : self->loaded->spans[SL_KIND_REGION].len + index;

  return (SlPathFrame){ call, span->callsite, span->labels, span->track, span->depth };
}

SlPathFrame
sl_path_frame_new (SlPath *self, const SlCallsite *callsite)
{
  return (SlPathFrame){ self->n_calls++, sl_loaded_trace_add_callsite (self->loaded, callsite), 0, SL_NONE, 0 };
}

static SlSpan *
piece_at (const SlPath *self, guint level)
{
  return &self->loaded->spans[SL_KIND_PATH].at[self->stack.at[level]];
}

static void
leave (SlPath *self, guint depth)
{
  while (self->stack.len > depth)
    piece_at (self, --self->stack.len)->end = self->now;
}

gboolean
sl_path_has (const SlPath *self, guint level, const SlPathFrame *frame)
{
  return self->is_full || (level < self->stack.len && piece_at (self, level)->id == frame->call);
}

void
sl_path_enter (SlPath *self, guint level, const SlPathFrame *frame)
{
  if (sl_path_has (self, level, frame))
    return;
  g_return_if_fail (level <= self->stack.len);

  SlSpan piece = {
    .start = self->now,
    .id = frame->call,
    .callsite = frame->callsite,
    .labels = frame->labels,
    .track = self->tracks[SL_PATH_TRACK],
    .parent = level > 0 ? self->stack.at[level - 1] : SL_NONE,
    .source = { frame->source_track != SL_NONE ? sl_loaded_trace_row_of (frame->source_track) : SL_NONE,
                frame->source_depth },
    .depth = (gint16) level,
  };

  leave (self, level);
  *sl_vec_push (&self->stack) = sl_loaded_trace_add_span (self->loaded, SL_KIND_PATH, &piece);
  self->is_full =
      self->loaded->spans[SL_KIND_PATH].len > MAX_PIECES_A_SPAN * (guint64) self->n_sources + MAX_FURTHER_PIECES;
}

void
sl_path_run (SlPath *self, guint depth, gint64 time)
{
  leave (self, depth);
  self->now = MAX (self->now, time);
}

void
sl_path_end_phase (SlPath *self, const char *name, SlCategory category, gint64 time)
{
  if (time <= self->phase_start)
    return;

  guint32 callsite = sl_loaded_trace_add_callsite (
      self->loaded, &(SlCallsite){ name, name, "", .category = category, .label = _ (name) });
  sl_loaded_trace_add_span (self->loaded, SL_KIND_PHASE,
                            &(SlSpan){ self->phase_start, time, .callsite = callsite,
                                       .track = self->tracks[SL_PATH_PHASE_TRACK], .parent = SL_NONE });
  self->phase_start = time;
}

gboolean
sl_path_finish (SlPath *self, GError **error)
{
  leave (self, 0);
  sl_vec_clear (&self->stack);
  if (self->is_cut)
    sl_loaded_trace_warn (
        self->loaded, SL_WARN_OF_ODDITY,
        _ ("The boot path is nested more than %s deep. What lies deeper counts as the time of the frame above it."),
        sl_humanize_count (SL_PATH_MAX_NESTING).text);
  if (self->is_full)
    g_set_error (error, SL_ERROR, SL_ERROR_LIMIT,
                 _ ("The boot path falls into more than %d pieces for each span, and %s more, which is the limit. "
                    "Check that every function that is entered also exits."),
                 MAX_PIECES_A_SPAN, sl_humanize_count (MAX_FURTHER_PIECES).text);
  return !self->is_full;
}
