/* A store's life, and what is known of its trace so far. */

#include <glib/gi18n-lib.h>

#include "base/sl-ref-count.h"
#include "store/sl-store-private.h"

/* The default budget grows with the cores. Past the upper bound, decoders would only wait for the link. */
#define MEMORY_FOR_A_JOB ((guint64) 32 * 1024 * 1024)
#define LEAST_DEFAULT_MEMORY (4 * MEMORY_FOR_A_JOB)
#define MOST_DEFAULT_MEMORY (16 * MEMORY_FOR_A_JOB)
/* It bounds the cost of a jump. Decoded, a segment is about five times as large. */
#define DEFAULT_SEGMENT_SIZE ((guint64) 2 * 1024 * 1024)

/* The system's temporary folder is often in memory, so large files go to the cache folder. */
char *
sl_store_dup_temporary_folder (const SlStoreOptions *options)
{
  return options->no_cache ? NULL : sl_disk_cache_dup_folder ();
}

guint64
sl_store_choose_memory (guint jobs)
{
  return CLAMP (jobs * MEMORY_FOR_A_JOB, LEAST_DEFAULT_MEMORY, MOST_DEFAULT_MEMORY);
}

static SlStoreOptions
with_defaults (SlStoreOptions options, const SlFormat *format)
{
  /* A builder needs some kind, and this one has few spans. */
  options.kinds = options.kinds == SL_NO_KINDS ? SL_KIND_BIT (SL_KIND_GC) : options.kinds;
  options.kinds = (options.kinds != 0 ? options.kinds : SL_KINDS_ALL) & format->kinds;
  options.jobs = options.jobs != 0 ? options.jobs : g_get_num_processors ();
  options.memory = options.memory != 0 ? options.memory : sl_store_choose_memory (options.jobs);
  gboolean has_room = options.memory >= 2 * DEFAULT_SEGMENT_SIZE * SL_DECODER_FACTOR * options.jobs;

  if (options.segment_size == 0 && format->decoder != NULL)
    options.segment_size = options.most_segment_size;
  if (options.segment_size == 0)
    options.segment_size = DEFAULT_SEGMENT_SIZE * (options.never_jumps && has_room && format->decoder != NULL ? 2 : 1);
  options.label_keys = format->decoder != NULL && format->decoder->has_costly_labels
                           ? (const char *const *) g_strdupv ((char **) options.label_keys)
                           : NULL;
  options.time = NULL;
  options.disk_cache_limit = options.disk_cache_limit != 0 ? options.disk_cache_limit : SL_DISK_CACHE_DEFAULT_LIMIT;
  return options;
}

SlBlockFile *
sl_store_new_block_file (SlStore *self)
{
  g_autofree char *folder = sl_store_dup_temporary_folder (&self->options);

  return sl_block_file_new (folder);
}

void
sl_store_set_memory (SlStore *self, guint64 memory)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->memory = memory;
  self->max_decoders = (guint) CLAMP (memory / SL_DECODER_FACTOR / self->options.segment_size, 1, self->options.jobs);
  sl_store_share_budget (self);
  g_cond_broadcast (&self->changed);
}

void
sl_store_resume (SlStore *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->is_paused = FALSE;
  g_cond_broadcast (&self->changed);
}

SlStore *
sl_store_new (const SlFormat *format, const SlStoreOptions *options)
{
  SlStore *self = g_atomic_rc_box_new0 (SlStore);

  self->wants_rows = options->kinds == 0 || (options->kinds & SL_KIND_BIT (SL_KIND_LIFETIME))
                     || (options->tells_tracks_apart && !(format->kinds & SL_KIND_BIT (SL_KIND_LIFETIME)));
  self->options = with_defaults (*options, format);
  self->format = format;
  self->is_paused = options->starts_paused;
  self->index = sl_store_new_block_file (self);
  self->cache = sl_lru_cache_new (self->options.memory);
  self->late_parents = sl_late_parents_new ();
  self->corrections = sl_request_corrections_new ();
  self->rows = sl_rows_new ();
  self->lost_events = sl_lost_events_new ();
  self->facts = g_ptr_array_new_with_free_func (g_free);
  self->notes = g_ptr_array_new_with_free_func (g_free);
  self->link = sl_link_new (format->track_types, self->wants_rows ? self->rows : NULL, self->late_parents,
                            self->corrections, &self->link_diagnostics);
  self->linked_time = SL_RANGE_EMPTY;
  self->loss_messages = g_ptr_array_new_with_free_func (g_free);
  self->idle_decoders = g_ptr_array_new ();
  self->kept_segments = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_segment_unref);
  self->cache_decoder = sl_decoder_new (self);
  self->cache_decoder->adds_sampled_calls = self->wants_rows;
  g_mutex_init (&self->lock);
  g_mutex_init (&self->link_lock);
  g_mutex_init (&self->tables_lock);
  g_mutex_init (&self->cache_decoder_lock);
  g_cond_init (&self->changed);
  self->scan_cancellable = g_cancellable_new ();
  sl_store_set_memory (self, self->options.memory);
  return self;
}

static void
store_clear (gpointer data)
{
  SlStore *self = data;

  g_cancellable_cancel (self->scan_cancellable);
  sl_store_resume (self);
  g_clear_pointer (&self->scan_thread, g_thread_join);
  g_object_unref (self->scan_cancellable);

  sl_decoder_free (self->cache_decoder, self);
  g_ptr_array_unref (self->idle_decoders);
  g_ptr_array_unref (self->kept_segments);
  sl_link_free (self->link);
  sl_rows_free (self->rows);
  sl_late_parents_free (self->late_parents);
  sl_request_corrections_free (self->corrections);
  sl_store_drop_recent_tables (self, 0);
  sl_lru_cache_free (self->cache);
  g_clear_pointer (&self->merged, sl_loaded_trace_free);
  g_clear_pointer (&self->subtraces, g_ptr_array_unref);
  sl_vec_clear (&self->values);
  g_ptr_array_unref (self->notes);
  sl_lost_events_free (self->lost_events);
  g_ptr_array_unref (self->facts);
  sl_block_file_unref (self->index);
  g_clear_pointer (&self->disk_cache, sl_disk_cache_free);
  g_free (self->restored_diagnostic_types);
  g_strfreev ((char **) self->options.label_keys);

  sl_vec_clear (&self->records);
  sl_vec_clear (&self->diagnostics);
  sl_vec_clear (&self->link_diagnostics);
  g_ptr_array_unref (self->loss_messages);
  g_clear_error (&self->failure);

  g_mutex_clear (&self->lock);
  g_mutex_clear (&self->link_lock);
  g_mutex_clear (&self->tables_lock);
  g_mutex_clear (&self->cache_decoder_lock);
  g_cond_clear (&self->changed);
}

SL_DEFINE_REF_COUNTED (SlStore, sl_store, store_clear)

const SlFormat *
sl_store_get_format (SlStore *self)
{
  return self->format;
}

const char *
sl_store_describe_undercount (SlStore *self, guint states)
{
  return self->format->texts.describe_undercount != NULL
             ? self->format->texts.describe_undercount (sl_store_get_version (self), states)
             : NULL;
}

const char *
sl_store_get_version (SlStore *self)
{
  return g_atomic_pointer_get (&self->version);
}

SlSymbols *
sl_store_get_symbols (SlStore *self, guint segment)
{
  return self->subtraces->len == 1 ? sl_store_reader_at (self, 0)->symbols
                                   : sl_store_find_reader (self, segment)->symbols;
}

const char *
sl_store_get_title (SlStore *self)
{
  return self->loaded != NULL ? self->loaded->title : "";
}

const char *
sl_store_get_origin (SlStore *self)
{
  return self->loaded != NULL ? self->loaded->origin : "";
}

const SlNamedTrack *
sl_store_get_named_track (SlStore *self, guint32 row)
{
  for (guint i = 0; self->loaded != NULL && i < self->subtraces->len; i++)
    {
      const SlLoadedTrace *loaded = sl_store_reader_at (self, i)->loaded;

      if (row - 1 - loaded->n_rows_before < loaded->tracks.len)
        return sl_loaded_trace_get_row (loaded, row);
    }
  return NULL;
}

const SlBootFacts *
sl_store_get_boot_facts (SlStore *self)
{
  static const SlBootFacts none;

  return self->loaded != NULL ? &self->loaded->boot : &none;
}

const SlBuildFacts *
sl_store_get_build_facts (SlStore *self)
{
  static const SlBuildFacts none;

  return self->loaded != NULL ? &self->loaded->build : &none;
}

const SlValue *
sl_store_get_values (SlStore *self)
{
  static const SlValue only_wall[] = { SL_VALUE_WALL, { 0 } };

  if (self->loaded != NULL && self->loaded->profile != NULL)
    return self->loaded->profile->values.at;
  if (self->values.len > 0)
    return self->values.at;
  return self->format->values != NULL ? self->format->values : only_wall;
}

const SlProfile *
sl_store_get_profile (SlStore *self)
{
  return self->loaded != NULL ? self->loaded->profile : NULL;
}

SlStoreStatus
sl_store_get_status (SlStore *self)
{
  gsize cache_used = sl_lru_cache_get_used (self->cache), cache_budget = sl_lru_cache_get_budget (self->cache);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  SlStoreStatus status = self->status;

  status.cache_used = cache_used;
  status.cache_budget = cache_budget;
  status.n_subtraces = self->subtraces->len;
  if (self->loaded != NULL)
    return status;
  status.has_index = self->disk_cache != NULL;
  status.n_segments = self->records.len;

  status.is_linked = status.is_scanned && status.n_linked == status.n_segments;
  status.has_loss = self->n_losses > 0;
  SL_VEC_FOREACH (diagnostic, &self->diagnostics)
    {
      status.has_loss |= diagnostic->type->is_loss;
      status.n_lost_events += diagnostic->type->counts_events ? diagnostic->count : 0;
    }
  if (status.is_linked)
    status.time = (SlRange){ self->origin, self->origin };
  sl_range_include (&status.time, self->linked_time.from, self->linked_time.to);
  status.duration = status.time.to - status.time.from;
  return status;
}

static int
compare_diagnostics (const void *a, const void *b)
{
  const SlDiagnostic *x = a, *y = b;
  return x->type->is_loss != y->type->is_loss ? y->type->is_loss - x->type->is_loss
                                              : strcmp (x->type->message, y->type->message);
}

static gpointer
copy_text (gconstpointer text, gpointer unused)
{
  return g_strdup (text);
}

static void
add_loaded_warnings (SlStore *self, SlWarningLevel level, GPtrArray *warnings)
{
  for (guint i = 0; self->loaded != NULL && i < self->subtraces->len; i++)
    {
      const SlSubtraceReader *reader = sl_store_reader_at (self, i);

      for (guint j = 0; j < reader->loaded->warnings[level]->len; j++)
        g_ptr_array_add (warnings, sl_subtrace_reader_dup_message (reader, reader->loaded->warnings[level]->pdata[j]));
    }
}

GStrv
sl_store_dup_warnings (SlStore *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GPtrArray *warnings = g_ptr_array_new ();

  for (SlWarningLevel level = 0; level < SL_WARN_OF_ROUTINE; level++)
    add_loaded_warnings (self, level, warnings);
  for (guint i = 0; i < self->loss_messages->len; i++)
    g_ptr_array_add (warnings, g_strdup (self->loss_messages->pdata[i]));
  if (self->n_losses > self->loss_messages->len)
    g_ptr_array_add (warnings, g_strdup_printf (_ ("Further damaged parts that were left out: %u."),
                                                self->n_losses - self->loss_messages->len));
  sl_vec_sort (&self->diagnostics, compare_diagnostics);
  SL_VEC_FOREACH (diagnostic, &self->diagnostics)
    g_ptr_array_add (warnings, sl_diagnostic_describe (diagnostic));
  for (guint i = 0; i < self->subtraces->len; i++)
    {
      const SlSubtraceReader *reader = sl_store_reader_at (self, i);
      SlRecorder *recorder = reader->input != NULL ? sl_input_get_recorder (reader->input) : NULL;

      if (recorder != NULL && sl_recorder_get_remark (recorder) != NULL)
        g_ptr_array_add (warnings, sl_subtrace_reader_dup_message (reader, sl_recorder_get_remark (recorder)));
    }
  g_ptr_array_extend (warnings, self->notes, copy_text, NULL);
  add_loaded_warnings (self, SL_WARN_OF_ROUTINE, warnings);
  g_ptr_array_add (warnings, NULL);
  return (GStrv) g_ptr_array_free (warnings, FALSE);
}

GStrv
sl_store_dup_facts (SlStore *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GPtrArray *facts = g_ptr_array_copy (self->loaded != NULL ? self->loaded->facts : self->facts, copy_text, NULL);

  g_ptr_array_add (facts, NULL);
  return (GStrv) g_ptr_array_free (facts, FALSE);
}

GArray *
sl_store_dup_losses (SlStore *self)
{
  g_autoptr (GMutexLocker) link_locker = g_mutex_locker_new (&self->link_lock);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GArray *losses = g_array_new (FALSE, FALSE, sizeof (SlRange));

  for (guint i = 0; self->loaded != NULL && i < self->subtraces->len; i++)
    SL_VEC_FOREACH (loss, &sl_store_reader_at (self, i)->loaded->losses)
      g_array_append_vals (losses, (SlRange[]){ sl_range_shift (*loss, sl_store_reader_at (self, i)->about.offset) },
                           1);
  SL_VEC_FOREACH (record, &self->records)
    {
      gboolean is_last = record == sl_vec_last (&self->records) || record[1].subtrace != record->subtrace;
      gint64 from = record->info.time.to;
      if (record->closes && (!is_last || sl_store_reader_at (self, record->subtrace)->about.truncated))
        g_array_append_vals (losses, &(SlRange){ from, is_last ? from : MAX (from, record[1].info.time.from) }, 1);
    }
  SL_VEC_FOREACH (diagnostic, &self->diagnostics)
    if (diagnostic->type->is_loss && !diagnostic->type->counts_events)
      g_array_append_vals (losses, &(SlRange){ diagnostic->first_time, diagnostic->first_time }, 1);
  sl_lost_events_list (self->lost_events, losses);
  return losses;
}

GArray *
sl_store_dup_rows (SlStore *self, GStrv *groups)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->link_lock);
  const SlStringPool *names = sl_rows_peek_groups (self->rows);
  guint n_rows;
  const SlRow *rows = sl_rows_peek (self->rows, &n_rows);

  *groups = g_new0 (char *, sl_string_pool_count (names) + 1);
  for (guint32 i = 0; i < sl_string_pool_count (names); i++)
    (*groups)[i] = g_strdup (sl_string_pool_get (names, i));
  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (SlRow)), rows, n_rows);
}

SlRecord
sl_store_get_record (SlStore *self, guint index)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  return self->records.at[index];
}

SlRange
sl_store_get_segment_time (SlStore *self, guint index)
{
  return sl_store_get_record (self, index).info.time;
}

/* The time of the nearest segment in @direction that has any, with the lock held. */
static SlRange
find_neighbour (SlStore *self, guint index, int direction)
{
  guint subtrace = self->records.at[index].subtrace;

  for (index += (guint) direction; index < self->records.len && self->records.at[index].subtrace == subtrace;
       index += (guint) direction)
    if (!self->records.at[index].closes && !sl_range_is_empty (self->records.at[index].info.time))
      return self->records.at[index].info.time;
  return SL_RANGE_EMPTY;
}

/* A segment's time is that of the events that it links. Samples may lie in the gaps on either side. */
SlRange
sl_store_get_segment_reach (SlStore *self, guint index)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const SlRecord *record = &self->records.at[index];
  SlRange reach = record->info.time;

  sl_range_include (&reach, find_neighbour (self, index, -1).to, find_neighbour (self, index, 1).from);
  if (index < self->status.n_linked)
    reach.from = MIN (reach.from, record->starts.from);
  return (SlRange){ MIN (reach.from, reach.to), MAX (reach.from, reach.to) };
}

static void
wake (GCancellable *cancellable, SlStore *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_cond_broadcast (&self->changed);
}

gulong
sl_store_wake_on_cancel (SlStore *self, GCancellable *cancellable)
{
  return cancellable != NULL ? g_cancellable_connect (cancellable, G_CALLBACK (wake), self, NULL) : 0;
}

gboolean
sl_store_wait (SlStore *self, GCancellable *cancellable, GError **error)
{
  if (!g_cancellable_is_cancelled (cancellable))
    g_cond_wait (&self->changed, &self->lock);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}
