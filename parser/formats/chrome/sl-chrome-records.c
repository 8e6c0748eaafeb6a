/* Turns each event into a sort record, and learns the processes, threads, counters and callsites. */

#include "formats/chrome/sl-chrome-private.h"
#include "text/sl-humanize.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* They keep IDs of different sorts apart. */
enum
{
  SEED_ASYNC = 1,
  SEED_FLOW,
  SEED_BINDING,
  SEED_LINK,
  N_SEEDS
};

static inline guint64
seed_for (const Chrome *self, guint64 sort)
{
  return G_UNLIKELY (self->clock->has_own_clocks) ? (guint64) self->trace * N_SEEDS + sort : sort;
}

static guint64
offset_of (const Chrome *self, const ChromeEvent *event)
{
  return sl_file_place_get_offset (sl_json_stream_get_place (&self->stream, &event->object));
}

static const char *
keep_text (Chrome *self, const SlJsonValue *value)
{
  g_autofree char *text = sl_json_stream_dup_name (&self->stream, value);

  return sl_string_pool_get (self->loaded->texts, sl_string_pool_add (self->loaded->texts, text));
}

static inline const SlJsonValue *
or_zero (const SlJsonValue *id)
{
  static const SlJsonValue zero = { "0", 1, SL_JSON_NUMBER };

  return id->type != SL_JSON_ABSENT ? id : &zero;
}

static guint32
find_owner (Chrome *self, ChromeOwners *owners, guint64 hash, const SlJsonValue *id, guint32 process)
{
  guint32 *index = sl_id_map_put (&owners->by_hash, hash);

  if (*index == SL_NONE)
    {
      *index = owners->list.len;
      *sl_vec_push (&owners->list) = (ChromeOwner){ keep_text (self, id), NULL, 0, process };
    }
  return *index;
}

static inline guint32
find_thread (Chrome *self, const ChromeEvent *event)
{
  guint64 of_process = sl_json_hash (or_zero (&event->pid), seed_for (self, 0)),
          hash = sl_json_hash (or_zero (&event->tid), of_process);
  guint32 thread = sl_id_map_get (&self->threads.by_hash, hash);

  if (G_LIKELY (thread != SL_NONE))
    return thread;
  if (self->threads.list.len < 1u << CHROME_THREAD_BITS)
    return find_owner (self, &self->threads, hash, or_zero (&event->tid),
                       find_owner (self, &self->processes, of_process, or_zero (&event->pid), 0));
  sl_json_stream_refuse (&self->stream, offset_of (self, event),
                         _ ("There are more than %s threads, which is the limit."),
                         sl_humanize_count (self->threads.list.len).text);
  return 0;
}

static guint32
add_callsite (Chrome *self, const ChromeEvent *event)
{
  g_autofree char *name = sl_json_stream_dup_name (&self->stream, &event->name),
                  *category = sl_json_stream_dup_name (&self->stream, &event->cat);
  g_autofree char *key = g_strconcat (category, category[0] != '\0' && name[0] != '\0' ? "/" : "", name, NULL);
  guint32 callsite = sl_loaded_trace_add_callsite (self->loaded, &(SlCallsite){ key, name, category });

  if (callsite == self->names.len)
    *sl_vec_push (&self->names) = sl_string_pool_add (self->loaded->texts, name);
  return callsite;
}

static inline guint32
find_callsite (Chrome *self, const ChromeEvent *event)
{
  guint32 *callsite = sl_id_map_put (&self->callsites, sl_json_hash (&event->name, sl_json_hash (&event->cat, 0)));

  if (G_UNLIKELY (*callsite == SL_NONE))
    *callsite = add_callsite (self, event);
  return *callsite;
}

static void
read_metadata (Chrome *self, const ChromeEvent *event)
{
  gboolean is_of_process = sl_json_is (&event->name, "process_name") || sl_json_is (&event->name, "process_sort_index")
                           || sl_json_is (&event->name, "process_labels");

  if (!is_of_process && !sl_json_is (&event->name, "thread_labels") && !sl_json_is (&event->name, "thread_name")
      && !sl_json_is (&event->name, "thread_sort_index"))
    return;

  guint32 thread = find_thread (self, event);
  ChromeOwner *owner =
      is_of_process ? &self->processes.list.at[self->threads.list.at[thread].process] : &self->threads.list.at[thread];
  SlJsonValue name = sl_json_find (&event->args, "name"), index = sl_json_find (&event->args, "sort_index");

  SlJsonValue labels = sl_json_find (&event->args, "labels");

  if (labels.size > 0)
    owner->labels = keep_text (self, &labels);
  if (name.size > 0)
    owner->name = keep_text (self, &name);
  sl_json_read_fixed (&index, 0, &owner->sort_index);
}

/* Only `id2.local` belongs to its process. */
static guint64
hash_id (const ChromeEvent *event, guint64 seed)
{
  SlJsonValue local = sl_json_find (&event->id2, "local"), global = sl_json_find (&event->id2, "global");
  const SlJsonValue *id = event->id.type != SL_JSON_ABSENT ? &event->id
                          : local.type != SL_JSON_ABSENT   ? &local
                                                           : &global;
  guint64 hash = sl_json_hash (id, sl_json_hash (&event->scope, sl_json_hash (&event->cat, seed)));

  return id == &local ? sl_json_hash (or_zero (&event->pid), hash) : hash;
}

/* Each series of a counter repeats its name. */
static char *
dup_brief (const SlJsonValue *value)
{
  g_autofree char *text =
      sl_json_dup_text (&(SlJsonValue){ value->text, MIN (value->size, 8 * SL_BRIEF), value->type });

  return sl_text_brief (text, SL_BRIEF);
}

static guint32
find_counter (Chrome *self, const ChromeEvent *event, const SlJsonValue *series, guint32 process)
{
  guint32 *index = sl_id_map_put (
      &self->counters_by_hash, sl_json_hash (series, sl_json_hash (&event->id, sl_json_hash (&event->name, process))));

  if (*index == SL_NONE)
    {
      g_autofree char *name = dup_brief (&event->name), *id = dup_brief (&event->id), *key = dup_brief (series);
      gboolean tells_key = !g_str_equal (key, "value") && !g_str_equal (key, name);

      *index = self->counters.len;
      *sl_vec_push (&self->counters) =
          (ChromeCounter){ sl_loaded_trace_keep_text (self->loaded, "%s%s%s%s%s", name, id[0] != '\0' ? " " : "", id,
                                                      tells_key ? " · " : "", tells_key ? key : ""),
                           process };
    }
  return *index;
}

/* Returns FALSE if it has nothing to plot. */
static gboolean
add_counter (Chrome *self, const ChromeEvent *event, ChromeSortRecord sort_record)
{
  SlJsonValue key, value;
  gint64 rounded;

  sort_record.role = CHROME_COUNTER;
  for (SlJson json = sl_json_inside (&event->args, SL_JSON_OBJECT); sl_json_next_member (&json, &key, &value);)
    {
      if (!sl_json_read_fixed (&value, 0, &rounded) || ABS (rounded) > CHROME_MAX_MAGNITUDE)
        {
          sl_tally_add (&self->unplotted, sl_file_place_get_offset (sort_record.key.place));
          continue;
        }
      sort_record.id = find_counter (self, event, &key, self->threads.list.at[sort_record.thread].process);
      sort_record.value = g_ascii_strtod (value.text, NULL);

      ChromeCounter *counter = &self->counters.at[sort_record.id];
      counter->greatest = MAX (counter->greatest, fabs (sort_record.value));
      counter->has_fractions |= sort_record.value != (double) rounded;
      *(ChromeSortRecord *) sl_sorter_add (self->sort_records) = sort_record;
      sort_record.role = CHROME_FURTHER_SERIES;
    }
  return sort_record.role != CHROME_COUNTER;
}

static inline void
describe_slice (Chrome *self, const ChromeEvent *event, gint64 duration, ChromeSortRecord *sort_record)
{
  if (G_UNLIKELY (chrome_event_is_sum (event)))
    {
      sort_record->role = CHROME_SUM;
      return;
    }
  if (duration < 0)
    {
      sort_record->role = CHROME_UNENDED;
      sort_record->key.rank = G_MININT64;
      sl_tally_add (&self->unended, sl_file_place_get_offset (sort_record->key.place));
      return;
    }
  sort_record->role = CHROME_SLICE;
  /* The two clocks differ a little. */
  if (event->tdur.type != SL_JSON_ABSENT && sl_json_read_fixed (&event->tdur, 3, &sort_record->cpu_ns))
    {
      sort_record->cpu_ns = CLAMP (sort_record->cpu_ns, 0, duration);
      sort_record->has_cpu_time = TRUE;
    }
  sort_record->key.rank = -(sort_record->key.time + duration);
  self->time.to = MAX (self->time.to, -sort_record->key.rank);
}

static inline void
describe (Chrome *self, const ChromeEvent *event, char phase, gint64 duration, ChromeSortRecord *sort_record)
{
  switch (phase)
    {
    case 'X':
      describe_slice (self, event, duration, sort_record);
      break;
    case 'B':
    case 'E':
      sort_record->role = phase == 'B' ? CHROME_BEGIN : CHROME_END;
      break;
    case 'b':
    case 'e':
    case 'S':
    case 'F':
      sort_record->role = phase == 'b' || phase == 'S' ? CHROME_BEGIN : CHROME_END;
      sort_record->is_async = !chrome_event_is_source (event);
      sort_record->id = g_ascii_isupper (phase)
                            ? sl_json_hash (&event->name, hash_id (event, seed_for (self, SEED_ASYNC)))
                            : hash_id (event, seed_for (self, SEED_ASYNC));
      return;
    case 's':
    case 't':
    case 'f':
      sort_record->role = phase == 's'                   ? CHROME_FLOW_START
                          : phase == 't'                 ? CHROME_FLOW_STEP
                          : sl_json_is (&event->bp, "e") ? CHROME_FLOW_END
                                                         : CHROME_FLOW_END_AHEAD;
      sort_record->id = sl_json_hash (&event->name, hash_id (event, seed_for (self, SEED_FLOW)));
      return;
    default:
      sort_record->role = CHROME_INSTANT;
    }

  if (event->bind_id.type != SL_JSON_ABSENT)
    {
      sort_record->id = sl_json_hash (&event->bind_id, seed_for (self, SEED_BINDING));
      sort_record->flows_in = event->flow_in.type == SL_JSON_TRUE;
      sort_record->flows_out = event->flow_out.type == SL_JSON_TRUE;
    }
}

static void
read_link (Chrome *self, const SlJsonValue *link, ChromeSortRecord *sort_record)
{
  SlJsonValue id = sl_json_find (link, "id"), parent = sl_json_find (link, "parent");

  if (id.type == SL_JSON_ABSENT || sort_record->role > CHROME_UNENDED)
    return;
  sort_record->is_linked = TRUE;
  sort_record->flows_in = sort_record->flows_out = sort_record->has_cpu_time = FALSE;
  sort_record->id = sl_json_hash (&id, seed_for (self, SEED_LINK));
  sort_record->parent = parent.type != SL_JSON_ABSENT ? sl_json_hash (&parent, seed_for (self, SEED_LINK)) : 0;
  sort_record->is_early = sl_json_find (link, "early").type == SL_JSON_TRUE;
  sort_record->is_lifetime = sl_json_find (link, "lifetime").type == SL_JSON_TRUE;
}

void
chrome_end_events (Chrome *self)
{
  if (self->has_source)
    *(ChromeSortRecord *) sl_sorter_add (self->ends) = self->source;
  self->has_source = FALSE;
}

/* Headers that begin at one time would swap their ends if they were paired by time. */
static void
add_source (Chrome *self, const ChromeSortRecord *sort_record)
{
  if (sort_record->role == CHROME_END && self->has_source && self->source.thread == sort_record->thread
      && self->source.key.time <= sort_record->key.time)
    {
      chrome_join (self, &self->source, sort_record);
      self->has_source = FALSE;
      return;
    }
  chrome_end_events (self);
  self->source = *sort_record;
  self->has_source = TRUE;
  if (sort_record->role == CHROME_END)
    chrome_end_events (self);
}

static inline void
add_sort_record (Chrome *self, const ChromeEvent *event, char phase, gint64 duration, ChromeSortRecord *sort_record)
{
  sl_range_include (&self->time, sort_record->key.time, sort_record->key.time);
  sort_record->thread = find_thread (self, event);
  sort_record->callsite = find_callsite (self, event);
  sort_record->has_args = event->args.type == SL_JSON_OBJECT && event->args.size > strlen ("{}");
  if (G_UNLIKELY (phase == 'P'))
    chrome_add_profile_event (self, event, hash_id (event, sl_json_hash (or_zero (&event->pid), seed_for (self, 0))),
                              sort_record->thread);
  if (phase == 'C' && add_counter (self, event, *sort_record))
    return;
  describe (self, event, phase, duration, sort_record);
  if (G_UNLIKELY (event->spanlight.type == SL_JSON_OBJECT))
    read_link (self, &event->spanlight, sort_record);
  if (G_UNLIKELY ((phase == 'b' || phase == 'e') && !sort_record->is_async))
    add_source (self, sort_record);
  else
    *(ChromeSortRecord *) sl_sorter_add (sort_record->role <= CHROME_END ? self->ends : self->sort_records) =
        *sort_record;
}

void
chrome_add_event (Chrome *self, const ChromeEvent *event)
{
  ChromeSortRecord sort_record = { .key = { .rank = G_MAXINT64,
                                            .place = sl_json_stream_get_place (&self->stream, &event->object) } };
  char phase = *(event->ph.size == 1 ? event->ph.text : "?");

  gint64 duration;

  if (phase != 'X' || !sl_json_read_fixed (&event->dur, 3, &duration))
    duration = -1;
  if (event->ph.type == SL_JSON_ABSENT)
    {
      /* Some writers end their list with {}, to be rid of its last comma. */
      if (memchr (event->object.text, '"', event->object.size) != NULL)
        sl_tally_add (&self->eventless, offset_of (self, event));
    }
  else if (phase == 'M')
    read_metadata (self, event);
  else if (G_UNLIKELY (sl_json_has_comma (&event->ts) || sl_json_has_comma (&event->dur)))
    sl_json_stream_refuse (&self->stream, offset_of (self, event),
                           _ ("A time in “ts” or “dur” has a comma, which may stand for a decimal point or may group "
                              "digits. Run the program that wrote it with %s."),
                           "LC_NUMERIC=C");
  else if (!sl_json_read_fixed (&event->ts, 3, &sort_record.key.time))
    sl_tally_add (&self->untimed, offset_of (self, event));
  else if (duration > CHROME_MAX_DURATION || !chrome_clock_take (self->clock, self->trace, &sort_record.key.time))
    sl_tally_add (&self->stray, offset_of (self, event));
  else
    add_sort_record (self, event, phase, duration, &sort_record);
}
