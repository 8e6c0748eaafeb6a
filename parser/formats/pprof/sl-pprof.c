#include "formats/pprof/sl-pprof-private.h"

#include <glib/gi18n-lib.h>

static const struct
{
  const char *type;
  const char *title;
} titles[] = {
  { "cpu", N_ ("CPU") },
  { "samples", N_ ("Samples") },
  { "delay", N_ ("Delay") },
  { "contentions", N_ ("Waits") },
  { "goroutine", N_ ("Goroutines") },
  { "alloc_space", N_ ("Bytes Allocated") },
  { "alloc_objects", N_ ("Objects Allocated") },
  { "inuse_space", N_ ("Bytes in Use") },
  { "inuse_objects", N_ ("Objects in Use") },
};

/* The spellings that pprof knows, each of which may also end in an s. */
static const char *const units[SL_N_UNITS][4] = {
  [SL_UNIT_COUNT] = { "count" },
  [SL_UNIT_BYTES] = { "byte", "b" },
  [SL_UNIT_KILOBYTES] = { "kilobyte", "kb", "kbyte" },
  [SL_UNIT_MEGABYTES] = { "megabyte", "mb", "mbyte" },
  [SL_UNIT_GIGABYTES] = { "gigabyte", "gb", "gbyte" },
  [SL_UNIT_NANOSECONDS] = { "nanosecond", "ns" },
  [SL_UNIT_MICROSECONDS] = { "microsecond", "us", "μs", "µs" },
  [SL_UNIT_MILLISECONDS] = { "millisecond", "ms" },
  [SL_UNIT_SECONDS] = { "second", "s", "sec" },
  [SL_UNIT_MINUTES] = { "minute", "min" },
  [SL_UNIT_HOURS] = { "hour", "hr" },
};

SlUnit
pprof_parse_unit (const char *name)
{
  g_autofree char *word = g_ascii_strdown (name, -1);

  if (g_utf8_strlen (word, -1) > 2 && g_str_has_suffix (word, "s"))
    word[strlen (word) - 1] = '\0';
  for (SlUnit unit = 0; unit < SL_N_UNITS; unit++)
    for (gsize i = 0; i < G_N_ELEMENTS (units[unit]); i++)
      if (g_strcmp0 (word, units[unit][i]) == 0)
        return unit;
  return SL_UNIT_COUNT;
}

void
pprof_add_value (SlLoadedTrace *loaded, const char *type, const char *unit, const char *period)
{
  SlValue value = { sl_loaded_trace_keep_text (loaded, "%s", type),
                    NULL,
                    SL_OF_PROFILE,
                    pprof_parse_unit (unit),
                    "",
                    .is_estimate = period != NULL };
  const char *title = value.id;

  if (sl_profile_find_value (loaded->profile, type) != SL_NONE)
    value.id = sl_loaded_trace_keep_text (loaded, "%s-%u", type, loaded->profile->values.len + 1);

  for (gsize i = 0; i < G_N_ELEMENTS (titles); i++)
    title = g_str_equal (type, titles[i].type) ? _ (titles[i].title) : title;
  value.title = unit[0] == '\0' || value.unit != SL_UNIT_COUNT || g_str_equal (unit, "count")
                    ? title
                    : sl_loaded_trace_keep_text (loaded, "%s (%s)", title, unit);
  if (period != NULL)
    value.meaning = sl_loaded_trace_keep_text (loaded, _ ("The profiler sampled once every %s."), period);
  sl_profile_add_value (loaded->profile, &value);
}

guint32
pprof_name_address (SlProfile *profile, guint64 address)
{
  char name[24];

  g_snprintf (name, sizeof name, "0x%" G_GINT64_MODIFIER "x", address);
  return sl_profile_add_frame (profile, &(SlFrame){ name });
}

gboolean
pprof_add_record (SlProfile *profile, guint32 *frames, guint n_frames, guint32 labels, const gint64 *amounts,
                  GError **error)
{
  for (guint i = 0; i < n_frames / 2; i++)
    {
      guint32 inner = frames[i];

      frames[i] = frames[n_frames - 1 - i];
      frames[n_frames - 1 - i] = inner;
    }
  return sl_profile_add_record_with_lines (profile, frames, n_frames, labels, amounts, error);
}

/* Go keeps so many frames of a stack, by its version and the kind of profile, and loses the outer ones. */
static void
warn_of_cut_stacks (SlLoadedTrace *loaded)
{
  const SlProfile *profile = loaded->profile;
  guint deepest = 0;
  guint64 n_deepest = 0;

  SL_VEC_FOREACH (record, &profile->records)
    {
      guint depth = sl_stack_table_get (profile->table, record->stack).len;

      n_deepest = depth > deepest ? 1 : n_deepest + (depth == deepest);
      deepest = MAX (deepest, depth);
    }
  if (deepest == 32 || deepest == 64 || deepest == 128)
    sl_loaded_trace_warn (
        loaded, SL_WARN_OF_ROUTINE,
        _ ("The deepest stacks have exactly %u frames, so the profiler has probably cut off their outer "
           "ones, and the totals of outer callers are too low. Such stacks: %s."),
        deepest, sl_humanize_count (n_deepest).text);
}

static char *
probe (const guint8 *head, gsize size, GError **error)
{
  return pprof_is_proto (head, size) ? g_strdup ("") : NULL;
}

static gboolean
read_profile (const SlReading *reading, SlLoadedTrace *loaded, GError **error)
{
  guint8 head[SL_FORMAT_HEAD_SIZE];
  gssize size = sl_source_read (reading->sources[0], 0, head, sizeof head, reading->cancellable, error);

  loaded->profile = sl_profile_new ();
  loaded->title = _ ("pprof profile");
  if (size < 0 || !(pprof_is_proto (head, (gsize) size) ? pprof_read_proto : pprof_read_text) (reading, loaded, error))
    return FALSE;
  warn_of_cut_stacks (loaded);
  return sl_profile_finish (loaded->profile, reading->sources[0], error);
}

const SlFormat sl_pprof_format = {
  .id = "pprof",
  .texts = { .title = "pprof",
             .label_hint = N_ ("No sample has a label “workload.id”. In Go, set one with pprof.Do and pprof.Labels.") },
  .detector = { .recognise = pprof_recognise_text, .probe = probe },
  .importer = &(const SlFormatImporter){ .read = read_profile },
};
