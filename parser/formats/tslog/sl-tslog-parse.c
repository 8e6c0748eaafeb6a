/* From lines to records and rows. Each line is recognised by itself, so the dumps may lie amid any other output. */

#include <glib/gi18n-lib.h>

#include "formats/tslog/sl-tslog-private.h"
#include "text/sl-humanize.h"
#include "text/sl-parse-units.h"

/* The spans of this many would fill 2 GB. The kernel's buffer holds a hundredth of it. */
#define MAX_RECORDS 25000000

/* A reader of numbers that remembers whether all has gone well. */
typedef struct
{
  const char *at;
  gboolean is_good;
} Scanner;

typedef struct
{
  guint64 address;
  guint64 stamp;
  TslogType type;
  const char *text;
} RecordLine;

typedef struct
{
  guint64 pid, ppid, fork, exit;
  const char *names; /* EXEC" "NAMEI" */
  const char *middle;
} RowLine;

typedef struct
{
  Tslog *tslog;
  SlIdMap addresses;
  SlIdMap pids;
  guint64 first_pid;
  guint n_dumps;
  guint n_tables;
  gboolean tables_follow_dumps;
  gboolean rates_differ;
  SlLineTally damaged;
  SlLineTally interrupting; /* other lines since the last record */
  SlLineTally repeated_pids;
} Parser;

/* Reads digits and the spaces after them. */
static guint64
scan_number (Scanner *self, guint base)
{
  const char *start = self->at;
  guint64 number = 0;

  for (int digit; self->is_good && (digit = g_ascii_xdigit_value (*self->at)) >= 0 && digit < (int) base; self->at++)
    self->is_good =
        g_uint64_checked_mul (&number, number, base) && g_uint64_checked_add (&number, number, (guint) digit);
  self->is_good &= self->at > start && *self->at == ' ';
  while (*self->at == ' ')
    self->at++;
  return number;
}

/* sysctl puts a dump's name before its first line. */
static const char *
skip_name (const char *line)
{
  static const char *const names[] = { "debug.tslog: ", "debug.tslog_user: ", "debug.tslog = ", "debug.tslog_user = " };

  for (gsize i = 0; line[0] == 'd' && i < G_N_ELEMENTS (names); i++)
    if (tslog_after (line, names[i]) != NULL)
      return tslog_after (line, names[i]);
  return line;
}

static gboolean
scan_record (const char *line, RecordLine *out)
{
  static const char *const types[TSLOG_N_TYPES] = { "ENTER", "EXIT", "THREAD", "EVENT" };

  if (line[0] != '0' || line[1] != 'x')
    return FALSE;

  Scanner scanner = { line + 2, TRUE };
  out->address = scan_number (&scanner, 16);
  out->stamp = scan_number (&scanner, 10);
  for (out->type = 0; scanner.is_good && out->type < TSLOG_N_TYPES; out->type++)
    {
      const char *rest = tslog_after (scanner.at, types[out->type]);

      /* Only a thread's name can be empty. */
      if (rest != NULL && (*rest == ' ' || (*rest == '\0' && out->type == TSLOG_THREAD)))
        {
          out->text = rest + (*rest == ' ');
          return TRUE;
        }
    }
  return FALSE;
}

static gboolean
scan_row (const char *line, RowLine *out)
{
  Scanner scanner = { line, TRUE };

  out->pid = scan_number (&scanner, 10);
  out->ppid = scan_number (&scanner, 10);
  out->fork = scan_number (&scanner, 10);
  out->exit = scan_number (&scanner, 10);
  if (!scanner.is_good || scanner.at[0] != '"' || MAX (out->pid, out->ppid) > G_MAXINT32)
    return FALSE;

  /* Nothing is escaped, so a name may hold the separator itself. The last one is taken. */
  out->names = scanner.at + 1;
  out->middle = g_strrstr_len (out->names, (gssize) MAX (strlen (out->names), 1) - 1, "\" \"");
  return out->middle != NULL && g_str_has_suffix (out->names, "\"");
}

/* Returns 0 if the line states no rate. */
static guint64
scan_rate (const char *line)
{
  static const char *const names[] = { "tsc_freq", "ARM MPCore Timecounter.frequency" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    for (const char *at = line; (at = strstr (at, names[i])) != NULL;)
      {
        at += strlen (names[i]);
        at += strspn (at, " \t\"");
        if (*at != ':' && *at != '=')
          continue;
        at += 1 + strspn (at + 1, " \t\"");

        /* "2.4 GHz" and "2,400,000,000" are not 2 Hz. */
        char *end;
        guint64 rate = g_ascii_strtoull (at, &end, 10);
        if (g_ascii_isdigit (*at) && rate >= 1000 && rate <= SL_MAX_RATE && !g_ascii_isalpha (end[0])
            && !(g_ascii_ispunct (end[0]) && g_ascii_isdigit (end[1])))
          return rate;
      }
  return 0;
}

SlEvidence
tslog_recognise (const char *line)
{
  RecordLine record;
  RowLine row;

  if (scan_record (skip_name (line), &record) || scan_row (skip_name (line), &row))
    return SL_EVIDENCE_RECORD;
  return strstr (line, "debug.tslog") != NULL || strstr (line, "---<<BOOT>>---") != NULL || scan_rate (line) != 0
             ? SL_EVIDENCE_HINT
             : SL_EVIDENCE_NONE;
}

/* Whether a line that is neither a record nor a row is probably what is left of one. */
static gboolean
looks_damaged (const char *line)
{
  Scanner scanner = { line, TRUE };

  for (int i = 0; i < 3; i++)
    scan_number (&scanner, 10);
  return scanner.is_good
         || (strstr (line, "0x") != NULL && (strstr (line, " ENTER") != NULL || strstr (line, " EXIT") != NULL));
}

/* Before the main thread enters its function, only it and the loader have written, each with rising stamps. */
static void
keep_last_dump (Tslog *self)
{
  const TslogRecord *records = self->records.at;
  guint32 first = self->main_record;

  for (; first > 0; first--)
    {
      const TslogRecord *before = &records[first - 1], *after = &records[first];

      if (before->address == after->address ? before->stamp > after->stamp : self->addresses.at[before->address] != 0)
        break;
    }
  self->records.len -= first;
  self->main_record -= first;
  memmove (self->records.at, records + first, self->records.len * sizeof *records);
}

static void
add_record (Parser *self, const RecordLine *line)
{
  Tslog *tslog = self->tslog;
  guint32 *address = sl_id_map_put (&self->addresses, line->address);

  if (*address == SL_NONE)
    {
      *address = tslog->addresses.len;
      *sl_vec_push (&tslog->addresses) = line->address;
    }
  *sl_vec_push (&tslog->records) =
      (TslogRecord){ line->stamp, sl_string_pool_add (tslog->loaded->texts, line->text), *address, line->type };

  /* A console's log may hold any number of boots. */
  if (line->type == TSLOG_ENTER && g_str_equal (line->text, "mi_startup"))
    {
      tslog->main_record = tslog->records.len - 1;
      if (self->n_dumps++ > 0)
        keep_last_dump (tslog);
      if (self->tables_follow_dumps)
        {
          tslog->processes.len = 0;
          sl_id_map_empty (&self->pids);
        }
    }
}

static void
add_row (Parser *self, const SlLines *lines, const RowLine *line)
{
  Tslog *tslog = self->tslog;

  if (self->n_tables == 0 || line->pid == self->first_pid)
    {
      self->tables_follow_dumps |= self->n_tables == 0 && self->n_dumps > 0;
      self->n_tables++;
      self->first_pid = line->pid;
      tslog->processes.len = 0;
      sl_id_map_empty (&self->pids);
    }
  if (line->fork == 0)
    return;

  g_autofree char *exec = g_strndup (line->names, (gsize) (line->middle - line->names));
  g_autofree char *namei = g_strndup (line->middle + 3, strlen (line->middle + 3) - 1);
  guint32 *index = sl_id_map_put (&self->pids, line->pid);

  if (*index != SL_NONE)
    sl_lines_tally (lines, &self->repeated_pids);
  else
    {
      *index = tslog->processes.len;
      (void) sl_vec_push (&tslog->processes);
    }
  tslog->processes.at[*index] = (TslogProcess){ line->fork,
                                                line->exit,
                                                (guint32) line->pid,
                                                (guint32) line->ppid,
                                                sl_string_pool_add (tslog->loaded->texts, exec),
                                                sl_string_pool_add (tslog->loaded->texts, namei),
                                                line->exit != 0,
                                                SL_NONE,
                                                SL_NONE };
}

enum
{
  HOLDS_RECORDS = 1 << 0,
  HOLDS_ROWS = 1 << 1
};

/* Returns which dumps the lines hold. */
static guint
parse_lines (Parser *self, SlLines *lines)
{
  Tslog *tslog = self->tslog;
  guint held = 0, latest = 0;

  while (tslog->records.len + tslog->processes.len <= MAX_RECORDS && sl_lines_next (lines))
    {
      const char *line = skip_name (lines->text);
      RecordLine record;
      RowLine row;
      guint64 rate = 0;
      guint dump = scan_record (line, &record) ? HOLDS_RECORDS : scan_row (line, &row) ? HOLDS_ROWS : 0;

      if (dump == HOLDS_RECORDS)
        add_record (self, &record);
      else if (dump == HOLDS_ROWS)
        add_row (self, lines, &row);
      else if ((rate = scan_rate (line)) != 0)
        {
          self->rates_differ |= tslog->tick_rate != 0 && tslog->tick_rate != rate;
          tslog->tick_rate = rate;
        }
      else
        {
          gboolean is_cut_record = sl_lines_is_unended (lines) && g_ascii_isdigit (line[0]);

          sl_lines_tally (lines,
                          held != 0 && (is_cut_record || looks_damaged (line)) ? &self->damaged : &self->interrupting);
        }

      if (sl_lines_is_unended (lines) && (dump == HOLDS_RECORDS || rate != 0))
        sl_loaded_trace_warn (
            tslog->loaded, SL_WARN_OF_ROUTINE,
            _ ("The file's last line has no end, so the name or the tick rate in it may have been cut."));
      if (dump == 0)
        continue;
      /* Output before, between and after the dumps is expected. Inside one it may have overwritten something. */
      if (dump == latest)
        sl_line_tally_add (&self->damaged, &self->interrupting);
      self->interrupting = (SlLineTally){ 0 };
      held |= latest = dump;
    }
  sl_loaded_trace_warn_of_lines (tslog->loaded, SL_WARN_OF_LOSS, &lines->overlong,
                                 _ ("A line is longer than 64 KB, the limit for a boot, and was skipped."));
  return held;
}

/* Returns the last record that enters @name, and how many do. */
static guint32
find_entry (const Tslog *self, const char *name, guint *count)
{
  guint32 text = sl_string_pool_find (self->loaded->texts, name), found = SL_NONE;

  *count = 0;
  for (guint32 i = 0; text != 0 && i < self->records.len; i++)
    if (self->records.at[i].type == TSLOG_ENTER && self->records.at[i].text == text)
      {
        found = i;
        ++*count;
      }
  return found;
}

static void
find_main_thread (Parser *parser)
{
  Tslog *self = parser->tslog;
  guint n_dumps = parser->n_dumps;
  if (n_dumps == 0)
    self->is_netbsd = (self->main_record = find_entry (self, "main", &n_dumps)) != SL_NONE;
  if (self->is_netbsd && n_dumps > 1)
    keep_last_dump (self);
  if (MAX (n_dumps, parser->n_tables) > 1)
    sl_loaded_trace_warn (self->loaded, SL_WARN_OF_ODDITY, _ ("The log holds %u dumps, and only the last is read."),
                          MAX (n_dumps, parser->n_tables));

  self->loader_address = sl_id_map_get (&parser->addresses, 0);
  if (self->main_record != SL_NONE && self->records.at[self->main_record].address == self->loader_address)
    self->loader_address = SL_NONE;
}

static void
parser_clear (Parser *self)
{
  sl_id_map_clear (&self->addresses);
  sl_id_map_clear (&self->pids);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Parser, parser_clear)

gboolean
tslog_parse (Tslog *self, const SlReading *reading, GError **error)
{
  g_auto (Parser) parser = { .tslog = self };
  guint held = 0;

  for (guint i = 0; i < reading->n_sources; i++)
    {
      g_auto (SlLines) lines = { 0 };

      sl_lines_init (&lines, reading->sources[i], reading->names[i], reading->cancellable);
      guint more = parse_lines (&parser, &lines);
      if (!sl_lines_check (&lines, error))
        return FALSE;
      if (held & more)
        return SL_FAIL (error, SL_ERROR_USAGE,
                        _ ("These files are not one trace: %s holds a second dump of %s. Name the files of one boot."),
                        reading->names[i], held & more & HOLDS_RECORDS ? "debug.tslog" : "debug.tslog_user");
      held |= more;
    }

  if (self->records.len + self->processes.len > MAX_RECORDS)
    g_set_error (
        error, SL_ERROR, SL_ERROR_LIMIT,
        _ ("The dump has more than %s records, which is the limit. Keep its first lines, which hold the boot."),
        sl_humanize_count (MAX_RECORDS).text);
  else if (self->records.len + self->processes.len == 0)
    g_set_error (error, SL_ERROR, SL_ERROR_ABSENT,
                 _ ("This holds no TSLOG records. Boot a kernel that was built with “options TSLOG”, and save the "
                    "output of “sysctl debug.tslog debug.tslog_user machdep.tsc_freq”."));
  else
    {
      find_main_thread (&parser);
      sl_loaded_trace_warn_of_lines (self->loaded, SL_WARN_OF_LOSS, &parser.damaged,
                                     _ ("A line in the dump is no record, and was skipped."));
      sl_loaded_trace_warn_of_lines (self->loaded, SL_WARN_OF_ODDITY, &parser.repeated_pids,
                                     _ ("A pid has a second row, which replaces its first."));
      if (parser.rates_differ)
        sl_loaded_trace_warn (self->loaded, SL_WARN_OF_ODDITY,
                              _ ("The log states several tick rates. The last is used: %s Hz."),
                              sl_humanize_count (self->tick_rate).text);
      return TRUE;
    }
  return FALSE;
}
