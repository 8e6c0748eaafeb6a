#include "io/sl-system-boot.h"

#include <glib/gi18n-lib.h>

#include "io/sl-error.h"

/* A journal goes on for as long as the system runs, and is read only as far as the boot. */
#define MOST_OUTPUT_BYTES ((gsize) 64 * 1024 * 1024)
#define END_OF_START_UP "s (userspace) = "

/* No other property is asked for, so that a unit's environment and commands are never read. */
static const char manager_properties[] =
    "--property=Version,Virtualization,SoftRebootsCount,KernelTimestamp,KernelTimestampMonotonic,"
    "FirmwareTimestampMonotonic,"
    "LoaderTimestampMonotonic,InitRDTimestampMonotonic,UserspaceTimestampMonotonic,FinishTimestampMonotonic,"
    "SecurityStartTimestampMonotonic,SecurityFinishTimestampMonotonic,GeneratorsStartTimestampMonotonic,"
    "GeneratorsFinishTimestampMonotonic,UnitsLoadStartTimestampMonotonic,UnitsLoadFinishTimestampMonotonic,"
    "InitRDSecurityStartTimestampMonotonic,InitRDSecurityFinishTimestampMonotonic,"
    "InitRDGeneratorsStartTimestampMonotonic,"
    "InitRDGeneratorsFinishTimestampMonotonic,InitRDUnitsLoadStartTimestampMonotonic,"
    "InitRDUnitsLoadFinishTimestampMonotonic";
static const char unit_properties[] = "--property=Id,Names,Description,After,Result,InactiveExitTimestampMonotonic,"
                                      "ActiveEnterTimestampMonotonic,InactiveEnterTimestampMonotonic";
static const char journal_fields[] = "--output-fields=MESSAGE,UNIT,SYSLOG_IDENTIFIER,SYSLOG_PID,_PID,_TRANSPORT,"
                                     "_SOURCE_MONOTONIC_TIMESTAMP,_SOURCE_REALTIME_TIMESTAMP";

gboolean
sl_system_boot_parse_path (const char *path, int *number)
{
  gint64 parsed;

  if (!g_str_has_prefix (path, SL_SYSTEM_BOOT_PREFIX)
      || !g_ascii_string_to_signed (path + strlen (SL_SYSTEM_BOOT_PREFIX), 10, G_MININT16, 0, &parsed, NULL)
      || g_file_test (path, G_FILE_TEST_EXISTS))
    return FALSE;
  *number = (int) parsed;
  return TRUE;
}

/* Appends what a program prints, up to the line that holds @last_words if that is not NULL. */
static gboolean
run (const char *const *arguments, const char *last_words, GString *out, GCancellable *cancellable, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);

  g_subprocess_launcher_setenv (launcher, "SYSTEMD_COLORS", "0", TRUE);

  g_autoptr (GSubprocess) program = g_subprocess_launcher_spawnv (launcher, arguments, NULL);

  if (program == NULL)
    return SL_FAIL (error, SL_ERROR_READ,
                    _ ("The program %s was not found, so this computer's boot cannot be gathered. That needs a system "
                       "that runs systemd."),
                    arguments[0]);

  g_autoptr (GDataInputStream) lines = g_data_input_stream_new (g_subprocess_get_stdout_pipe (program));
  gsize first = out->len;
  gboolean has_enough = FALSE;

  for (char *line; !has_enough && (line = g_data_input_stream_read_line (lines, NULL, cancellable, NULL)) != NULL;
       g_free (line))
    {
      g_string_append_c (g_string_append (out, line), '\n');
      has_enough = out->len - first > MOST_OUTPUT_BYTES || (last_words != NULL && strstr (line, last_words) != NULL);
    }
  g_string_append_c (out, '\n');
  if (has_enough || g_cancellable_is_cancelled (cancellable))
    g_subprocess_force_exit (program);
  if (!g_subprocess_wait (program, cancellable, error))
    return FALSE;
  return has_enough || g_subprocess_get_successful (program)
         || SL_FAIL (error, SL_ERROR_READ,
                     _ ("“%s %s” failed, so the boot cannot be gathered. Run that in a terminal to see why. A "
                        "container often has no systemd, and a journal may not be kept from boot to boot."),
                     arguments[0], arguments[1]);
}

static gboolean
run_journal (int number, GString *out, GCancellable *cancellable, GError **error)
{
  g_autofree char *boot = g_strdup_printf ("--boot=%d", number);

  return run ((const char *const[]){ "journalctl", boot, "--no-pager", "--output=json", journal_fields, NULL },
              END_OF_START_UP, out, cancellable, error);
}

/* The manager tells anybody of its units. The logs are added if they may be read, and the reader says if they are not.
 */
static gboolean
gather_present (GString *out, GCancellable *cancellable, GError **error)
{
  g_string_append (out, "GatheredBySpanlight=1\n");
  if (!run ((const char *const[]){ "systemctl", "show", "--no-pager", manager_properties, NULL }, NULL, out,
            cancellable, error)
      || !run ((const char *const[]){ "systemctl", "show", "--no-pager", "--all", unit_properties, "*", NULL }, NULL,
               out, cancellable, error))
    return FALSE;
  run_journal (0, out, cancellable, NULL);
  if (strstr (out->str, "\"Linux version ") == NULL)
    run ((const char *const[]){ "dmesg", NULL }, NULL, out, cancellable, NULL);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

SlStream *
sl_system_boot_gather (int number, GCancellable *cancellable, GError **error)
{
  /* With this line, a journal that shows nothing is still known for what it is. */
  g_autoptr (GString) out = g_string_new (number == 0 ? "" : "GatheredBySpanlight=1\n");

  if (number == 0 ? !gather_present (out, cancellable, error) : !run_journal (number, out, cancellable, error))
    return NULL;

  g_autoptr (GBytes) bytes = g_string_free_to_bytes (g_steal_pointer (&out));

  return sl_stream_new_for_input (g_memory_input_stream_new_from_bytes (bytes));
}

GArray *
sl_system_boot_list_earlier (GCancellable *cancellable, GError **error)
{
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (GRegex) row = g_regex_new ("^ *(-[0-9]{1,4}) [0-9a-f]{32} \\S+ ([0-9-]{10} [0-9:]{5})",
                                        G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (!run ((const char *const[]){ "journalctl", "--list-boots", "--no-pager", NULL }, NULL, out, cancellable, error))
    return NULL;

  GArray *boots = g_array_new (FALSE, FALSE, sizeof (SlEarlierBoot));

  for (g_regex_match (row, out->str, 0, &match); g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      g_autofree char *number = g_match_info_fetch (match, 1), *began = g_match_info_fetch (match, 2);
      SlEarlierBoot boot = { (int) g_ascii_strtoll (number, NULL, 10) };

      g_strlcpy (boot.began, began, sizeof boot.began);
      g_array_prepend_val (boots, boot);
    }
  return boots;
}
