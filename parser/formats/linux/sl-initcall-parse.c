/* From lines to the records of the last boot that has any. A record ends its line, whatever a console, a logger or
 * a mail has put before it. */

#include <glib/gi18n-lib.h>

#include "formats/linux/sl-initcall-private.h"
#include "text/sl-humanize.h"

/* The kernel's own lines are at most 1,024 bytes. This bounds the patterns' work. */
#define MAX_RECORD_LINE 2048
/* A boot has a few thousand. */
#define MAX_RECORDS 10000000

#define WALL_TIME "^[0-9]{4}-[0-9-]{5}[Tt ][0-9:]{8}[.,][0-9]++(?:[Zz]|[+-][0-9:]{4,5})"
#define KMSG_PREFIX "^[0-9]++,[0-9]++,([0-9]++),[^;]*+;"
#define PLACE "(?:^|[]>]|kernel:|" WALL_TIME "|" KMSG_PREFIX ") *"
#define MESSAGE(body) body " *$"
/* A fixup of a PCI device is logged in the same words. */
#define CALLING "(?:[0-9a-f]{2}:[0-9a-f]{2}\\.[0-7]: *calling(*SKIP)(*FAIL)|calling) +"
#define FUNCTION "(?<name>[^ +]++)(?:\\+\\S++)?(?: +\\[(?<module>[^] ]++)\\])?"
#define RESULT "returned +(?<result>-?[0-9]++) +after +(?<usecs>[0-9]++) +usecs"

enum
{
  STAMP = INITCALL_N_TYPES,
  WALL_STAMP, /* of dmesg --time-format=iso. A logger's would be followed by its host */
  KMSG_STAMP,
  DELTA, /* of dmesg -H, or of -d with -t or -T */
  DATE,  /* of dmesg -H, on the first line of each minute */
  CALLER,
  DROPPED,
  COLOUR,
  DAMAGED,
  N_PATTERNS
};

static const struct
{
  const char *sign; /* a line without it cannot match */
  const char *pattern;
} patterns[N_PATTERNS] = {
  [INITCALL_CALLING] = { "calling ", MESSAGE (CALLING FUNCTION " +@ +(?<pid>[0-9]++)") },
  [INITCALL_RETURN] = { "initcall ", MESSAGE ("initcall +" FUNCTION " +" RESULT) },
  [INITCALL_PROBE] = { "probe of ", MESSAGE ("probe of (*COMMIT)(?<name>.+?)(?: with driver .+)?(?<! ) ++" RESULT) },
  [INITCALL_RUN] = { " as init process", MESSAGE ("Run \\S+ as init process") },
  [INITCALL_BANNER] = { "Linux version ", MESSAGE (PLACE "\\KLinux version (?<name>[0-9]\\S*+).*") },
  [STAMP] = { "[", "^.*\\[ *([0-9]++)\\.([0-9]{6})(?: *<[ 0-9.]*>)?\\]" },
  [KMSG_STAMP] = { ";", KMSG_PREFIX },
  [DELTA] = { "[", "^[^[]*+\\[(?: *\\+|[^]<.]*+< *)([0-9]++)\\.([0-9]{6})>?\\]" },
  [DATE] = { ":", "^[^[]*+\\[[^] 0-9]++ *[0-9]{1,2} [0-9]{2}:[0-9]{2}\\]" },
  [WALL_STAMP] = { "-", WALL_TIME "(?= *$)" },
  [CALLER] = { "", "^.*(?:\\[ *|,caller=)([TC][0-9]++)[],;]" },
  [DROPPED] = { " printk messages dropped ", "\\*\\* ([0-9]++) printk messages dropped \\*\\*" },
  [COLOUR] = { "", "\\r|\\e\\[[0-9;]*m" },
  [DAMAGED] = { " ",
                CALLING "(?:\\S+\\+0x|(?<=  )\\S+ *$|\\S+ +@)(?!.*parent:)|initcall +\\S+(?:\\+0x|(?: +\\[\\S+\\])? "
                        "+returned)(?!.*\\breturned with )|probe of .* returned " },
};

static gpointer
compile_patterns (gpointer unused)
{
  static GRegex *compiled[N_PATTERNS];

  for (int i = 0; i < N_PATTERNS; i++)
    compiled[i] = g_regex_new (patterns[i].pattern, G_REGEX_RAW, 0, NULL);
  return compiled;
}

static GRegex *
get_regex (int pattern)
{
  static GOnce once = G_ONCE_INIT;

  return ((GRegex **) g_once (&once, compile_patterns, NULL))[pattern];
}

/* Looks in the first @length bytes. Returns NULL if it does not match. */
static GMatchInfo *
match (int pattern, const char *line, gssize length)
{
  g_autoptr (GMatchInfo) info = NULL;

  if (strstr (line, patterns[pattern].sign) == NULL
      || !g_regex_match_full (get_regex (pattern), line, length, 0, 0, &info, NULL))
    return NULL;
  return g_steal_pointer (&info);
}

static gboolean
matches (int pattern, const char *line)
{
  g_autoptr (GMatchInfo) info = match (pattern, line, -1);

  return info != NULL;
}

/* Most lines of a log have none of these words, and the pattern is slow. */
static gboolean
may_be_damaged (const char *line)
{
  return (strstr (line, "calling ") != NULL || strstr (line, "initcall ") != NULL || strstr (line, "probe of ") != NULL)
         && matches (DAMAGED, line);
}

/* Returns the end of the line, where a record would be, without colours. */
static char *
clean (const char *line)
{
  gsize length = strlen (line);

  line += length - MIN (length, MAX_RECORD_LINE);
  while (((guint8) *line & 0xc0) == 0x80)
    line++;
  return strpbrk (line, "\r\033") != NULL ? g_regex_replace_literal (get_regex (COLOUR), line, -1, 0, "", 0, NULL)
                                          : g_strdup (line);
}

static GMatchInfo *
match_record (const char *line, InitcallType *type)
{
  GMatchInfo *info = NULL;

  for (*type = 0; *type < INITCALL_N_TYPES && (info = match (*type, line, -1)) == NULL;)
    ++*type;
  return info;
}

SlEvidence
initcall_recognise (const char *text)
{
  g_autofree char *line = clean (text);
  InitcallType type;
  g_autoptr (GMatchInfo) info = match_record (line, &type);

  if (info != NULL)
    return type <= INITCALL_PROBE ? SL_EVIDENCE_RECORD : SL_EVIDENCE_HINT;
  if ((line[0] == '[' && (matches (STAMP, line) || matches (DELTA, line))) || may_be_damaged (line))
    return SL_EVIDENCE_HINT;
  return matches (STAMP, line) || matches (KMSG_STAMP, line) || strstr (line, " kernel: ") != NULL ? SL_EVIDENCE_WORD
                                                                                                   : SL_EVIDENCE_NONE;
}

/* Takes @text, which may be NULL. */
static guint32
take_text (Initcall *self, char *text)
{
  g_autofree char *owned = text;

  return text != NULL ? sl_string_pool_add (self->loaded->texts, text) : 0;
}

/* Takes @digits, which may be NULL. The result is at most SL_TIME_MAX, which is too much for any time. */
static gint64
take_number (char *digits, gint64 unit)
{
  g_autofree char *owned = digits;
  guint64 number = digits != NULL ? g_ascii_strtoull (digits, NULL, 10) : 0;

  return number < (guint64) (SL_TIME_MAX / unit) ? (gint64) number * unit : SL_TIME_MAX;
}

static gint64
take_seconds (const GMatchInfo *info)
{
  return take_number (g_match_info_fetch (info, 1), 1000000000) + take_number (g_match_info_fetch (info, 2), 1000);
}

/* Any line has a part in the sum, and not only a record's. Returns whether this one has a delta or a date. */
static gboolean
add_delta (InitcallBoot *boot, const char *line, const SlLines *lines)
{
  g_autoptr (GMatchInfo) delta = match (DELTA, line, -1);

  if (delta != NULL)
    boot->sum_of_deltas = MIN (boot->sum_of_deltas + take_seconds (delta), SL_TIME_MAX);
  else if (!matches (DATE, line))
    return FALSE;
  else if (boot->has_deltas)
    sl_lines_tally (lines, &boot->dated);
  return boot->has_deltas = TRUE;
}

/* A wall clock's stamps count from that of the banner. */
static gint64
read_stamp (InitcallBoot *boot, const char *line, int length, InitcallType type)
{
  g_autoptr (GMatchInfo) stamp = match (STAMP, line, length);

  if (stamp != NULL)
    return take_seconds (stamp);

  g_autoptr (GMatchInfo) micros = match (KMSG_STAMP, line, length);

  if (micros != NULL)
    return take_number (g_match_info_fetch (micros, 1), 1000);

  g_autoptr (GMatchInfo) wall = match (WALL_STAMP, line, length);
  g_autofree char *text = wall != NULL ? g_strdelimit (g_match_info_fetch (wall, 0), ",", '.') : NULL;
  gint64 time;

  if (text == NULL || !sl_timestamps_read (&boot->stamps, text, strlen (text), &time))
    return -1;
  if (type == INITCALL_BANNER)
    boot->wall_clock = time;
  return boot->wall_clock != 0 ? CLAMP (time - boot->wall_clock, 0, SL_TIME_MAX) : -1;
}

static InitcallRecord
make_record (Initcall *self, InitcallBoot *boot, const char *line, InitcallType type, const GMatchInfo *info)
{
  int start = 0;

  g_match_info_fetch_pos (info, 0, &start, NULL);

  g_autoptr (GMatchInfo) caller = match (CALLER, line, start);
  g_autofree char *name = g_match_info_fetch_named (info, "name");
  InitcallRecord record = {
    .type = type,
    .module = take_text (self, g_match_info_fetch_named (info, "module")),
    .thread = caller != NULL ? take_text (self, g_match_info_fetch (caller, 1)) : 0,
    .pid = take_text (self, g_match_info_fetch_named (info, "pid")),
    .result = take_text (self, g_match_info_fetch_named (info, "result")),
    .stamp = read_stamp (boot, line, start, type),
    .reported_ns = take_number (g_match_info_fetch_named (info, "usecs"), 1000),
  };

  record.name =
      take_text (self, type == INITCALL_PROBE ? g_strconcat ("probe ", name, NULL)
                       : record.module != 0   ? g_strdup_printf ("%s [%s]", name, initcall_text (self, record.module))
                                              : g_strdup (name));
  return record;
}

/* Whether the stamp comes before "kernel:", and so is the journal's and not the kernel's. */
static gboolean
is_from_journal (const char *line)
{
  const char *mark = g_strrstr (line, "kernel:");

  return mark != NULL
         && g_str_has_prefix (mark + strlen ("kernel:") + strspn (mark + strlen ("kernel:"), " "), "Linux version");
}

void
initcall_boot_clear (InitcallBoot *self)
{
  sl_vec_clear (&self->records);
  sl_vec_clear (&self->drops);
  linux_log_clear (&self->log);
  *self = (InitcallBoot){ 0 };
}

void
initcall_clear (Initcall *self)
{
  initcall_boot_clear (&self->present);
  initcall_boot_clear (&self->boot);
  sl_vec_clear (&self->calls);
  sl_vec_clear (&self->by_start);
}

/* Keeps the present boot if it has a span. */
static void
end_boot (Initcall *self)
{
  gboolean is_kept = self->present.has_span;

  initcall_boot_clear (is_kept ? &self->boot : &self->present);
  if (is_kept)
    self->boot = self->present;
  self->present = (InitcallBoot){ 0 };
  self->n_boots += is_kept ? 1 : 0;
}

void
initcall_end_lines (Initcall *self)
{
  end_boot (self);
  self->is_stamped = self->boot.has_stamp && !self->boot.has_late_stamps;
}

gboolean
initcall_take_line (Initcall *self, const char *text, const SlLines *lines)
{
  InitcallBoot *boot = &self->present;
  g_autofree char *line = clean (text);
  InitcallType type;
  g_autoptr (GMatchInfo) info = match_record (line, &type);
  g_autoptr (GMatchInfo) dropped = match (DROPPED, line, -1);

  if (dropped != NULL)
    *sl_vec_push (&boot->drops) = boot->records.len;
  for (; dropped != NULL && g_match_info_matches (dropped); g_match_info_next (dropped, NULL))
    boot->n_dropped =
        MIN (boot->n_dropped + (guint64) take_number (g_match_info_fetch (dropped, 1), 1), (guint64) SL_TIME_MAX);

  if (info != NULL && type == INITCALL_BANNER)
    end_boot (self);

  gboolean has_delta = add_delta (boot, line, lines);

  if (info == NULL)
    {
      if (may_be_damaged (line))
        sl_lines_tally (lines, &boot->damaged);
      return FALSE;
    }

  InitcallRecord record = make_record (self, boot, line, type, info);

  if (type == INITCALL_BANNER)
    {
      boot->version = record.name;
      boot->has_banner = TRUE;
      boot->sum_of_deltas = 0;
      boot->has_late_stamps = record.stamp > 0 && is_from_journal (line);
      return FALSE;
    }

  record.line = lines->number;
  record.stamp = has_delta ? boot->sum_of_deltas : record.stamp;
  boot->dated_among_records = boot->dated;
  boot->has_span |= type != INITCALL_RUN;
  boot->has_stamp |= record.stamp >= 0;
  if (boot->records.len <= MAX_RECORDS)
    *sl_vec_push (&boot->records) = record;
  return type != INITCALL_RUN;
}

static void
log_line (InitcallBoot *boot, const char *line)
{
  gint64 time;
  const char *message = linux_line_read_stamp (line, &time);

  boot->has_systemd |= strstr (line, "systemd[1]: ") != NULL;
  if (message != NULL && !boot->has_late_stamps)
    linux_log_add (&boot->log, time, NULL, message);
}

gboolean
initcall_parse (Initcall *self, const SlReading *reading, GError **error)
{
  g_auto (SlLines) lines = { 0 };
  sl_lines_init (&lines, reading->sources[0], NULL, reading->cancellable);
  while (self->present.records.len <= MAX_RECORDS && sl_lines_next (&lines))
    if (!initcall_take_line (self, lines.text, &lines) && !sl_lines_is_unended (&lines))
      log_line (&self->present, lines.text);

  gboolean is_too_long = self->present.records.len > MAX_RECORDS, is_last = self->present.has_span;

  initcall_end_lines (self);
  if (!sl_lines_check (&lines, error))
    return FALSE;

  if (is_too_long)
    g_set_error (error, SL_ERROR, SL_ERROR_LIMIT,
                 _ ("A boot in this log has more than %s records, which is the limit."),
                 sl_humanize_count (MAX_RECORDS).text);
  else if (self->n_boots == 0)
    g_set_error (
        error, SL_ERROR, SL_ERROR_ABSENT,
        _ ("This Linux log has no initcall records. Boot with “initcall_debug log_buf_len=4M printk.time=1” on the "
           "kernel's command line, and save the output of dmesg. A serial console also needs “ignore_loglevel”. "
           "For a boot with systemd, run “spanlight --boot” on that machine instead."));
  else if (self->n_boots > 1)
    sl_loaded_trace_warn (self->loaded, SL_WARN_OF_ODDITY,
                          _ ("The log holds %u boots with initcalls, and only the last of them is read."),
                          self->n_boots);
  else if (!is_last)
    sl_loaded_trace_warn (self->loaded, SL_WARN_OF_ODDITY,
                          _ ("The log's last boot has no initcall records, so an earlier one is read."));

  sl_loaded_trace_warn_of_lines (self->loaded, SL_WARN_OF_LOSS, &lines.overlong,
                                 _ ("A line is longer than 64 KB, the limit for a boot, and was skipped."));
  sl_loaded_trace_warn_of_lines (self->loaded, SL_WARN_OF_LOSS, &self->boot.damaged,
                                 _ ("A line that may be a record is cut or damaged, and was skipped."));
  sl_loaded_trace_warn_of_lines (
      self->loaded, SL_WARN_OF_LOSS, &self->boot.dated_among_records,
      _ ("dmesg -H gives a date in place of the time since the line before, once a minute. That time "
         "is missing here, so a span across it is too short. Save dmesg without -H."));
  return self->n_boots > 0 && !is_too_long;
}
