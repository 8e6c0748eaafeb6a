#include "ingest/sl-loaded-trace.h"

#include <glib/gi18n-lib.h>

#include "io/sl-error.h"
#include "text/sl-humanize.h"

static void
loaded_init (SlLoadedTrace *self)
{
  *self = (SlLoadedTrace){ .version = "", .title = "", .origin = "" };
  for (SlWarningLevel level = 0; level < SL_N_WARNING_LEVELS; level++)
    self->warnings[level] = g_ptr_array_new_with_free_func (g_free);
  self->texts = sl_string_pool_new ();
  self->samples = sl_sample_table_new ();
  self->facts = g_ptr_array_new_with_free_func (g_free);
  self->callsites = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_callsite_unref);
  self->labels = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ref_string_release);
  self->callsite_indexes = g_hash_table_new (sl_callsite_hash, sl_callsite_equal);
  self->joined.tail = g_string_new (NULL);
  self->kept = g_string_chunk_new (4096);
  sl_loaded_trace_add_labels (self, (const char *const[]){ NULL });
}

SlLoadedTrace *
sl_loaded_trace_new (void)
{
  SlLoadedTrace *self = g_new (SlLoadedTrace, 1);

  loaded_init (self);
  return self;
}

void
sl_loaded_trace_drop_spans (SlLoadedTrace *self)
{
  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    sl_vec_clear (&self->spans[kind]);
  g_clear_pointer (&self->callsite_indexes, g_hash_table_unref);

  g_clear_pointer (&self->labels, g_ptr_array_unref);
}

static void
loaded_clear (SlLoadedTrace *self)
{
  g_clear_pointer (&self->segments, sl_segment_source_free);
  g_ptr_array_unref (self->callsites);
  sl_loaded_trace_drop_spans (self);
  for (SlWarningLevel level = 0; level < SL_N_WARNING_LEVELS; level++)
    g_ptr_array_unref (self->warnings[level]);
  sl_vec_clear (&self->losses);
  sl_vec_clear (&self->tracks);
  sl_vec_clear (&self->instants);
  sl_vec_clear (&self->flows);
  sl_vec_clear (&self->boot.units);
  sl_vec_clear (&self->boot.dependencies);
  g_free (self->boot.shareable);
  sl_vec_clear (&self->build.jobs);
  sl_vec_clear (&self->build.costs);
  sl_vec_clear (&self->joined.sizes);
  g_string_free (self->joined.tail, TRUE);
  sl_sample_table_free (self->samples);
  sl_label_file_clear (&self->label_file);
  sl_string_pool_free (self->texts);
  g_ptr_array_unref (self->facts);
  g_clear_pointer (&self->profile, sl_profile_free);
  g_string_chunk_free (self->kept);
}

void
sl_loaded_trace_reset (SlLoadedTrace *self)
{
  loaded_clear (self);
  loaded_init (self);
}

void
sl_loaded_trace_free (SlLoadedTrace *self)
{
  loaded_clear (self);
  g_free (self);
}

SlSource *
sl_loaded_trace_join_sources (const SlLoadedTrace *self, SlSource *const *sources)
{
  g_autoptr (GBytes) tail = g_bytes_new_static (self->joined.tail->str, self->joined.tail->len);

  return sl_source_new_joined (sources, self->joined.sizes.at, self->joined.sizes.len, tail);
}

const char *
sl_loaded_trace_keep_text (SlLoadedTrace *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return g_string_chunk_insert (self->kept, text);
}

void
sl_loaded_trace_warn (SlLoadedTrace *self, SlWarningLevel level, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (self->warnings[level], g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

void
sl_loaded_trace_add_fact (SlLoadedTrace *self, const char *title, const char *value)
{
  g_ptr_array_add (self->facts, g_strdup (title));
  g_ptr_array_add (self->facts, g_strdup (value));
}

void
sl_loaded_trace_warn_of_lines (SlLoadedTrace *self, SlWarningLevel level, const SlLineTally *tally, const char *message)
{
  SlHumanized number = sl_humanize_count (tally->first);
  g_autofree char *place = tally->file != NULL ? g_strdup_printf (_ ("line %s of %s"), number.text, tally->file)
                                               : g_strdup_printf (_ ("line %s"), number.text);

  if (tally->count == 1)
    sl_loaded_trace_warn (self, level, _ ("%s Once, at %s."), message, place);
  else if (tally->count > 1)
    sl_loaded_trace_warn (self, level, _ ("%s %s times, first at %s."), message, sl_humanize_count (tally->count).text,
                          place);
}

void
sl_loaded_trace_warn_of_faults (SlLoadedTrace *self, SlJsonStream *stream, const SlFault *faults, gsize n_faults)
{
  for (gsize i = 0; i < n_faults; i++)
    {
      SlLineTally lines = sl_json_stream_locate (stream, faults[i].tally);
      sl_loaded_trace_warn_of_lines (self, faults[i].level, &lines, faults[i].message);
    }
}

void
sl_loaded_trace_warn_of_counts (SlLoadedTrace *self, const SlCountedFault *faults, gsize n_faults)
{
  for (gsize i = 0; i < n_faults; i++)
    if (faults[i].count > 0)
      sl_loaded_trace_warn (self, faults[i].level, faults[i].message, sl_humanize_count (faults[i].count).text);
}

gboolean
sl_loaded_trace_end_protobuf (SlLoadedTrace *self, SlProtoStream *stream, const char *file, GError **error)
{
  if (stream->error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&stream->error));
      return FALSE;
    }
  self->truncated |= stream->is_cut || stream->is_damaged;
  if (stream->is_cut || stream->is_damaged)
    sl_loaded_trace_warn (self, SL_WARN_OF_LOSS,
                          stream->is_cut
                              ? _ ("%s ends inside a record, after byte %s. That and whatever followed are missing.")
                              : _ ("%s is damaged near byte %s. Whatever follows that is missing."),
                          file != NULL ? file : _ ("The file"), sl_humanize_count (stream->offset).text);
  return TRUE;
}

gboolean
sl_loaded_trace_set_extent (SlLoadedTrace *self, SlRange time, GError **error)
{
  self->duration = sl_range_is_empty (time) ? 0 : time.to - time.from;
  self->time = (SlRange){ 0, self->duration };
  if (self->duration > SL_TIME_MAX)
    g_set_error (
        error, SL_ERROR, SL_ERROR_LIMIT,
        _ ("Its times are more than two years apart, which is the limit. Check that all come from one clock."));
  return self->duration <= SL_TIME_MAX;
}

guint32
sl_loaded_trace_add_track (SlLoadedTrace *self, const SlNamedTrack *track)
{
  *sl_vec_push (&self->tracks) = *track;
  return self->tracks.len - 1;
}

static const char *
get_name (const SlLoadedTrace *self, guint32 callsite)
{
  return ((const SlCallsite *) self->callsites->pdata[callsite])->name;
}

static SlFlowEnd
place_flow_end (const SlLoadedTrace *self, SlFlowEnd end)
{
  end.time += self->offset;
  end.span = sl_range_shift (end.span, self->offset);
  end.row += end.row != SL_NONE ? self->n_rows_before : 0;
  return end;
}

void
sl_loaded_trace_pick_flows (const SlLoadedTrace *self, const SlFlow *flows, gsize n_flows, const SlFlowEnd *place,
                            GArray *found)
{
  for (gsize i = 0; i < n_flows; i++)
    {
      SlFlow flow = { place_flow_end (self, flows[i].from), place_flow_end (self, flows[i].to) };

      if (sl_flow_end_is_at (&flow.from, place->row, place->depth, place->span)
          || sl_flow_end_is_at (&flow.to, place->row, place->depth, place->span))
        g_array_append_vals (found,
                             &(SlNamedFlow){ flow, get_name (self, flow.from.flow), get_name (self, flow.from.callsite),
                                             get_name (self, flow.to.callsite) },
                             1);
    }
}

SlTrack *
sl_loaded_trace_lend_track (const SlLoadedTrace *self, guint32 track, SlSegment *segment)
{
  guint32 row = self->n_rows_before + sl_loaded_trace_row_of (track);
  SlTrack *lent = sl_segment_add_track (segment, self->tracks.at[track].type, row);

  lent->serial = lent->row = row;
  lent->named = &self->tracks.at[track];
  return lent;
}

guint32
sl_loaded_trace_add_callsite (SlLoadedTrace *self, const SlCallsite *callsite)
{
  gpointer index;

  if (g_hash_table_lookup_extended (self->callsite_indexes, callsite, NULL, &index))
    return GPOINTER_TO_UINT (index);

  SlCallsite *copy = sl_callsite_copy (callsite);
  g_hash_table_insert (self->callsite_indexes, copy, GUINT_TO_POINTER (self->callsites->len));
  g_ptr_array_add (self->callsites, copy);
  return self->callsites->len - 1;
}

guint32
sl_loaded_trace_add_labels (SlLoadedTrace *self, const char *const *keys_and_values)
{
  g_ptr_array_add (self->labels, sl_labels_new (keys_and_values));
  return self->labels->len - 1;
}

guint32
sl_loaded_trace_add_span (SlLoadedTrace *self, SlKind kind, const SlSpan *span)
{
  SlSpan *added = sl_vec_push (&self->spans[kind]);

  *added = *span;
  added->owner = SL_NONE;
  return self->spans[kind].len - 1;
}

void
sl_loaded_trace_pack_lanes (SlLoadedTrace *self, SlKind kind)
{
  g_auto (SlIdMap) latest = { 0 }; /* a track and a depth, to the last span there */
  SlSpan *spans = self->spans[kind].at;

  for (guint32 i = 0; i < self->spans[kind].len; i++)
    {
      int depth = spans[i].parent != SL_NONE ? MIN (spans[spans[i].parent].depth + 1, SL_MAX_DEPTH) : 0;
      guint32 *last;

      for (;; depth++)
        {
          last = sl_id_map_put (&latest, (guint64) spans[i].track << 32 | (guint) depth);
          if (*last == SL_NONE || spans[*last].end <= spans[i].start || depth == SL_MAX_DEPTH)
            break;
        }
      *last = i;
      spans[i].depth = (gint16) depth;
    }
}
