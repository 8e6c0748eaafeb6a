#include <glib/gi18n-lib.h>

#include "base/sl-heap.h"
#include "formats/chrome/build/sl-build-private.h"
#include "formats/chrome/sl-chrome-document.h"

#define LOG_NAME ".ninja_log"
#define MOST_OUTPUTS_IN_LABEL 100
/* clang rounds a time and a duration one by one, so a child can end this much after its parent. */
#define MOST_OVERHANG 1000

enum
{
  JOB_TRACK,
  GAUGE_TRACK
};

static const SlTrackType track_types[] = {
  [JOB_TRACK] = { .shape = SL_TRACK_FIXED,
                  .work = SL_WORK_OF_THREAD,
                  .group = N_ ("Jobs"),
                  .telling_keys = (const char *const[]){ "detail", "also writes", NULL },
                  .searched_key = "detail",
                  .has_only_telling_captions = TRUE,
                  .is_named_by_label = TRUE },
  [GAUGE_TRACK] = { .shape = SL_TRACK_GAUGE },
};

static const SlSegmentFileClass segment_file_class = { chrome_read_labels };

static void
build_clear (Build *self)
{
  SL_VEC_FOREACH (job, &self->jobs)
    g_ptr_array_unref (job->outputs);
  sl_vec_clear (&self->jobs);
  g_hash_table_unref (self->by_stem);
  sl_sorter_free (self->records);
  sl_id_map_clear (&self->callsites);
  sl_id_map_clear (&self->costs_by_name);
  sl_id_map_clear (&self->costs_by_spelling);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Build, build_clear)

/* Returns where the suffix of a path's last name begins, or the path's end. */
static const char *
find_suffix (const char *path)
{
  const char *slash = strrchr (path, '/'), *point = strrchr (slash != NULL ? slash + 1 : path, '.');

  return point != NULL ? point : path + strlen (path);
}

char *
build_dup_stem (const char *name, const char *folder)
{
  g_autofree char *base = g_canonicalize_filename (folder, NULL), *path = g_canonicalize_filename (name, base);

  return g_strndup (path, (gsize) (find_suffix (path) - path));
}

static const char *
name_of (const BuildJob *job)
{
  return job->outputs->pdata[0];
}

/* Jobs */

/* An edge has no object in any file, so its labels are written as one. A library's version is no sort of output. */
static void
write_labels (BuildJob *job, guint64 offset, GString *out)
{
  const char *suffix = strstr (name_of (job), ".so.") != NULL ? ".so" : find_suffix (name_of (job));
  g_autoptr (GString) others = g_string_new (NULL);
  gsize start = out->len;

  g_string_append (out, "{\"args\":{\"workload\":");
  sl_print_json_string (suffix[0] != '\0' ? suffix : _ ("no suffix"), out);
  for (guint i = 1; i < MIN (job->outputs->len, MOST_OUTPUTS_IN_LABEL); i++)
    g_string_append (g_string_append (others, i > 1 ? ", " : ""), job->outputs->pdata[i]);
  if (job->outputs->len > MOST_OUTPUTS_IN_LABEL)
    g_string_append (others, ", …");
  if (others->len > 0)
    sl_print_json_string (others->str, g_string_append (out, ",\"also writes\":"));
  g_string_append (out, "}}");
  job->labels = (offset + start) << SL_FILE_PLACE_SIZE_BITS | (out->len - start);
}

/* The log does not say which job ran an edge, so each takes the first lane that is free. They come by their starts. */
static void
place_edges (Build *self)
{
  SlHeap running = { 0 }, free_lanes = { 0 };

  SL_VEC_FOREACH (job, &self->jobs)
    {
      while (running.len > 0 && running.at[0].priority <= job->time.from)
        {
          SlHeaped ended = sl_heap_pop (&running);

          sl_heap_push (&free_lanes, (gint64) ended.value, ended.value);
        }
      job->track =
          free_lanes.len > 0
              ? (guint32) sl_heap_pop (&free_lanes).value
              : sl_loaded_trace_add_track (
                  self->loaded,
                  &(SlNamedTrack){ .name = sl_loaded_trace_keep_text (self->loaded, _ ("Lane %u"), running.len + 1),
                                   .rank = running.len });
      sl_heap_push (&running, job->time.to, job->track);
    }
  sl_vec_clear (&running);
  sl_vec_clear (&free_lanes);
}

/* Each job has a record at its start and one at its end, which come before all else at that time. */
static void
add_job_records (Build *self)
{
  for (guint32 i = 0; i < self->jobs.len; i++)
    {
      BuildJob *job = &self->jobs.at[i];

      if (!self->has_log)
        job->track =
            sl_loaded_trace_add_track (self->loaded, &(SlNamedTrack){ .name = name_of (job), .rank = job->time.from });
      *(BuildRecord *) sl_sorter_add (self->records) = (BuildRecord){ { job->time.from, G_MININT64, i }, SL_NONE, i };
      *(BuildRecord *) sl_sorter_add (self->records) = (BuildRecord){ { job->time.to, G_MININT64 + 1, i }, SL_NONE, i };
    }
}

/* Playing */

static void
play_edge (Build *self, SlSegmentFileBuilder *builder, guint32 number)
{
  const BuildJob *job = &self->jobs.at[number];

  sl_segment_file_builder_add_span (
      builder, &(SlSpanDraft){ .span = { .start = job->time.from,
                                         .end = job->time.to,
                                         .track = job->track,
                                         .parent = SL_NONE,
                                         .callsite = sl_loaded_trace_add_callsite (
                                             self->loaded, &(SlCallsite){ name_of (job), name_of (job), "" }) },
                               .key = number + 1,
                               .labels = { job->labels } });
}

/* An edge holds all of its compilation, even where that seems to outlast it. */
static void
play_span (Build *self, SlSegmentFileBuilder *builder, const BuildRecord *record, gint64 origin)
{
  SlSpan span = { .start = record->key.time - origin,
                  .end = -record->key.rank - origin,
                  .callsite = record->callsite,
                  .track = self->jobs.at[record->job].track,
                  .parent = sl_segment_file_builder_find (builder, record->job + 1) };

  while (span.parent != SL_NONE)
    {
      const SlSpan *parent = sl_segment_file_builder_peek (builder, span.parent);

      if (parent->end >= MAX (span.start + 1, span.end - MOST_OVERHANG) || (parent->parent == SL_NONE && self->has_log))
        break;
      span.parent = parent->parent;
    }
  self->loaded->time.to = MAX (self->loaded->time.to, span.end);
  sl_segment_file_builder_add_span (builder,
                                    &(SlSpanDraft){ span, .key = record->job + 1, .labels = { ~record->key.place } });
}

/* The gauge gets one reading for each instant, or it would dip wherever a job takes another's place. */
static gboolean
play (Build *self, SlSegmentFileBuilder *builder, guint32 gauge, gint64 origin, GError **error)
{
  gint64 n_running = 0, n_told = 0, now = 0;

  for (const BuildRecord *record;;)
    {
      record = sl_sorter_next (self->records);
      if (n_running != n_told && (record == NULL || record->key.time - origin > now))
        sl_segment_file_builder_add_reading (builder, gauge, n_told = n_running);
      if (record == NULL || !sl_segment_file_builder_advance (builder, now = record->key.time - origin))
        break;
      if (record->callsite != SL_NONE)
        play_span (self, builder, record, origin);
      else
        n_running += record->key.rank == G_MININT64 ? 1 : -1;
      if (record->key.rank == G_MININT64 && self->has_log)
        play_edge (self, builder, record->job);
    }
  return sl_sorter_check (self->records, error) && sl_segment_file_builder_finish (builder, error);
}

/* The whole */

static void
tell_facts (Build *self, gint64 origin)
{
  SlBuildFacts *facts = &self->loaded->build;

  SL_VEC_FOREACH (job, &self->jobs)
    *sl_vec_push (&facts->jobs) =
        (SlBuildJob){ name_of (job),
                      { sl_loaded_trace_row_of (job->track), 0, job->time.from - origin, job->time.to - origin } };
  SL_VEC_FOREACH (cost, &facts->costs)
    if (cost->ns > 0)
      cost->worst = (SlRange){ cost->worst.from - origin, cost->worst.to - origin };
  self->loaded->title = _ ("Build");
  self->loaded->wall_clock = self->has_log ? self->origin : origin;
  if (self->n_stale > 0)
    sl_loaded_trace_warn (self->loaded, SL_WARN_OF_ROUTINE,
                          _ ("Files of clang that belong to no command of the last build were left out: %u."),
                          self->n_stale);
}

static gboolean
write_trace (Build *self, guint64 size, GError **error)
{
  SlRange time = self->has_log ? (SlRange){ 0, 0 } : SL_RANGE_EMPTY_WIDE;

  SL_VEC_FOREACH (job, &self->jobs)
    {
      sl_range_include (&time, job->time.from, job->time.to);
      if (self->has_log)
        write_labels (job, size, self->loaded->joined.tail);
    }

  g_autoptr (SlSource) joined = sl_loaded_trace_join_sources (self->loaded, self->reading->sources);
  SlSegmentFileOptions options = self->reading->segment_file;
  guint32 gauge =
      sl_loaded_trace_add_track (self->loaded, &(SlNamedTrack){ .name = _ ("Jobs running"), .type = GAUGE_TRACK });

  if (!sl_loaded_trace_set_extent (self->loaded, time, error))
    return FALSE;
  if (self->has_log)
    place_edges (self);
  add_job_records (self);
  tell_facts (self, time.from);
  options.source = joined;

  g_autoptr (SlSegmentFileBuilder) builder = sl_segment_file_builder_new (self->loaded, &options);

  return play (self, builder, gauge, time.from, error);
}

static gboolean
find_logs (const SlReading *reading, gboolean *are_logs, GError **error)
{
  for (guint i = 0; i < reading->n_sources; i++)
    {
      guint8 head[64] = { 0 };
      gssize size = sl_source_read (reading->sources[i], 0, head, sizeof head - 1, reading->cancellable, error);
      g_autofree char *version = build_probe_log (head, (gsize) MAX (size, 0), NULL);

      if (size < 0)
        return FALSE;
      are_logs[i] = version != NULL || g_strcmp0 (reading->names[i], LOG_NAME) == 0;
    }
  return TRUE;
}

/* A folder's files come the shallowest first, and a deeper log is of a project that one command of the build ran. */
static gboolean
read_build (const SlReading *reading, SlLoadedTrace *loaded, GError **error)
{
  g_auto (Build) self = { reading, loaded, .by_stem = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                          .records = sl_reading_new_sorter (reading, sizeof (BuildRecord)) };
  g_autofree gboolean *are_logs = g_new0 (gboolean, reading->n_sources);
  guint64 size = 0;
  guint n_logs = 0;

  if (!find_logs (reading, are_logs, error))
    return FALSE;
  for (guint i = 0; i < reading->n_sources; i++)
    if (are_logs[i] && n_logs++ == 0 && !build_read_log (&self, i, error))
      return FALSE;
  if (n_logs > 1 && !reading->is_of_folder)
    return SL_FAIL (error, SL_ERROR_USAGE, _ ("These files are not one trace, since a build has only one log."));
  if (n_logs > 1)
    sl_loaded_trace_warn (
        loaded, SL_WARN_OF_ODDITY,
        _ ("The folder holds %u logs of Ninja, and only the outermost is read. For another, open its own folder."),
        n_logs);

  sl_vec_extend (&loaded->joined.sizes, reading->n_sources);
  for (guint i = 0; i < reading->n_sources; size += loaded->joined.sizes.at[i++])
    if (!are_logs[i] && !build_read_compilation (&self, i, size, &loaded->joined.sizes.at[i], error))
      {
        if (reading->names[i] != NULL)
          g_prefix_error (error, "%s: ", reading->names[i]);
        return FALSE;
      }
  if (self.jobs.len == 0)
    return SL_FAIL (error, SL_ERROR_ABSENT,
                    _ ("This folder holds no build: neither a log of Ninja, nor a whole file from clang -ftime-trace. "
                       "Choose a trace inside it."));
  return write_trace (&self, size, error);
}

static gboolean
takes_log (const char *name)
{
  return g_str_equal (name, LOG_NAME);
}

static gboolean
takes_compilation (const char *name)
{
  return name[0] != '.'
         && (g_str_has_suffix (name, ".json") || g_str_has_suffix (name, ".json.gz")
             || g_str_has_suffix (name, ".json.zst"));
}

static const SlFormatImporter importer = { read_build, &segment_file_class, .joins_files = TRUE,
                                           .holds_earlier_runs = TRUE };

const SlFormat sl_ninja_format = {
  .id = "ninja-log",
  .kinds = SL_KIND_BIT (SL_KIND_REGION),
  .track_types = track_types,
  .has_exact_times = TRUE,
  .texts = { .title = "Ninja" },
  .detector = { .probe = build_probe_log, .takes_member = takes_log },
  .companion = &sl_chrome_format,
  .importer = &importer,
};

const SlFormat sl_clang_format = {
  .id = "clang-time-trace",
  .kinds = SL_KIND_BIT (SL_KIND_REGION),
  .track_types = track_types,
  .has_exact_times = TRUE,
  .texts = { .title = "Clang" },
  .detector = { .takes_member = takes_compilation },
  .importer = &importer,
};
