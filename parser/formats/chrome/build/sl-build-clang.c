/* One of clang's -ftime-trace files: its spans, their place in the build, and what its headers and templates cost. */

#include <glib/gi18n-lib.h>

#include "formats/chrome/build/sl-build-private.h"
#include "formats/chrome/sl-chrome-clock.h"

/* How far the clocks of the compiler and of the log may disagree. */
#define SLACK (200 * BUILD_MS)
#define MOST_OVERHANG (5 * BUILD_MS)
#define MOST_SPANS 20000000
#define MOST_NAMED_FILES 10
#define MOST_COSTS 200000

/* Any compilation has named one of clang's own spans by then. */
#define MOST_FOREIGN_SPANS 100000

typedef struct
{
  SlRange time;
  SlFilePlace place;
  guint32 callsite;
  guint32 cost; /* or SL_NONE */
} Span;

typedef struct
{
  Build *build;
  SlJsonStream stream;
  SL_VEC (Span) spans;
  SlRange time;
  Span source; /* one that awaits its end, if it has a place */
  gboolean is_of_clang;
} File;

static void
file_clear (File *self)
{
  sl_json_stream_clear (&self->stream);
  sl_vec_clear (&self->spans);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (File, file_clear)

/* Costs */

/* One header is spelt in several ways. */
static char *
dup_header (const char *path)
{
  g_autofree char *whole = g_canonicalize_filename (path, "/");

  return g_strdup (path[0] == '/' ? whole : g_str_has_prefix (path, "..") ? path : whole + 1);
}

/* "std::vector<>::push_back" stands for all its instances. */
static char *
dup_template (const char *instance)
{
  GString *name = g_string_new (NULL);
  guint depth = 0;

  for (const char *at = instance; *at != '\0'; at++)
    {
      gboolean is_operator = *at == '<' && depth == 0
                             && (g_str_has_suffix (name->str, "operator") || g_str_has_suffix (name->str, "operator<"));

      depth -= *at == '>' && depth > 0 && at[-1] != '-';
      if (depth == 0)
        g_string_append_c (name, *at);
      depth += *at == '<' && !is_operator;
    }
  return g_string_free (name, FALSE);
}

static guint32
find_cost (Build *self, const ChromeEvent *event)
{
  gboolean is_header = sl_json_is (&event->name, "Source");

  if (!is_header && !sl_json_is (&event->name, "InstantiateClass") && !sl_json_is (&event->name, "InstantiateFunction"))
    return SL_NONE;

  SlJsonValue detail = sl_json_find (&event->args, "detail");
  guint32 known = sl_id_map_get (&self->costs_by_spelling, sl_json_hash (&detail, is_header));

  if (known != SL_NONE || detail.size == 0 || self->loaded->build.costs.len == MOST_COSTS)
    return known;

  g_autofree char *spelling = sl_json_dup_text (&detail), *name = (is_header ? dup_header : dup_template) (spelling);
  guint32 number = sl_string_pool_add (self->loaded->texts, name),
          *index = sl_id_map_put (&self->costs_by_name, (guint64) number << 1 | is_header);

  if (*index == SL_NONE)
    {
      *index = self->loaded->build.costs.len;
      *sl_vec_push (&self->loaded->build.costs) = (SlBuildCost){ is_header ? SL_BUILD_HEADER : SL_BUILD_TEMPLATE,
                                                                 sl_string_pool_get (self->loaded->texts, number) };
    }
  if (self->costs_by_spelling.len == MOST_COSTS)
    sl_id_map_empty (&self->costs_by_spelling);
  return *sl_id_map_put (&self->costs_by_spelling, sl_json_hash (&detail, is_header)) = *index;
}

static int
compare_spans (const void *a, const void *b)
{
  const SlRange *x = &((const Span *) a)->time, *y = &((const Span *) b)->time;

  return x->from != y->from ? SL_COMPARE (x->from, y->from) : SL_COMPARE (y->to, x->to);
}

/* An occurrence inside another of the same name is in that one's time already. */
static void
add_costs (File *self, guint32 job, gint64 shift)
{
  g_auto (SlIdMap) last = { 0 };
  gint64 busy_until[SL_N_BUILD_SORTS] = { 0 };

  sl_vec_sort (&self->spans, compare_spans);
  SL_VEC_FOREACH (span, &self->spans)
    {
      guint32 *earlier = span->cost != SL_NONE ? sl_id_map_put (&last, span->cost) : NULL;

      if (earlier == NULL || (*earlier != SL_NONE && span->time.from < self->spans.at[*earlier].time.to))
        continue;

      SlBuildCost *cost = &self->build->loaded->build.costs.at[span->cost];
      gint64 ns = span->time.to - span->time.from;

      cost->n_jobs += *earlier == SL_NONE;
      *earlier = (guint32) (span - self->spans.at);
      sl_time_add (&cost->ns, ns);
      sl_time_add (&cost->direct_ns, span->time.from >= busy_until[cost->sort] ? ns : 0);
      busy_until[cost->sort] = MAX (busy_until[cost->sort], span->time.to);
      if (ns > cost->worst.to - cost->worst.from)
        {
          cost->worst = (SlRange){ span->time.from + shift, span->time.to + shift };
          cost->worst_job = job;
        }
    }
}

/* Events */

static guint32
find_callsite (File *self, const ChromeEvent *event)
{
  guint32 *callsite = sl_id_map_put (&self->build->callsites, sl_json_hash (&event->name, 0));

  if (*callsite == SL_NONE)
    {
      g_autofree char *name = sl_json_stream_dup_name (&self->stream, &event->name);

      *callsite = sl_loaded_trace_add_callsite (self->build->loaded, &(SlCallsite){ name, name, "" });
    }
  return *callsite;
}

static gboolean
read_time (const SlJsonValue *value, gint64 *ns)
{
  return sl_json_read_fixed (value, 3, ns) && *ns >= 0 && *ns <= CHROME_MAX_DURATION / 2;
}

static void
add_event (File *self, const ChromeEvent *event)
{
  gboolean is_source = chrome_event_is_source (event), ends = is_source && sl_json_is (&event->ph, "e");
  Span span = self->source;
  gint64 time, duration = 0;

  self->is_of_clang |= sl_json_is (&event->name, "ExecuteCompiler") || sl_json_is (&event->name, "Source")
                       || sl_json_is (&event->name, "Frontend");
  if (!read_time (&event->ts, &time) || (ends && (span.place == 0 || time < span.time.from))
      || (!is_source
          && (!sl_json_is (&event->ph, "X") || !read_time (&event->dur, &duration) || chrome_event_is_sum (event))))
    return;
  if (!ends)
    span = (Span){ { time, time },
                   sl_json_stream_get_place (&self->stream, &event->object),
                   find_callsite (self, event),
                   find_cost (self->build, event) };
  span.time.to = time + duration;
  self->source = is_source && !ends ? span : (Span){ 0 };
  if (self->source.place != 0)
    return;
  *sl_vec_push (&self->spans) = span;
  sl_range_include (&self->time, span.time.from, span.time.to);
  if (self->spans.len > MOST_SPANS)
    sl_json_stream_refuse (&self->stream, sl_file_place_get_offset (span.place),
                           _ ("One compilation has more than %s spans, which is the limit."),
                           sl_humanize_count (MOST_SPANS).text);
}

/* Other JSON in a build's folder can be large, and is not read past its beginning. */
static gboolean
begins_like_trace (SlSource *source, GCancellable *cancellable, gboolean *is_trace, GError **error)
{
  char head[256] = "";

  if (sl_source_read (source, 0, head, sizeof head - 1, cancellable, error) < 0)
    return FALSE;
  *is_trace = strstr (head, "\"traceEvents\"") != NULL;
  return TRUE;
}

/* Placing */

/* Returns the job, or SL_NONE if the file is of an earlier build. @shift moves its times onto the build's clock. */
static guint32
place_in_edge (File *self, const char *path, gint64 beginning, gint64 *shift)
{
  Build *build = self->build;
  const char *suffix = g_strrstr (path, ".json");
  g_autofree char *plain =
                      g_strndup (path, suffix != NULL ? (gsize) (suffix - path) + strlen (".json") : strlen (path)),
                  *stem = build_dup_stem (plain, ".");
  guint32 number = GPOINTER_TO_UINT (g_hash_table_lookup (build->by_stem, stem));

  if (number == 0 || build->jobs.at[number - 1].has_compilation)
    return SL_NONE;

  SlRange edge = build->jobs.at[number - 1].time;
  SlRange shifts = { edge.from - self->time.from, edge.to - self->time.to };

  *shift =
      build->origin != 0 && beginning != 0 ? beginning - build->origin : shifts.from + (shifts.to - shifts.from) / 2;
  if (shifts.to < shifts.from - MOST_OVERHANG || *shift < shifts.from - SLACK || *shift > shifts.to + SLACK)
    return SL_NONE;
  *shift = MAX (MIN (*shift, shifts.to), shifts.from);
  return number - 1;
}

static guint32
place_alone (File *self, const char *name, gint64 beginning, gint64 *shift)
{
  Build *build = self->build;

  *shift = beginning;
  *sl_vec_push (&build->jobs) =
      (BuildJob){ { beginning + self->time.from, beginning + self->time.to }, g_ptr_array_new () };
  g_ptr_array_add (sl_vec_last (&build->jobs)->outputs,
                   (gpointer) sl_loaded_trace_keep_text (build->loaded, "%s", name));
  return build->jobs.len - 1;
}

static void
warn_of_damage (Build *self, const char *name, gboolean is_placed)
{
  self->loaded->truncated = TRUE;
  if (self->loaded->warnings[SL_WARN_OF_LOSS]->len < MOST_NAMED_FILES)
    sl_loaded_trace_warn (self->loaded, SL_WARN_OF_LOSS,
                          is_placed ? _ ("%s is damaged, so some of its spans are missing.")
                                    : _ ("%s is cut or damaged, and was left out."),
                          name);
  else if (self->loaded->warnings[SL_WARN_OF_LOSS]->len == MOST_NAMED_FILES)
    sl_loaded_trace_warn (self->loaded, SL_WARN_OF_LOSS, _ ("Further files are cut or damaged too."));
}

static void
add_records (File *self, guint32 job, gint64 shift, guint64 offset, guint64 *size)
{
  self->build->jobs.at[job].has_compilation = self->build->loaded->build.has_compilations = TRUE;
  SL_VEC_FOREACH (span, &self->spans)
    {
      *(BuildRecord *) sl_sorter_add (self->build->records) =
          (BuildRecord){ { span->time.from + shift, -(span->time.to + shift),
                           ~(span->place + (offset << SL_FILE_PLACE_SIZE_BITS)) },
                         span->callsite,
                         job };
      *size = MAX (*size, sl_file_place_get_offset (span->place) + sl_file_place_get_size (span->place));
    }
  add_costs (self, job, shift);
}

gboolean
build_read_compilation (Build *self, guint index, guint64 offset, guint64 *size, GError **error)
{
  const SlReading *reading = self->reading;
  const char *name = reading->names[index] != NULL ? reading->names[index] : "clang";
  g_auto (File) file = { self, .time = SL_RANGE_EMPTY };
  g_auto (ChromeDocument) document = { &file.stream };
  gboolean is_trace = TRUE;

  sl_json_stream_init (&file.stream, reading->sources[index], reading->cancellable);
  if (reading->is_of_folder && !begins_like_trace (reading->sources[index], reading->cancellable, &is_trace, error))
    return FALSE;
  while (is_trace && (file.is_of_clang || file.spans.len < MOST_FOREIGN_SPANS) && chrome_document_next (&document))
    add_event (&file, &document.event);
  if (!sl_json_stream_check (&file.stream, error))
    return FALSE;

  /* The beginning comes last, as do the outermost spans, so a cut file has neither. */
  gint64 beginning = document.beginnings.len == 1 ? CLAMP (document.beginnings.at[0], 0, CHROME_MAX_MAGNITUDE) : 0,
         shift;
  gboolean is_cut = document.is_cut || document.is_in_array;

  if (is_cut && (file.is_of_clang || file.spans.len == 0))
    warn_of_damage (self, name, FALSE);
  else if (!file.is_of_clang || file.spans.len == 0 || (beginning == 0 && !self->has_log))
    return reading->is_of_folder
           || SL_FAIL (
               error, SL_ERROR_USAGE,
               _ ("These files are not one trace. Traces in Chrome's JSON go together only if clang wrote them, "
                  "in version 11 or later."));
  if (is_cut)
    return TRUE;

  guint32 job = self->has_log ? place_in_edge (&file, reading->paths[index], beginning, &shift)
                              : place_alone (&file, name, beginning, &shift);

  self->n_stale += job == SL_NONE;
  if (job != SL_NONE)
    add_records (&file, job, shift, offset, size);
  if (document.damaged.count > 0)
    warn_of_damage (self, name, job != SL_NONE);
  return TRUE;
}
