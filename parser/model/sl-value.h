/* Something that can be added up by stack: a profile's sample type, or a trace's samples, regions or waits. */

#pragma once

#include "model/sl-callsite.h"
#include "model/sl-event.h"
#include "model/sl-span.h"
#include "text/sl-humanize.h"

typedef enum
{
  SL_OF_PROFILE,
  SL_OF_SAMPLES,
  SL_OF_REGIONS,
  SL_OF_BOOT,
  SL_OF_WAITS,
  SL_OF_BLOCKERS, /* waits, by what their critical paths lead to */
} SlValueSource;

typedef enum
{
  SL_UNIT_COUNT,
  SL_UNIT_BYTES,
  SL_UNIT_NANOSECONDS,
  SL_UNIT_MICROSECONDS,
  SL_UNIT_MILLISECONDS,
  SL_UNIT_SECONDS,
  SL_UNIT_MINUTES,
  SL_UNIT_HOURS,
  SL_UNIT_KILOBYTES,
  SL_UNIT_MEGABYTES,
  SL_UNIT_GIGABYTES,
  SL_N_UNITS
} SlUnit;

/* Those of a format are translated where they are shown. */
typedef struct
{
  const char *id;    /* "cpu", for --value */
  const char *title; /* "CPU" */
  SlValueSource source;
  SlUnit unit;
  const char *meaning; /* a sentence, or empty */
  const char *hint;    /* how to record it, or NULL */
  gint64 usual_period; /* what one sample counts for unless the trace shows otherwise; 0 if its weight says that */
  gboolean is_estimate;
  guint states;               /* of the waits, as bits */
  const char *const *reasons; /* of the waits, up to a NULL; or NULL for any */
  int decimals;               /* of a count, whose amounts are so many powers of ten too great */
  gboolean is_of_lifetimes;   /* it has the regions that are no work, and only those */
  SlEventRole role;           /* of the samples */
  guint most_frames;          /* the recorder cuts a stack to so many, and loses the outer ones; or 0 */
  SlEventTopic topic;         /* of the samples */
  gboolean is_of_assists;     /* its waits are no states, but the help that workers give to the collector */
  const char *event;          /* the key of the only callsite whose samples it takes, or NULL */
  gboolean counts_samples;    /* each as 1, whatever it weighs */
  gboolean is_weighted;       /* its samples' weights differ, so its error follows from how many they are */
  gboolean has_libraries;     /* its samples tell the library or script that they were taken in */
} SlValue;

#define SL_VALUE_WALL                                                                                                  \
  {                                                                                                                    \
    "wall", N_ ("Wall Time"), SL_OF_REGIONS, SL_UNIT_NANOSECONDS,                                                      \
        N_ ("Each instant goes to the innermost span that was open.")                                                  \
  }
#define SL_VALUES_OF_SLICES                                                                                            \
  { "wall", N_ ("Wall Time"), SL_OF_REGIONS, SL_UNIT_NANOSECONDS,                                                      \
    N_ ("Each instant of a thread goes to its innermost open span. Async spans are in the value “async”.") },          \
  {                                                                                                                    \
    "async", N_ ("Async Time"), SL_OF_REGIONS, SL_UNIT_NANOSECONDS,                                                    \
        N_ ("The time in async spans. They overlap, so they can add up to more than the trace's length."),             \
        .is_of_lifetimes = TRUE                                                                                        \
  }
#define SL_VALUE_BOOT                                                                                                  \
  {                                                                                                                    \
    "boot", N_ ("Boot Path"), SL_OF_BOOT, SL_UNIT_NANOSECONDS, N_ ("Width is boot time.")                              \
  }

/* Whether it adds up the events of @callsite. */
static inline gboolean
sl_value_takes (const SlValue *self, const SlEventCallsite *callsite)
{
  return callsite->role == self->role && callsite->topic == self->topic
         && (self->event == NULL || g_str_equal (self->event, callsite->key));
}

/* Whether its frames are functions, and not the names of spans. */
static inline gboolean
sl_value_has_functions (const SlValue *self)
{
  return self->source != SL_OF_REGIONS && self->source != SL_OF_BOOT;
}

/* "2.84 s", "1.2 MB", "38,145" */
SlHumanized sl_value_format (const SlValue *self, gint64 amount);
/* In full and for programs: "2840000000", "0.25" */
SlHumanized sl_value_format_plain (const SlValue *self, gint64 amount);
/* "+2.84 s", "−1.2 MB" */
SlHumanized sl_value_format_growth (const SlValue *self, double growth);
/* "ns", "bytes" */
const char *sl_unit_get_title (SlUnit unit);

/* By how much its amounts must be multiplied to be in the unit of @other: 1 if that is no finer, or 0 if it measures
 * something else. */
gint64 sl_value_get_factor_to (const SlValue *self, const SlValue *other);

/* Whether they measure one thing, in whatever units. */
gboolean sl_values_are_alike (const SlValue *a, const SlValue *b);
/* What an amount of 1 is in nanoseconds, bytes or whole counts. */
double sl_value_get_scale (const SlValue *self);

/* For writing plain nanoseconds. */
extern const SlValue sl_value_of_time;

/* Whether a state is one of the waits that it is of. */
gboolean sl_value_covers (const SlValue *self, const SlCallsite *state);
