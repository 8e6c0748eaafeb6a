/* The runtime's collections, pauses, compilations and locks, and symbols. Later versions of an event only append
 * fields, so the first ones are read by their places. */

#include <glib/gi18n-lib.h>

#include "formats/nettrace/sl-nettrace-decoder.h"
#include "formats/nettrace/sl-nettrace-payload.h"

enum
{
  BACKGROUND_COLLECTION = 1
};
enum
{
  SUSPENDED_TO_COLLECT = 1,
  SUSPENDED_TO_PREPARE = 6
};

#define LOCK_CONTENTION "lock contention"

static const SlDiagnosticType diagnostic_short_payload = {
  N_ ("An event of the runtime is too short for its fields. It is listed, but gave no span, value or symbol."), TRUE
};

static void
add_work_edge (NtDecoder *self, SlAsyncEdge edge, const char *name, const char *reason, SlState state)
{
  guint traits = state == SL_STATE_COLLECTOR             ? SL_CALLSITE_OF_COLLECTOR
                 : g_str_equal (reason, LOCK_CONTENTION) ? SL_CALLSITE_LOCK
                                                         : 0;

  if (self->kinds & SL_KIND_BIT (edge.kind))
    nt_decoder_add_edge (self, &edge,
                         edge.type != SL_ASYNC_END_IF_OPEN ? sl_builder_callsite (
                             self->builder, &(SlCallsite){ name, name, reason, state, .traits = traits })
                                                           : 0,
                         NULL);
}

/* A collection in the background lasts through others, so it has its own track. */
static void
read_collection (NtDecoder *self, SlCursor *in, gboolean begins)
{
  guint64 count = sl_cursor_fixed (in, 4), depth = sl_cursor_fixed (in, 4);
  gboolean is_background = begins && sl_cursor_left (in) >= 8 && sl_cursor_fixed (in, 8) >> 32 == BACKGROUND_COLLECTION;
  char name[32];

  g_snprintf (name, sizeof name, "GC gen%u", (guint) depth);
  if (!in->failed)
    add_work_edge (self,
                   (SlAsyncEdge){ .keys = { nt_hash (NT_KEY_COLLECTION, nt_process_of (self->thread_id), count, 0) },
                                  .track = nt_decoder_get_process_track (self, is_background ? NT_TRACK_BACKGROUND
                                                                                             : NT_TRACK_COLLECTOR),
                                  .kind = SL_KIND_GC,
                                  .type = begins ? SL_ASYNC_BEGIN : SL_ASYNC_END },
                   name, "", SL_STATE_COLLECTOR);
}

/* Most suspensions are the sampler's, and only their beginnings say so. */
static void
read_pause (NtDecoder *self, SlCursor *in, gboolean begins)
{
  guint64 reason = begins ? sl_cursor_fixed (in, 4) : 0;

  if (!begins || reason == SUSPENDED_TO_COLLECT || reason == SUSPENDED_TO_PREPARE)
    add_work_edge (self,
                   (SlAsyncEdge){ .keys = { nt_hash (NT_KEY_PAUSE, self->thread_id, 0, 0) },
                                  .track = begins ? nt_decoder_get_process_track (self, NT_TRACK_PAUSES) : self->track,
                                  .kind = SL_KIND_GC,
                                  .type = begins ? SL_ASYNC_BEGIN : SL_ASYNC_END_IF_OPEN },
                   "GC pause", "", SL_STATE_COLLECTOR);
}

/* Each generation has its size and what was promoted. That of pinned objects was appended later. */
static void
read_heap (NtDecoder *self, SlCursor *in)
{
  const gsize to_pinned = 8 + 8 + 4 + 4 + 4 + 2;
  guint64 size = 0;

  for (int generation = 0; generation < 4; generation++, sl_cursor_take (in, 8))
    size += sl_cursor_fixed (in, 8);
  if (sl_cursor_left (in) >= to_pinned + 8 && sl_cursor_take (in, to_pinned) != NULL)
    size += sl_cursor_fixed (in, 8);
  if (!in->failed && (self->kinds & SL_KIND_BIT (SL_KIND_EVENT)))
    sl_builder_sample (self->builder, nt_decoder_get_process_track (self, NT_TRACK_HEAP), 0, self->reader.time,
                       (gint64) MIN (size, (guint64) SL_TIME_MAX));
}

/* A thread's states may nest: compiling one method can run code that needs another. */
static void
add_state_edge (NtDecoder *self, guint64 key, SlAsyncEdgeType type, const char *reason, SlState state)
{
  guint64 family = nt_hash (NT_KEY_STATE, self->thread_id, 0, 0);

  add_work_edge (self,
                 (SlAsyncEdge){ .keys = { key },
                                .families = { family },
                                .parent_family = family,
                                .track = self->track,
                                .kind = SL_KIND_STATE,
                                .type = type },
                 state == SL_STATE_COMPILING ? "compiling" : "blocked", reason, state);
}

static char *
read_method_name (SlCursor *in)
{
  g_autofree char *space = nt_dup_utf16 (nt_take_utf16 (in));
  g_autofree char *name = nt_dup_utf16 (nt_take_utf16 (in));

  return g_strconcat (space, ".", name, NULL);
}

static void
read_compilation (NtDecoder *self, SlCursor *in)
{
  guint64 method = sl_cursor_fixed (in, 8);

  sl_cursor_take (in, 8 + 4 + 4);

  g_autofree char *name = read_method_name (in);

  if (!in->failed)
    add_state_edge (self, nt_hash (NT_KEY_JIT, self->thread_id, method, 0), SL_ASYNC_BEGIN, name, SL_STATE_COMPILING);
}

/* A method that was compiled ahead of time is loaded too. */
static void
read_method (NtDecoder *self, SlCursor *in, gboolean is_loaded)
{
  guint64 method = sl_cursor_fixed (in, 8);
  SlSymbol symbol = { .process = nt_process_of (self->thread_id),
                      .time = self->reader.time,
                      .lifetime = is_loaded ? SL_SYMBOL_LOADED : SL_SYMBOL_PRESENT };

  sl_cursor_take (in, 8);
  symbol.address = sl_cursor_fixed (in, 8);
  symbol.size = sl_cursor_fixed (in, 4);
  sl_cursor_take (in, 4 + 4);
  symbol.name = read_method_name (in);
  if (!in->failed && symbol.size > 0)
    sl_builder_symbol (self->builder, &symbol);
  else
    g_free (symbol.name);
  if (!in->failed && is_loaded)
    add_state_edge (self, nt_hash (NT_KEY_JIT, self->thread_id, method, 0), SL_ASYNC_END_IF_OPEN, "",
                    SL_STATE_COMPILING);
}

static const SlField *
find_field (const SlFields *fields, const char *name, SlFieldType type)
{
  int index = sl_fields_find (fields, name);

  return index >= 0 && fields->items.at[index].type == type ? &fields->items.at[index] : NULL;
}

/* The Universal providers describe their fields. A symbol's last address belongs to it. */
static gboolean
read_universal (NtDecoder *self, gboolean is_process)
{
  SlFields *fields = &self->fields;

  sl_fields_reset (fields);
  nt_payload_read (self->reader.header, self->reader.type, &self->reader.rows.row, fields);

  const SlField *name = find_field (fields, "Name", SL_FIELD_TEXT);
  const SlField *first = find_field (fields, "StartAddress", SL_FIELD_UNSIGNED),
                *last = find_field (fields, "EndAddress", SL_FIELD_UNSIGNED);
  SlSymbol symbol = { .process = nt_process_of (self->thread_id) };

  if (name == NULL || (!is_process && (first == NULL || last == NULL || last->natural < first->natural)))
    return FALSE;
  if (!is_process)
    {
      symbol.address = first->natural;
      symbol.size = MIN (last->natural - first->natural, G_MAXUINT64 - 1) + 1;
    }
  symbol.name = g_strdup (sl_fields_get_text (fields, name->text));
  sl_builder_symbol (self->builder, &symbol);
  return TRUE;
}

void
nt_decoder_interpret (NtDecoder *self)
{
  NtMeaning meaning = self->reader.type->meaning;
  SlCursor in = sl_cursor (self->reader.rows.row.payload, self->reader.rows.row.size);

  switch (meaning)
    {
    case NT_MEANS_COLLECTION_START:
    case NT_MEANS_COLLECTION_END:
      read_collection (self, &in, meaning == NT_MEANS_COLLECTION_START);
      break;
    case NT_MEANS_SUSPENSION:
    case NT_MEANS_RESUMPTION:
      read_pause (self, &in, meaning == NT_MEANS_SUSPENSION);
      break;
    case NT_MEANS_HEAP:
      read_heap (self, &in);
      break;
    case NT_MEANS_JIT_START:
      read_compilation (self, &in);
      break;
    case NT_MEANS_JIT_END:
    case NT_MEANS_METHOD:
      read_method (self, &in, meaning == NT_MEANS_JIT_END);
      break;
    case NT_MEANS_CONTENTION_START:
    case NT_MEANS_CONTENTION_END:
      add_state_edge (self, nt_hash (NT_KEY_CONTENTION, self->thread_id, 0, 0),
                      meaning == NT_MEANS_CONTENTION_START ? SL_ASYNC_BEGIN : SL_ASYNC_END, LOCK_CONTENTION,
                      SL_STATE_BLOCKED);
      break;
    case NT_MEANS_HANDLE_WAIT_START:
    case NT_MEANS_HANDLE_WAIT_END:
      add_state_edge (self, nt_hash (NT_KEY_WAIT_HANDLE, self->thread_id, 0, 0),
                      meaning == NT_MEANS_HANDLE_WAIT_START ? SL_ASYNC_BEGIN : SL_ASYNC_END, "wait handle",
                      SL_STATE_BLOCKED);
      break;
    case NT_MEANS_SYMBOL:
    case NT_MEANS_PROCESS:
      in.failed = !read_universal (self, meaning == NT_MEANS_PROCESS);
      break;
    case NT_MEANS_WEIGHT:
    case NT_MEANS_NOTHING:
    default:
      break;
    }
  if (in.failed)
    sl_builder_diagnose (self->builder, &diagnostic_short_payload, 1, self->reader.time);
}
