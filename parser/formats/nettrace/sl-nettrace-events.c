/* Passes a segment's events to the handlers of their callsites. Several rows of metadata may share a callsite. */

#include "formats/nettrace/sl-nettrace-payload.h"
#include "formats/nettrace/sl-nettrace-reader.h"
#include "formats/nettrace/sl-nettrace-topics.h"

typedef struct
{
  SlEvent event;
  NtReader *reader;
  guint32 thread;
  SlFields *fields; /* these two are to work in */
  GString *text;
} Event;

static NtReader *
reader_of (const SlEvent *event)
{
  return ((const Event *) event)->reader;
}

static void
read_fields (const SlEvent *event, SlFields *fields)
{
  const NtReader *reader = reader_of (event);

  nt_payload_read (reader->header, reader->type, &reader->rows.row, fields);
}

static void
read_labels (const SlEvent *event, SlFields *fields)
{
  NtLabels labels;

  nt_reader_read_labels (reader_of (event), &labels);
  nt_labels_list (&labels, TRUE, fields);
}

static void
read_traits (const SlEvent *event, SlTraits *traits)
{
  const NtType *type = reader_of (event)->type;
  NtLabels labels;

  nt_reader_read_labels (reader_of (event), &labels);
  traits->present = SL_TRAITS_ALL;
  traits->overridden = labels.overridden;
  for (SlTrait trait = 0; trait < SL_N_TRAITS; trait++)
    {
      traits->usual[trait] = type->traits[trait];
      traits->values[trait] = nt_labels_choose (&labels, type->traits, trait);
    }
}

static void
read_stack (const SlEvent *event, GArray *frames)
{
  nt_reader_read_stack (reader_of (event), event->stack, nt_process_of (event->track_id), frames);
}

static char *
describe_track (const SlEvent *event)
{
  return g_strdup (nt_reader_get_thread (reader_of (event), ((const Event *) event)->thread)->title);
}

static const SlFields *
get_fields (const SlEvent *event)
{
  sl_event_read_fields (event, ((const Event *) event)->fields);
  return ((const Event *) event)->fields;
}

static const char *
read_type (const SlEvent *event)
{
  return nt_read_type (get_fields (event));
}

static gboolean
read_counter (const SlEvent *event, SlCounterReading *reading)
{
  return nt_read_counter (get_fields (event), ((const Event *) event)->text, reading);
}

/* The time of a switch is in ticks. */
static gint64
read_weight (const SlEvent *event)
{
  const NtReader *reader = reader_of (event);
  gboolean is_switch = reader->type->callsite.role == SL_EVENT_SWITCH;
  if (reader->type->callsite.topic == SL_TOPIC_ALLOCATION)
    return nt_read_allocated_bytes (get_fields (event));
  if (reader->type->meaning != NT_MEANS_WEIGHT)
    return 1;

  const SlFields *fields = get_fields (event);

  int index = sl_fields_find (fields, "Value");
  const SlField *value = index >= 0 ? &fields->items.at[index] : NULL;

  if (value == NULL || !(value->type == SL_FIELD_UNSIGNED || (value->type == SL_FIELD_SIGNED && value->integer >= 0)))
    return is_switch ? 0 : 1;

  gint64 weight = (gint64) MIN (value->natural, (guint64) SL_TIME_MAX);

  return is_switch ? MIN (nt_scale_ticks (reader->header, weight), SL_TIME_MAX) : weight;
}

static const SlEventClass event_class = { read_fields,    read_labels, read_traits, read_stack,
                                          describe_track, read_weight, read_type,   read_counter };

static guint
hash_callsite (gconstpointer callsite)
{
  return g_str_hash (((const SlEventCallsite *) callsite)->key)
         ^ g_str_hash (((const SlEventCallsite *) callsite)->name);
}

/* A provider without IDs gives 0 to all its events, which then differ only by name. */
static gboolean
callsites_equal (gconstpointer a, gconstpointer b)
{
  const SlEventCallsite *x = a, *y = b;

  return g_str_equal (x->key, y->key) && g_str_equal (x->name, y->name);
}

gboolean
nt_dispatch (const SlDecoderInput *input, SlEventConsumer consumer, gpointer data, GError **error)
{
  g_autoptr (GHashTable) sites = g_hash_table_new (hash_callsite, callsites_equal); /* the first of each, plus 1 */
  g_auto (NtReader) reader = { 0 };
  g_auto (SlFields) fields = { 0 };
  g_autoptr (GString) text = g_string_new (NULL);
  SL_VEC (SlEventHandler) handlers = { 0 };

  for (nt_reader_init (&reader, input); nt_reader_next (&reader);)
    {
      if (G_UNLIKELY (reader.site >= handlers.len))
        {
          const SlEventCallsite *callsite = &reader.type->callsite;
          guint first = GPOINTER_TO_UINT (g_hash_table_lookup (sites, callsite));
          SlEventHandler answer = first != 0 ? handlers.at[first - 1] : consumer (callsite, data);

          sl_vec_extend (&handlers, reader.site + 1);
          g_assert (handlers.at != NULL);
          handlers.at[reader.site] = answer;
          if (first == 0)
            g_hash_table_insert (sites, (gpointer) callsite, GUINT_TO_POINTER (reader.site + 1));
        }

      const SlEventHandler *handler = &handlers.at[reader.site];

      if (handler->call == NULL)
        continue;

      guint32 thread = nt_reader_find_thread (&reader, reader.rows.row.thread);
      Event event = { { &event_class, reader.time, nt_reader_get_place (&reader),
                        nt_reader_get_thread (&reader, thread)->id, nt_reader_get_stack (&reader), NT_TRACK_THREAD,
                        .file = input->file },
                      &reader,
                      thread,
                      &fields,
                      text };

      handler->call (&event.event, handler->data);
    }
  sl_vec_clear (&handlers);
  return nt_reader_check (&reader, error);
}
