/* Reads the fields of one callsite's events, or of all, through the public header. It prints how many it read. */
#include <spanlight.h>

typedef struct
{
  const char *key; /* or NULL */
  guint64 n_events;
} Reading;

static void
read_event (const SpanlightEvent *event, gpointer reading)
{
  g_variant_unref (spanlight_event_dup_fields (event));
  ((Reading *) reading)->n_events++;
}

static SpanlightHandler
choose (const SpanlightCallsite *callsite, gpointer *handler_data, gpointer data)
{
  const Reading *reading = data;

  return reading->key == NULL || g_str_equal (reading->key, spanlight_callsite_get_key (callsite)) ? read_event : NULL;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SpanlightTrace) trace = argc >= 2 ? spanlight_trace_open (argv[1], NULL, &error) : NULL;
  Reading reading = { argc > 2 ? argv[2] : NULL, 0 };

  if (trace == NULL || !spanlight_trace_dispatch (trace, choose, &reading, NULL, &error))
    {
      g_printerr ("%s\n", error != NULL ? error->message : "Usage: consumer TRACE [CALLSITE]");
      return 1;
    }
  g_print ("%" G_GUINT64_FORMAT "\n", reading.n_events);
  return 0;
}
