#include "support/tslog-oracle.h"

#include "support/answers.h"

static gboolean
is (const SimulatedRecord *record, const char *type, const char *verb, const char *topic)
{
  return g_str_equal (record->type, type) && g_str_has_prefix (record->text, verb)
         && (topic == NULL || g_str_equal (record->text + strlen (verb), topic));
}

/* How many records lie at or before @time. */
static guint
count_until (const SimulatedBoot *boot, int time)
{
  guint count = 0;

  while (count < boot->records.len && boot->records.at[count].time <= time)
    count++;
  return count;
}

/* Lists the ENTER records that are open on a thread after the first @end records. Returns its name, or NULL. */
static const char *
list_open (GPtrArray *open, const SimulatedBoot *boot, int thread, guint end)
{
  const char *name = NULL;

  for (const SimulatedRecord *record = boot->records.at; record < boot->records.at + end; record++)
    {
      if (record->thread != thread)
        continue;
      if (is (record, "ENTER", "", NULL))
        g_ptr_array_add (open, (gpointer) record);
      if (is (record, "THREAD", "", NULL))
        {
          name = record->text;
          open->len = 0;
        }
      for (guint i = open->len; is (record, "EXIT", "", NULL) && i-- > 0;)
        {
          const char *text = ((const SimulatedRecord *) open->pdata[i])->text;

          if (g_str_has_prefix (text, record->text) && strchr (" ", text[strlen (record->text)]) != NULL)
            {
              open->len = i;
              break;
            }
        }
    }
  return name;
}

static void
append_stack (GString *key, const SimulatedBoot *boot, int thread, guint end)
{
  g_autoptr (GPtrArray) open = g_ptr_array_new ();
  const char *name = list_open (open, boot, thread, end);

  if (name != NULL)
    g_string_append_printf (key, ";THREAD %s", name);
  else if (thread != 0 || open->len == 0)
    g_string_append (key, ";kernel");
  for (guint i = 0; i < open->len; i++)
    g_string_append_printf (key, ";%s", ((const SimulatedRecord *) open->pdata[i])->text);
}

static int
find_hold_start (const SimulatedBoot *boot, guint release, const char *topic)
{
  const SimulatedRecord *records = boot->records.at;

  for (guint i = release; i-- > 0;)
    if (records[i].thread == records[release].thread
        && (is (&records[i], "THREAD", "", NULL) || is (&records[i], "EVENT", "HOLD ", topic)))
      return records[i].time;
  return 0;
}

/* The next record of the thread of @wait that says @verb of its topic, or 0. */
static guint
find_next (const SimulatedBoot *boot, guint wait, const char *verb)
{
  const SimulatedRecord *records = boot->records.at;

  for (guint i = wait + 1; i < boot->records.len; i++)
    if (records[i].thread == records[wait].thread && is (&records[i], "THREAD", "", NULL))
      return 0;
    else if (records[i].thread == records[wait].thread
             && is (&records[i], "EVENT", verb, records[wait].text + strlen ("WAIT ")))
      return i;
  return 0;
}

/* The last of the waits that count as one with @first. */
static guint
find_last_wait (const SimulatedBoot *boot, guint first)
{
  g_autoptr (GPtrArray) then = g_ptr_array_new ();
  guint last = first;

  list_open (then, boot, boot->records.at[first].thread, first);
  for (guint next; (next = find_next (boot, last, "WAIT ")) != 0; last = next)
    {
      g_autoptr (GPtrArray) now = g_ptr_array_new ();

      list_open (now, boot, boot->records.at[first].thread, next);
      if (then->len > 0 && !g_ptr_array_find (now, then->pdata[then->len - 1], NULL))
        break;
    }
  return last;
}

/* Returns the RELEASE that @time is blamed on, or 0. @chain has the threads that are not blamed, as bits. */
static guint
find_blamed (const SimulatedBoot *boot, guint wait, guint64 chain, int time)
{
  const SimulatedRecord *records = boot->records.at;
  const char *topic = records[wait].text + strlen ("WAIT ");
  guint first = 0;

  while (records[first].thread != records[wait].thread || !is (&records[first], "EVENT", "WAIT ", topic))
    first++;
  while (find_last_wait (boot, first) < wait)
    first = find_next (boot, find_last_wait (boot, first), "WAIT ");

  guint unwait = find_next (boot, find_last_wait (boot, first), "UNWAIT ");

  for (int cursor = records[unwait].time; cursor > time;)
    {
      guint release = unwait;

      while (release > first
             && !(is (&records[release], "EVENT", "RELEASE ", topic) && !(chain >> records[release].thread & 1)
                  && find_hold_start (boot, release, topic) < cursor))
        release--;
      if (release == first)
        return 0;
      if ((cursor = find_hold_start (boot, release, topic)) <= time)
        return release;
    }
  return 0;
}

/* The thread's stack stays as it was at the record @freeze. */
static void
append_thread (GString *key, const SimulatedBoot *boot, int thread, guint freeze, guint64 chain, int time)
{
  guint end = count_until (boot, time);

  chain |= (guint64) 1 << thread;
  for (guint wait = 0; end <= freeze && wait < end; wait++)
    {
      const SimulatedRecord *record = &boot->records.at[wait];
      guint release =
          record->thread == thread && is (record, "EVENT", "WAIT ", NULL) && find_next (boot, wait, "UNWAIT ") >= end
              ? find_blamed (boot, wait, chain, time)
              : 0;

      if (release != 0)
        {
          append_stack (key, boot, thread, wait);
          append_thread (key, boot, boot->records.at[release].thread, release, chain, time);
          return;
        }
    }
  append_stack (key, boot, thread, MIN (end, freeze));
}

static void
append_children (GString *key, const SimulatedBoot *boot, int pid, int from, int to, int time)
{
  SL_VEC_FOREACH (child, &boot->processes)
    {
      int start = MAX (child->fork, from), end = MIN (child->exit, to);

      if (child->ppid != pid || start >= end)
        continue;
      from = end;
      if (start <= time && time < end)
        {
          g_string_append_printf (key, ";%d %s", child->pid, child->exec);
          append_children (key, boot, child->pid, start, end, time);
        }
    }
}

char *
reduce_slowly (const SimulatedBoot *boot)
{
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  const SimulatedProcess *rc = boot->processes.at;
  GHashTableIter iter;
  gpointer stack, count;

  for (int time = 0; time < boot->length; time++)
    {
      g_autoptr (GString) key = g_string_new (NULL);

      if (time < boot->records.at[0].time)
        g_string_append (key, ";BIOS");
      else if (time < boot->init_end)
        append_thread (key, boot, time < boot->kernel_start ? 0 : time < boot->init_start ? 1 : 2, G_MAXUINT, 0, time);
      else if (time < rc->fork)
        g_string_append (key, ";1 /sbin/init");
      else
        {
          g_string_append_printf (key, ";1 /sbin/init;%d /etc/rc", rc->pid);
          append_children (key, boot, rc->pid, rc->fork, boot->length, time);
        }
      g_hash_table_insert (counts, g_strdup (key->str + 1),
                           GINT_TO_POINTER (GPOINTER_TO_INT (g_hash_table_lookup (counts, key->str + 1)) + 1));
    }

  for (g_hash_table_iter_init (&iter, counts); g_hash_table_iter_next (&iter, &stack, &count);)
    g_ptr_array_add (lines, g_strdup_printf ("%s %d", (char *) stack, GPOINTER_TO_INT (count)));
  return join_sorted (lines);
}
