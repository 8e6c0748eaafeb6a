#include "formats/nettrace/sl-nettrace-topics.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/sl-range.h"

#define RUNTIME "Microsoft-Windows-DotNETRuntime"
#define METRICS "System.Diagnostics.Metrics"

/* Two of the reasons for which the pool changes its size, from the runtime's HillClimbing.StateOrTransition. */
enum
{
  STARVATION = 6,
  COOPERATIVE_BLOCKING = 8
};

SlEventTopic
nt_find_topic (const char *provider, const char *name)
{
  static const struct
  {
    const char *provider; /* or NULL for any */
    const char *name;
    SlEventTopic topic;
  } topics[] = {
    { RUNTIME, "GC/AllocationTick", SL_TOPIC_ALLOCATION },
    { RUNTIME, "Exception/Start", SL_TOPIC_EXCEPTION },
    { RUNTIME, "ThreadPoolWorkerThreadAdjustment/Adjustment", SL_TOPIC_READING },
    { METRICS, "CounterRateValuePublished", SL_TOPIC_READING },
    { METRICS, "UpDownCounterRateValuePublished", SL_TOPIC_READING },
    { METRICS, "GaugeValuePublished", SL_TOPIC_READING },
    { METRICS, "HistogramValuePublished", SL_TOPIC_READING },
    { NULL, "EventCounters", SL_TOPIC_READING },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (topics); i++)
    if (g_str_equal (topics[i].name, name)
        && (topics[i].provider == NULL || g_str_equal (topics[i].provider, provider)))
      return topics[i].topic;
  return SL_TOPIC_NONE;
}

/* At any depth, since a counter's fields lie inside an object. */
static const SlField *
find (const SlFields *fields, const char *name)
{
  SL_VEC_FOREACH (field, &fields->items)
    if (field->type != SL_FIELD_END && g_str_equal (sl_fields_get_text (fields, field->name), name))
      return field;
  return NULL;
}

static const char *
get_text (const SlFields *fields, const char *name)
{
  const SlField *field = find (fields, name);

  return field != NULL && field->type == SL_FIELD_TEXT ? sl_fields_get_text (fields, field->text) : "";
}

/* Metrics writes its numbers as texts. One that is absent is NaN. */
static double
get_number (const SlFields *fields, const char *name)
{
  const SlField *field = find (fields, name);
  const char *text = get_text (fields, name);

  if (text[0] != '\0')
    return g_ascii_strtod (text, NULL);
  return field == NULL                      ? NAN
         : field->type == SL_FIELD_REAL     ? field->real
         : field->type == SL_FIELD_SIGNED   ? (double) field->integer
         : field->type == SL_FIELD_UNSIGNED ? (double) field->natural
                                            : NAN;
}

gint64
nt_read_allocated_bytes (const SlFields *fields)
{
  double bytes =
      get_number (fields, find (fields, "AllocationAmount64") != NULL ? "AllocationAmount64" : "AllocationAmount");

  return bytes > 0 ? (gint64) MIN (bytes, (double) SL_TIME_MAX) : 0;
}

const char *
nt_read_type (const SlFields *fields)
{
  return get_text (fields, find (fields, "TypeName") != NULL ? "TypeName" : "ExceptionType");
}

static SlCounterReading
read_pool (const SlFields *fields)
{
  double reason = get_number (fields, "Reason");

  return (SlCounterReading){ reason == STARVATION || reason == COOPERATIVE_BLOCKING ? SL_READING_POOL_GROWTH
                                                                                    : SL_READING_POOL_SIZE,
                             _ ("Thread pool"), _ ("threads"), get_number (fields, "NewWorkerThreadCount") };
}

static SlCounterReading
read_event_counter (const SlFields *fields, GString *unit)
{
  const char *name = get_text (fields, get_text (fields, "DisplayName")[0] != '\0' ? "DisplayName" : "Name");

  g_string_assign (unit, get_text (fields, "DisplayUnits"));
  if (find (fields, "Increment") == NULL)
    return (SlCounterReading){ SL_READING_LEVEL, name, unit->str,
                               get_number (fields, "Count") != 0 ? get_number (fields, "Mean") : NAN };
  return (SlCounterReading){ SL_READING_LEVEL, name, g_string_append (unit, "/s")->str,
                             get_number (fields, "Increment") / get_number (fields, "IntervalSec") };
}

/* A counter's event does not say for how long its increase was gathered, so its total is taken where it has one. A
 * histogram gives its mean. */
static SlCounterReading
read_metric (const SlFields *fields, GString *name)
{
  const char *tags = get_text (fields, "tags");
  gboolean is_histogram = find (fields, "quantiles") != NULL, has_total = find (fields, "value") != NULL;
  const char *remark = is_histogram                                  ? _ (", mean")
                       : !has_total && find (fields, "rate") != NULL ? _ (", in each interval")
                                                                     : "";

  g_string_printf (name, tags[0] != '\0' ? "%s %s%s (%s)" : "%s %s%s%s", get_text (fields, "meterName"),
                   get_text (fields, "instrumentName"), remark, tags);
  return (SlCounterReading){ SL_READING_LEVEL, name->str, get_text (fields, "unit"),
                             is_histogram ? get_number (fields, "sum") / get_number (fields, "count")
                                          : get_number (fields, has_total           ? "value"
                                                                : remark[0] != '\0' ? "rate"
                                                                                    : "lastValue") };
}

gboolean
nt_read_counter (const SlFields *fields, GString *scratch, SlCounterReading *reading)
{
  *reading = find (fields, "NewWorkerThreadCount") != NULL ? read_pool (fields)
             : find (fields, "instrumentName") != NULL     ? read_metric (fields, scratch)
                                                           : read_event_counter (fields, scratch);
  return isfinite (reading->value) && reading->name[0] != '\0';
}
