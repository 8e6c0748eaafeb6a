#include <glib/gi18n-lib.h>

#include "formats/perfetto/sl-perfetto-private.h"

static const char *const telling_keys[] = { "src_func", "url", "data.url", "data.functionName", NULL };

#define THREAD .shape = SL_TRACK_FIXED, .work = SL_WORK_OF_THREAD, .telling_keys = telling_keys
#define ASYNC .shape = SL_TRACK_FIXED, .work = SL_WORK_NONE, .telling_keys = telling_keys
#define TICKING .has_events = TRUE, .tick_titles = { N_ ("Instant") }

static const SlTrackType track_types[] = {
  [PERFETTO_THREAD_ROW] = { THREAD },
  [PERFETTO_TICKING_THREAD_ROW] = { THREAD, TICKING },
  [PERFETTO_SCHEDULED_THREAD_ROW] = { THREAD, TICKING, .has_states = TRUE },
  [PERFETTO_ASYNC_ROW] = { ASYNC },
  [PERFETTO_TICKING_ASYNC_ROW] = { ASYNC, TICKING },
  [PERFETTO_COUNTER_ROW] = { .shape = SL_TRACK_GAUGE },
  [PERFETTO_CPU_ROW] = { .shape = SL_TRACK_FIXED, .kind = SL_KIND_CPU_SLICE },
};

static char *
probe (const guint8 *head, gsize size, GError **error)
{
  return perfetto_is_trace (head, size) ? g_strdup ("") : NULL;
}

PerfettoEvent *
perfetto_add_event (Perfetto *self, PerfettoRole role, guint32 track, gint64 time)
{
  PerfettoEvent *event = sl_sorter_add (self->events);

  *event = (PerfettoEvent){ { time, ++self->n_events }, .track = track, .role = (guint16) role };
  sl_range_include (&self->time, time, time);
  return event;
}

guint32
perfetto_begin_stretch (Perfetto *self)
{
  *sl_vec_push (&self->losses) = G_MAXINT64;
  return self->losses.len - 1;
}

guint32
perfetto_find_callsite (Perfetto *self, const char *category, const char *name)
{
  g_autofree char *valid_name = g_utf8_make_valid (name, (gssize) MIN (strlen (name), SL_MAX_NAME)),
                  *valid_category = g_utf8_make_valid (category, (gssize) MIN (strlen (category), SL_MAX_NAME));
  g_autofree char *key =
      g_strconcat (valid_category, category[0] != '\0' && name[0] != '\0' ? "/" : "", valid_name, NULL);

  return sl_loaded_trace_add_callsite (self->loaded, &(SlCallsite){ key, valid_name, valid_category });
}

static void
perfetto_clear (Perfetto *self)
{
  SlIdMap *maps[] = { &self->sequences_by_id, &self->by_uuid, &self->by_thread, &self->by_tid,
                      &self->by_pid,          &self->by_cpu,  &self->unread };

  for (gsize i = 0; i < G_N_ELEMENTS (maps); i++)
    sl_id_map_clear (maps[i]);
  SL_VEC_FOREACH (sequence, &self->sequences)
    perfetto_sequence_clear (sequence);
  sl_vec_clear (&self->sequences);
  sl_vec_clear (&self->losses);
  sl_vec_clear (&self->tracks);
  perfetto_clocks_clear (&self->clocks);
  g_clear_pointer (&self->events, sl_sorter_free);
  sl_sorter_free (self->paired);
  g_clear_error (&self->error);
  g_string_free (self->key, TRUE);
  g_string_free (self->text, TRUE);
  g_free (self->unpacked);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Perfetto, perfetto_clear)

/* Warnings */

static void
list_unread (GString *list, const char *title, guint64 count)
{
  if (count > 0)
    g_string_append_printf (list, "%s%s (%s)", list->len > 0 ? ", " : "", title, sl_humanize_count (count).text);
}

/* The sorts of packet go by the names of their fields in trace_packet.proto. */
static char *
describe_unread (Perfetto *self)
{
  static const struct
  {
    guint number;
    const char *name;
  } sorts[] = {
    { 5, "chrome_events" },
    { 7, "sys_stats" },
    { 9, "process_stats" },
    { 33, "trace_config" },
    { 34, "ftrace_stats" },
    { 35, "trace_stats" },
    { 37, "profile_packet" },
    { 38, "battery" },
    { 39, "android_log" },
    { 40, "power_rails" },
    { 45, "system_info" },
    { 47, "packages_list" },
    { 51, "chrome_metadata" },
    { 52, "gpu_counter_event" },
    { 53, "gpu_render_stage_event" },
    { 54, "streaming_profile_packet" },
    { 56, "heap_graph" },
    { 66, "perf_sample" },
    { 67, "cpu_info" },
    { 69, "service_event" },
    { 72, "extension_descriptor" },
    { 73, "memory_tracker_snapshot" },
    { 76, "frame_timeline_event" },
    { 89, "trace_uuid" },
  };
  GString *list = g_string_new (NULL);
  guint64 n_others = self->n_unread_packets;

  list_unread (list, _ ("the kernel's other events"), self->n_unread_kernel_events);
  list_unread (list, _ ("track events of other types"), self->n_unread_events);
  list_unread (list, _ ("typed arguments of events"), self->n_typed_arguments);
  for (gsize i = 0; i < G_N_ELEMENTS (sorts); i++)
    if (sl_id_map_get (&self->unread, sorts[i].number) != SL_NONE)
      {
        list_unread (list, sorts[i].name, sl_id_map_get (&self->unread, sorts[i].number));
        n_others -= sl_id_map_get (&self->unread, sorts[i].number);
      }
  list_unread (list, _ ("other packets"), n_others);
  return g_string_free (list, FALSE);
}

static void
warn (Perfetto *self, const char *unread)
{
  const SlCountedFault faults[] = {
    { self->n_losses, SL_WARN_OF_LOSS,
      _ ("The recorder lost data, and no span is paired across such a gap. The number of gaps is %s.") },
    { self->n_skipped, SL_WARN_OF_LOSS,
      _ ("Packets were skipped where the names or clocks that they need were lost. Their number is %s.") },
    { self->n_damaged, SL_WARN_OF_LOSS, _ ("Damaged packets were left out. Their number is %s.") },
    { self->n_untimed, SL_WARN_OF_LOSS,
      _ ("Events without a time in a known clock were left out. Their number is %s.") },
    { self->n_unbegun, SL_WARN_OF_ROUTINE,
      _ ("Spans that end but never began count as incomplete. Their number is %s.") },
    { self->n_unended, SL_WARN_OF_ROUTINE,
      _ ("Spans that begin but never end count as incomplete. Their number is %s.") },
  };

  sl_loaded_trace_warn_of_counts (self->loaded, faults, G_N_ELEMENTS (faults));
  if (unread[0] != '\0')
    sl_loaded_trace_warn (self->loaded, SL_WARN_OF_ROUTINE, _ ("The file also holds these, which are not read: %s."),
                          unread);
  SL_VEC_FOREACH (loss, &self->losses)
    if (sl_range_meets (self->time, (SlRange){ *loss, *loss }))
      *sl_vec_push (&self->loaded->losses) = (SlRange){ *loss - self->time.from, *loss - self->time.from };
}

/* The whole */

/* Inlined, a packet's cursors stay in registers. */
__attribute__ ((flatten)) static gboolean
read_packets (Perfetto *self, GError **error)
{
  g_auto (SlProtoStream) stream = { 0 };

  sl_proto_stream_init (&stream, self->reading->sources[0], self->reading->cancellable);
  for (guint64 number, size; self->error == NULL && sl_proto_stream_next (&stream, G_MAXUINT64, &number, &size);)
    {
      SlCursor packet = sl_proto_stream_take (&stream, size);

      if (number != 1)
        stream.is_damaged = TRUE;
      else if (!packet.failed)
        perfetto_read_packet (self, packet, TRUE);
    }
  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->error == NULL && sl_loaded_trace_end_protobuf (self->loaded, &stream, NULL, error)
         && sl_label_file_finish (&self->loaded->label_file, error);
}

static gboolean
read_trace (const SlReading *reading, SlLoadedTrace *loaded, GError **error)
{
  g_auto (Perfetto) self = { reading,
                             loaded,
                             .key = g_string_new (NULL),
                             .text = g_string_new (NULL),
                             .events = sl_reading_new_sorter (reading, sizeof (PerfettoEvent)),
                             .paired = perfetto_new_paired_sorter (reading),
                             .time = SL_RANGE_EMPTY_WIDE };
  gint64 epoch;

  sl_label_file_init (&loaded->label_file, reading->segment_file.folder);
  perfetto_begin_stretch (&self);
  if (!read_packets (&self, error))
    return FALSE;

  g_autofree char *unread = describe_unread (&self);

  if (self.n_events == 0)
    return SL_FAIL (error, SL_ERROR_ABSENT,
                    unread[0] != '\0' ? _ (
                        "This trace of Perfetto has no track events and no scheduling that can be read. It holds: %s.")
                                      : _ ("This trace of Perfetto has no whole event with a time in a known clock.%s"),
                    unread);
  if (!sl_loaded_trace_set_extent (loaded, self.time, error) || !perfetto_play (&self, error))
    return FALSE;

  /* Any date to come will do to find how far the wall clock is from the primary one. */
  const gint64 date = G_GINT64_CONSTANT (2200000000) * 1000000000;

  if (perfetto_clocks_convert (&self.clocks, 0, PERFETTO_REAL_CLOCK, (guint64) date, &epoch)
      && date - epoch + self.time.from > date / 4)
    loaded->wall_clock = date - epoch + self.time.from;
  warn (&self, unread);
  return TRUE;
}

const SlFormat sl_perfetto_format = {
  .id = "perfetto",
  .kinds = SL_KIND_BIT (SL_KIND_REGION) | SL_KIND_BIT (SL_KIND_EVENT) | SL_KIND_BIT (SL_KIND_STATE)
           | SL_KIND_BIT (SL_KIND_CPU_SLICE),
  .track_types = track_types,
  .names_events = TRUE,
  .has_exact_times = TRUE,
  .values = (const SlValue[]){ SL_VALUES_OF_SLICES, { 0 } },
  .texts = { .title = "Perfetto", .region_hint = N_ ("Spans come from the data source track_event, or from atrace.") },
  .detector = { .probe = probe },
  .importer = &(const SlFormatImporter){ read_trace, &sl_self_contained_class },
};
