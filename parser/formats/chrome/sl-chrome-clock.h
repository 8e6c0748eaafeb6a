/* What a first reading learns of a file's times: which events lie years from the others, and where the clocks of
 * joined traces begin. If that changes anything, the file is read again. A zeroed clock has learnt nothing. */

#pragma once

#include "formats/chrome/sl-chrome-document.h"
#include "model/sl-span.h"

/* In nanoseconds, and as a counter's value. Twice as much still fits. */
#define CHROME_MAX_MAGNITUDE G_GINT64_CONSTANT (4000000000000000000)
/* A slice that lasts longer has a faulty duration. */
#define CHROME_MAX_DURATION (SL_TIME_MAX / 2)

/* An era is 104 days. */
#define CHROME_ERA_BITS 53
#define CHROME_N_ERAS (1 << (63 - CHROME_ERA_BITS))

typedef struct
{
  gint64 first_time;
  gint64 shift; /* onto the clock of the trace that began first */
} ChromeTraceClock;

typedef struct
{
  gboolean is_settled;
  gboolean has_own_clocks; /* each of the joined traces counts from 0, so their IDs have nothing in common */
  gboolean is_shifted;
  gint64 beginning; /* the wall clock at time 0, or 0 */

  /*< private >*/
  guint64 n_by_era[CHROME_N_ERAS];
  guint64 n_beyond;
  SlRange kept;
  SL_VEC (ChromeTraceClock) traces;
} ChromeClock;

void chrome_clock_clear (ChromeClock *self);

/* Moves @time, which is of trace number @trace, onto the common clock. Returns FALSE if the event is to be left out. */
gboolean chrome_clock_take (ChromeClock *self, guint trace, gint64 *time);
/* Call after the first reading. Returns whether another is needed. */
gboolean chrome_clock_settle (ChromeClock *self, const ChromeDocument *document);
/* Whether so many times are beyond the limit that they are no exception. */
gboolean chrome_clock_overflows (const ChromeClock *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ChromeClock, chrome_clock_clear)
