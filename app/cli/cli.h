/* What the commands of spanlight-cli share. */

#pragma once

#include <glib/gi18n.h>

#include "analysis/boot/sl-boot.h"
#include "analysis/compare/sl-comparison.h"
#include "analysis/explain/sl-breakdown.h"
#include "analysis/explain/sl-explanation.h"
#include "text/sl-table.h"

typedef enum
{
  CLI_TABLE,
  CLI_MARKDOWN,
  CLI_JSON
} CliStyle;

/* One run of a command. */
typedef struct
{
  GPtrArray *inputs; /* SlInput */
  CliStyle style;
  SlStoreOptions options;
  GStrv offsets; /* each is FILE=TIME; or NULL */
  SlQuery *query;
  gboolean has_grouping; /* --by was given, and is in the query */
  /* What else --by asks of stacks. */
  gboolean is_by_track;
  gboolean is_by_type;
  gboolean is_by_library;
  gboolean is_by_file;
  gboolean is_by_line;
  gboolean is_by_frame;    /* by function or line, whether or not by anything before that */
  gboolean has_kind;       /* --kind was given */
  gboolean has_regression; /* for which the program is to fail */
  gboolean prints_while_reading;
  gboolean omits_notes; /* as an earlier run of its side gave them */

  gboolean takes_lines;    /* its command can show stacks by line */
  gboolean has_whole_boot; /* a boot's stacks have the firmware and the pids */
  SlStore *store;
  GCancellable *cancellable; /* of its opening; or NULL */
  GRegex *hidden;            /* once it is open for stacks; or NULL */
} Cli;

typedef struct
{
  const char *name;
  const char *summary;
  const char *examples;
  const GOptionEntry *options; /* its own, or NULL */
  const char *default_path;    /* if it needs none to be named */
  gboolean reads_no_trace;
  gboolean selects_spans;  /* it takes the options of stats */
  gboolean selects_events; /* only its filter */
  gboolean sums_stacks;    /* and those of top */
  gboolean has_workloads;  /* or only their rule */
  gboolean has_sides;      /* and a time for each of two runs */
  gboolean compares;       /* and a threshold */
  gboolean (*run) (Cli *cli, GError **error);
} CliCommand;

extern const CliCommand cli_info, cli_stats, cli_spans, cli_hist, cli_events, cli_top, cli_folded, cli_render,
    cli_slice, cli_export, cli_compare, cli_explain, cli_critical_path, cli_findings, cli_save_boot, cli_index,
    cli_cache;

/* cli-options.c */

gboolean cli_parse (Cli *self, const CliCommand *command, char **arguments, GError **error);
/* Either text may be NULL, which leaves that end as it is. */
gboolean cli_parse_window (SlQuery *query, const char *from, const char *to, GError **error);
void cli_clear (Cli *self);

/* cli-read.c */

/* Opens the trace for spans of @kinds, unless it is open. */
gboolean cli_open_any (Cli *self, guint kinds, GError **error);
/* The same, but it fails if the format has none of those that the query is about. */
gboolean cli_open (Cli *self, guint kinds, GError **error);
/* The same, if no labels will be read but those of @label_keys. It takes them, and NULL stands for all. */
gboolean cli_open_with_labels (Cli *self, guint kinds, GStrv label_keys, GError **error);
/* The same for a trace that must be a boot. @what is the command or the option that needs one. */
SlBoot *cli_open_boot (Cli *self, guint kinds, const char *what, GError **error);
/* The time from --from to --to. */
SlRange cli_get_window (const Cli *self);
typedef struct
{
  gint64 next_time;
  guint n_draws;
  double fraction;
  SlPass pass;
} CliBar;

/* Returns a pass without reducers, which draws @bar on a terminal. */
SlPass *cli_bar_start (CliBar *bar, const Cli *cli);
/* Wipes the bar, and returns @is_done. */
gboolean cli_bar_finish (const CliBar *bar, gboolean is_done);
/* Runs one. */
gboolean cli_read (Cli *self, SlReducer **reducers, guint n_reducers, GError **error);
void cli_print_warnings (Cli *self);
/* If the trace holds only a part of the time in any of @states, which are bits. */
void cli_warn_of_undercount (Cli *self, guint states);
void cli_warn_of_rest (void);
void cli_explain_no_spans (Cli *self);
/* Runs a pass, and prints the trace's warnings. */
gboolean cli_reduce (Cli *self, SlReducer **reducers, guint n_reducers, GError **error);
/* Opens the trace for only what the query needs, and answers it, with notes on whatever weakens the answer. */
SlStats *cli_compute_stats (Cli *self, GError **error);

/* The same for one run of a comparison. */
gboolean cli_read_run (Cli *self, const SlRunRequest *request, SlRun *run, GError **error);

/* cli-files.c */

/* Remembers each --offset, before the trace is opened. */
gboolean cli_correct_files (const Cli *self, GError **error);
/* Says where each recording from an address is kept. */
void cli_tell_recordings (const Cli *self);

/* cli-stacks.c */

extern const GOptionEntry cli_stack_options[];
gboolean cli_shows_firmware (void);
/* Whether any of those was given. */
gboolean cli_has_stack_options (void);

/* Opens the trace, and sets @query to what the options ask of it. */
gboolean cli_open_for_stacks (Cli *cli, SlStackQuery *query, GError **error);
/* Prints the trace's warnings, and notes on how to read @stacks. */
void cli_explain_stacks (Cli *cli, const SlStacks *stacks);
/* Opens the trace and adds up the value that the options choose, with notes on how to read it. */
SlStacks *cli_compute_stacks (Cli *cli, GError **error);

/* cli-sides.c */

/* Reads a run, whose trace is not yet open. */
typedef gboolean (*CliRunFunc) (Cli *run, guint side, gpointer data, GError **error);

extern const GOptionEntry cli_side_options[];
gboolean cli_has_side_times (void);
gboolean cli_has_sides (const Cli *self);
/* A Cli for each run of a side. */
GPtrArray *cli_list_runs (const Cli *self, guint side, GError **error);
/* Calls @read for one of those. All that is said meanwhile names the run. */
gboolean cli_read_as_side (Cli *run, guint side, CliRunFunc read, gpointer data, GError **error);
/* The same for a run by its number. */
gboolean cli_read_side (const Cli *self, guint side, guint run, CliRunFunc read, gpointer data, GError **error);
/* For people: a side's file or folder, as it was given. */
char *cli_dup_side_name (const Cli *self, guint side);

/* cli-breakdown.c */

/* Prints the members that describe a cause, which may be NULL. */
void cli_print_json_cause (const SlCause *cause);
/* Opens the trace for all that an explanation needs. */
gboolean cli_open_for_explanation (Cli *cli, GError **error);
/* @sides are the titles of their columns. */
void cli_print_breakdown (const SlBreakdown *breakdown, const char *const sides[2], guint most_rows, CliStyle style);

/* cli-report.c */

/* Prints a comparison for a review, in Markdown. It reads the sides again, for where the time went. */
gboolean cli_print_report (const Cli *cli, const SlComparison *comparison, GError **error);

/* cli-comparison.c */

extern const GOptionEntry cli_comparison_options[];

/* Reads both sides, and warns of whatever weakens the figures. Their stacks may be missing unless @wants_stacks. */
SlComparison *cli_compare_runs (const Cli *cli, gboolean wants_stacks, GError **error);

/* cli-output.c */

/* Goes before each line that is said from now on. It must last until the next is set. */
void cli_set_speaker (const char *text);

/* Prints a line on standard error. It may hold text from a trace. */
void cli_say (const char *format, ...) G_GNUC_PRINTF (1, 2);
/* Prints as printf() does, but in UTF-8 whatever the locale. */
void cli_print (const char *format, ...) G_GNUC_PRINTF (1, 2);
void cli_print_json_string (const char *text);
/* They print an object's first member and a later one. */
void cli_begin_json_object (const char *member, const char *text);
void cli_print_json_text (const char *member, const char *text);
/* Prints what goes before element number @i of the top array, and the element's first member. */
void cli_begin_json_row (guint i, const char *member, const char *text);
void cli_end_json_rows (guint n_rows);
/* Begins a row with its key and, where they apply, its separate keys and whether it is the rest. */
void cli_begin_json_stats_row (const SlStats *stats, const SlStatsRow *row);

/* Both print an object, all but its closing brace. */
void cli_print_json_stats_row (const SlStats *stats, const SlStatsRow *row);
void cli_print_json_top_row (const SlStacks *stacks, const SlTopRow *row);
/* What goes before such an element number @i of the top array. */
void cli_separate_json_rows (guint i);

/* cli-table.c */

/* A negative @width aligns it to the right. */
void cli_append_padded (GString *out, const char *text, int width);
void cli_print_table (const SlTable *table, CliStyle style);

typedef struct _CliTable CliTable;

/* @alignments has an 'l' or an 'r' for each column. The first cells that are added are the titles. */
CliTable *cli_table_new (const char *alignments);
void cli_table_free (CliTable *self);
void cli_table_add_cells (CliTable *self, const char *const *texts);
/* Adds cells, up to the last or to one that is NULL. */
#define cli_table_add(self, ...) cli_table_add_cells (self, (const char *const[]){ __VA_ARGS__, NULL })
void cli_table_print (CliTable *self, CliStyle style);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Cli, cli_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (CliTable, cli_table_free)
