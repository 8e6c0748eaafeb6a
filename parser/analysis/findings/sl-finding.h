/* A finding is a sentence that a person can act on, with its cost, its evidence and a way to the place. */

#pragma once

#include "analysis/boot/sl-boot.h"
#include "analysis/survey/sl-culprits.h"
#include "analysis/survey/sl-runtime-figures.h"

/* A finding is a problem if it costs this share of the requests' time, and is not told below the other. */
#define SL_PROBLEM_SHARE 0.05
#define SL_NOTE_SHARE 0.02
/* What happens less often may be one stall of the machine. */
#define SL_LEAST_REPEATS 3

typedef struct
{
  char *title; /* "Holder" */
  char *remark;
  SlState state;
  GArray *frames; /* SlFrame, leaf first */
  guint marked;   /* the frame to look at */
} SlFindingStack;

typedef struct
{
  const char *key; /* its kind's */
  gboolean is_problem;
  const char *file; /* of several; the store's. Otherwise NULL */
  char *title;
  char *detail;  /* a short line of evidence, or NULL */
  char *caption; /* how it was concluded, or NULL */
  char *culprit; /* a stack, a type, a name or a setting; or NULL */

  gint64 cost_ns;
  double share; /* of the requests' or the boot's time, or NaN if its cost is none of that */
  gboolean is_estimate;
  guint64 count;

  SlCauseExample worst; /* its span may be none, and its time may be empty */
  SlOccurrences occurrences;
  SL_VEC (SlFindingStack) stacks; /* the last is the culprit's */
  char *workload;                 /* whose tail it explains, or NULL */
  const char *value;              /* the flame graph that shows it, if the timeline does not; or NULL */
} SlFinding;

/* All that a kind of finding may look at. */
typedef struct
{
  SlStore *store;
  const SlFormat *format;
  SlRange time;
  gboolean is_partial; /* the trace goes on, and has not been read further */
  const SlSurvey *survey;
  const SlStats *requests; /* by workload */
  gint64 request_ns;
  const SlCulprits *culprits;
  const SlRuntimeFigures *figures;
  /* Each of these may be NULL. */
  const SlBoot *boot;
  const SlStacks *samples;     /* of a format with a thread pool, by thread */
  const SlStacks *allocations; /* by type */
  const SlStacks *exceptions;  /* by type */
  guint subtrace;              /* which all of this is of */
} SlFindingEvidence;

typedef struct
{
  const char *key;      /* of the kind that is being checked */
  GPtrArray *all;       /* SlFinding */
  GPtrArray *fine;      /* short texts on what was checked and is fine */
  GPtrArray *unchecked; /* and on what the recording lacks */
} SlFindings;

void sl_findings_init (SlFindings *self);
void sl_findings_clear (SlFindings *self);

/* Returns a note that has only its title. */
SlFinding *sl_findings_add (SlFindings *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void sl_findings_add_fine (SlFindings *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void sl_findings_add_unchecked (SlFindings *self, const char *text);
/* A finding that the recording lacks @setting, without which another cannot name its culprit. */
void sl_findings_add_lack (SlFindings *self, const char *title, const char *setting);

/* The share of the requests' time, or 0 if there are none. */
double sl_evidence_share (const SlFindingEvidence *self, gint64 ns);

/* Makes @ns of the requests' time its cost, which decides whether it is a problem. */
void sl_finding_set_cost (SlFinding *self, const SlFindingEvidence *evidence, gint64 ns);
void sl_finding_add_occurrence (SlFinding *self, const SlFindingEvidence *evidence, SlSpanRef span, SlRange time);
/* Makes each bin an occurrence in which a sum is at least @least. */
void sl_finding_add_bins (SlFinding *self, const SlFindingEvidence *evidence, SlSumKind kind, gint64 least);
/* Adds a stack, whose marked frame is the innermost of the program's own, and makes it the culprit. Takes @remark. */
SlFindingStack *sl_finding_add_stack (SlFinding *self, const char *title, char *remark, SlState state, GArray *frames);
/* The same for the heaviest stack of a group. */
void sl_finding_add_heaviest (SlFinding *self, const char *title, const SlStacks *stacks, const char *group);
/* From its first occurrence to its last, or else @whole. */
SlRange sl_finding_get_time (const SlFinding *self, SlRange whole);
/* The marked frame of its culprit's stack, or NULL. */
const SlFrame *sl_finding_get_frame (const SlFinding *self);

/* Causes that belong together. */
typedef struct
{
  gint64 ns;
  guint64 n_steps;
  const SlCause *greatest;
  SlCauseExample worst;
  SlOccurrences occurrences;
  GPtrArray *members; /* SlCause, the longest first */
} SlCauseGroup;

/* Returns the key of a cause's group, or NULL to leave it out. */
typedef char *(*SlCauseKeyFunc) (const SlCause *cause, gconstpointer data);

/* SlCauseGroup, the longest first. @causes are in that order too. */
GPtrArray *sl_causes_group (const GPtrArray *causes, SlCauseKeyFunc func, gconstpointer data);
/* By their innermost function of the program's own. */
char *sl_cause_dup_place (const SlCause *cause, gconstpointer unused);
void sl_finding_add_group (SlFinding *self, const SlCauseGroup *group);

/* What goes on in a cause, to follow "it": "sleeps in main.fetchConfig". */
char *sl_cause_describe_doing (const SlCause *self);

/* A kind of finding. Its check adds findings, or says that all is fine or that it cannot tell. */
typedef gboolean (*SlCheck) (const SlFindingEvidence *evidence, SlFindings *findings, GError **error);

gboolean sl_check_contention (const SlFindingEvidence *evidence, SlFindings *findings, GError **error);
gboolean sl_check_tail (const SlFindingEvidence *evidence, SlFindings *findings, GError **error);
gboolean sl_check_collector (const SlFindingEvidence *evidence, SlFindings *findings, GError **error);
gboolean sl_check_processors (const SlFindingEvidence *evidence, SlFindings *findings, GError **error);
gboolean sl_check_thread_pool (const SlFindingEvidence *evidence, SlFindings *findings, GError **error);
/* Otherwise that check needs no samples. */
gboolean sl_thread_pool_may_be_starved (const SlSurvey *survey);
gboolean sl_check_leak (const SlFindingEvidence *evidence, SlFindings *findings, GError **error);
gboolean sl_check_deadlock (const SlFindingEvidence *evidence, SlFindings *findings, GError **error);
gboolean sl_check_exceptions (const SlFindingEvidence *evidence, SlFindings *findings, GError **error);
gboolean sl_check_failures (const SlFindingEvidence *evidence, SlFindings *findings, GError **error);
gboolean sl_check_stall (const SlFindingEvidence *evidence, SlFindings *findings, GError **error);
gboolean sl_check_boot (const SlFindingEvidence *evidence, SlFindings *findings, GError **error);
gboolean sl_check_build (const SlFindingEvidence *evidence, SlFindings *findings, GError **error);
gboolean sl_check_lost_data (const SlFindingEvidence *evidence, SlFindings *findings, GError **error);
