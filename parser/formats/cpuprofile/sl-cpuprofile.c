#include "formats/cpuprofile/sl-cpuprofile.h"

#include <glib/gi18n-lib.h>

#include "formats/common/sl-sample-sorter.h"
#include "formats/common/sl-v8-tree.h"

/* The file has all samples and then all their times, so both are held. */
#define MOST_SAMPLES 50000000

typedef SL_VEC (gint64) Numbers;

typedef struct
{
  SlLoadedTrace *loaded;
  SlJsonStream stream;
  SlV8Tree tree;
  Numbers nodes, deltas; /* by sample */
  gint64 start, end;
  gboolean is_whole;
} Reader;

static void
reader_clear (Reader *self)
{
  sl_json_stream_clear (&self->stream);
  sl_v8_tree_clear (&self->tree);
  sl_vec_clear (&self->nodes);
  sl_vec_clear (&self->deltas);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

static char *
probe (const guint8 *head, gsize size, GError **error)
{
  return sl_probe_json (
      head, size, '{',
      "[^{]*\"(?:nodes\"\\s*:\\s*\\[\\s*\\{[^{]*\"callFrame\"|(?:timeDeltas|samples)\"\\s*:\\s*\\[\\s*-?[0-9])");
}

/* A number that the text ends with may have lost digits. */
static gboolean
read_number (Reader *self, int shift, gint64 *number)
{
  SlJsonValue value;
  gint64 read;

  if (!sl_json_stream_read (&self->stream, &value) || !sl_json_read_fixed (&value, shift, &read))
    return FALSE;

  guint64 end = sl_json_stream_tell (&self->stream);

  if (sl_json_stream_peek (&self->stream) == '\0' && sl_json_stream_tell (&self->stream) == end)
    return FALSE;
  *number = CLAMP (read, G_MININT64 / 4, G_MAXINT64 / 4);
  return TRUE;
}

static gboolean
read_numbers (Reader *self, int shift, Numbers *numbers)
{
  gint64 number;

  if (!sl_json_stream_take (&self->stream, '['))
    return FALSE;
  while (sl_json_stream_peek (&self->stream) != ']' && numbers->len < MOST_SAMPLES
         && read_number (self, shift, &number))
    *sl_vec_push (numbers) = number;
  if (numbers->len == MOST_SAMPLES)
    sl_json_stream_refuse (&self->stream, sl_json_stream_tell (&self->stream),
                           _ ("There are more than %s samples, which is the limit."),
                           sl_humanize_count (MOST_SAMPLES).text);
  return sl_json_stream_take (&self->stream, ']');
}

static gboolean
read_nodes (Reader *self)
{
  SlJsonValue node;

  if (!sl_json_stream_take (&self->stream, '['))
    return FALSE;
  while (sl_json_stream_peek (&self->stream) == '{' && sl_json_stream_read (&self->stream, &node))
    sl_v8_tree_add_node (&self->tree, &node, self->loaded->samples);
  return sl_json_stream_take (&self->stream, ']');
}

static gboolean
read_member (Reader *self, const char *key)
{
  return sl_json_stream_take (&self->stream, ':')
         && (g_str_equal (key, "nodes")        ? read_nodes (self)
             : g_str_equal (key, "samples")    ? read_numbers (self, 0, &self->nodes)
             : g_str_equal (key, "timeDeltas") ? read_numbers (self, 3, &self->deltas)
             : g_str_equal (key, "startTime")  ? read_number (self, 3, &self->start)
             : g_str_equal (key, "endTime")    ? read_number (self, 3, &self->end)
                                               : sl_json_stream_skip_value (&self->stream));
}

static void
read_members (Reader *self)
{
  gboolean is_sound = sl_json_stream_take (&self->stream, '{');

  for (SlJsonValue key;
       is_sound && sl_json_stream_peek (&self->stream) == '"' && sl_json_stream_read (&self->stream, &key);)
    {
      g_autofree char *name = sl_json_stream_dup_name (&self->stream, &key);

      is_sound = read_member (self, name);
    }
  self->is_whole = is_sound && sl_json_stream_take (&self->stream, '}');
}

/* A sample lasts until the next, and the last until the profile's end. */
static gboolean
add_samples (Reader *self, guint n_samples, SlSampleSorter *sorter, GError **error)
{
  guint32 callsite = sl_sample_callsite_add (self->loaded, SL_V8_EVENT),
          track = sl_loaded_trace_add_track (self->loaded, &(SlNamedTrack){ .name = "JavaScript" }), stack;
  gint64 time = 0, length = self->end != 0 && self->is_whole ? MAX (self->end - self->start, 0) : 0;

  sorter->time = (SlRange){ 0, length };
  for (guint i = 0; i < n_samples && sorter->time.to <= SL_TIME_MAX; i++)
    {
      time = MAX (time + self->deltas.at[i], -SL_TIME_MAX);
      if (!sl_v8_tree_find_stack (&self->tree, self->nodes.at[i], self->loaded->samples, &stack, error))
        return FALSE;
      sorter->time.to = MAX (sorter->time.to, time);
      if (stack != SL_NONE)
        sl_sample_sorter_add (sorter, MAX (time, 0), callsite, track, stack,
                              MAX (i + 1 < self->deltas.len ? self->deltas.at[i + 1] : length - time, 0));
    }
  return TRUE;
}

static gboolean
read_profile (const SlReading *reading, SlLoadedTrace *loaded, GError **error)
{
  g_auto (Reader) self = { loaded };
  g_auto (SlSampleSorter) sorter = sl_sample_sorter (reading);

  sl_json_stream_init (&self.stream, reading->sources[0], reading->cancellable);
  read_members (&self);

  gboolean has_more = self.is_whole && sl_json_stream_peek (&self.stream) != '\0';
  guint n_samples = MIN (self.nodes.len, self.deltas.len);

  if (!sl_json_stream_check (&self.stream, error))
    return FALSE;
  if (n_samples == 0)
    return SL_FAIL (error, SL_ERROR_ABSENT, "%s",
                    self.is_whole
                        ? _ ("The profile has no samples with their times. Record it again with “node --cpu-prof”.")
                        : _ ("The profile is cut or damaged before the times of its samples, which come last. "
                             "Copy or record it again."));

  loaded->title = _ ("V8 profile");
  loaded->truncated = !self.is_whole || self.nodes.len != self.deltas.len;
  if (loaded->truncated)
    sl_loaded_trace_warn (loaded, SL_WARN_OF_LOSS,
                          _ ("The profile is cut or damaged. Only its first %s samples are whole."),
                          sl_humanize_count (n_samples).text);
  if (has_more)
    sl_loaded_trace_warn (loaded, SL_WARN_OF_ODDITY, _ ("More text follows the profile, and was not read."));
  return add_samples (&self, n_samples, &sorter, error) && sl_sample_sorter_write (&sorter, reading, loaded, error);
}

const SlFormat sl_cpuprofile_format = {
  .id = "cpuprofile",
  .kinds = SL_KIND_BIT (SL_KIND_REGION) | SL_KIND_BIT (SL_KIND_EVENT),
  .track_types = (const SlTrackType[]){ SL_SAMPLED_TRACK_TYPE },
  .values = (const SlValue[]){ SL_VALUES_OF_V8 (NULL), { 0 } },
  .has_exact_times = TRUE,
  .texts = { .title = "V8",
             .region_hint =
                 N_ ("A profile of V8 has samples, and no spans. The flame graph and the command top add them up.") },
  .detector = { .probe = probe },
  .importer = &(const SlFormatImporter){ read_profile, &sl_self_contained_class },
};
