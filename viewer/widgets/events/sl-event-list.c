#include "widgets/events/sl-event-list.h"

#include "session/sl-job.h"
#include "session/sl-object-utils.h"

#define PAGE_LENGTH 200
#define MOST_EVENTS (4 * PAGE_LENGTH)

struct _SlEventList
{
  GObject parent_instance;

  SlStore *store;
  SlEventFilter *filter;
  GListStore *items;
  gboolean has_end[2]; /* backward, forward */
  char *error;
  SlJob reading;
};

G_DEFINE_FINAL_TYPE (SlEventList, sl_event_list, G_TYPE_OBJECT)

enum
{
  JUMPED,
  CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

typedef struct
{
  SlStore *store;
  SlEventFilter *filter;
  SlEventKey from;
  int direction; /* 0 for both */
  GPtrArray *pages[2];
} Reading;

static void
reading_free (gpointer data)
{
  Reading *reading = data;

  g_clear_pointer (&reading->pages[0], g_ptr_array_unref);
  g_clear_pointer (&reading->pages[1], g_ptr_array_unref);
  sl_store_unref (reading->store);
  sl_event_filter_free (reading->filter);
  g_free (reading);
}

static gboolean
run_reading (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Reading *reading = data;
  SlEventKey from = reading->from;

  if (reading->direction <= 0
      && (reading->pages[0] =
              sl_event_page_load (reading->store, reading->filter, from, -PAGE_LENGTH, cancellable, error))
             == NULL)
    return FALSE;
  if (reading->direction < 0)
    return TRUE;

  /* A jump includes an event that is at its very place. */
  if (reading->direction == 0)
    from = from.place > 0     ? (SlEventKey){ from.time, from.segment, from.place - 1 }
           : from.segment > 0 ? (SlEventKey){ from.time, from.segment - 1, G_MAXUINT64 }
                              : sl_event_key_before (from.time);
  return (reading->pages[1] =
              sl_event_page_load (reading->store, reading->filter, from, PAGE_LENGTH, cancellable, error))
         != NULL;
}

static void
add_items (GPtrArray *items, const GPtrArray *records)
{
  for (guint i = 0; records != NULL && i < records->len; i++)
    {
      GObject *item = g_object_new (G_TYPE_OBJECT, NULL);

      g_object_set_data_full (item, "record", sl_event_record_ref (records->pdata[i]),
                              (GDestroyNotify) sl_event_record_unref);
      g_ptr_array_add (items, item);
    }
}

static void
on_read (gpointer owner, gpointer data, const GError *error)
{
  SlEventList *self = owner;
  const Reading *reading = data;
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_object_unref);
  guint n_old = g_list_model_get_n_items (G_LIST_MODEL (self->items));

  self->error = error != NULL ? g_strdup (error->message) : NULL;
  for (int side = 0; side < 2 && error == NULL; side++)
    {
      add_items (items, reading->pages[side]);
      self->has_end[side] =
          reading->pages[side] != NULL ? reading->pages[side]->len < PAGE_LENGTH : self->has_end[side];
    }
  g_list_store_splice (self->items, reading->direction > 0 ? n_old : 0, reading->direction == 0 ? n_old : 0,
                       items->pdata, items->len);
  if (reading->direction != 0 && n_old + items->len > MOST_EVENTS)
    {
      self->has_end[reading->direction < 0] = FALSE;
      g_list_store_splice (self->items, reading->direction > 0 ? 0 : MOST_EVENTS, n_old + items->len - MOST_EVENTS,
                           NULL, 0);
    }
  if (reading->direction == 0 && error == NULL && reading->pages[0] != NULL)
    g_signal_emit (self, signals[JUMPED], 0, reading->pages[0]->len);
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
start_reading (SlEventList *self, SlEventKey from, int direction)
{
  Reading reading = { sl_store_ref (self->store), sl_event_filter_copy (self->filter), from, direction, { NULL } };

  g_clear_pointer (&self->error, g_free);
  sl_job_start (&self->reading, run_reading, on_read, self, g_memdup2 (&reading, sizeof reading), reading_free);
  g_signal_emit (self, signals[CHANGED], 0);
}

void
sl_event_list_jump (SlEventList *self, const SlEventFilter *filter, SlEventKey place)
{
  /* Events that another filter chose must not pass for this one's while a long search runs. */
  if (self->filter != NULL && !sl_event_filter_equal (filter, self->filter))
    g_list_store_remove_all (self->items);
  sl_event_filter_free (self->filter);
  self->filter = sl_event_filter_copy (filter);
  start_reading (self, place, 0);
}

void
sl_event_list_approach (SlEventList *self, guint first, guint last)
{
  guint n_items = g_list_model_get_n_items (G_LIST_MODEL (self->items));

  if (n_items == 0 || self->error != NULL || sl_event_list_is_busy (self))
    return;
  if (!self->has_end[1] && last + PAGE_LENGTH / 2 > n_items)
    start_reading (self, sl_event_list_peek (self, n_items - 1)->key, 1);
  else if (!self->has_end[0] && first < PAGE_LENGTH / 2)
    start_reading (self, sl_event_list_peek (self, 0)->key, -1);
}

void
sl_event_list_reopen (SlEventList *self)
{
  self->has_end[1] = FALSE;
  if (self->filter != NULL && self->error == NULL && !sl_event_list_is_busy (self)
      && sl_event_list_peek (self, 0) == NULL)
    start_reading (self, sl_event_key_before (self->filter->time.from), 0);
}

GListModel *
sl_event_list_get_model (SlEventList *self)
{
  return G_LIST_MODEL (self->items);
}

const SlEventRecord *
sl_event_list_peek (SlEventList *self, guint position)
{
  g_autoptr (GObject) item = g_list_model_get_item (G_LIST_MODEL (self->items), position);

  return item != NULL ? g_object_get_data (item, "record") : NULL;
}

gboolean
sl_event_list_is_busy (SlEventList *self)
{
  return sl_job_is_running (&self->reading);
}

gboolean
sl_event_list_has_end (SlEventList *self, int direction)
{
  return self->has_end[direction > 0];
}

const char *
sl_event_list_get_error (SlEventList *self)
{
  return self->error;
}

SlEventList *
sl_event_list_new (SlStore *store)
{
  SlEventList *self = g_object_new (SL_TYPE_EVENT_LIST, NULL);

  self->store = sl_store_ref (store);
  return self;
}

static void
sl_event_list_finalize (GObject *object)
{
  SlEventList *self = SL_EVENT_LIST (object);

  sl_job_cancel (&self->reading);
  g_object_unref (self->items);
  sl_store_unref (self->store);
  sl_event_filter_free (self->filter);
  g_free (self->error);
  G_OBJECT_CLASS (sl_event_list_parent_class)->finalize (object);
}

static void
sl_event_list_class_init (SlEventListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_event_list_finalize;
  signals[JUMPED] = sl_signal_new (klass, "jumped", G_TYPE_UINT);
  signals[CHANGED] = sl_signal_new (klass, "changed", G_TYPE_NONE);
}

static void
sl_event_list_init (SlEventList *self)
{
  self->items = g_list_store_new (G_TYPE_OBJECT);
}
