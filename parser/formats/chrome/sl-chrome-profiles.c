/* V8's samples: a Profile event begins a profile, and ProfileChunk events add its nodes and samples. */

#include "formats/chrome/sl-chrome-private.h"

/* Chunks are written by another thread, so one may come before its Profile. Its samples wait for that. */
#define MOST_WAITING_CHUNKS 100000

static ChromeProfile *
find_profile (Chrome *self, guint64 key)
{
  guint32 *index = sl_id_map_put (&self->profiles_by_key, key);

  if (*index == SL_NONE)
    {
      *index = self->profiles.len;
      *sl_vec_push (&self->profiles) = (ChromeProfile){ .thread = SL_NONE, .stack = SL_NONE };
    }
  return &self->profiles.at[*index];
}

/* A sample is added once the next has told how long it lasts. */
static void
add_last_sample (Chrome *self, ChromeProfile *profile, gint64 weight)
{
  gint64 time = profile->time;

  if (profile->stack == SL_NONE)
    return;
  if (!chrome_clock_take (self->clock, profile->trace, &time))
    {
      sl_tally_add (&self->stray, profile->offset);
      return;
    }
  sl_range_include (&self->time, time, time);
  *(ChromeSortRecord *) sl_sorter_add (self->sort_records) =
      (ChromeSortRecord){ { time, G_MAXINT64, ++self->n_samples << SL_FILE_PLACE_SIZE_BITS },
                          profile->stack,
                          .weight = CLAMP (weight, 0, CHROME_MAX_DURATION),
                          .thread = profile->thread & ((1u << CHROME_THREAD_BITS) - 1),
                          .role = CHROME_SAMPLE };
}

static void
read_chunk (Chrome *self, ChromeProfile *profile, const SlJsonValue *data)
{
  SlJsonValue calls = sl_json_find (data, "cpuProfile"), nodes = sl_json_find (&calls, "nodes"),
              samples = sl_json_find (&calls, "samples"), deltas = sl_json_find (data, "timeDeltas"), value;
  SlJson each_delta = sl_json_inside (&deltas, SL_JSON_ARRAY);
  gint64 id, delta;

  for (SlJson json = sl_json_inside (&nodes, SL_JSON_ARRAY); sl_json_next_element (&json, &value);)
    sl_v8_tree_add_node (&profile->tree, &value, self->loaded->samples);
  for (SlJson json = sl_json_inside (&samples, SL_JSON_ARRAY);
       self->stream.error == NULL && sl_json_next_element (&json, &value);)
    {
      if (!sl_json_read_fixed (&value, 0, &id) || !sl_json_next_element (&each_delta, &value)
          || !sl_json_read_fixed (&value, 3, &delta) || delta > CHROME_MAX_DURATION || delta < -CHROME_MAX_DURATION
          || ABS (profile->time + delta) > CHROME_MAX_MAGNITUDE)
        {
          sl_tally_add (&self->unsampled, profile->offset);
          return;
        }
      add_last_sample (self, profile, delta);
      profile->time += delta;
      profile->gap = delta;
      sl_v8_tree_find_stack (&profile->tree, id, self->loaded->samples, &profile->stack, &self->stream.error);
    }
}

static void
read_waiting_chunks (Chrome *self, ChromeProfile *profile)
{
  SL_VEC_FOREACH (place, &profile->waiting)
    {
      g_autofree char *text = sl_json_stream_read_place (&self->stream, *place);

      if (text != NULL)
        read_chunk (self, profile, &(SlJsonValue){ text, (guint32) sl_file_place_get_size (*place), SL_JSON_OBJECT });
    }
  sl_vec_clear (&profile->waiting);
}

void
chrome_add_profile_event (Chrome *self, const ChromeEvent *event, guint64 key, guint32 thread)
{
  gboolean is_chunk = sl_json_is (&event->name, "ProfileChunk");

  if (!is_chunk && !sl_json_is (&event->name, "Profile"))
    return;

  ChromeProfile *profile = find_profile (self, key);
  SlJsonValue data = sl_json_find (&event->args, "data"), start = sl_json_find (&data, "startTime");
  gint64 time;

  profile->offset = sl_file_place_get_offset (sl_json_stream_get_place (&self->stream, &event->object));
  if (is_chunk && profile->thread != SL_NONE)
    read_chunk (self, profile, &data);
  else if (is_chunk && data.type == SL_JSON_OBJECT && profile->waiting.len < MOST_WAITING_CHUNKS)
    *sl_vec_push (&profile->waiting) = sl_json_stream_get_place (&self->stream, &data);
  else if (!is_chunk && (sl_json_read_fixed (&start, 3, &time) || sl_json_read_fixed (&event->ts, 3, &time)))
    {
      add_last_sample (self, profile, profile->gap);
      profile->stack = SL_NONE;
      profile->thread = thread;
      profile->trace = self->trace;
      profile->time = CLAMP (time, -CHROME_MAX_MAGNITUDE, CHROME_MAX_MAGNITUDE);
      read_waiting_chunks (self, profile);
    }
}

void
chrome_end_profiles (Chrome *self)
{
  SL_VEC_FOREACH (profile, &self->profiles)
    {
      add_last_sample (self, profile, profile->gap);
      if (profile->waiting.len > 0)
        sl_tally_add (&self->unsampled, profile->offset);
    }
}

void
chrome_clear_profiles (Chrome *self)
{
  SL_VEC_FOREACH (profile, &self->profiles)
    {
      sl_v8_tree_clear (&profile->tree);
      sl_vec_clear (&profile->waiting);
    }
  sl_vec_clear (&self->profiles);
  sl_id_map_clear (&self->profiles_by_key);
}
