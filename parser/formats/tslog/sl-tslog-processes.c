/* Turns the table into a tree of spans, each on a track of its own. */

#include <glib/gi18n-lib.h>

#include "formats/tslog/sl-tslog-private.h"
#include "text/sl-humanize.h"

#define INIT_PID 1

static void
add_spans (Tslog *self)
{
  g_auto (SlIdMap) by_pid = { 0 };
  guint64 n_running = 0, n_backwards = 0;

  for (guint32 i = 0; i < self->processes.len; i++)
    *sl_id_map_put (&by_pid, self->processes.at[i].pid) = i;

  self->rc = SL_NONE;
  sl_vec_reserve (&self->loaded->spans[SL_KIND_PROCESS], self->processes.len);
  SL_VEC_FOREACH (process, &self->processes)
    {
      /* The kernel's own process is its own parent. */
      guint32 index = sl_loaded_trace_add_span (
          self->loaded, SL_KIND_PROCESS,
          &(SlSpan){ .start = (gint64) process->fork,
                     .end = process->has_exited ? (gint64) MAX (process->exit, process->fork) : self->table_time.to,
                     .parent = process->pid != 0 ? sl_id_map_get (&by_pid, process->ppid) : SL_NONE,
                     .flags = process->has_exited ? 0 : SL_SPAN_NO_END });

      if (self->rc == SL_NONE && process->ppid == INIT_PID && process->pid != INIT_PID)
        self->rc = index;
      n_running += !process->has_exited;
      n_backwards += process->has_exited && process->exit < process->fork;
    }

  if (n_running > 0)
    sl_loaded_trace_warn (
        self->loaded, SL_WARN_OF_ROUTINE,
        _ ("Processes that never exit, such as daemons, are incomplete, and what they fork is off the boot "
           "path. Their number is %s."),
        sl_humanize_count (n_running).text);
  if (n_backwards > 0)
    sl_loaded_trace_warn (
        self->loaded, SL_WARN_OF_ODDITY,
        _ ("Processes that exit before they are forked are taken to last no time. Their number is %s."),
        sl_humanize_count (n_backwards).text);
}

/* The first of a cycle to be forked cannot have had its parent, and loses it. */
static void
break_cycles (Tslog *self)
{
  SlSpan *spans = self->loaded->spans[SL_KIND_PROCESS].at;
  g_autofree guint32 *walks = g_new0 (guint32, self->processes.len + 1);
  guint32 n_cycles = 0, first_pid = 0;

  for (guint32 walk = 1; walk <= self->processes.len; walk++)
    {
      guint32 at = walk - 1;

      for (; at != SL_NONE && walks[at] == 0; at = spans[at].parent)
        walks[at] = walk;
      if (at == SL_NONE || walks[at] != walk)
        continue;

      guint32 eldest = at;
      for (guint32 member = spans[at].parent; member != at; member = spans[member].parent)
        eldest = MIN (eldest, member);
      spans[eldest].parent = SL_NONE;
      if (n_cycles++ == 0)
        first_pid = self->processes.at[eldest].pid;
    }
  if (n_cycles > 0)
    sl_loaded_trace_warn (
        self->loaded, SL_WARN_OF_ODDITY,
        _ ("Pid %u is its own ancestor, and is taken to have no parent. Such cycles in the table: %s."), first_pid,
        sl_humanize_count (n_cycles).text);
}

/* Its parent must have a name already. */
static guint32
add_callsite (Tslog *self, guint32 index)
{
  const TslogProcess *process = &self->processes.at[index];
  const SlSpan *spans = self->loaded->spans[SL_KIND_PROCESS].at;
  guint32 parent = spans[index].parent;
  gboolean is_sourced = process->exec == 0 && parent != SL_NONE && parent == self->rc;
  const char *name = index == self->rc ? "/etc/rc" : tslog_text (self, is_sourced ? process->namei : process->exec);

  if (name[0] == '\0' && parent != SL_NONE)
    return spans[parent].callsite;
  name = name[0] != '\0' ? name : "kernel";

  const char *slash = strrchr (name, '/'), *base = slash != NULL && slash[1] != '\0' ? slash + 1 : name;
  /* Paths such as /dev/null, which subshells can be named by, are no clearer for being cut. */
  gboolean is_short = index == self->rc || process->pid == INIT_PID || g_str_has_prefix (name, "/dev/");
  SlCategory category = strstr (name, "/rc.d/") != NULL ? SL_CATEGORY_STEP
                        : g_str_equal (base, "sleep")   ? SL_CATEGORY_SLEEPING
                                                        : SL_CATEGORY_PROCESS;

  return sl_loaded_trace_add_callsite (
      self->loaded, &(SlCallsite){ name, name, "", .category = category, .label = is_short ? NULL : base });
}

static void
describe (Tslog *self, SlIdMap *labels, guint32 index, guint level)
{
  SlLoadedTrace *loaded = self->loaded;
  const TslogProcess *process = &self->processes.at[index];
  SlSpan *span = &loaded->spans[SL_KIND_PROCESS].at[index];

  span->callsite = add_callsite (self, index);

  const SlCallsite *callsite = loaded->callsites->pdata[span->callsite];
  const char *namei = tslog_text (self, process->namei);

  if (namei[0] != '\0' && !g_str_equal (namei, callsite->name))
    {
      guint32 *known = sl_id_map_put (labels, process->namei);

      if (*known == SL_NONE)
        *known = sl_loaded_trace_add_labels (loaded, (const char *const[]){ "namei", namei, NULL });
      span->labels = *known;
    }

  /* Any number of children may inherit a name. */
  g_autofree char *label = sl_text_brief (sl_callsite_get_label (callsite), SL_BRIEF);

  span->track = sl_loaded_trace_add_track (
      loaded, &(SlNamedTrack){ .name = sl_loaded_trace_keep_text (loaded, "%s (%u)", label, process->pid),
                               .pid = process->pid,
                               .type = TSLOG_TRACK_PROCESS,
                               .indent = (guint8) MIN (level, G_MAXUINT8) });
}

/* Parents come before their children, without recursion: a chain can be as long as the table. */
static void
describe_tree (Tslog *self, SlIdMap *labels, guint32 root)
{
  const TslogProcess *processes = self->processes.at;
  guint level = 0;

  for (guint32 at = root;;)
    {
      describe (self, labels, at, level);
      if (processes[at].first_child != SL_NONE)
        {
          at = processes[at].first_child;
          level++;
          continue;
        }
      for (; at != root && processes[at].next_sibling == SL_NONE; level--)
        at = self->loaded->spans[SL_KIND_PROCESS].at[at].parent;
      if (at == root)
        return;
      at = processes[at].next_sibling;
    }
}

void
tslog_add_processes (Tslog *self)
{
  add_spans (self);
  break_cycles (self);

  const SlSpan *spans = self->loaded->spans[SL_KIND_PROCESS].at;
  TslogProcess *processes = self->processes.at;
  g_auto (SlIdMap) labels = { 0 }; /* by the text of a NAMEI */

  for (guint32 i = self->processes.len; i-- > 0;)
    if (spans[i].parent != SL_NONE)
      {
        processes[i].next_sibling = processes[spans[i].parent].first_child;
        processes[spans[i].parent].first_child = i;
      }

  /* Init's tree comes first, and the kernel's own processes last. */
  for (int round = 0; round < 2; round++)
    for (guint32 i = 0; i < self->processes.len; i++)
      if (spans[i].parent == SL_NONE && (processes[i].pid == INIT_PID || i == self->rc) == (round == 0))
        describe_tree (self, &labels, i);

  if (self->rc == SL_NONE && self->processes.len > 0)
    sl_loaded_trace_warn (self->loaded, SL_WARN_OF_ODDITY,
                          _ ("The table has no child of pid 1, so rc is not on the boot path."));
  else if (self->rc != SL_NONE && !processes[self->rc].has_exited)
    sl_loaded_trace_warn (
        self->loaded, SL_WARN_OF_ODDITY,
        _ ("rc never exits, so the boot is taken to end at the table's latest stamp, %s, which may be much too late."),
        sl_humanize_instant (self->table_time.to, 1000000).text);
}
