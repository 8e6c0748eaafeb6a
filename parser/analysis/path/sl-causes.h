/* The time of critical paths, added up by cause. */

#pragma once

#include "analysis/path/sl-path-walk.h"

/* Those that appear after this many others share one. */
#define SL_MAX_CAUSES 100000
/* Once their stacks have so many frames, a new one keeps only its root and the frames that its title names. */
#define SL_MAX_FRAMES_OF_CAUSES 500000

/* A cause's longest step. */
typedef struct
{
  SlSpanRef span;
  SlRange time;
} SlCauseExample;

/* Keeps the longer of the two, and of equals the earlier. */
static inline void
sl_cause_example_add (SlCauseExample *self, const SlCauseExample *other)
{
  int order = SL_COMPARE (other->time.to - other->time.from, self->time.to - self->time.from);

  order = order != 0 ? order : SL_COMPARE (self->span.start, other->span.start);
  if (order > 0)
    *self = *other;
}

#define SL_N_OCCURRENCES 128

/* The longest example in each of so many equal parts of some time. A zeroed one is empty. */
typedef struct
{
  SlCauseExample *parts; /* or NULL. A part without any has one of no length */
} SlOccurrences;

void sl_occurrences_add (SlOccurrences *self, SlRange whole, const SlCauseExample *example);
/* Puts each into its part of a longer time. */
void sl_occurrences_spread (SlOccurrences *self, SlRange whole);
void sl_occurrences_merge (SlOccurrences *self, const SlOccurrences *more);

/* Stacks are the names of their functions, root first and with semicolons between. They may be empty. */
typedef struct
{
  char *group;  /* whatever its maker adds up by */
  char *title;  /* for people: "sync.Mutex in main.lookup, held up by sleep in main.fetchConfig" */
  char *action; /* the last part of that alone: "sleep in main.fetchConfig" */
  char *state;  /* "waiting: sleep", or a span's name */
  char *stack;
  char *waiter; /* where the span's own worker stood meanwhile */
  SlState class;
  SlStackSource source;
  gboolean is_own; /* the span's own worker was in that state */
  GArray *frames;  /* SlFrame: the stack, leaf first */
  gint64 ns;
  guint64 n_steps;
  SlCauseExample example;

  /* For findings. */
  guint traits; /* of the state's callsite */
  gboolean is_contended;
  char *wait; /* what the waiter called, such as "sync.Mutex"; or NULL */
  GArray *waiter_frames;
  GArray *release_frames;
  SlOccurrences occurrences;
} SlCause;

typedef struct _SlCauses SlCauses;

SlCauses *sl_causes_new (SlStore *store);
void sl_causes_free (SlCauses *self);

/* Finds or adds the cause of a step, without any time. It lives as long as the table. */
SlCause *sl_causes_find (SlCauses *self, const char *group, const SlStepCause *step, GError **error);
/* Moves the causes of @more into it. */
void sl_causes_merge (SlCauses *self, SlCauses *more);
/* SlCause, the longest first. They are borrowed. */
GPtrArray *sl_causes_list (const SlCauses *self);

/* It leaves out their occurrences. */
void sl_causes_save (const SlCauses *self, GString *out);
void sl_causes_restore (SlCauses *self, SlCursor *in);

/* The index of the innermost function of the program's own. In a stack without any, of the outermost; or -1. */
int sl_frames_find_place (const GArray *frames);
/* That function, or NULL. */
const char *sl_frames_get_place (const GArray *frames);
/* Their functions, root first and with semicolons between. */
char *sl_frames_fold (const GArray *frames);
/* What was called, for a wait with this reason: "sync.Mutex", "chan send". */
char *sl_frames_name_wait (const GArray *frames, const char *reason);

/* "span", "sample" or "next event" */
const char *sl_stack_source_get_id (SlStackSource source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlCauses, sl_causes_free)
