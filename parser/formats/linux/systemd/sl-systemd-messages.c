/* What the lines of a log say of a boot, whether they come from a journal or from the kernel. */

#include "formats/linux/systemd/sl-systemd-private.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define DEFAULT_TARGET "Queued start job for default target "
#define FINISHED "Startup finished in "
#define MOST_NAME_BYTES 256

typedef enum
{
  STARTS,
  IS_ACTIVE,
  IS_DONE,
  FAILS,
  STOPS, /* it ends a start only if one is under way */
} Change;

static const struct
{
  const char *words;
  Change change;
} job_messages[] = {
  { "Starting ", STARTS },
  { "Mounting ", STARTS },
  { "Activating swap ", STARTS },
  { "Expecting device ", STARTS },
  { "Started ", IS_ACTIVE },
  { "Mounted ", IS_ACTIVE },
  { "Activated swap ", IS_ACTIVE },
  { "Found device ", IS_ACTIVE },
  { "Reached target ", IS_ACTIVE },
  { "Listening on ", IS_ACTIVE },
  { "Created slice ", IS_ACTIVE },
  { "Set up automount ", IS_ACTIVE },
  { "Finished ", IS_DONE },
  { "Failed to start ", FAILS },
  { "Failed to mount ", FAILS },
  { "Failed to activate swap ", FAILS },
  { "Failed to listen on ", FAILS },
  { "Timed out starting ", FAILS },
  { "Timed out mounting ", FAILS },
  { "Timed out activating swap ", FAILS },
  { "Timed out waiting for device ", FAILS },
  { "Stopped ", STOPS },
};

/* Units */

static gboolean
is_unit_name (const char *word)
{
  static const char *const types[] = { ".service", ".socket", ".target", ".device", ".mount", ".automount",
                                       ".swap",    ".timer",  ".path",   ".slice",  ".scope", NULL };
  const char *type = strrchr (word, '.');

  return type != NULL && g_strv_contains (types, type) && strpbrk (word, " \t\r\n") == NULL;
}

/* A message calls a unit "NAME - DESCRIPTION", or by only one of the two. */
typedef struct
{
  char *name;
  const char *description; /* or NULL */
} Subject;

static Subject
read_subject (const char *text)
{
  gsize length = strlen (text);

  length -= g_str_has_suffix (text, "...") ? 3 : g_str_has_suffix (text, ".") ? 1 : 0;

  g_autofree char *head = g_strndup (text, MIN (length, MOST_NAME_BYTES));
  char *all = g_strdelimit (g_utf8_make_valid (head, -1), "\r\n", ' '), *dash = strstr (all, " - ");

  if (dash == NULL)
    return (Subject){ all, NULL };
  *dash = '\0';
  if (is_unit_name (all))
    return (Subject){ all, dash + strlen (" - ") };
  *dash = ' ';
  return (Subject){ all, NULL };
}

/* Where messages give only descriptions, those of the usual default targets are known. */
static guint32
name_subject (Systemd *self, const Subject *subject, const char *unit)
{
  const char *name = unit != NULL && strlen (unit) <= MOST_NAME_BYTES && is_unit_name (unit) ? unit
                     : g_str_equal (subject->name, "Graphical Interface")                    ? "graphical.target"
                     : g_str_equal (subject->name, "Multi-User System")                      ? "multi-user.target"
                                                                                             : subject->name;

  return sl_string_pool_add (self->names, name);
}

static void
take_job (Systemd *self, SystemdAccount *account, const SystemdEntry *entry, Change change, const Subject *subject)
{
  guint64 key = XXH3_64bits (subject->name, strlen (subject->name));
  guint32 index = sl_id_map_remove (&account->starting, key);
  gboolean is_late = account->has_late_stamps && account->is_journal_down;
  SystemdRun *run = index != SL_NONE ? &account->runs.at[index] : NULL;

  if (run == NULL && (change == STOPS || (is_late && change != STARTS)))
    return;
  if (run == NULL || change == STARTS)
    {
      /* A service that simply runs is started without a word before. One that did some work has lost its start. */
      guint missing = is_late || change == IS_DONE ? SL_SPAN_NO_START : 0;
      guint32 description = subject->description != NULL ? sl_string_pool_add (self->names, subject->description) : 0;

      if ((run = systemd_account_add_run (account, (SystemdRun){ name_subject (self, subject, entry->unit), description,
                                                                 entry->time, entry->time, missing | SL_SPAN_NO_END }))
          == NULL)
        return;
    }
  if (change == STARTS)
    *sl_id_map_put (&account->starting, key) = (guint32) (run - account->runs.at);
  else if (is_late)
    run->name = 0;
  else
    {
      run->name = entry->unit != NULL ? name_subject (self, subject, entry->unit) : run->name;
      run->end = MAX (entry->time, run->start);
      run->missing &= ~(guint) SL_SPAN_NO_END;
      run->stays_active = change <= IS_DONE;
      run->has_failed = change == FAILS;
    }
}

/* The manager */

/* "2.4s (firmware) + 141ms (loader) + 2.7s (kernel) + 12.5s (userspace) = 17.8s.", or a time alone in a container. */
static void
take_finish (SystemdAccount *account, const char *text, gint64 time)
{
  static const char *const parts[] = { " (firmware)", " (loader)", " (kernel)", " (initrd)", " (userspace)" };
  gint64 ns[G_N_ELEMENTS (parts)] = { 0 }, span = 0, *stamps = account->stamps;

  for (gsize part = 0; part < G_N_ELEMENTS (parts); part++)
    {
      const char *end = systemd_read_timespan (text, &span);

      if (!g_str_has_prefix (end, parts[part]))
        continue;
      ns[part] = span;
      text = end + strlen (parts[part]) + strspn (end + strlen (parts[part]), " +");
    }
  if (ns[4] == 0 && g_str_equal (systemd_read_timespan (text, &span), ".") && span <= time)
    {
      account->begins_in_userspace = TRUE;
      stamps[SYSTEMD_USERSPACE] = time - span;
      stamps[SYSTEMD_FINISH] = time;
    }
  if (ns[4] == 0)
    return;
  stamps[SYSTEMD_FIRMWARE] = ns[0] != 0 ? ns[0] + ns[1] : 0;
  stamps[SYSTEMD_LOADER] = ns[1];
  stamps[SYSTEMD_INITRD] = ns[3] != 0 ? ns[2] : 0;
  stamps[SYSTEMD_USERSPACE] = ns[2] + ns[3];
  stamps[SYSTEMD_FINISH] = ns[2] + ns[3] + ns[4];
}

/* Until start-up has finished, the manager's first words are the only sign of when a phase began. */
static void
take_greeting (Systemd *self, SystemdAccount *account, const SystemdEntry *entry)
{
  g_autofree char *version = g_strdup (entry->message + strlen ("systemd "));

  account->version = sl_string_pool_add (self->names, g_strdelimit (version, " \r\n", '\0'));
  if (account->stamps[SYSTEMD_USERSPACE] == 0 && !(account->has_late_stamps && account->is_journal_down))
    account->stamps[SYSTEMD_USERSPACE] = entry->time;
}

static void
take_of_manager (Systemd *self, SystemdAccount *account, const SystemdEntry *entry)
{
  const char *message = entry->message;
  gsize job = 0;

  while (job < G_N_ELEMENTS (job_messages) && !g_str_has_prefix (message, job_messages[job].words))
    job++;
  if (g_str_has_prefix (message, FINISHED))
    take_finish (account, message + strlen (FINISHED), entry->time);
  else if (g_str_has_prefix (message, "systemd ") && strstr (message, " running in system mode") != NULL)
    take_greeting (self, account, entry);
  else if (g_str_has_prefix (message, "Running in init"))
    {
      account->stamps[SYSTEMD_INITRD] = account->stamps[SYSTEMD_USERSPACE];
      account->stamps[SYSTEMD_USERSPACE] = 0;
      account->knows_initrd_units = account->sort != SYSTEMD_KERNEL_LOG;
    }
  else if (!account->is_full && (job < G_N_ELEMENTS (job_messages) || g_str_has_prefix (message, DEFAULT_TARGET)))
    {
      Subject subject = read_subject (
          message + strlen (job < G_N_ELEMENTS (job_messages) ? job_messages[job].words : DEFAULT_TARGET));

      if (job < G_N_ELEMENTS (job_messages))
        take_job (self, account, entry, job_messages[job].change, &subject);
      else
        account->default_target = g_str_equal (subject.name, "initrd.target") ? 0 : name_subject (self, &subject, NULL);
      g_free (subject.name);
    }
}

/* The whole log */

void
systemd_restart_log (Systemd *self, SystemdAccount *account)
{
  SystemdAccount empty = { account->sort, account->file, .kernel.loaded = self->loaded, .boot_id = account->boot_id,
                           .n_earlier_boots = account->n_earlier_boots + (account->n_lines > 0) };

  systemd_account_clear (account);
  *account = empty;
}

/* Returns whether the line was a call or a return. */
static gboolean
take_of_kernel (Systemd *self, SystemdAccount *account, const SystemdEntry *entry)
{
  if (account->has_late_stamps)
    return initcall_recognise (entry->message) == SL_EVIDENCE_RECORD;
  if (g_str_has_suffix (entry->message, "Run /init as init process"))
    account->stamps[SYSTEMD_INIT_PROCESS] = entry->time;

  g_autofree char *line = g_strdup_printf ("[%" G_GINT64_FORMAT ".%06d] %s", entry->time / SYSTEMD_SECOND,
                                           (int) (entry->time / 1000 % 1000000), entry->message);

  return initcall_take_line (&account->kernel, line, &self->lines);
}

void
systemd_take_entry (Systemd *self, SystemdAccount *account, const SystemdEntry *entry)
{
  if (entry->is_of_kernel && g_str_has_prefix (entry->message, "Linux version "))
    {
      if (account->has_banner || account->stamps[SYSTEMD_FINISH] != 0)
        systemd_restart_log (self, account);
      account->has_banner = account->is_journal_down = TRUE;
      account->has_late_stamps = account->sort == SYSTEMD_TEXT_JOURNAL && entry->time > 0;
    }
  if (account->stamps[SYSTEMD_FINISH] != 0)
    return;
  account->first_time = account->n_lines++ == 0 ? entry->time : MIN (account->first_time, entry->time);
  account->last_time = MAX (account->last_time, entry->time);

  if (entry->is_of_manager)
    take_of_manager (self, account, entry);
  else if (entry->is_of_kernel && take_of_kernel (self, account, entry))
    return;
  else if (g_str_equal (entry->message, "Journal started") || g_str_equal (entry->message, "Journal stopped"))
    account->is_journal_down = g_str_has_suffix (entry->message, "stopped");
  if (account->sort == SYSTEMD_JSON_JOURNAL || !sl_lines_is_unended (&self->lines))
    linux_log_add (&account->log, entry->time, entry->speaker, entry->message);
}

/* Once start-up has finished no job is under way, so a start without an end was only not told. */
void
systemd_end_log (SystemdAccount *account)
{
  guint n_kept = 0;

  initcall_end_lines (&account->kernel);
  SL_VEC_FOREACH (run, &account->runs)
    if (run->name != 0
        && !((run->missing & SL_SPAN_NO_END)
             && (account->stamps[SYSTEMD_FINISH] != 0 || systemd_run_is_in_initrd (run, account))))
      account->runs.at[n_kept++] = *run;
  account->runs.len = n_kept;
}
