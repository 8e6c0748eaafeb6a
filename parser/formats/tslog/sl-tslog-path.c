/* The boot path: firmware, loader, the main thread, the init thread, then rc. A wait is blamed on the threads that
 * held its topic. */

#include <glib/gi18n-lib.h>

#include "formats/tslog/sl-tslog-private.h"

/* Holders' tracks rank below this, and so come first, the most blamed at the top. */
#define FIRST_RANK (-SL_TIME_MAX)

typedef struct
{
  const TslogHold *hold;
  SlRange time;
} Blame;

typedef struct
{
  Tslog *tslog;
  SlPath path;
  SlPathFrame kernel;
  SL_VEC (Blame) blames; /* of one wait, the latest first */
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
  return &self->tslog->whole->spans[SL_KIND_REGION].at[index];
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

/* Going back from the UNWAIT, each time the last hold to be released of those that had begun. */
static void
find_blames (Writer *self, const TslogWait *wait)
{
  const TslogHold *holds = self->tslog->holds.at, bound = { .topic = wait->topic, .release = wait->end };
  guint32 low = 0, end = self->tslog->holds.len;
  gint64 cursor = wait->end.time;

  self->blames.len = 0;
  while (wait->end.record != SL_NONE && low < end)
    {
      guint32 middle = (low + end) / 2;

      if (compare_holds (&holds[middle], &bound) < 0)
        low = middle + 1;
      else
        end = middle;
    }

  while (low-- > 0 && cursor > wait->begin.time && holds[low].topic == wait->topic
         && compare_moments (&holds[low].release, &wait->begin) > 0)
    if (holds[low].thread != wait->thread && holds[low].begin < cursor)
      {
        SlRange time = { MAX (holds[low].begin, wait->begin.time), cursor };

        *sl_vec_push (&self->blames) = (Blame){ &holds[low], time };
        cursor = time.from;
      }
}

static SlPathFrame
new_thread_frame (Writer *self, guint32 index)
{
  Tslog *tslog = self->tslog;
  guint32 track = tslog_get_track (tslog, index), name = tslog->threads.at[index].name;
  const char *label = tslog->whole->tracks.at[track].name;
  g_autofree char *shown = g_strconcat ("THREAD ", name != SL_NONE ? tslog_text (tslog, name) : label, NULL);
  SlPathFrame frame =
      sl_path_frame_new (&self->path, &(SlCallsite){ name != SL_NONE ? shown : "kernel", shown, "",
                                                     .category = SL_CATEGORY_UNEXPLAINED, .label = label });

  frame.source_track = track;
  return frame;
}

static SlPathFrame
new_wait_frame (Writer *self, const TslogWait *wait)
{
  g_autofree char *name = g_strconcat ("WAIT ", tslog_text (self->tslog, wait->topic), NULL);
  g_autofree char *label = g_strdup_printf (_ ("Wait: %s"), tslog_text (self->tslog, wait->topic));
  SlPathFrame frame =
      sl_path_frame_new (&self->path, &(SlCallsite){ "", name, "", .category = SL_CATEGORY_WAIT, .label = label });
  gint64 most = 0;

  SL_VEC_FOREACH (blame, &self->blames)
    if (blame->time.to - blame->time.from > most)
      {
        most = blame->time.to - blame->time.from;
        frame.source_track = tslog_get_track (self->tslog, blame->hold->thread);
      }
  return frame;
}

static void
follow_holder (Writer *self, const TslogHold *hold, guint level, gint64 until)
{
  Tslog *tslog = self->tslog;
  SlPathFrame root = new_thread_frame (self, hold->thread);
  SlNamedTrack *track = &tslog->whole->tracks.at[root.source_track];

  if (track->remark == NULL)
    track->remark = sl_whole_keep_text (tslog->whole, _ ("held “%s”"), tslog_text (tslog, hold->topic));
  track->rank = MIN (track->rank, FIRST_RANK - (until - self->path.now));
  follow_steps (self, &tslog->threads.at[hold->thread], hold->release.step, &(Place){ .level = level, .root = &root },
                until);
}

static void
follow_wait (Writer *self, const TslogWait *wait, Place place, gint64 until)
{
  const TslogThread *thread = &self->tslog->threads.at[wait->thread];

  find_blames (self, wait);

  SlPathFrame frame = new_wait_frame (self, wait);
  place.wait = &frame;
  place.waiter = thread->steps.at[wait->begin.step].top;
  follow_steps (self, thread, thread->steps.len - 1, &place,
                self->blames.len > 0 ? MIN (sl_vec_last (&self->blames)->time.from, until) : until);

  for (guint i = self->blames.len; i-- > 0;)
    {
      const Blame *blame = &self->blames.at[i];

      if (MIN (blame->time.to, until) > self->path.now)
        follow_holder (self, blame->hold, enter_stack (self, &place, place.waiter), MIN (blame->time.to, until));
    }
}

static void
follow_thread (Writer *self, guint32 index, gint64 until)
{
  Tslog *tslog = self->tslog;

  if (index == SL_NONE)
    return;

  const TslogThread *thread = &tslog->threads.at[index];
  SlPathFrame root = thread->name != SL_NONE ? new_thread_frame (self, index) : self->kernel;
  Place place = { .root = &root, .has_root_only_when_idle = index == tslog->loader };

  SL_VEC_FOREACH (wait, &tslog->waits)
    {
      /* Without an UNWAIT, it is known to have lasted only if the dump stops inside it. */
      gboolean is_last = wait->end.record == SL_NONE && wait->begin.step + 2 >= thread->steps.len;
      gint64 end = is_last ? until : MIN (wait->end.time, until);

      if (wait->thread != index || end <= MAX (wait->begin.time, self->path.now))
        continue;
      follow_steps (self, thread, thread->steps.len - 1, &place, wait->begin.time);
      follow_wait (self, wait, place, end);
    }
  follow_steps (self, thread, thread->steps.len - 1, &place, until);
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
  guint32 parent = tslog->whole->spans[SL_KIND_PROCESS].at[tslog->rc].parent;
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
  if (tslog->whole->truncated)
    sl_path_end_phase (path, N_ ("Not recorded"), SL_CATEGORY_UNEXPLAINED, path->now);
  if (path->now < end)
    follow_process (self, tslog->rc, 1, end);
  sl_path_end_phase (path, "rc", SL_CATEGORY_UNEXPLAINED, end);
}

gboolean
tslog_write_path (Tslog *self, GError **error)
{
  Writer writer = { .tslog = self };
  gboolean has_kernel = self->threads.len > 0;

  sl_path_init (&writer.path, self->whole,
                has_kernel || self->rc == SL_NONE ? 0 : (gint64) self->processes.at[self->rc].fork);
  if (has_kernel)
    write_kernel (&writer);
  if (self->rc != SL_NONE)
    write_userland (&writer);
  sl_vec_clear (&writer.blames);
  return sl_path_finish (&writer.path, error);
}
