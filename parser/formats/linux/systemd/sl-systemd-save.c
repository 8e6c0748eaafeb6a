/* A boot as one file that can be shared. It is written from the merged account alone, so nothing else that the system
 * printed can be in it: no environment, command, description or line of the log. docs/formats/systemd.md has its form.
 */

#include "formats/linux/systemd/sl-systemd-private.h"

static void
put_time (GString *out, const char *name, gint64 time)
{
  g_string_append_printf (out, "%sTimestampMonotonic=%" G_GINT64_FORMAT "\n", name, time / 1000);
}

static void
put_manager (const Systemd *self, GString *out)
{
  const SystemdAccount *boot = &self->merged;
  g_autoptr (GDateTime) date =
      boot->wall_clock > 0 ? g_date_time_new_from_unix_utc (boot->wall_clock / SYSTEMD_SECOND) : NULL;
  g_autofree char *stamp = date != NULL ? g_date_time_format (date, "%F %T") : NULL;

  g_string_append_printf (out, "SavedBySpanlight=1\nVersion=%s\n", systemd_text (self, boot->version));
  g_string_append (out, boot->begins_in_userspace ? "SoftRebootsCount=1\n" : "");
  g_string_append (out, boot->has_whole_seconds ? "HasWholeSeconds=yes\n" : "");
  g_string_append (out, boot->knows_initrd_units ? "KnowsInitRDUnits=yes\n" : "");
  if (stamp != NULL)
    g_string_append_printf (out, "KernelTimestamp=on %s UTC\n", stamp);
  for (SystemdStamp i = 0; i < SYSTEMD_N_STAMPS; i++)
    put_time (out, systemd_stamp_names[i], boot->stamps[i]);
  put_time (out, "Last", boot->last_time);
}

/* An old journal knows a unit only by its description, and that of a unit from systemd-run is its command. */
static const char *
get_safe_name (const Systemd *self, guint32 number)
{
  const char *name = systemd_text (self, number);

  return name[0] == '/' || name[0] == '[' ? "(a command)" : name;
}

/* Only the dependencies on units that ran are kept. Those of one unit lie together. */
static void
put_units (const Systemd *self, GString *out)
{
  const SystemdAccount *boot = &self->merged;
  g_auto (SlIdMap) last_runs = { 0 };
  g_auto (SlIdMap) first_of_unit = { 0 };

  SL_VEC_FOREACH (run, &boot->runs)
    *sl_id_map_put (&last_runs, run->name) = (guint32) (run - boot->runs.at);
  for (guint32 i = boot->dependencies.len; i-- > 0;)
    *sl_id_map_put (&first_of_unit, boot->dependencies.at[i].unit) = i;

  SL_VEC_FOREACH (run, &boot->runs)
    {
      guint32 next = sl_id_map_get (&last_runs, run->name) == run - boot->runs.at
                         ? sl_id_map_get (&first_of_unit, run->name)
                         : SL_NONE;
      const char *separator = "";

      g_string_append_printf (out, "\nId=%s\n%sAfter=", get_safe_name (self, run->name),
                              run->name == boot->default_target ? "Names=default.target\n" : "");
      for (; next < boot->dependencies.len && boot->dependencies.at[next].unit == run->name; next++)
        if (sl_id_map_get (&last_runs, boot->dependencies.at[next].after) != SL_NONE)
          {
            g_string_append (g_string_append (out, separator), get_safe_name (self, boot->dependencies.at[next].after));
            separator = " ";
          }
      g_string_append_printf (out, "\n%s%s", run->has_failed ? "Result=failed\n" : "",
                              run->missing & SL_SPAN_NO_START ? "StartIsUnknown=yes\n" : "");
      put_time (out, "InactiveExit", run->start);
      put_time (out, "ActiveEnter", run->stays_active ? run->end : 0);
      put_time (out, "InactiveEnter", run->stays_active || (run->missing & SL_SPAN_NO_END) ? 0 : run->end);
    }
}

static void
put_record (const Initcall *kernel, const InitcallRecord *record, GString *out)
{
  const char *name = initcall_text (kernel, record->name);

  g_string_append_printf (out, "[%5" G_GINT64_FORMAT ".%06d] ", record->stamp / SYSTEMD_SECOND,
                          (int) (record->stamp / 1000 % 1000000));
  if (record->thread != 0)
    g_string_append_printf (out, "[%s] ", initcall_text (kernel, record->thread));
  if (record->type == INITCALL_CALLING)
    g_string_append_printf (out, "calling  %s @ %s\n", name, initcall_text (kernel, record->pid));
  else
    g_string_append_printf (out, "%s%s returned %s after %" G_GINT64_FORMAT " usecs\n",
                            record->type == INITCALL_PROBE ? "probe of" : "initcall ",
                            name + (record->type == INITCALL_PROBE ? strlen ("probe") : 0),
                            initcall_text (kernel, record->result), record->reported_ns / 1000);
}

char *
systemd_dup_shareable (const Systemd *self, const Initcall *kernel)
{
  GString *out = g_string_new (NULL);

  put_manager (self, out);
  put_units (self, out);
  if (kernel->n_boots > 0)
    g_string_append_printf (out, "\n[    0.000000] Linux version %s\n", initcall_text (kernel, kernel->boot.version));
  SL_VEC_FOREACH (record, &kernel->boot.records)
    if (record->type != INITCALL_RUN && record->stamp >= 0)
      put_record (kernel, record, out);
  return g_string_free (out, FALSE);
}
