#include "analysis/stacks/sl-block-rate.h"

#include "text/sl-parse-units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* The runtime counts in cycles, so a multiple of the rate comes back to nanoseconds only nearly. */
#define WHOLE_TOLERANCE 0.0001
#define RATE_TOLERANCE 0.9

__extension__ typedef unsigned __int128 Wide;

gboolean
sl_profile_is_of_waits (const SlProfile *profile)
{
  return profile != NULL && sl_profile_find_value (profile, "contentions") != SL_NONE
         && sl_profile_find_value (profile, "delay") != SL_NONE;
}

gboolean
sl_value_is_of_blocking (const SlValue *value, const SlProfile *profile)
{
  return sl_profile_is_of_waits (profile)
         && (g_str_equal (value->id, "delay") || g_str_equal (value->id, "contentions"));
}

/* A later Go records each short wait that it keeps as one whole rate. */
static gboolean
has_whole_rates (const SlProfile *profile, double rate)
{
  guint32 counts = sl_profile_find_value (profile, "contentions"), delays = sl_profile_find_value (profile, "delay");
  guint n_short = 0, n_whole = 0;

  for (guint record = 0; record < profile->records.len; record++)
    {
      double rates = (double) sl_profile_get_amount (profile, record, delays) / rate;

      if (rates < RATE_TOLERANCE || rates >= RATE_TOLERANCE * (double) sl_profile_get_amount (profile, record, counts))
        continue;
      n_short++;
      n_whole += fabs (rates - round (rates)) <= WHOLE_TOLERANCE;
    }
  return n_short > 0 && 2 * n_whole >= n_short;
}

const char *
sl_block_rate_find_objection (const SlProfile *profile, gint64 rate)
{
  if (profile->has_start_lines)
    return _ (
        "This profile is from Go 1.20 or later, which has already corrected it. Its values are shown as they are.");
  if (profile->is_of_mutexes)
    return _ (
        "This is a mutex profile, whose sampling is already fair to short waits. Its values are shown as they are.");
  if (has_whole_rates (profile, (double) rate))
    return _ ("The short waits add up to whole multiples of the rate, so Go 1.17 or later has already corrected this "
              "profile. Its values are shown as they are.");
  return NULL;
}

gboolean
sl_block_rate_correct (gint64 rate, gint64 count, gint64 delay, SlAmount *counts, SlAmount *delays)
{
  gint64 sampled;

  *counts = (SlAmount){ count, count, 0 };
  *delays = (SlAmount){ delay, delay, 0 };
  if (__builtin_mul_overflow (count, rate, &sampled) || __builtin_add_overflow (delay, sampled, &delays->most))
    return FALSE;
  if (delay <= 0 || delay >= sampled)
    return TRUE;

  Wide scaled = ((Wide) count * (Wide) sampled * 2 + (Wide) delay) / ((Wide) delay * 2);

  delays->value = sampled;
  counts->value = (gint64) MIN (scaled, G_MAXINT64);
  return scaled <= G_MAXINT64;
}

gboolean
sl_block_rate_parse (const char *text, guint64 *rate, GError **error)
{
  g_autofree char *stripped = g_strstrip (g_strdup (text));
  gint64 ns;

  if ((g_ascii_string_to_signed (stripped, 10, 1, SL_TIME_MAX, &ns, NULL) || sl_parse_duration (stripped, &ns, NULL))
      && ns > 0)
    {
      *rate = (guint64) ns;
      return TRUE;
    }
  return SL_FAIL (error, SL_ERROR_USAGE,
                  _ ("“%s” is not a sampling rate. Write the nanoseconds that SetBlockProfileRate was given, or a time "
                     "such as 10ms."),
                  text);
}
