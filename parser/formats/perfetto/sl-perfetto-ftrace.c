/* The kernel's events of one CPU: its switches of thread, and the slices that Android's atrace writes as texts. */

#include "formats/perfetto/sl-perfetto-private.h"

#define MOST_COMMANDS 100000

enum
{
  BUNDLE_CPU = 1,
  BUNDLE_EVENT = 2,
  BUNDLE_HAS_LOSS = 3,
  BUNDLE_COMPACT = 4,

  EVENT_TIME = 1,
  EVENT_TID = 2,
  EVENT_PRINT = 3,
  EVENT_SWITCH = 4,
  PRINT_TEXT = 2,
  SWITCH_COMMAND = 5,
  SWITCH_TID = 6,

  COMPACT_TIMES = 1,
  COMPACT_TIDS = 3,
  COMPACT_COMMAND = 5,
  COMPACT_COMMAND_INDEXES = 6,
  COMPACT_WAKING_TIMES = 7,
};

static gboolean
convert (Perfetto *self, guint64 stamp, gint64 *time)
{
  gboolean is_known = perfetto_clocks_convert (&self->clocks, 0, PERFETTO_BOOT_CLOCK, stamp, time);

  self->n_untimed += !is_known;
  return is_known;
}

/* A bundle is one stretch of a CPU's time, so the switches inside it are paired as they come. Only its first and its
 * last are sorted, to meet those of its neighbours. */
typedef struct
{
  guint32 cpu;
  guint64 n_switches;
  /* Of the last. */
  gint64 time;
  guint32 thread;
} Bundle;

static void
sort_switch (Perfetto *self, const Bundle *bundle, guint32 thread)
{
  PerfettoEvent *event = perfetto_add_event (self, PERFETTO_SWITCH, bundle->cpu, bundle->time);

  event->callsite = thread;
  event->stretch = self->tracks.at[bundle->cpu].stretch;
}

static void
end_bundle (Perfetto *self, Bundle *bundle)
{
  if (bundle->n_switches > 0)
    sort_switch (self, bundle, bundle->thread);
  bundle->n_switches = 0;
}

/* Thread 0 is the idle task. */
static void
add_switch (Perfetto *self, Bundle *bundle, guint64 stamp, gint32 tid, SlCursor command)
{
  guint32 thread = tid != 0 ? perfetto_find_thread (self, 0, tid) : SL_NONE;
  gint64 time;

  if (thread != SL_NONE && self->tracks.at[thread].name == 0)
    self->tracks.at[thread].name = perfetto_add_text (self, command);
  if (thread != SL_NONE)
    self->tracks.at[thread].has_states = TRUE;
  if (!convert (self, stamp, &time))
    return;
  if (time < bundle->time)
    end_bundle (self, bundle);
  if (bundle->n_switches == 1)
    sort_switch (self, bundle, SL_NONE);
  if (bundle->n_switches > 0 && bundle->thread != SL_NONE)
    perfetto_add_run (self, bundle->cpu, bundle->thread, (SlRange){ bundle->time, time });
  *bundle = (Bundle){ bundle->cpu, bundle->n_switches + 1, time, thread };
  self->tracks.at[bundle->cpu].last_time = MAX (self->tracks.at[bundle->cpu].last_time, time);
}

/* "B|PID|NAME" begins a slice of the thread, and "E" ends one. Returns FALSE for any other text. */
static gboolean
add_mark (Perfetto *self, guint64 stamp, gint32 tid, SlCursor bytes)
{
  g_autofree char *text = g_strchomp (sl_proto_dup_text (bytes));
  const char *name = g_str_has_prefix (text, "B|") ? strchr (text + 2, '|') : NULL;
  gint64 time;

  if (name == NULL && !g_str_equal (text, "E") && !g_str_has_prefix (text, "E|"))
    return FALSE;
  if (!convert (self, stamp, &time))
    return TRUE;

  guint32 thread = perfetto_find_thread (self, name != NULL ? (gint32) g_ascii_strtoll (text + 2, NULL, 10) : 0, tid);
  PerfettoEvent *event = perfetto_add_event (self, name != NULL ? PERFETTO_BEGIN : PERFETTO_END, thread, time);

  event->thread_ns = -1;
  event->callsite = perfetto_find_callsite (self, "", name != NULL ? name + 1 : "");
  return TRUE;
}

static void
read_event (Perfetto *self, Bundle *bundle, SlCursor in)
{
  guint64 stamp = 0, tid = 0;
  SlProtoField content = { 0 };

  for (SlProtoField field; sl_proto_next_field (&in, &field);)
    if (field.type == SL_PROTO_BYTES)
      content = field;
    else if (field.number <= EVENT_TID)
      *(field.number == EVENT_TIME ? &stamp : &tid) = field.value;
  if (content.number == EVENT_SWITCH)
    add_switch (self, bundle, stamp, (gint32) sl_proto_find (content.body, SWITCH_TID).value,
                sl_proto_find (content.body, SWITCH_COMMAND).body);
  else if (content.number != EVENT_PRINT
           || !add_mark (self, stamp, (gint32) tid, sl_proto_find (content.body, PRINT_TEXT).body))
    self->n_unread_kernel_events++;
}

/* Columns of packed numbers. The times after the first are differences. */
static void
read_compact (Perfetto *self, Bundle *bundle, SlCursor compact)
{
  SlCursor stamps = sl_proto_find (compact, COMPACT_TIMES).body, tids = sl_proto_find (compact, COMPACT_TIDS).body,
           indexes = sl_proto_find (compact, COMPACT_COMMAND_INDEXES).body,
           wakings = sl_proto_find (compact, COMPACT_WAKING_TIMES).body;
  SL_VEC (SlCursor) commands = { 0 };

  for (SlProtoField field; commands.len < MOST_COMMANDS && sl_proto_next_field (&compact, &field);)
    if (field.number == COMPACT_COMMAND)
      *sl_vec_push (&commands) = field.body;
  for (guint64 stamp = 0; sl_cursor_left (&stamps) > 0;)
    {
      guint64 tid = sl_cursor_varint (&tids), index = sl_cursor_varint (&indexes);

      stamp += sl_cursor_varint (&stamps);
      if (stamps.failed || tids.failed)
        break;
      add_switch (self, bundle, stamp, (gint32) tid, index < commands.len ? commands.at[index] : sl_cursor (NULL, 0));
    }
  for (const guint8 *at = wakings.at; at < wakings.end; at++)
    self->n_unread_kernel_events += *at < 0x80;
  self->n_damaged += stamps.failed || tids.failed;
  sl_vec_clear (&commands);
}

void
perfetto_read_ftrace (Perfetto *self, SlCursor in)
{
  Bundle bundle = { perfetto_find_cpu (self, (gint32) sl_proto_find (in, BUNDLE_CPU).value) };
  PerfettoTrack *track = &self->tracks.at[bundle.cpu];
  gboolean has_loss = sl_proto_find (in, BUNDLE_HAS_LOSS).value != 0;

  if (has_loss && track->stretch != 0)
    self->losses.at[track->stretch] = track->last_time;
  self->n_losses += has_loss;
  if (has_loss || track->stretch == 0)
    track->stretch = perfetto_begin_stretch (self);
  for (SlProtoField field; sl_proto_next_field (&in, &field);)
    if (field.type == SL_PROTO_BYTES && (field.number == BUNDLE_EVENT || field.number == BUNDLE_COMPACT))
      (field.number == BUNDLE_EVENT ? read_event : read_compact) (self, &bundle, field.body);
  end_bundle (self, &bundle);
  self->n_damaged += in.failed;
}
