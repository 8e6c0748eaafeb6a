/* One value added up by stack, and optionally by a group such as the workload. Flame graphs, `top` and `folded` are all
 * views of this one answer. It is filled by one thread at a time, then finished and shared. */

#pragma once

#include "model/sl-stack-table.h"
#include "store/sl-store.h"

/* Past these, a trace's further stacks share one that is marked. A profile is in memory anyway, and has all. */
#define SL_MAX_STACKS (1 << 20)
#define SL_MAX_GATHERED_FRAMES (1 << 25)
#define SL_MAX_GROUPS 100000
/* Regions or calls that nest more deeply share one marked frame. */
#define SL_MAX_EXTENSION 2048

typedef struct
{
  gint64 value;
  gint64 basis; /* what it was made from: a number of samples or waits, or the value before its correction */
  gint64 most;  /* the upper end of a corrected value's range, or 0 if it has none */
} SlAmount;

/* For parts of finished stacks, whose sums cannot overflow. */
static inline void
sl_amount_add (SlAmount *self, SlAmount more)
{
  *self = (SlAmount){ self->value + more.value, self->basis + more.basis, self->most + more.most };
}

/* Returns FALSE if it overflows. */
static inline gboolean
sl_amount_add_checked (SlAmount *self, SlAmount more)
{
  return !__builtin_add_overflow (self->value, more.value, &self->value)
         && !__builtin_add_overflow (self->basis, more.basis, &self->basis)
         && !__builtin_add_overflow (self->most, more.most, &self->most);
}

typedef struct
{
  guint32 stack;
  guint32 group; /* a number in the groups */
  SlAmount amount;
} SlWeight;

/* Past so many samples, their times are not kept. */
#define SL_MAX_TIMED_SAMPLES 500000

typedef struct
{
  gint64 time;
  gint64 value; /* before any period is applied */
  guint32 group;
} SlTimedSample;

/* What the figures leave out, or should be read with. */
typedef struct
{
  guint64 n_samples;
  guint64 n_stackless; /* samples of a trace, which are not among those */
  guint64 n_unnamed;   /* samples whose leaf is an address without a symbol */
  guint64 n_cut;       /* samples or waits whose stacks have as many frames as the recorder keeps */
  guint64 n_unbegun;   /* spans whose beginning the trace lacks */
  gint64 idle;         /* the amount of the idle threads' stacks that were hidden */
  gboolean has_unended;
  gboolean has_inferred;
  gboolean has_rest;
  gboolean is_narrowed; /* to a window or a track */
  gboolean lacks_times; /* some of its samples are not among the timed ones */
  gboolean overflows;
} SlStackTally;

typedef struct
{
  SlStore *store;
  const SlValue *value; /* the store's */
  SlStackTable *table;
  SlStringPool *groups;
  gboolean is_split;
  gboolean has_lines;           /* in the names of its frames: see SL_LINE_MARK */
  const char *group_label;      /* the key of the label that was chosen to give the groups, or NULL */
  SL_VEC (SlWeight) weights;    /* in the order of their first appearance; once finished, none is 0 */
  SL_VEC (SlTimedSample) timed; /* only of a query that wants only groups */
  SlStackTally tally;
  gboolean has_samples; /* that is what each basis is */
  gint64 period;        /* that each sample counts for, or 0 */
  gboolean is_period_measured;
  gboolean has_other_periods; /* that one is only the first file's */
  guint64 block_rate;         /* by which it is corrected, or 0 */
  const char *refusal;        /* why it was not corrected though that was asked for, or NULL */

  /* Once it is finished. */
  SlAmount sum;
  gboolean has_negatives;

  /*< private >*/
  gboolean is_sharing;  /* its stacks are those of another's table, so it has no limits of its own */
  SlStore *value_store; /* another that the value is of, or NULL */

  SlIdMap by_key;
  SL_VEC (guint32) by_stack; /* the weights of group 0, plus 1 */
  SlIdMap extensions;
  SL_VEC (guint32) scratch;
} SlStacks;

/* @table is a sealed one to share, or NULL. */
SlStacks *sl_stacks_new (SlStore *store, const SlValue *value, SlStackTable *table);
SlStacks *sl_stacks_ref (SlStacks *self);
void sl_stacks_unref (SlStacks *self);

/* These six return a stack of the table, which must be its own. The frames are numbers in its names. */
guint32 sl_stacks_add_numbered (SlStacks *self, SlFrames frames);
/* @frames are SlFrame, all named and leaf first. */
guint32 sl_stacks_add_frames (SlStacks *self, const GArray *frames);
guint32 sl_stacks_copy_stack (SlStacks *self, const SlStackTable *from, guint32 stack);
/* The same for many stacks of one table, whose names @known keeps; it is zeroed at first. The frames are numbers in
 * @names, or indexes of @functions if that is not NULL. */
guint32 sl_stacks_copy_numbered (SlStacks *self, SlFrames frames, const SlSampledFrame *functions,
                                 const SlStringPool *names, SlIdMap *known);
/* One frame deeper. @name is a number in the table's names. */
guint32 sl_stacks_extend (SlStacks *self, guint32 stack, guint32 name);
/* The same, for the marked frame that has the time of a span without an end. */
guint32 sl_stacks_extend_unended (SlStacks *self, guint32 stack);

/* Both return the number by which the other functions take it. */
guint32 sl_stacks_add_name (SlStacks *self, const char *name);
guint32 sl_stacks_add_group (SlStacks *self, const char *name);

/* Both return the index of a weight. */
guint32 sl_stacks_find_weight (SlStacks *self, guint32 stack, guint32 group);
guint32 sl_stacks_copy_weight (SlStacks *self, const SlStacks *from, guint32 weight);
void sl_stacks_add (SlStacks *self, guint32 weight, SlAmount amount);
void sl_stacks_add_tally (SlStacks *self, const SlStackTally *more);

/* Gives samples their period unless one is set, for which the trace must be scanned. Fails if the magnitudes add up to
 * more than 63 bits hold. So no sum of any of them overflows. */
gboolean sl_stacks_finish (SlStacks *self, GError **error);

/* Its amounts and their stacks, but not how they are to be read. They are restored into one that has no amounts, and
 * that can then only be finished. */
void sl_stacks_save (const SlStacks *self, GString *out);
void sl_stacks_restore (SlStacks *self, SlCursor *in);

/* An empty one that is read in the same way as @model. */
SlStacks *sl_stacks_new_like (const SlStacks *model, const SlValue *value, SlStackTable *table);
/* Its timed samples in @window, whose end is left out, as finished stacks. */
SlStacks *sl_stacks_narrow (const SlStacks *self, SlRange window, GError **error);
/* The same amounts in the finer unit of @other's value, or @self if that is no finer. */
SlStacks *sl_stacks_convert (SlStacks *self, const SlStacks *other, GError **error);

/* The amounts of both, whose values must be alike. It keeps only the store of @a open. */
SlStacks *sl_stacks_merge (SlStacks *a, SlStacks *b, GError **error);

/* The standard error of one of its amounts, as a share of that, from how many samples or waits it holds; or 0. */
double sl_stacks_get_relative_error (const SlStacks *self, SlAmount amount);

/* The marked frames: of all past the limits (also a group), of spans without an end, and of waits without a stack. */
const char *sl_stacks_get_rest_name (void);
const char *sl_stacks_get_unended_name (void);
const char *sl_stacks_get_bare_name (void);
/* SlFrame, leaf first. */
GArray *sl_stacks_dup_frames (const SlStacks *self, guint32 stack);

/* Its group if it is split, and its frames from the root down, with semicolons between. A semicolon in a name becomes
 * a colon. */
char *sl_stacks_dup_key (const SlStacks *self, const SlWeight *weight);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlStacks, sl_stacks_unref)
