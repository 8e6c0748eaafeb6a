/* From records to spans: their times, their parents and their tracks. */

#include <glib/gi18n-lib.h>

#include "formats/linux/sl-initcall-private.h"
#include "text/sl-humanize.h"

/* The clocks of a kernel's processors differ by less. */
#define MOST_DISORDER 100000000

/* A `calling`, while it waits for its return. */
typedef struct
{
  const InitcallRecord *record;
  gint64 time;
  guint32 below; /* the one of the same name that it hides */
  gboolean has_returned;
  gboolean is_followed; /* by another of the same process, or by a loss, so it cannot be said to have lasted */
} Opening;

typedef struct
{
  Initcall *initcall;
  SL_VEC (Opening) openings;
  SlIdMap by_name; /* to the latest open one */
  SlIdMap by_pid;  /* to the latest */
  gint64 now;
  gint64 laid[INITCALL_N_TYPES]; /* without stamps, how far the spans of each type reach */
  gint64 run;                    /* negative until userspace is started */
  gint64 built_in_end;
  SlLineTally unstamped, raised;
} Pairer;

static void
open_call (Pairer *self, const InitcallRecord *record)
{
  guint32 *latest = sl_id_map_put (&self->by_name, record->name),
          *previous = sl_id_map_put (&self->by_pid, record->pid);

  if (*previous != SL_NONE)
    self->openings.at[*previous].is_followed = TRUE;
  *sl_vec_push (&self->openings) =
      (Opening){ record, self->initcall->is_stamped ? self->now : self->laid[INITCALL_RETURN], *latest };
  *latest = *previous = self->openings.len - 1;
}

static void
close_call (Pairer *self, const InitcallRecord *record)
{
  guint32 *latest = sl_id_map_put (&self->by_name, record->name);
  InitcallCall call = { record, MAX (self->now - record->reported_ns, 0), self->now, .parent = SL_NONE };

  /* The kernel keeps one start time for all initcalls, so what it reports is wrong where they overlap. */
  if (record->type == INITCALL_RETURN && *latest != SL_NONE)
    {
      Opening *opening = &self->openings.at[*latest];

      call.start = opening->time;
      call.pid = opening->record->pid;
      opening->has_returned = TRUE;
      *latest = opening->below;
    }
  if (!self->initcall->is_stamped)
    {
      call.start = self->laid[record->type];
      call.end = self->laid[record->type] = MIN (call.start + record->reported_ns, SL_TIME_MAX);
    }
  if (record->type == INITCALL_RETURN && record->module == 0)
    self->built_in_end = call.end;
  *sl_vec_push (&self->initcall->calls) = call;
}

static void
play (Pairer *self, const InitcallRecord *record)
{
  gboolean is_stamped = self->initcall->is_stamped;

  if (is_stamped && record->stamp < 0)
    {
      sl_line_tally_add (&self->unstamped, &(SlLineTally){ 1, record->line });
      return;
    }
  if (is_stamped && record->stamp < self->now - MOST_DISORDER)
    sl_line_tally_add (&self->raised, &(SlLineTally){ 1, record->line });
  if (is_stamped)
    self->now = MAX (self->now, record->stamp);

  if (record->type == INITCALL_CALLING)
    open_call (self, record);
  else if (record->type != INITCALL_RUN)
    close_call (self, record);
  else if (is_stamped && self->run < 0)
    self->run = self->now;
}

static void
pair_records (Initcall *self)
{
  const InitcallBoot *boot = &self->boot;
  SlLoadedTrace *loaded = self->loaded;
  Pairer pairer = { .initcall = self, .run = -1 };
  guint n_drops = 0, n_before_loss = 0;

  for (guint i = 0; i <= boot->records.len; i++)
    {
      for (; n_drops < boot->drops.len && boot->drops.at[n_drops] == i; n_drops++)
        {
          n_before_loss = pairer.openings.len;
          if (self->is_stamped && (loaded->losses.len == 0 || sl_vec_last (&loaded->losses)->to < pairer.now))
            *sl_vec_push (&loaded->losses) = (SlRange){ pairer.now, pairer.now };
        }
      if (i < boot->records.len)
        play (&pairer, &boot->records.at[i]);
    }

  loaded->duration = loaded->time.to =
      MAX (pairer.now, MAX (pairer.laid[INITCALL_RETURN], pairer.laid[INITCALL_PROBE]));
  self->handover = pairer.run >= 0 ? pairer.run : pairer.built_in_end;
  self->n_complete = self->calls.len;
  for (guint i = 0; i < pairer.openings.len; i++)
    {
      const Opening *opening = &pairer.openings.at[i];
      gboolean has_lasted = self->is_stamped && !opening->is_followed && i >= n_before_loss;

      if (!opening->has_returned)
        *sl_vec_push (&self->calls) =
            (InitcallCall){ opening->record, opening->time, has_lasted ? loaded->time.to : opening->time,
                            opening->record->pid, SL_NONE };
    }

  sl_loaded_trace_warn_of_lines (loaded, SL_WARN_OF_LOSS, &pairer.unstamped,
                                 _ ("A record has no stamp, though others do, and was skipped."));
  sl_loaded_trace_warn_of_lines (
      loaded, SL_WARN_OF_LOSS, &pairer.raised,
      _ ("A stamp is far earlier than the one before it, so times from there on are wrong. The "
         "lines may have been sorted, or be of another boot whose first lines are lost."));
  sl_vec_clear (&pairer.openings);
  sl_id_map_clear (&pairer.by_name);
  sl_id_map_clear (&pairer.by_pid);
}

static void
move_to_origin (Initcall *self)
{
  SL_VEC_FOREACH (call, &self->calls)
    {
      call->start += self->origin;
      call->end += self->origin;
    }
  SL_VEC_FOREACH (loss, &self->loaded->losses)
    *loss = (SlRange){ loss->from + self->origin, loss->to + self->origin };
  self->loaded->time.to += self->origin;
}

static int
compare_thread_and_start (gconstpointer a, gconstpointer b)
{
  const InitcallCall *x = a, *y = b;

  return x->record->thread != y->record->thread ? SL_COMPARE (x->record->thread, y->record->thread)
                                                : SL_COMPARE (x->start, y->start);
}

/* A probe's parent is, of its thread's spans that close later and start no later, the last to start. */
static void
find_parents (Initcall *self)
{
  g_autoptr (GTree) later = g_tree_new (compare_thread_and_start);
  guint64 n_guessed = 0;

  for (guint32 i = self->n_complete; i-- > 0;)
    {
      InitcallCall *call = &self->calls.at[i];
      GTreeNode *after = g_tree_upper_bound (later, call);
      GTreeNode *node = after != NULL ? g_tree_node_previous (after) : g_tree_node_last (later);
      const InitcallCall *around = node != NULL ? g_tree_node_value (node) : NULL;

      if (call->record->type == INITCALL_PROBE && around != NULL && around->record->thread == call->record->thread)
        call->parent = (guint32) (around - self->calls.at);
      n_guessed += call->parent != SL_NONE && call->record->thread == 0;
      /* Of those that start together, the first to close replaces the others. */
      g_tree_insert (later, call, call);
    }
  if (n_guessed > 0)
    sl_loaded_trace_warn (
        self->loaded, SL_WARN_OF_ROUTINE,
        _ ("The log names no threads, so it is a guess that a probe belongs to the call that was running, and "
           "so is that call's self time. A kernel with CONFIG_PRINTK_CALLER names them. Such probes: %s."),
        sl_humanize_count (n_guessed).text);
}

static int
compare_starts (gconstpointer a, gconstpointer b, gpointer data)
{
  const InitcallCall *calls = data;
  guint32 x = *(const guint32 *) a, y = *(const guint32 *) b;

  return calls[x].start != calls[y].start ? SL_COMPARE (calls[x].start, calls[y].start) : SL_COMPARE (y, x);
}

static guint32
get_track (Initcall *self, SlIdMap *tracks, const InitcallCall *call)
{
  gboolean is_probe = call->record->type == INITCALL_PROBE;
  guint32 *track = sl_id_map_put (tracks, is_probe ? SL_NONE : call->pid);

  if (*track == SL_NONE)
    *track = sl_loaded_trace_add_track (
        self->loaded,
        &(SlNamedTrack){ .name = is_probe         ? "probes"
                                 : call->pid == 0 ? "initcalls"
                                                  : sl_loaded_trace_keep_text (self->loaded, "pid %s",
                                                                               initcall_text (self, call->pid)),
                         .type = INITCALL_TRACK });
  return *track;
}

static guint32
add_callsite (Initcall *self, const InitcallRecord *record)
{
  const char *name = initcall_text (self, record->name);
  SlCallsite callsite = { "initcall", name, "", .category = SL_CATEGORY_STEP };

  if (record->type == INITCALL_PROBE)
    callsite = (SlCallsite){ "probe", name, "", .category = SL_CATEGORY_DEVICE, .label = name + strlen ("probe ") };
  else if (record->module != 0)
    callsite = (SlCallsite){ "initcall", name, "", .category = SL_CATEGORY_FUNCTION,
                             .label = initcall_text (self, record->module) };
  return sl_loaded_trace_add_callsite (self->loaded, &callsite);
}

static guint32
add_labels (Initcall *self, const InitcallRecord *record)
{
  const char *result = initcall_text (self, record->result), *size = result + (result[0] == '-');
  const char *meaning = g_str_equal (size, "517") ? " (deferred)" : g_str_equal (size, "19") ? " (no such device)" : "";
  g_autofree char *returned = g_strconcat (result, meaning, NULL);
  g_autofree char *reported = g_strconcat (sl_humanize_count ((guint64) record->reported_ns / 1000).text, " µs", NULL);

  return sl_loaded_trace_add_labels (self->loaded,
                                     (const char *const[]){ "returned", returned, "reported", reported, NULL });
}

gboolean
initcall_add_spans (Initcall *self, GError **error)
{
  SlLoadedTrace *loaded = self->loaded;
  g_auto (SlIdMap) tracks = { 0 };

  pair_records (self);
  move_to_origin (self);
  if (loaded->time.to >= SL_TIME_MAX)
    return SL_FAIL (error, SL_ERROR_LIMIT,
                    _ ("A time in this log is more than two years after the boot, which is the limit. Leave out the "
                       "lines that follow the boot."));
  if (self->is_stamped)
    find_parents (self);

  for (guint32 i = 0; i < self->calls.len; i++)
    *sl_vec_push (&self->by_start) = i;
  g_qsort_with_data (self->by_start.at, (int) self->by_start.len, sizeof (guint32), compare_starts, self->calls.at);

  SL_VEC_FOREACH (index, &self->by_start)
    {
      InitcallCall *call = &self->calls.at[*index];
      gboolean is_complete = *index < self->n_complete;
      guint32 parent = call->parent != SL_NONE ? self->calls.at[call->parent].span : SL_NONE;

      call->span = sl_loaded_trace_add_span (loaded, SL_KIND_REGION,
                                             &(SlSpan){ .start = call->start,
                                                        .end = call->end,
                                                        .callsite = add_callsite (self, call->record),
                                                        .labels = is_complete ? add_labels (self, call->record) : 0,
                                                        .track = parent != SL_NONE
                                                                     ? loaded->spans[SL_KIND_REGION].at[parent].track
                                                                     : get_track (self, &tracks, call),
                                                        .parent = parent,
                                                        .flags = is_complete ? 0 : SL_SPAN_NO_END });
    }
  sl_loaded_trace_pack_lanes (loaded, SL_KIND_REGION);
  return TRUE;
}
