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

/* Appends a thread's stack after the first @end records. */
static void
append_stack (GString *key, const SimulatedBoot *boot, int thread, guint end)
{
  g_autoptr (GPtrArray) open = g_ptr_array_new ();
  const char *name = NULL;

  for (const SimulatedRecord *record = boot->records.at; record < boot->records.at + end; record++)
    {
      if (record->thread != thread)
        continue;
      if (is (record, "ENTER", "", NULL))
        g_ptr_array_add (open, (gpointer) record->text);
      if (is (record, "THREAD", "", NULL))
        {
          name = record->text;
          open->len = 0;
        }
      for (guint i = open->len; is (record, "EXIT", "", NULL) && i-- > 0;)
        if (g_str_has_prefix (open->pdata[i], record->text)
            && strchr (" ", ((char *) open->pdata[i])[strlen (record->text)]) != NULL)
          {
            open->len = i;
            break;
          }
    }

  if (name != NULL)
    g_string_append_printf (key, ";THREAD %s", name);
  else if (thread != 0 || open->len == 0)
    g_string_append (key, ";kernel");
  for (guint i = 0; i < open->len; i++)
    g_string_append_printf (key, ";%s", (char *) open->pdata[i]);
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

/* Returns the RELEASE that @time is blamed on, or 0. */
static guint
find_blamed (const SimulatedBoot *boot, guint wait, int time)
{
  const SimulatedRecord *records = boot->records.at;
  const char *topic = records[wait].text + strlen ("WAIT ");
  guint unwait = wait;

  while (!is (&records[unwait], "EVENT", "UNWAIT ", topic))
    unwait++;
  for (int cursor = records[unwait].time; cursor > time;)
    {
      guint release = unwait;

      while (release > wait
             && !(is (&records[release], "EVENT", "RELEASE ", topic) && records[release].thread != records[wait].thread
                  && find_hold_start (boot, release, topic) < cursor))
        release--;
      if (release == wait)
        return 0;
      if ((cursor = find_hold_start (boot, release, topic)) <= time)
        return release;
    }
  return 0;
}

static void
append_kernel (GString *key, const SimulatedBoot *boot, int time)
{
  int thread = time < boot->kernel_start ? 0 : time < boot->init_start ? 1 : 2;
  guint end = count_until (boot, time);

  for (guint wait = 0; wait < end; wait++)
    {
      const SimulatedRecord *record = &boot->records.at[wait];
      guint release =
          record->thread == thread && is (record, "EVENT", "WAIT ", NULL) ? find_blamed (boot, wait, time) : 0;

      if (release != 0)
        {
          append_stack (key, boot, thread, wait);
          append_stack (key, boot, boot->records.at[release].thread, MIN (end, release));
          return;
        }
    }
  append_stack (key, boot, thread, end);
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
fold_slowly (const SimulatedBoot *boot)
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
        append_kernel (key, boot, time);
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
