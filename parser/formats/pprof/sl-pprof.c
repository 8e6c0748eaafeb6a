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

static const char *const units[] = { [SL_UNIT_COUNT] = "count",
                                     [SL_UNIT_BYTES] = "bytes",
                                     [SL_UNIT_NANOSECONDS] = "nanoseconds",
                                     [SL_UNIT_MICROSECONDS] = "microseconds",
                                     [SL_UNIT_MILLISECONDS] = "milliseconds",
                                     [SL_UNIT_SECONDS] = "seconds" };

SlUnit
pprof_parse_unit (const char *name)
{
  for (SlUnit unit = 0; unit < G_N_ELEMENTS (units); unit++)
    if (g_str_equal (name, units[unit]))
      return unit;
  return SL_UNIT_COUNT;
}

void
pprof_add_value (SlWhole *whole, const char *type, const char *unit, const char *period)
{
  SlValue value = { sl_whole_keep_text (whole, "%s", type), NULL, SL_OF_PROFILE, pprof_parse_unit (unit), "",
                    .is_estimate = period != NULL };
  const char *title = value.id;

  if (sl_profile_find_value (whole->profile, type) != SL_NONE)
    value.id = sl_whole_keep_text (whole, "%s-%u", type, whole->profile->values.len + 1);

  for (gsize i = 0; i < G_N_ELEMENTS (titles); i++)
    title = g_str_equal (type, titles[i].type) ? _ (titles[i].title) : title;
  value.title = unit[0] == '\0' || g_str_equal (unit, units[value.unit])
                    ? title
                    : sl_whole_keep_text (whole, "%s (%s)", title, unit);
  if (period != NULL)
    value.meaning = sl_whole_keep_text (whole, _ ("The profiler sampled once every %s."), period);
  sl_profile_add_value (whole->profile, &value);
}

guint32
pprof_name_address (SlProfile *profile, guint64 address)
{
  char name[24];

  g_snprintf (name, sizeof name, "0x%" G_GINT64_MODIFIER "x", address);
  return sl_names_add (profile->table->names, name);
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
  return sl_profile_add_record (profile, (SlFrames){ frames, n_frames }, labels, amounts, error);
}

static char *
probe (const guint8 *head, gsize size, GError **error)
{
  return pprof_is_proto (head, size) ? g_strdup ("") : NULL;
}

static gboolean
read_profile (const SlReading *reading, SlWhole *whole, GError **error)
{
  guint8 head[SL_FORMAT_HEAD_SIZE];
  gssize size = sl_source_read (reading->sources[0], 0, head, sizeof head, reading->cancellable, error);

  whole->profile = sl_profile_new ();
  whole->title = _ ("pprof profile");
  return size >= 0 && (pprof_is_proto (head, (gsize) size) ? pprof_read_proto : pprof_read_text) (reading, whole, error)
         && sl_profile_finish (whole->profile, reading->sources[0], error);
}

const SlFormat sl_pprof_format = {
  .id = "pprof",
  .title = "pprof",
  .summary = N_ ("profiles, and block and mutex profiles as text"),
  .label_hint = N_ ("No sample has a label “workload.id”. In Go, set one with pprof.Do and pprof.Labels."),
  .recognise = pprof_recognise_text,
  .probe = probe,
  .read = read_profile,
};
