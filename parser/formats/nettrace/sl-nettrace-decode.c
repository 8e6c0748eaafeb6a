/* Turns a segment's events into tracks, async edges and instants. A Stop may come on any thread, so the link pairs
 * them. */

#include <glib/gi18n-lib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "formats/nettrace/sl-nettrace-decoder.h"
#include "formats/nettrace/sl-nettrace-payload.h"
#include "formats/nettrace/sl-nettrace.h"

static const SlDiagnosticType diagnostic_undefined = {
  N_ ("An event's metadata is missing: it was flushed and not stated again, or is damaged. Such events are counted as "
      "“(no metadata)”, with their payloads as bytes."),
  TRUE
};
static const SlDiagnosticType diagnostic_partial_type = {
  N_ ("An event's metadata has a part that is damaged or of an unknown "
      "kind, so it may lack its fields, opcode, level or keywords."),
  FALSE
};
static const SlDiagnosticType diagnostic_partial_thread = {
  N_ ("An event's thread is not defined, or has a part of an unknown "
      "kind. A thread without an ID goes by its index, after a #."),
  FALSE
};
static const SlDiagnosticType diagnostic_unknown_block = {
  N_ ("A block of a kind that this Spanlight does not know was skipped, as the format allows."), FALSE
};
static const SlDiagnosticType diagnostic_faulty_block = { N_ ("A block is damaged, and was left out."), TRUE };

guint64
nt_hash (NtKey use, guint64 a, guint64 b, guint64 c)
{
  const guint64 numbers[] = { use, a, b, c };
  guint64 hash = XXH3_64bits (numbers, sizeof numbers);

  return hash != 0 ? hash : 1;
}

static guint64
hash_id (NtKey use, const guint8 *id, guint64 more)
{
  SlCursor in = sl_cursor (id, id != NULL ? NT_GUID_SIZE : 0);
  guint64 low = sl_cursor_fixed (&in, 8);

  return nt_hash (use, low, sl_cursor_fixed (&in, 8), more);
}

/* Tracks */

static guint32
add_track (NtDecoder *self, NtTrackType type, guint64 id, const char *name, const char *group)
{
  guint32 title =
      name != NULL ? sl_builder_callsite (self->builder, &(SlCallsite){ name, name, group, SL_STATE_NONE }) : 0;

  return *sl_id_map_put (&self->tracks[type], id) =
             sl_builder_add_async_track (self->builder, type, id, title, self->reader.time);
}

guint32
nt_decoder_get_process_track (NtDecoder *self, NtTrackType type)
{
  guint32 process = nt_process_of (self->thread_id), track = sl_id_map_get (&self->tracks[type], process);
  const SlTrackType *about = &sl_nettrace_format.track_types[type];

  if (track != SL_NONE)
    return track;

  g_autofree char *name =
      process != self->reader.header->process ? g_strdup_printf (_ ("%s of %u"), _ (about->title), process) : NULL;

  return add_track (self, type, process, name, _ (about->group));
}

static NtThreadState *
find_track (NtDecoder *self)
{
  guint32 number = nt_reader_find_thread (&self->reader, self->reader.rows.row.thread);
  const NtThread *thread = nt_reader_get_thread (&self->reader, number);
  NtThreadState *state = nt_decoder_get_thread (self, number);

  if (G_UNLIKELY (state->track == 0))
    {
      g_autofree char *group = g_strdup_printf (_ ("Process %u"), nt_process_of (thread->id));
      guint32 track = sl_id_map_get (&self->tracks[NT_TRACK_THREAD], thread->id);

      state->track =
          (track != SL_NONE ? track : add_track (self, NT_TRACK_THREAD, thread->id, thread->title, group)) + 1;
    }
  if (G_UNLIKELY (thread->is_partial))
    sl_builder_diagnose (self->builder, &diagnostic_partial_thread, 1, self->reader.time);
  self->thread_id = thread->id;
  self->track = state->track - 1;
  return state;
}

/* Spans */

static inline gboolean
wants_label (const NtDecoder *self, const char *key)
{
  return sl_builder_wants_label (self->builder, key, strlen (key));
}

static gboolean
wants_payload (NtDecoder *self)
{
  const NtType *type = self->reader.type;
  NtSite *site = &self->sites.at[self->reader.site];

  for (guint i = 0; !site->is_judged && i < type->n_fields; i++)
    site->has_labels |= wants_label (self, type->texts + type->fields[i].name);
  site->is_judged = TRUE;
  return site->has_labels;
}

static guint32
add_labels (NtDecoder *self, const NtLabels *labels)
{
  SlFields *fields = &self->fields;

  sl_fields_reset (fields);
  if (labels != NULL && (labels->pairs.at != NULL || self->wants_ids))
    nt_labels_list (labels, self->wants_ids, fields);

  guint n_labels = fields->items.len;

  if (wants_payload (self))
    nt_payload_read (self->reader.header, self->reader.type, &self->reader.rows.row, fields);
  g_string_truncate (self->text, 0);
  for (guint i = 0; i < fields->items.len; i = sl_fields_skip (fields, i))
    {
      SlFieldType type = fields->items.at[i].type;

      if ((i >= n_labels && type != SL_FIELD_TEXT && type != SL_FIELD_SIGNED && type != SL_FIELD_UNSIGNED)
          || !wants_label (self, sl_fields_get_text (fields, fields->items.at[i].name)))
        continue;
      sl_put_text (self->text, sl_fields_get_text (fields, fields->items.at[i].name));
      sl_fields_print_value (fields, i, self->text);
      g_string_append_c (self->text, '\0');
    }
  return sl_builder_labels (self->builder, self->text->str, self->text->len);
}

void
nt_decoder_add_edge (NtDecoder *self, SlAsyncEdge *edge, guint32 callsite, const NtLabels *labels)
{
  guint32 own_labels = sl_async_edge_begins (edge) ? add_labels (self, labels) : 0;

  edge->time = self->reader.time;

  SlSpan *span = sl_builder_add_async_edge (self->builder, edge, callsite);

  if (span == NULL)
    return;
  span->labels = own_labels;
  span->stack = self->stack;
  span->id = self->thread_id;
}

/* A Stop looks for its Start by these, in this order. */
enum
{
  BY_NAME_AND_BOND,
  BY_ID,             /* whatever its name, as BeginQuery and EndQuery have different ones */
  BY_NAME_AND_THREAD /* when an activity nests in itself, EventSource gives only the innermost Stop its ID */
};

/* The bond is the span's ID, or else the activity's, or else the thread. */
static void
add_region_edge (NtDecoder *self, NtSite *site, const NtLabels *labels, gboolean begins)
{
  const NtType *type = self->reader.type;
  SlAsyncEdge edge = { .track = self->track,
                       .kind = SL_KIND_REGION,
                       .type = begins ? SL_ASYNC_BEGIN_TRACKLESS : SL_ASYNC_END };
  guint64 process = nt_process_of (self->thread_id), bond;

  if (G_UNLIKELY (site->region == 0))
    {
      site->naming = nt_type_get_naming (type);
      site->region =
          sl_builder_callsite (self->builder,
                               &(SlCallsite){ type->callsite.key, type->span_name, "",
                                              .traits = site->naming == NT_NAMED_WRAPPER ? SL_CALLSITE_WRAPPER : 0 })
          + 1;
      site->name_hash = XXH3_64bits_withSeed (type->span_name, strlen (type->span_name),
                                              XXH3_64bits (type->callsite.provider, strlen (type->callsite.provider)));
    }
  edge.families[0] =
      labels->trace_id != NULL || labels->span_id != NULL ? hash_id (NT_KEY_TRACE, labels->trace_id, 0) : 0;
  edge.families[1] = labels->activity != NULL ? hash_id (NT_KEY_ACTIVITY, labels->activity, 0) : 0;
  if (labels->span_id != NULL)
    {
      bond = hash_id (
          NT_KEY_SPAN, labels->trace_id,
          sl_cursor_fixed (&(SlCursor){ labels->span_id, labels->span_id + NT_SPAN_ID_SIZE, FALSE }, NT_SPAN_ID_SIZE));
      edge.parent_family = labels->trace_id != NULL ? edge.families[0] : 0;
    }
  else if (labels->activity != NULL)
    {
      bond = edge.families[1];
      edge.parent_family =
          labels->related_activity != NULL ? hash_id (NT_KEY_ACTIVITY, labels->related_activity, 0) : 0;
    }
  else
    {
      bond = edge.parent_family = edge.families[1] = nt_hash (NT_KEY_THREAD, self->thread_id, 0, 0);
      edge.type = begins ? SL_ASYNC_BEGIN : SL_ASYNC_END;
      edge.lacks_id = TRUE;
    }
  edge.keys[BY_NAME_AND_BOND] = nt_hash (NT_KEY_SPAN, bond, site->name_hash, process);
  if (!edge.lacks_id)
    edge.keys[BY_ID] = nt_hash (NT_KEY_SPAN, bond, 0, process);
  if (begins ? !edge.lacks_id : edge.lacks_id)
    edge.keys[BY_NAME_AND_THREAD] = nt_hash (NT_KEY_THREAD, self->thread_id, site->name_hash, 0);
  nt_decoder_add_edge (
      self, &edge, begins && site->naming > NT_NAMED_WRAPPER ? nt_decoder_name_region (self, site) : site->region - 1,
      labels);
}

/* A sample has no activity, so it takes that of its thread's last event. */
static void
assign_thread (NtDecoder *self, NtThreadState *thread, const NtLabels *labels)
{
  guint64 family = labels->activity != NULL ? hash_id (NT_KEY_ACTIVITY, labels->activity, 0) : 0;

  if (thread->activity != MAX (family, 1))
    nt_decoder_add_edge (
        self,
        &(SlAsyncEdge){
            .parent_family = family, .track = self->track, .kind = SL_KIND_REGION, .type = SL_ASYNC_ASSIGN },
        0, NULL);
  thread->activity = MAX (family, 1);
}

static void
add_instant (NtDecoder *self, NtSite *site, guint64 level)
{
  const SlEventCallsite *callsite = &self->reader.type->callsite;
  gboolean warns = level >= SL_LEVEL_CRITICAL && level <= SL_LEVEL_WARNING;
  SlState state = callsite->role == SL_EVENT_SAMPLE ? SL_STATE_OF_SAMPLE : warns ? SL_STATE_OF_WARNING : SL_STATE_NONE;

  if (G_UNLIKELY (site->instants[warns] == 0))
    site->instants[warns] =
        sl_builder_callsite (self->builder,
                             &(SlCallsite){ callsite->key, callsite->name[0] != '\0' ? callsite->name : callsite->key,
                                            callsite->provider, state })
        + 1;
  sl_builder_add_instant (self->builder, self->track, site->instants[warns] - 1, self->reader.time)->stack =
      self->stack;
}

static void
read_event (NtDecoder *self)
{
  NtReader *reader = &self->reader;
  const NtType *type = reader->type;
  NtLabels labels;

  nt_decoder_number_event (self);
  NtThreadState *thread = find_track (self);
  self->stack = nt_reader_get_stack (reader);
  nt_reader_read_labels (reader, &labels);
  sl_vec_extend (&self->sites, reader->site + 1);
  if (G_UNLIKELY (type->is_undefined || type->is_partial))
    sl_builder_diagnose (self->builder, type->is_undefined ? &diagnostic_undefined : &diagnostic_partial_type, 1,
                         reader->time);
  if (type->meaning != NT_MEANS_NOTHING)
    nt_decoder_interpret (self);

  guint64 opcode = nt_labels_choose (&labels, type->traits, SL_TRAIT_OPCODE);
  gboolean is_tie = type->span_name != NULL && (opcode == NT_OPCODE_START || opcode == NT_OPCODE_STOP);

  if (is_tie && (self->kinds & SL_KIND_BIT (SL_KIND_REGION)))
    add_region_edge (self, &self->sites.at[reader->site], &labels, opcode == NT_OPCODE_START);
  else if (!is_tie && (self->kinds & SL_KIND_BIT (SL_KIND_EVENT)))
    add_instant (self, &self->sites.at[reader->site], nt_labels_choose (&labels, type->traits, SL_TRAIT_LEVEL));

  /* After a Stop, the link assigns the thread to the parent. */
  if (is_tie && opcode == NT_OPCODE_STOP)
    thread->activity = 0;
  else if (!(~self->kinds & SL_ASSIGNMENT_KINDS) && type->callsite.role == SL_EVENT_PLAIN)
    assign_thread (self, thread, &labels);
}

/* Segments */

static void
add_diagnostics (NtDecoder *self)
{
  const NtReader *reader = &self->reader;
  const NtTables *tables = reader->tables;
  gboolean is_first = reader->piece.time.from == SL_RANGE_ALL.from;

  if (is_first && tables->n_unknown > 0)
    sl_builder_diagnose (self->builder, &diagnostic_unknown_block, tables->n_unknown, tables->events.at[0].time.from);
  if (is_first && tables->n_faulty > 0)
    sl_builder_diagnose (self->builder, &diagnostic_faulty_block, tables->n_faulty, tables->events.at[0].time.from);
  SL_VEC_FOREACH (diagnostic, &reader->diagnostics)
    sl_builder_diagnose (self->builder, diagnostic->type, diagnostic->count, diagnostic->first_time);
}

gboolean
nt_decode (const SlDecoderInput *input, SlBuilder *builder, gpointer *workspace, GError **error)
{
  NtDecoder *self = *workspace = *workspace != NULL ? *workspace : g_new0 (NtDecoder, 1);
  SlRange time = SL_RANGE_EMPTY;

  self->builder = builder;
  self->kinds = sl_builder_get_kinds (builder);
  self->wants_ids = FALSE;
  for (const char *const *key = nt_id_keys; *key != NULL; key++)
    self->wants_ids |= wants_label (self, *key);
  self->text = self->text != NULL ? self->text : g_string_new (NULL);
  self->sites.len = self->threads.len = self->times.len = 0;
  for (gsize type = 0; type < G_N_ELEMENTS (self->tracks); type++)
    sl_id_map_empty (&self->tracks[type]);

  nt_reader_init (&self->reader, input);
  nt_decoder_begin_numbers (self);
  while (nt_reader_next (&self->reader))
    {
      read_event (self);
      sl_range_include (&time, self->reader.time, self->reader.time);
      if (self->kinds & SL_KIND_BIT (SL_KIND_EVENT))
        *sl_vec_push (&self->times) = self->reader.time;
    }
  nt_decoder_finish_numbers (self);
  add_diagnostics (self);
  sl_builder_cover (builder, time.from, time.to);
  sl_builder_find_gaps (builder, self->times.at, self->times.len);

  gboolean is_read = nt_reader_check (&self->reader, error);

  nt_reader_clear (&self->reader);
  return is_read;
}

void
nt_free_workspace (gpointer workspace)
{
  NtDecoder *self = workspace;

  for (gsize type = 0; type < G_N_ELEMENTS (self->tracks); type++)
    sl_id_map_clear (&self->tracks[type]);
  sl_id_map_clear (&self->writers);
  sl_vec_clear (&self->sites);
  sl_vec_clear (&self->threads);
  sl_vec_clear (&self->times);
  sl_fields_clear (&self->fields);
  g_string_free (self->text, TRUE);
  g_free (self);
}
