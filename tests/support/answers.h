/* Opens traces from memory and puts their answers as text, which tests compare. Any error fails the test. */

#pragma once

#include "analysis/stacks/sl-stack-gather.h"
#include "analysis/stats/sl-stats.h"
#include "analysis/timeline/sl-lod-tree.h"

/* Gives the program data and cache folders of its own. (GLib's isolation leaks, which the sanitizer reports.) */
void make_home (void);
/* The same, and starts the tests. */
void init_tests (int *argc, char ***argv);

/* @options may be NULL. */
SlStore *open_bytes (GBytes *bytes, const SlStoreOptions *options);
SlStore *open_file (const char *path, const SlStoreOptions *options);
SlStore *open_files (const char *const *paths, const SlStoreOptions *options);
/* One of tests/recordings, or else a sample. The ending “.trace.zst” may be left out. */
SlStore *open_recording (const char *name, const SlStoreOptions *options);
/* The same, unpacked. */
GBytes *read_recording (const char *name);
void run_reducer (SlStore *store, SlReducer *reducer);

/* @words are a subject, a grouping and optionally a workload rule and a name, with spaces between. */
SlQuery *parse_query (const char *words);
SlStats *compute_stats (SlStore *store, const char *words);

/* Sorts @lines, and joins them with " | " between. */
char *join_sorted (GPtrArray *lines);
/* Frees the text that @teller returns. */
#define assert_told(teller, expected)                                                                                  \
  G_STMT_START                                                                                                         \
  {                                                                                                                    \
    g_autofree char *told_text = teller;                                                                               \
    g_assert_cmpstr (told_text, ==, expected);                                                                         \
  }                                                                                                                    \
  G_STMT_END

/* "KEY COUNT TOTAL SELF INCOMPLETE" for each row, by key, with " | " between. */
char *tell_stats_rows (const SlStats *stats);
char *tell_stats (SlStore *store, const char *words);
#define assert_stats(store, words, expected) assert_told (tell_stats (store, words), expected)

/* @words are a value, and optionally a rule to split by or "track", with a space between. */
SlStacks *gather_stacks (SlStore *store, const char *words, SlRange window);
/* "STACK VALUE" for each, by stack, with " | " between. */
char *tell_weights (const SlStacks *stacks);
char *tell_stacks (SlStore *store, const char *words, SlRange window);
#define assert_stacks(store, words, expected) assert_told (tell_stacks (store, words, SL_RANGE_ALL), expected)

/* "KEY COUNT" for each callsite, with " | " between. */
char *tell_events (SlStore *store);
/* The findings as Markdown, and the runtime's figures. */
char *tell_overview (SlStore *store);
/* All warnings after a whole pass, a line each. */
char *tell_warnings (SlStore *store);
/* It looks for @words in those. */
void assert_warns (SlStore *store, const char *words);
/* Under the automatic rule. */
SlLodTree *build_lod_tree (SlStore *store);

/* Returns the path of a new file in the test's own folder. */
char *save_bytes (const char *name, GBytes *bytes);

/* For the progress of a pass, whose data is a guint. */
void count_segments (double fraction, gpointer n_segments);
