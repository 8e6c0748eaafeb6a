/* The lines of a journal and of the kernel's log, and the JSON of `systemd-analyze plot`. */

#include "formats/linux/systemd/sl-systemd-private.h"

#define MANAGER "systemd[1]"

/* The journal reads a line within a second. A greater lag means that the clock was set in between. */
#define MOST_LAG_NS (5 * SYSTEMD_SECOND)

/* JSON */

typedef enum
{
  MESSAGE,
  BOOT_ID,
  MONOTONIC,
  REALTIME,
  SOURCE_MONOTONIC,
  SOURCE_REALTIME,
  TRANSPORT,
  IDENTIFIER,
  PID,
  SYSLOG_PID,
  UNIT,
  /* Of a plot. */
  NAME,
  ACTIVATING,
  DEACTIVATED,
  TIME,
  N_FIELDS
} Field;

static const char *const field_names[N_FIELDS] = { "MESSAGE",
                                                   "_BOOT_ID",
                                                   "__MONOTONIC_TIMESTAMP",
                                                   "__REALTIME_TIMESTAMP",
                                                   "_SOURCE_MONOTONIC_TIMESTAMP",
                                                   "_SOURCE_REALTIME_TIMESTAMP",
                                                   "_TRANSPORT",
                                                   "SYSLOG_IDENTIFIER",
                                                   "_PID",
                                                   "SYSLOG_PID",
                                                   "UNIT",
                                                   "name",
                                                   "activating",
                                                   "deactivated",
                                                   "time" };

/* Returns -1 if it is absent or out of bounds. */
static gint64
read_microseconds (const SlJsonValue *value, gint64 most_ns)
{
  gint64 ns;

  return sl_json_read_fixed (value, 3, &ns) && ns >= 0 && ns <= most_ns ? ns : -1;
}

/* When a line was said, which is before the journal read it. */
static gint64
read_time (SystemdAccount *account, const SlJsonValue *fields)
{
  gint64 said = read_microseconds (&fields[SOURCE_MONOTONIC], SYSTEMD_MOST_NS),
         read = read_microseconds (&fields[MONOTONIC], SYSTEMD_MOST_NS);
  gint64 said_on = read_microseconds (&fields[SOURCE_REALTIME], G_MAXINT64 / 2),
         read_on = read_microseconds (&fields[REALTIME], G_MAXINT64 / 2);

  if (read >= 0 && read_on > read && account->stamps[SYSTEMD_FINISH] == 0)
    account->wall_clock = read_on - read;
  if (said >= 0 || read < 0)
    return said;
  return said_on >= 0 && read_on >= said_on && read_on - said_on <= MIN (read, MOST_LAG_NS) ? read - (read_on - said_on)
                                                                                            : read;
}

static void
take_journal_object (Systemd *self, const SlJsonValue *fields)
{
  SystemdAccount *account = systemd_get_account (self, SYSTEMD_JSON_JOURNAL);
  guint64 boot_id = fields[BOOT_ID].type == SL_JSON_STRING ? sl_json_hash (&fields[BOOT_ID], 0) : account->boot_id;
  gboolean is_of_kernel = sl_json_is (&fields[IDENTIFIER], "kernel");

  if (account->boot_id != boot_id)
    systemd_restart_log (self, account);
  account->boot_id = boot_id;
  if (fields[MESSAGE].type != SL_JSON_STRING || (account->stamps[SYSTEMD_FINISH] != 0 && !is_of_kernel))
    return;

  gint64 time = read_time (account, fields);
  gboolean is_of_first_process =
      sl_json_is (&fields[sl_json_is (&fields[TRANSPORT], "kernel") ? SYSLOG_PID : PID], "1");
  g_autofree char *speaker = fields[IDENTIFIER].type == SL_JSON_STRING ? sl_json_dup_text (&fields[IDENTIFIER]) : NULL;
  g_autofree char *unit = fields[UNIT].type == SL_JSON_STRING ? sl_json_dup_text (&fields[UNIT]) : NULL;

  sl_json_append_text (&fields[MESSAGE], g_string_truncate (self->message, 0));
  if (time >= 0)
    systemd_take_entry (self, account,
                        &(SystemdEntry){ time, speaker, self->message->str, unit, is_of_kernel,
                                         is_of_first_process && sl_json_is (&fields[IDENTIFIER], "systemd") });
  else
    sl_lines_tally (&self->lines, &self->damaged);
}

/* A plot cuts every later time to the end of start-up, but not a unit's duration. */
static void
take_plot_object (Systemd *self, const SlJsonValue *fields)
{
  SystemdAccount *account = systemd_get_account (self, SYSTEMD_PLOT);
  gint64 start = read_microseconds (&fields[ACTIVATING], SYSTEMD_MOST_NS),
         ns = read_microseconds (&fields[TIME], SYSTEMD_MOST_NS);
  g_autofree char *name = g_strdelimit (sl_json_dup_text (&fields[NAME]), "\r\n", ' ');

  account->stamps[SYSTEMD_FINISH] =
      MAX (account->stamps[SYSTEMD_FINISH], read_microseconds (&fields[DEACTIVATED], SYSTEMD_MOST_NS));
  if (start > 0 && ns >= 0 && name[0] != '\0' && !account->is_full)
    systemd_account_add_run (
        account, (SystemdRun){ sl_string_pool_add (self->names, name), 0, start, start + ns, .stays_active = TRUE });
}

static void
take_object (Systemd *self, SlJson *json)
{
  SlJsonValue fields[N_FIELDS] = { 0 }, key, value;

  for (sl_json_enter (json, SL_JSON_OBJECT); sl_json_next_member (json, &key, &value);)
    for (Field field = 0; field < N_FIELDS; field++)
      if (key.text[0] == field_names[field][0] && sl_json_is (&key, field_names[field]))
        fields[field] = value;

  if (json->fault != SL_JSON_SOUND)
    sl_lines_tally (&self->lines, &self->damaged);
  else if (fields[MONOTONIC].type != SL_JSON_ABSENT)
    take_journal_object (self, fields);
  else if (fields[NAME].type == SL_JSON_STRING && fields[ACTIVATING].type != SL_JSON_ABSENT)
    take_plot_object (self, fields);
}

/* Objects that follow one another, with or without the commas and brackets of a list. */
static void
take_objects (Systemd *self)
{
  gsize size = self->json->len;

  g_string_append_len (self->json, (const char[SL_JSON_PADDING]){ 0 }, SL_JSON_PADDING);

  SlJson json = sl_json (self->json->str, size);

  for (const char *at; json.fault == SL_JSON_SOUND && (at = strchr (json.at, '{')) != NULL;)
    {
      json = sl_json (at, size - (gsize) (at - self->json->str));
      take_object (self, &json);
    }
  g_string_truncate (self->json, 0);
}

/* In the pretty forms, an object's braces have lines of their own. */
gboolean
systemd_take_json_line (Systemd *self)
{
  const char *line = self->lines.text + (self->lines.text[0] == '\x1e');
  gboolean is_open = self->json->len > 0 && self->json->len < SL_MAX_STACK_LINE;

  if (line[0] == '{' || g_str_has_prefix (line, "[{") || !is_open)
    {
      if (self->json->len > 0)
        take_objects (self);
      if (line[0] != '{' && !g_str_has_prefix (line, "[{"))
        return FALSE;
    }
  g_string_append (self->json, line);
  if (line[0] == '}' || ((line[0] == '{' || g_str_has_prefix (line, "[{")) && line[1] != '\0')
      || sl_lines_is_unended (&self->lines))
    take_objects (self);
  return TRUE;
}

/* Text */

/* A journal puts the host before the speaker. */
static const char *
find_speaker (const char *rest)
{
  const char *space = strchr (rest, ' ');

  return space != NULL && space > rest && space[-1] != ':' ? space + 1 : NULL;
}

const char *
systemd_find_manager_message (const char *line)
{
  const char *rest = linux_line_read_stamp (line, &(gint64){ 0 }), *speaker = rest != NULL ? find_speaker (rest) : NULL;

  return speaker != NULL && g_str_has_prefix (speaker, MANAGER ": ") ? speaker + strlen (MANAGER ": ") : NULL;
}

/* A message that lacks its last words could name another unit. */
static gboolean
may_be_cut (const Systemd *self, const SystemdAccount *account, const SystemdEntry *entry)
{
  return sl_lines_is_unended (&self->lines) && entry->is_of_manager && account->stamps[SYSTEMD_FINISH] == 0
         && strstr (entry->message, " - ") == NULL && strstr (entry->message, " = ") == NULL;
}

gboolean
systemd_take_stamped_line (Systemd *self)
{
  SystemdEntry entry = { 0 };
  const char *rest = linux_line_read_stamp (self->lines.text, &entry.time);

  if (g_str_has_prefix (self->lines.text, "-- Boot ") && self->is_in_journal)
    systemd_restart_log (self, systemd_get_account (self, SYSTEMD_TEXT_JOURNAL));
  if (rest == NULL || entry.time > SYSTEMD_MOST_NS)
    return rest != NULL;

  const char *speaker = find_speaker (rest);

  if (speaker != NULL && (g_str_has_prefix (speaker, "kernel: ") || g_str_has_prefix (speaker, MANAGER ": ")))
    self->is_in_journal = TRUE;
  else if (g_str_has_prefix (rest, "Linux version ") || g_str_has_prefix (rest, MANAGER ": "))
    self->is_in_journal = FALSE;
  speaker = self->is_in_journal ? speaker : g_str_has_prefix (rest, MANAGER ": ") ? rest : NULL;

  SystemdAccount *account = systemd_get_account (self, self->is_in_journal ? SYSTEMD_TEXT_JOURNAL : SYSTEMD_KERNEL_LOG);
  char *colon = speaker != NULL ? strstr (speaker, ": ") : NULL;

  entry.message = colon != NULL ? colon + 2 : rest;
  if (colon != NULL)
    {
      *colon = '\0';
      entry.speaker = speaker;
    }
  entry.is_of_manager = g_strcmp0 (entry.speaker, MANAGER) == 0;
  entry.is_of_kernel = self->is_in_journal ? g_strcmp0 (entry.speaker, "kernel") == 0 : !entry.is_of_manager;
  if (may_be_cut (self, account, &entry))
    sl_lines_tally (&self->lines, &self->damaged);
  else
    systemd_take_entry (self, account, &entry);
  return TRUE;
}
