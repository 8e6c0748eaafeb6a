#include "formats/linux/systemd/sl-systemd.h"

#include <glib/gi18n-lib.h>

#include "formats/linux/sl-initcall.h"
#include "formats/linux/systemd/sl-systemd-private.h"
#include "io/sl-error.h"
#include "text/sl-humanize.h"

#define MOST_NAMED_UNITS 5

static const SlTrackType track_types[] = {
  LINUX_TRACK_TYPES,
  [SYSTEMD_UNIT_TRACK] = { .shape = SL_TRACK_FIXED, .kind = SL_KIND_UNIT },
  [SYSTEMD_BRIEF_UNIT_TRACK] = { .shape = SL_TRACK_FIXED, .kind = SL_KIND_UNIT, .starts_collapsed = TRUE },
};

/* Detection */

static char *
probe (const guint8 *head, gsize size, GError **error)
{
  return sl_probe_json (head, size, '[', "\\{\\s*\"name\"\\s*:[^{}]*\"activating\"\\s*:");
}

static gboolean
has_properties (const char *line)
{
  static const char *const beginnings[] = { "SavedBySpanlight=",
                                            "GatheredBySpanlight=",
                                            "UserspaceTimestampMonotonic=",
                                            "InactiveExitTimestampMonotonic=",
                                            "Timestamp userspace: ",
                                            "Inactive Exit Timestamp: ",
                                            "\"__MONOTONIC_TIMESTAMP\" :" };

  for (gsize i = 0; i < G_N_ELEMENTS (beginnings); i++)
    if (line[0] == beginnings[i][0] && g_str_has_prefix (line, beginnings[i]))
      return TRUE;
  return (line[0] == '{' || line[0] == '\x1e') && strstr (line, "\"__MONOTONIC_TIMESTAMP\":") != NULL;
}

static SlEvidence
recognise (const char *line)
{
  return has_properties (line) || systemd_find_manager_message (line) != NULL ? SL_EVIDENCE_RECORD : SL_EVIDENCE_NONE;
}

/* The manager's first lines pass through the kernel's log, so a journal of the kernel alone has those too. */
static gboolean
claims (const char *line)
{
  const char *message = strstr (line, "systemd[1]: ") != NULL ? systemd_find_manager_message (line) : NULL;

  return has_properties (line)
         || (message != NULL
             && (g_str_has_prefix (message, "Startup finished in ")
                 || g_str_has_prefix (message, "Reached target sysinit.target")
                 || g_str_has_prefix (message, "Reached target System Initialization")));
}

/* Reading */

static void
account_free (gpointer account)
{
  systemd_account_clear (account);
  g_free (account);
}

static void
systemd_clear (Systemd *self)
{
  g_ptr_array_unref (self->accounts);
  systemd_account_clear (&self->merged);
  sl_string_pool_free (self->names);
  g_string_free (self->json, TRUE);
  g_string_free (self->message, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Systemd, systemd_clear)

/* A file may hold several sorts of output, one after another. */
static gboolean
read_file (Systemd *self, const SlReading *reading, guint index, GError **error)
{
  memset (self->by_sort, 0, sizeof self->by_sort);
  self->file = reading->names[index];
  self->is_in_journal = FALSE;
  sl_lines_init (&self->lines, reading->sources[index], self->file, reading->cancellable);
  self->lines.longest = SL_MAX_STACK_LINE;

  for (guint64 last = 0; sl_lines_next (&self->lines); last = self->lines.number)
    {
      if (self->lines.number > last + 1 && self->block_sort == SYSTEMD_SHOW)
        systemd_end_block (self);
      if (!systemd_take_json_line (self) && !systemd_take_stamped_line (self) && !systemd_take_property (self))
        systemd_take_dump_line (self);
    }
  if (self->json->len > 0)
    sl_lines_tally (&self->lines, &self->damaged);
  g_string_truncate (self->json, 0);
  systemd_end_properties (self);
  for (SystemdSort sort = SYSTEMD_JSON_JOURNAL; sort <= SYSTEMD_KERNEL_LOG; sort++)
    if (self->by_sort[sort] != NULL && sort != SYSTEMD_DUMP)
      systemd_end_log (self->by_sort[sort]);

  gboolean is_read = sl_lines_check (&self->lines, error);

  sl_lines_clear (&self->lines);
  return is_read;
}

/* Warnings */

static void
warn_of_log (Systemd *self, const SystemdAccount *account)
{
  const gint64 *stamps = self->merged.stamps;
  gint64 origin = MAX (stamps[SYSTEMD_FIRMWARE], stamps[SYSTEMD_LOADER]);

  if (account->n_earlier_boots > 0)
    sl_loaded_trace_warn (self->loaded, SL_WARN_OF_ODDITY,
                          _ ("The log holds %u boots, and only the last of them is read."),
                          account->n_earlier_boots + 1);
  if (account != self->accounts->pdata[0] || account->n_lines == 0)
    return;
  if (account->has_late_stamps)
    sl_loaded_trace_warn (
        self->loaded, SL_WARN_OF_ROUTINE,
        _ ("In this form of the journal, early lines have only the time at which they were read. The units that "
           "started then are left out or incomplete. For all of them, save: journalctl -b -o json"));
  else if (!account->has_banner && !self->merged.begins_in_userspace)
    {
      self->loaded->truncated = TRUE;
      *sl_vec_push (&self->loaded->losses) =
          (SlRange){ origin, MIN (origin + account->first_time, self->loaded->time.to) };
      sl_loaded_trace_warn (self->loaded, SL_WARN_OF_LOSS,
                            _ ("The journal's beginning is gone. Its first line is from %s after the kernel's start, "
                               "and whatever ran before that is missing."),
                            sl_humanize_duration (account->first_time).text);
    }
}

static void
warn_of_failures (Systemd *self)
{
  g_autoptr (GString) names = g_string_new (NULL);
  guint n_failed = 0;

  SL_VEC_FOREACH (run, &self->merged.runs)
    if (run->has_failed && n_failed++ <= MOST_NAMED_UNITS)
      g_string_append (g_string_append (names, n_failed > 1 ? ", " : ""),
                       n_failed <= MOST_NAMED_UNITS ? systemd_text (self, run->name) : "…");
  if (n_failed > 0)
    sl_loaded_trace_warn (self->loaded, SL_WARN_OF_ODDITY,
                          _ ("Units that failed to start are shown until their failure: %s."), names->str);
}

static void
warn (Systemd *self, const LinuxLog *log)
{
  const SystemdAccount *boot = &self->merged;
  SlLoadedTrace *loaded = self->loaded;

  for (guint i = 0; i < self->accounts->len; i++)
    warn_of_log (self, self->accounts->pdata[i]);
  warn_of_failures (self);
  loaded->truncated |= self->damaged.count > 0;
  sl_loaded_trace_warn_of_lines (loaded, SL_WARN_OF_LOSS, &self->damaged,
                                 _ ("A record is cut or damaged, and was skipped."));
  if (boot->is_full)
    sl_loaded_trace_warn (loaded, SL_WARN_OF_LOSS,
                          _ ("There are more than 100,000 starts of units or two million dependencies, which is the "
                             "limit. The later ones are left out."));
  if (boot->has_whole_seconds)
    sl_loaded_trace_warn (loaded, SL_WARN_OF_LOSS,
                          _ ("A dump gives its times in whole seconds, so each may be wrong by one. For exact times, "
                             "save: systemctl show; systemctl show --all '*'"));
  if (boot->runs.len == 0)
    sl_loaded_trace_warn (
        loaded, SL_WARN_OF_ODDITY,
        _ ("There are no units here, so the chart has only phases. Add the output of: systemctl show --all '*'"));
  else if (boot->stamps[SYSTEMD_USERSPACE] == 0 && boot->stamps[SYSTEMD_INITRD] == 0)
    sl_loaded_trace_warn (loaded, SL_WARN_OF_ROUTINE,
                          _ ("The times of the phases are missing, and with them the firmware and the loader. Add the "
                             "output of: systemctl show"));
  if (self->is_gathered && log->lines.len == 0)
    sl_loaded_trace_warn (loaded, SL_WARN_OF_ODDITY,
                          _ ("The system's journal could not be read, so its lines and the kernel's initcalls are "
                             "missing. The members of the groups systemd-journal and adm may read it."));
}

/* The whole */

static gboolean
read_boot (const SlReading *reading, SlLoadedTrace *loaded, GError **error)
{
  g_auto (Systemd) self = { loaded, sl_string_pool_new (), g_ptr_array_new_with_free_func (account_free),
                            .json = g_string_new (NULL), .message = g_string_new (NULL) };
  Initcall *kernel = &self.merged.kernel;
  const LinuxLog *log = &self.merged.log;

  for (guint i = 0; i < reading->n_sources; i++)
    if (!read_file (&self, reading, i, error))
      return FALSE;
  if (!systemd_merge (&self, error))
    return FALSE;
  if (self.merged.runs.len == 0 && self.merged.stamps[SYSTEMD_FINISH] == 0)
    return SL_FAIL (
        error, SL_ERROR_ABSENT,
        _ ("No start of a system's unit is recorded here. A journal shows those only to root and to the groups "
           "systemd-journal and adm. Anybody can save the present boot with: spanlight-cli save-boot -o today.boot."));

  /* The kernel's own log names the threads of its calls, and a journal has the lines of more programs. */
  for (guint i = 0; i < self.accounts->len && !self.merged.begins_in_userspace; i++)
    if (((SystemdAccount *) self.accounts->pdata[i])->kernel.is_stamped)
      kernel = &((SystemdAccount *) self.accounts->pdata[i])->kernel;
  for (guint i = self.accounts->len; i-- > 0;)
    {
      const SystemdAccount *account = self.accounts->pdata[i];

      if (account->log.lines.len > 0 && (account->has_banner || account->runs.len > 0))
        log = &account->log;
    }

  if (!systemd_write_chart (&self, kernel, log, error))
    return FALSE;
  warn (&self, log);
  loaded->version = sl_loaded_trace_keep_text (loaded, "%s", systemd_text (&self, self.merged.version));
  loaded->title = _ ("Linux boot");
  loaded->boot.shareable = systemd_dup_shareable (&self, kernel);
  return TRUE;
}

const SlFormat sl_systemd_format = {
  .id = "systemd",
  .kinds = SL_KIND_BIT (SL_KIND_REGION) | SL_KIND_BIT (SL_KIND_EVENT) | SL_KIND_BIT (SL_KIND_UNIT) | SL_PATH_KINDS,
  .track_types = track_types,
  .values = (const SlValue[]){ SL_VALUE_BOOT, { 0 } },
  .texts = { .title = "systemd",
             .region_hint = N_ ("The spans of a Linux kernel are its initcalls, which the kernel logs if it is started with initcall_debug."),
             .category_titles = {
               [SL_CATEGORY_STEP] = N_ ("Initcall"),
               [SL_CATEGORY_DEVICE] = N_ ("Device"),
               [SL_CATEGORY_FUNCTION] = N_ ("Module"),
               [SL_CATEGORY_PROCESS] = N_ ("Unit"),
               [SL_CATEGORY_UNEXPLAINED] = N_ ("Unexplained"),
               [SL_CATEGORY_FIRMWARE] = N_ ("Firmware"),
               [SL_CATEGORY_MANAGER] = N_ ("Loader, systemd"),
             } },
  .detector = { .recognise = recognise, .claims = claims, .probe = probe },
  .companion = &sl_initcall_format,
  .importer = &(const SlFormatImporter){ .read = read_boot, .joins_files = TRUE },
};
