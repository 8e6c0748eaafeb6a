/* Plays the records, with one stack for each thread. */

#include <glib/gi18n-lib.h>

#include "formats/tslog/sl-tslog-private.h"

/* An EXIT closes a name that begins with its own words. So texts form a tree of words, and each thread counts its
 * open regions at or below each node: an EXIT that matches nothing is known without a search of the stack. */
typedef struct
{
  guint32 node;
  guint32 callsite;
  gboolean is_known;
} Text;

typedef struct
{
  Tslog *tslog;
  guint32 *threads; /* by address */
  Text *texts;
  SlStringPool *words;
  SlIdMap nodes; /* a node and a word, to a node */
  SL_VEC (guint32) node_parents;
  SlIdMap n_open; /* a thread and a node, to the count less 1 */
  SlIdMap waits;  /* a thread and a topic, to its open wait */
  SlIdMap holds;  /* likewise, to the record of its latest HOLD */
} Player;

static inline guint64
pair (guint32 high, guint32 low)
{
  return (guint64) high << 32 | low;
}

static guint32
add_callsite (SlLoadedTrace *loaded, const char *name)
{
  static const struct
  {
    const char *text; /* a name, or a beginning that ends in a space and is not shown */
    SlCategory category;
  } sorts[] = {
    { "SYSINIT ", SL_CATEGORY_STEP },
    { "DEVICE_ATTACH ", SL_CATEGORY_DEVICE },
    { "config_attach_internal ", SL_CATEGORY_DEVICE },
    { "DELAY", SL_CATEGORY_SPINNING },
    { "_sleep", SL_CATEGORY_SLEEPING },
    { "sleep", SL_CATEGORY_SLEEPING },
    { "_vprintf", SL_CATEGORY_CONSOLE },
    { "kvprintf", SL_CATEGORY_CONSOLE },
  };
  const char *probed = tslog_after (name, "DEVICE_PROBE ");
  g_autofree char *label = probed != NULL ? g_strconcat ("probe ", probed, NULL) : NULL;
  SlCallsite callsite = { name, name, "", .category = probed != NULL ? SL_CATEGORY_DEVICE : SL_CATEGORY_FUNCTION,
                          .label = label };

  for (gsize i = 0; i < G_N_ELEMENTS (sorts); i++)
    {
      const char *rest = tslog_after (name, sorts[i].text);

      if (rest != NULL && (*rest == '\0' || rest[-1] == ' '))
        {
          callsite.category = sorts[i].category;
          callsite.label = *rest != '\0' ? rest : NULL;
        }
    }
  return sl_loaded_trace_add_callsite (loaded, &callsite);
}

static const Text *
get_text (Player *self, guint32 number)
{
  Text *text = &self->texts[number];

  if (text->is_known)
    return text;

  g_auto (GStrv) words = g_strsplit (tslog_text (self->tslog, number), " ", -1);
  *text = (Text){ SL_NONE, add_callsite (self->tslog->loaded, tslog_text (self->tslog, number)), TRUE };
  for (char **word = words; *word != NULL; word++)
    {
      guint32 *child = sl_id_map_put (&self->nodes, pair (text->node, sl_string_pool_add (self->words, *word)));

      if (*child == SL_NONE)
        {
          *child = self->node_parents.len;
          *sl_vec_push (&self->node_parents) = text->node;
        }
      text->node = *child;
    }
  return text;
}

static void
count_open (Player *self, guint32 thread, guint32 node, int change)
{
  for (; node != SL_NONE; node = self->node_parents.at[node])
    *sl_id_map_put (&self->n_open, pair (thread, node)) += (guint32) change;
}

guint32
tslog_get_track (Tslog *self, guint32 index)
{
  TslogThread *thread = &self->threads.at[index];

  if (thread->track == SL_NONE)
    thread->track = sl_loaded_trace_add_track (
        self->loaded,
        &(SlNamedTrack){ .name = thread->name != SL_NONE && thread->name != 0
                                     ? tslog_text (self, thread->name)
                                     : sl_loaded_trace_keep_text (self->loaded, "0x%" G_GINT64_MODIFIER "x",
                                                                  self->addresses.at[thread->address]),
                         .rank = index,
                         .type = TSLOG_TRACK_THREAD });
  return thread->track;
}

/* Notes the thread's stack as it now is. */
static void
add_step (TslogThread *thread, gint64 time)
{
  gboolean is_cut = thread->depth > SL_PATH_MAX_NESTING;
  TslogStep step = { time, is_cut ? sl_vec_last (&thread->steps)->top : thread->top, is_cut };

  *sl_vec_push (&thread->steps) = step;
}

static guint32
add_region (Player *self, guint32 index, const Text *text, gint64 time, guint16 flags)
{
  Tslog *tslog = self->tslog;
  guint32 track = tslog_get_track (tslog, index);
  const TslogThread *thread = &tslog->threads.at[index];

  /* While a region is open, its ID is its node. */
  return sl_loaded_trace_add_span (tslog->loaded, SL_KIND_REGION,
                                   &(SlSpan){ time, time, .id = text->node, .callsite = text->callsite, .track = track,
                                              .parent = thread->top, .depth = (gint16) MIN (thread->depth, G_MAXINT16),
                                              .flags = flags });
}

/* The region stays incomplete, and reaches only as far as it is known to have lasted. */
static SlSpan *
pop (Player *self, guint32 index, gint64 time)
{
  TslogThread *thread = &self->tslog->threads.at[index];
  SlSpan *span = &self->tslog->loaded->spans[SL_KIND_REGION].at[thread->top];

  count_open (self, index, (guint32) span->id, -1);
  span->id = 0;
  span->end = MAX (span->start, time);
  thread->top = span->parent;
  thread->depth--;
  return span;
}

static void
abandon (Player *self, guint32 index, gint64 time)
{
  while (self->tslog->threads.at[index].top != SL_NONE)
    pop (self, index, time);
}

static void
play_enter (Player *self, guint32 index, const Text *text, gint64 time)
{
  TslogThread *thread = &self->tslog->threads.at[index];

  thread->top = add_region (self, index, text, time, SL_SPAN_NO_END);
  thread->depth++;
  count_open (self, index, text->node, 1);
  add_step (thread, time);
}

static void
play_exit (Player *self, guint32 index, const Text *text, gint64 time)
{
  TslogThread *thread = &self->tslog->threads.at[index];
  guint32 n_open = sl_id_map_get (&self->n_open, pair (index, text->node));
  SlSpan *span;

  if (n_open == SL_NONE)
    {
      guint32 stray = add_region (self, index, text, time, SL_SPAN_NO_START);
      self->tslog->loaded->spans[SL_KIND_REGION].at[stray].id = 0;
      return;
    }
  do
    span = pop (self, index, thread->last_time);
  while (sl_id_map_get (&self->n_open, pair (index, text->node)) == n_open);
  span->end = time;
  span->flags = 0;
  add_step (thread, time);
}

/* Whether no region has closed that was open at the first of the waits that @last belongs to. */
static gboolean
may_go_on (const Tslog *tslog, const TslogWait *last)
{
  const TslogThread *thread = &tslog->threads.at[last->thread];
  const SlSpan *regions = tslog->loaded->spans[SL_KIND_REGION].at;
  guint32 waiter = thread->steps.at[tslog->waits.at[last->first].begin.step].top, top = thread->top;

  for (guint level = 0; level < SL_PATH_MAX_NESTING && top != SL_NONE && top > waiter; level++)
    top = regions[top].parent;
  return last->end.record != SL_NONE && (waiter == SL_NONE || top == waiter);
}

static void
play_event (Player *self, guint32 index, guint32 number)
{
  Tslog *tslog = self->tslog;
  const TslogRecord *record = &tslog->records.at[number];
  TslogThread *thread = &tslog->threads.at[index];
  const char *text = tslog_text (tslog, record->text), *space = strchr (text, ' ');
  TslogMoment now = { (gint64) record->stamp, number, thread->steps.len - 1 };

  *sl_vec_push (&tslog->loaded->instants) = (SlInstant){ now.time, tslog_get_track (tslog, index), record->text };
  if (space == NULL)
    return;

  guint32 topic = sl_string_pool_add (tslog->loaded->texts, space + 1);
  guint32 wait = sl_id_map_get (&self->waits, pair (index, topic)),
          hold = sl_id_map_get (&self->holds, pair (index, topic));

  if (g_str_has_prefix (text, "WAIT "))
    {
      guint32 first =
          wait != SL_NONE && may_go_on (tslog, &tslog->waits.at[wait]) ? tslog->waits.at[wait].first : tslog->waits.len;

      *sl_id_map_put (&self->waits, pair (index, topic)) = *sl_vec_push (&thread->waits) = tslog->waits.len;
      *sl_vec_push (&tslog->waits) =
          (TslogWait){ index, topic, now, { .record = SL_NONE }, first, { .record = SL_NONE } };
    }
  else if (g_str_has_prefix (text, "UNWAIT ") && wait != SL_NONE && tslog->waits.at[wait].end.record == SL_NONE)
    tslog->waits.at[tslog->waits.at[wait].first].last_end = tslog->waits.at[wait].end = now;
  else if (g_str_has_prefix (text, "HOLD "))
    *sl_id_map_put (&self->holds, pair (index, topic)) = number;
  else if (g_str_has_prefix (text, "RELEASE "))
    *sl_vec_push (&tslog->holds) =
        (TslogHold){ index, topic, hold != SL_NONE ? (gint64) tslog->records.at[hold].stamp : thread->birth, now };
}

/* Returns the thread that a record is of. A THREAD record ends the one that had its address before. */
static guint32
get_thread (Player *self, const TslogRecord *record)
{
  Tslog *tslog = self->tslog;
  guint32 *index = &self->threads[record->address];
  gboolean is_birth = record->type == TSLOG_THREAD;

  if (*index != SL_NONE && !is_birth)
    return *index;
  if (*index != SL_NONE)
    {
      abandon (self, *index, tslog->threads.at[*index].last_time);
      add_step (&tslog->threads.at[*index], (gint64) record->stamp);
    }

  TslogThread *thread = sl_vec_push (&tslog->threads);
  *thread = (TslogThread){ .address = record->address,
                           .name = is_birth ? record->text : SL_NONE,
                           .track = SL_NONE,
                           .birth = is_birth ? (gint64) record->stamp : 0,
                           .top = SL_NONE };
  add_step (thread, 0);
  return *index = tslog->threads.len - 1;
}

static void
notice_roles (Tslog *self, guint32 number, guint32 thread)
{
  const TslogRecord *record = &self->records.at[number];
  const char *text = tslog_text (self, record->text);

  /* A dump that stops before the main thread enters its function has had no other. */
  if (record->address == self->loader_address)
    self->loader = thread;
  else if (number == self->main_record || self->main == SL_NONE)
    self->main = thread;

  if (self->init_end >= 0 || record->type > TSLOG_EXIT)
    return;
  self->init_mounts_root |= thread == self->init && g_str_equal (text, "vfs_mountroot");
  if (!g_str_equal (text, "start_init"))
    return;
  if (self->init == SL_NONE)
    {
      self->init = thread;
      self->init_start = (gint64) record->stamp;
    }
  if (record->type == TSLOG_EXIT)
    self->init_end = (gint64) record->stamp;
}

static void
name_by_role (Tslog *self, guint32 index, const char *role, gint64 rank)
{
  if (index == SL_NONE)
    return;

  guint32 track = tslog_get_track (self, index);
  self->loaded->tracks.at[track].rank = rank;
  if (self->threads.at[index].name == SL_NONE)
    self->loaded->tracks.at[track].name = role;
}

void
tslog_pair_threads (Tslog *self)
{
  g_autofree guint32 *threads = g_new (guint32, self->addresses.len + 1);
  g_autofree Text *texts = g_new0 (Text, sl_string_pool_count (self->loaded->texts));
  g_autoptr (SlStringPool) words = sl_string_pool_new ();
  Player player = { self, threads, texts, words };

  memset (threads, 0xff, self->addresses.len * sizeof *threads);
  self->loader = self->main = self->init = SL_NONE;
  self->init_end = -1;
  for (guint32 i = 0; i < self->records.len; i++)
    {
      const TslogRecord *record = &self->records.at[i];
      guint32 thread = get_thread (&player, record);

      notice_roles (self, i, thread);
      if (record->type == TSLOG_EVENT)
        play_event (&player, thread, i);
      else if (record->type != TSLOG_THREAD)
        (record->type == TSLOG_ENTER ? play_enter : play_exit) (&player, thread, get_text (&player, record->text),
                                                                (gint64) record->stamp);
      self->threads.at[thread].last_time = (gint64) record->stamp;
    }

  for (guint32 thread = 0; thread < self->threads.len; thread++)
    abandon (&player, thread, thread == self->loader ? self->loader_time.to : self->kernel_time.to);
  name_by_role (self, self->init, _ ("Init thread"), -1);
  name_by_role (self, self->main, _ ("Main thread"), -2);
  name_by_role (self, self->loader, _ ("Loader"), -3);

  sl_vec_clear (&player.node_parents);
  sl_id_map_clear (&player.nodes);
  sl_id_map_clear (&player.n_open);
  sl_id_map_clear (&player.waits);
  sl_id_map_clear (&player.holds);
}
