/* The boot path: firmware, loader, the main thread, the init thread, then rc. A wait is blamed on the threads that
 * held its topic, and their own waits in the same way. */

#include <glib/gi18n-lib.h>

#include "formats/tslog/sl-tslog-private.h"

/* Holders' tracks rank below this, and so come first, the most blamed at the top. */
#define FIRST_RANK (-SL_TIME_MAX)
/* Of threads that wait for one another. */
#define LONGEST_CHAIN 16

typedef struct
{
  const TslogHold *hold;
  SlRange time;
} Blame;

/* Of the waits that are blamed as one. */
typedef struct
{
  guint32 first_wait;
  SL_VEC (Blame) list; /* the latest first; those that have passed are dropped */
} Blames;

typedef struct
{
  Tslog *tslog;
  SlPath path;
  SlPathFrame kernel;
  guint32 chain[LONGEST_CHAIN]; /* the thread that the path follows, its holder, and so on */
  guint n_chained;
  guint32 *n_passed; /* by thread: of its waits */
} Writer;

/* Where a thread's regions go on the path. */
typedef struct
{
  guint level;
  const SlPathFrame *root; /* at that level */
  gboolean has_root_only_when_idle;
  const SlPathFrame *wait; /* if not NULL, it goes above the region `waiter` while that is open */
  guint32 waiter;
} Place;

static const SlSpan *
region_at (const Writer *self, guint32 index)
{
  return &self->tslog->loaded->spans[SL_KIND_REGION].at[index];
}

static guint
depth_of (const Writer *self, guint32 region)
{
  return region != SL_NONE ? (guint) region_at (self, region)->depth + 1 : 0;
}

/* Enters @region and its ancestors up to, but without, @stop. Returns the level above them. */
static guint
enter_regions (Writer *self, guint level, guint32 stop, guint32 region)
{
  if (region == stop)
    return level;

  guint own_level = level + depth_of (self, region) - depth_of (self, stop) - 1;
  SlPathFrame frame = sl_path_frame_of (&self->path, SL_KIND_REGION, region);

  if (!sl_path_has (&self->path, own_level, &frame))
    {
      enter_regions (self, level, stop, region_at (self, region)->parent);
      sl_path_enter (&self->path, own_level, &frame);
    }
  return own_level + 1;
}

static gboolean
is_within (const Writer *self, guint32 region, guint32 outer)
{
  while (depth_of (self, region) > depth_of (self, outer))
    region = region_at (self, region)->parent;
  return region == outer;
}

/* Returns the depth of the path's stack. */
static guint
enter_stack (Writer *self, const Place *place, guint32 top)
{
  guint level = place->level;

  if (!place->has_root_only_when_idle || top == SL_NONE)
    sl_path_enter (&self->path, level++, place->root);
  if (place->wait == NULL || !is_within (self, top, place->waiter))
    return enter_regions (self, level, SL_NONE, top);

  level = enter_regions (self, level, SL_NONE, place->waiter);
  sl_path_enter (&self->path, level, place->wait);
  return enter_regions (self, level + 1, place->waiter, top);
}

/* Follows a thread's own stack until @until. From its step @last on, the stack no longer changes. */
static void
follow_steps (Writer *self, const TslogThread *thread, guint32 last, const Place *place, gint64 until)
{
  const TslogStep *steps = thread->steps.at;
  guint32 at = 0;

  for (guint32 end = last + 1; end - at > 1;)
    *(steps[(at + end) / 2].time <= self->path.now ? &at : &end) = (at + end) / 2;

  for (; self->path.now < until; at++)
    {
      gint64 next = at < last ? MIN (steps[at + 1].time, until) : until;

      if (next <= self->path.now)
        continue;
      self->path.is_cut |= steps[at].is_cut;
      sl_path_run (&self->path, enter_stack (self, place, steps[at].top), next);
    }
}

/* Waits */

static int
compare_moments (const TslogMoment *a, const TslogMoment *b)
{
  return a->time != b->time ? SL_COMPARE (a->time, b->time) : SL_COMPARE (a->record, b->record);
}

static int
compare_holds (const void *a, const void *b)
{
  const TslogHold *x = a, *y = b;

  return x->topic != y->topic ? SL_COMPARE (x->topic, y->topic) : compare_moments (&x->release, &y->release);
}

static gboolean
is_chained (const Writer *self, guint32 thread)
{
  for (guint i = 0; i < self->n_chained; i++)
    if (self->chain[i] == thread)
      return TRUE;
  return FALSE;
}

/* Going back from the last UNWAIT, each time the last hold to be released of those that had begun. */
static void
find_blames (Writer *self, guint32 first_wait, Blames *blames)
{
  const TslogWait *wait = &self->tslog->waits.at[first_wait];
  const TslogHold *holds = self->tslog->holds.at, bound = { .topic = wait->topic, .release = wait->last_end };
  guint32 low = 0, end = self->tslog->holds.len;
  gint64 cursor = wait->last_end.time;

  blames->first_wait = first_wait;
  blames->list.len = 0;
  while (wait->last_end.record != SL_NONE && self->n_chained < LONGEST_CHAIN && low < end)
    {
      guint32 middle = (low + end) / 2;

      if (compare_holds (&holds[middle], &bound) < 0)
        low = middle + 1;
      else
        end = middle;
    }

  while (low-- > 0 && cursor > MAX (wait->begin.time, self->path.now) && holds[low].topic == wait->topic
         && compare_moments (&holds[low].release, &wait->begin) > 0)
    if (!is_chained (self, holds[low].thread) && holds[low].begin < cursor)
      {
        SlRange time = { MAX (holds[low].begin, wait->begin.time), cursor };

        *sl_vec_push (&blames->list) = (Blame){ &holds[low], time };
        cursor = time.from;
      }
}

static SlPathFrame
new_thread_frame (Writer *self, guint32 index)
{
  Tslog *tslog = self->tslog;
  guint32 track = tslog_get_track (tslog, index), name = tslog->threads.at[index].name;
  const char *label = tslog->loaded->tracks.at[track].name;
  g_autofree char *shown = g_strconcat ("THREAD ", name != SL_NONE ? tslog_text (tslog, name) : label, NULL);
  SlPathFrame frame =
      sl_path_frame_new (&self->path, &(SlCallsite){ name != SL_NONE ? shown : "kernel", shown, "",
                                                     .category = SL_CATEGORY_UNEXPLAINED, .label = label });

  frame.source_track = track;
  return frame;
}

static SlPathFrame
new_wait_frame (Writer *self, const TslogWait *wait, const Blames *blames, gint64 until)
{
  g_autofree char *name = g_strconcat ("WAIT ", tslog_text (self->tslog, wait->topic), NULL);
  g_autofree char *label = g_strdup_printf (_ ("Wait: %s"), tslog_text (self->tslog, wait->topic));
  SlPathFrame frame =
      sl_path_frame_new (&self->path, &(SlCallsite){ "", name, "", .category = SL_CATEGORY_WAIT, .label = label });
  gint64 most = 0;

  for (guint i = blames->list.len; i-- > 0 && blames->list.at[i].time.from < until;)
    {
      const Blame *blame = &blames->list.at[i];
      gint64 ns = MIN (blame->time.to, until) - MAX (blame->time.from, self->path.now);

      if (ns > most)
        frame.source_track = tslog_get_track (self->tslog, blame->hold->thread);
      most = MAX (most, ns);
    }
  return frame;
}

static void follow_stack (Writer *self, guint32 index, const Place *place, const TslogMoment *freeze, gint64 until);

static void
follow_holder (Writer *self, const TslogHold *hold, guint level, gint64 until)
{
  Tslog *tslog = self->tslog;
  SlPathFrame root = new_thread_frame (self, hold->thread);
  SlNamedTrack *track = &tslog->loaded->tracks.at[root.source_track];

  if (track->remark == NULL)
    track->remark = sl_loaded_trace_keep_text (tslog->loaded, _ ("held “%s”"), tslog_text (tslog, hold->topic));
  track->rank = MIN (track->rank, FIRST_RANK - (until - self->path.now));
  follow_stack (self, hold->thread, &(Place){ .level = level, .root = &root }, &hold->release, until);
}

static void
follow_wait (Writer *self, const TslogWait *wait, Place place, Blames *blames, gint64 until)
{
  const TslogThread *thread = &self->tslog->threads.at[wait->thread];

  if (blames->first_wait != wait->first)
    find_blames (self, wait->first, blames);

  SlPathFrame frame = new_wait_frame (self, wait, blames, until);

  place.wait = &frame;
  place.waiter = thread->steps.at[wait->begin.step].top;
  for (; wait->end.record != SL_NONE && blames->list.len > 0; blames->list.len--)
    {
      Blame blame = *sl_vec_last (&blames->list);

      follow_steps (self, thread, thread->steps.len - 1, &place, MIN (blame.time.from, until));
      if (MIN (blame.time.to, until) > self->path.now)
        follow_holder (self, blame.hold, enter_stack (self, &place, place.waiter), MIN (blame.time.to, until));
      if (blame.time.to > until)
        break;
    }
  follow_steps (self, thread, thread->steps.len - 1, &place, until);
}

/* Without an UNWAIT, a wait is known to have lasted only if the dump stops inside it. */
static gint64
end_of (const TslogThread *thread, const TslogWait *wait)
{
  return wait->end.record == SL_NONE && wait->begin.step + 2 >= thread->steps.len ? G_MAXINT64 : wait->end.time;
}

/* Follows a thread and its waits until @until. If @freeze is not NULL, its stack stays as it was then. */
static void
follow_stack (Writer *self, guint32 index, const Place *place, const TslogMoment *freeze, gint64 until)
{
  const TslogWait *waits = self->tslog->waits.at;
  const TslogThread *thread = &self->tslog->threads.at[index];
  guint32 last_step = freeze != NULL ? freeze->step : thread->steps.len - 1, *n_passed = &self->n_passed[index];
  gint64 waits_until = freeze != NULL ? MIN (freeze->time, until) : until;
  Blames blames = { SL_NONE };

  self->chain[self->n_chained++] = index;
  while (*n_passed < thread->waits.len && end_of (thread, &waits[thread->waits.at[*n_passed]]) <= self->path.now)
    ++*n_passed;
  for (guint i = *n_passed; i < thread->waits.len && waits[thread->waits.at[i]].begin.time < waits_until; i++)
    {
      const TslogWait *wait = &waits[thread->waits.at[i]];
      gint64 end = MIN (end_of (thread, wait), waits_until);

      if (end <= MAX (wait->begin.time, self->path.now))
        continue;
      follow_steps (self, thread, last_step, place, wait->begin.time);
      follow_wait (self, wait, *place, &blames, end);
    }
  follow_steps (self, thread, last_step, place, until);
  self->n_chained--;
  sl_vec_clear (&blames.list);
}

static void
follow_thread (Writer *self, guint32 index, gint64 until)
{
  if (index == SL_NONE)
    return;

  SlPathFrame root = self->tslog->threads.at[index].name != SL_NONE ? new_thread_frame (self, index) : self->kernel;

  follow_stack (self, index, &(Place){ .root = &root, .has_root_only_when_idle = index == self->tslog->loader }, NULL,
                until);
}

static void
write_kernel (Writer *self)
{
  Tslog *tslog = self->tslog;
  SlPath *path = &self->path;
  SlPathFrame firmware =
      sl_path_frame_new (path, &(SlCallsite){ "BIOS", "BIOS", "", .category = SL_CATEGORY_FIRMWARE });
  gint64 first = MIN (tslog->loader_time.from, tslog->kernel_time.from);

  self->kernel = sl_path_frame_new (path, &(SlCallsite){ "kernel", "kernel", "", .category = SL_CATEGORY_UNEXPLAINED });
  sl_vec_sort (&tslog->holds, compare_holds);

  if (first > 0)
    sl_path_enter (path, 0, &firmware);
  sl_path_run (path, 1, first);
  sl_path_end_phase (path, N_ ("Firmware"), SL_CATEGORY_FIRMWARE, first);

  follow_thread (self, tslog->loader, tslog->kernel_start);
  if (tslog->loader != SL_NONE)
    sl_path_end_phase (path, N_ ("Loader"), SL_CATEGORY_UNEXPLAINED,
                       sl_vec_last (&tslog->threads.at[tslog->loader].steps)->top == SL_NONE
                           ? MIN (tslog->loader_time.to, path->now)
                           : path->now);

  if (tslog->main != SL_NONE)
    follow_thread (self, tslog->main,
                   tslog->init != SL_NONE ? tslog->init_start : tslog->threads.at[tslog->main].last_time);
  sl_path_end_phase (path, N_ ("Kernel"), SL_CATEGORY_UNEXPLAINED, path->now);

  if (tslog->init != SL_NONE)
    follow_thread (self, tslog->init,
                   tslog->init_end >= 0 ? tslog->init_end : tslog->threads.at[tslog->init].last_time);
  sl_path_end_phase (path, tslog->init_mounts_root ? N_ ("Root mount") : N_ ("Starting init"), SL_CATEGORY_UNEXPLAINED,
                     path->now);
}

/* Userland */

/* Each child starts no earlier than the last one ended, and ends no later than its parent. */
static void
follow_process (Writer *self, guint32 index, guint level, gint64 until)
{
  const TslogProcess *processes = self->tslog->processes.at;
  SlPath *path = &self->path;

  SlPathFrame frame = sl_path_frame_of (path, SL_KIND_PROCESS, index);

  sl_path_enter (path, level, &frame);
  for (guint32 child = processes[index].first_child; child != SL_NONE; child = processes[child].next_sibling)
    {
      gint64 start = MAX ((gint64) processes[child].fork, path->now), end = MIN ((gint64) processes[child].exit, until);

      path->is_cut |= start < end && level == SL_PATH_MAX_NESTING;
      if (start >= end || level == SL_PATH_MAX_NESTING)
        continue;
      sl_path_run (path, level + 1, start);
      follow_process (self, child, level + 1, end);
    }
  sl_path_run (path, level + 1, until);
}

static void
write_userland (Writer *self)
{
  Tslog *tslog = self->tslog;
  SlPath *path = &self->path;
  const TslogProcess *rc = &tslog->processes.at[tslog->rc];
  guint32 parent = tslog->loaded->spans[SL_KIND_PROCESS].at[tslog->rc].parent;
  gint64 end = rc->has_exited ? (gint64) rc->exit : tslog->table_time.to;

  if (end <= path->now)
    return;

  /* Without a row in the table, init has no track to take its pid from. */
  SlPathFrame init = sl_path_frame_new (path, &(SlCallsite){ parent != SL_NONE ? "/sbin/init" : "1 /sbin/init",
                                                             "/sbin/init", "", .category = SL_CATEGORY_PROCESS });

  if (parent != SL_NONE)
    init.source_track = sl_path_frame_of (path, SL_KIND_PROCESS, parent).source_track;
  sl_path_enter (path, 0, &init);
  sl_path_run (path, 1, MIN ((gint64) rc->fork, end));
  if (tslog->loaded->truncated)
    sl_path_end_phase (path, N_ ("Not recorded"), SL_CATEGORY_UNEXPLAINED, path->now);
  if (path->now < end)
    follow_process (self, tslog->rc, 1, end);
  sl_path_end_phase (path, "rc", SL_CATEGORY_UNEXPLAINED, end);
}

gboolean
tslog_write_path (Tslog *self, GError **error)
{
  g_autofree guint32 *n_passed = g_new0 (guint32, self->threads.len + 1);
  Writer writer = { .tslog = self, .n_passed = n_passed };
  gboolean has_kernel = self->threads.len > 0;

  sl_path_init (&writer.path, self->loaded,
                has_kernel || self->rc == SL_NONE ? 0 : (gint64) self->processes.at[self->rc].fork);
  if (has_kernel)
    write_kernel (&writer);
  if (self->rc != SL_NONE)
    write_userland (&writer);

  return sl_path_finish (&writer.path, error);
}
