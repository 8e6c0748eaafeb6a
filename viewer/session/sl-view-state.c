/* The values, their properties and their history. */

#include "analysis/compare/sl-verdict.h"

#include "session/sl-view-state-private.h"

#define MAX_HISTORY 100

G_DEFINE_FINAL_TYPE (SlViewState, sl_view_state, G_TYPE_OBJECT)

guint sl_view_state_signals[N_SIGNALS];

const char *const sl_page_names[SL_N_PAGES] = { "timeline", "flame", "workloads", "events", "compare", "overview" };

SlPage
sl_page_from_name (const char *name)
{
  SlPage page = 0;

  while (page < SL_N_PAGES && !g_str_equal (sl_page_names[page], name))
    page++;
  return page;
}

/* Properties */

/* A structure is a pointer to it, which a setter copies. */
#define PROPERTY(name, member, type)                                                                                   \
  {                                                                                                                    \
    name, G_STRUCT_OFFSET (SlViewValues, member), G_SIZEOF_MEMBER (SlViewValues, member), type                         \
  }

/* In the order in which they are notified. */
static const struct
{
  const char *name;
  gsize offset, size;
  GType type;
} properties[] = {
  PROPERTY ("selection", selection, G_TYPE_POINTER),
  PROPERTY ("has-event", has_event, G_TYPE_BOOLEAN),
  PROPERTY ("event", event, G_TYPE_POINTER),
  PROPERTY ("search", search, G_TYPE_STRING),
  PROPERTY ("is-comparing", is_comparing, G_TYPE_BOOLEAN),
  PROPERTY ("page", page, G_TYPE_UINT),
  PROPERTY ("view", view, G_TYPE_POINTER),
  PROPERTY ("range", range, G_TYPE_POINTER),
  PROPERTY ("cursor", cursor, G_TYPE_INT64),
  PROPERTY ("hides-idle", hides_idle, G_TYPE_BOOLEAN),
  PROPERTY ("boot-end", boot_end, G_TYPE_INT64),
  PROPERTY ("shows-firmware", shows_firmware, G_TYPE_BOOLEAN),
  PROPERTY ("chosen-row", chosen_row, G_TYPE_UINT),
  PROPERTY ("path-time", path_time, G_TYPE_INT64),
  PROPERTY ("flame", flame, G_TYPE_POINTER),
  PROPERTY ("wake", wake, G_TYPE_POINTER),
  PROPERTY ("rows", rows, G_TYPE_POINTER),
  PROPERTY ("row", row, G_TYPE_STRING),
  PROPERTY ("brush", brush, G_TYPE_POINTER),
  PROPERTY ("colouring", colouring, G_TYPE_UINT),
  PROPERTY ("order", order, G_TYPE_UINT),
  PROPERTY ("is-side-a", is_side_a, G_TYPE_BOOLEAN),
  PROPERTY ("only-matches", only_matches, G_TYPE_BOOLEAN),
  PROPERTY ("comparing", comparing, G_TYPE_POINTER),
  PROPERTY ("listed", listed, G_TYPE_POINTER),
};

static GParamSpec *specs[G_N_ELEMENTS (properties)];

void
sl_view_state_commit (SlViewState *self)
{
  SlViewValues *values = &self->values, old = self->notified;
  const char **texts[] = { &values->search,      &values->row,          &values->flame.value, &values->flame.split,
                           &values->flame.track, &values->flame.hidden, &values->flame.focus, &values->flame.function };
  guint changed = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    *texts[i] = g_intern_string (*texts[i]);
  values->hides_idle &= !sl_range_is_empty (values->range);
  for (gsize i = 0; i < G_N_ELEMENTS (properties); i++)
    if (memcmp (G_STRUCT_MEMBER_P (values, properties[i].offset), G_STRUCT_MEMBER_P (&old, properties[i].offset),
                properties[i].size)
        != 0)
      changed |= 1u << i;
  self->notified = *values;
  self->is_untouched &= self->is_following || changed == 0;

  sl_view_state_update_idle (self, FALSE);
  if (values->only_matches != old.only_matches)
    sl_view_state_hide_rows (self);
  for (gsize i = 0; i < G_N_ELEMENTS (properties); i++)
    if (changed & 1u << i)
      g_object_notify_by_pspec (G_OBJECT (self), specs[i]);
}

const SlViewValues *
sl_view_state_peek (SlViewState *self)
{
  return &self->values;
}

void
sl_view_state_set (SlViewState *self, const SlViewValues *values)
{
  gboolean has_other_view = !sl_range_equal (values->view, self->values.view);

  self->values = *values;
  if (has_other_view)
    sl_view_state_set_view (self, values->view);
  else
    sl_view_state_commit (self);
}

void
sl_view_state_watch (SlViewState *self, const char *names, GCallback callback, gpointer object, GConnectFlags flags)
{
  g_auto (GStrv) each = g_strsplit (names, " ", -1);

  for (char **name = each; *name != NULL; name++)
    {
      g_autofree char *signal = g_strconcat ("notify::", *name, NULL);

      g_return_if_fail (g_object_class_find_property (G_OBJECT_GET_CLASS (self), *name) != NULL);
      g_signal_connect_object (self, signal, callback, object, G_CONNECT_SWAPPED | flags);
    }
}

static void
sl_view_state_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  gpointer member = G_STRUCT_MEMBER_P (&SL_VIEW_STATE (object)->values, properties[id - 1].offset);

  switch (spec->value_type)
    {
    case G_TYPE_BOOLEAN:
      g_value_set_boolean (value, *(gboolean *) member);
      break;
    case G_TYPE_UINT:
      g_value_set_uint (value, *(guint *) member);
      break;
    case G_TYPE_INT64:
      g_value_set_int64 (value, *(gint64 *) member);
      break;
    case G_TYPE_STRING:
      g_value_set_interned_string (value, *(const char **) member);
      break;
    default:
      g_value_set_pointer (value, member);
    }
}

static void
sl_view_state_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  SlViewValues values = SL_VIEW_STATE (object)->values;
  gpointer member = G_STRUCT_MEMBER_P (&values, properties[id - 1].offset);

  switch (spec->value_type)
    {
    case G_TYPE_BOOLEAN:
      *(gboolean *) member = g_value_get_boolean (value);
      break;
    case G_TYPE_UINT:
      *(guint *) member = g_value_get_uint (value);
      break;
    case G_TYPE_INT64:
      *(gint64 *) member = g_value_get_int64 (value);
      break;
    case G_TYPE_STRING:
      *(const char **) member = g_value_get_string (value);
      break;
    default:
      memcpy (member, g_value_get_pointer (value), properties[id - 1].size);
    }
  sl_view_state_set (SL_VIEW_STATE (object), &values);
}

static GParamSpec *
spec_new (const char *name, GType type)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS;

  switch (type)
    {
    case G_TYPE_BOOLEAN:
      return g_param_spec_boolean (name, NULL, NULL, FALSE, flags);
    case G_TYPE_UINT:
      return g_param_spec_uint (name, NULL, NULL, 0, G_MAXUINT, 0, flags);
    case G_TYPE_INT64:
      return g_param_spec_int64 (name, NULL, NULL, G_MININT64, G_MAXINT64, 0, flags);
    case G_TYPE_STRING:
      return g_param_spec_string (name, NULL, NULL, NULL, flags);
    default:
      return g_param_spec_pointer (name, NULL, NULL, flags);
    }
}

/* Pages and their questions */

gboolean
sl_view_state_has_page (SlViewState *self, SlPage page)
{
  SlStore *store = sl_document_get_store (self->document);
  gboolean is_profile = sl_store_get_profile (store) != NULL;

  switch (page)
    {
    case SL_PAGE_TIMELINE:
      return !is_profile;
    case SL_PAGE_WORKLOADS:
      return !is_profile || sl_store_get_format (store)->texts.label_hint != NULL;
    case SL_PAGE_EVENTS:
      return !sl_document_peek (self->document)->status.lacks_events;
    case SL_PAGE_COMPARE:
      return self->values.is_comparing;
    default:
      return page < SL_N_PAGES;
    }
}

void
sl_view_state_set_page (SlViewState *self, SlPage page)
{
  self->values.page = page;
  sl_view_state_commit (self);
}

void
sl_view_state_open_on (SlViewState *self, SlPage page)
{
  self->is_untouched = FALSE;
  if (sl_document_peek (self->document)->lod_tree == NULL || sl_view_state_has_page (self, page))
    sl_view_state_set_page (self, page);
}

void
sl_view_state_set_range (SlViewState *self, SlRange range)
{
  self->values.range = range;
  sl_view_state_commit (self);
}

void
sl_view_state_set_flame (SlViewState *self, SlFlameChoice flame)
{
  self->values.flame = flame;
  sl_view_state_commit (self);
}

void
sl_view_state_show_flame (SlViewState *self, SlFlameChoice flame)
{
  sl_view_state_remember (self);
  self->values.page = SL_PAGE_FLAME;
  sl_view_state_set_flame (self, flame);
}

void
sl_view_state_set_search (SlViewState *self, const char *text)
{
  self->values.search = text[strspn (text, " ")] != '\0' ? text : NULL;
  sl_view_state_commit (self);
}

SlRowChoice
sl_view_state_get_rows (SlViewState *self)
{
  if (self->values.rows.subject != NULL)
    return self->values.rows;
  /* In a boot, idle threads' sleeps would top any other ranking. */
  if (sl_document_peek (self->document)->boot != NULL)
    return (SlRowChoice){ sl_subject_find ("boot"), { SL_BY_NAME } };
  if (sl_document_lacks_regions (self->document)
      && (sl_store_get_format (sl_document_get_store (self->document))->kinds & SL_KIND_BIT (SL_KIND_LIFETIME)))
    return (SlRowChoice){ sl_subject_find ("goroutine"), { SL_BY_NAME } };
  return (SlRowChoice){ sl_subject_find ("region"), { SL_BY_WORKLOAD } };
}

void
sl_view_state_set_rows (SlViewState *self, SlRowChoice rows)
{
  self->values.rows = rows;
  sl_view_state_set_row (self, NULL, SL_NO_BRUSH);
}

void
sl_view_state_set_row (SlViewState *self, const char *key, SlBrush brush)
{
  self->values.row = key;
  self->values.brush = brush;
  sl_view_state_commit (self);
}

void
sl_view_state_clear_brush (SlViewState *self)
{
  sl_view_state_set_row (self, self->values.row, SL_NO_BRUSH);
}

SlBrush
sl_view_state_get_brush (SlViewState *self, const char *key)
{
  return g_strcmp0 (key, self->values.row) == 0 ? self->values.brush : SL_NO_BRUSH;
}

/* History */

void
sl_view_state_remember (SlViewState *self)
{
  if (self->history[0].len == MAX_HISTORY)
    memmove (self->history[0].at, self->history[0].at + 1, --self->history[0].len * sizeof (SlViewValues));
  *sl_vec_push (&self->history[0]) = self->values;
  self->history[1].len = 0;
}

gboolean
sl_view_state_can_travel (SlViewState *self, int direction)
{
  return self->history[direction > 0].len > 0;
}

void
sl_view_state_travel (SlViewState *self, int direction)
{
  g_return_if_fail (sl_view_state_can_travel (self, direction));

  const SlViewValues *then = &self->history[direction > 0].at[--self->history[direction > 0].len];

  *sl_vec_push (&self->history[direction < 0]) = self->values;
  memcpy (&self->values, then, G_STRUCT_OFFSET (SlViewValues, colouring));
  sl_view_state_set_view (self, self->values.view);
  g_signal_emit (self, sl_view_state_signals[LAYOUT_CHANGED], 0);
}

/* The object */

gboolean
sl_view_state_is_untouched (SlViewState *self)
{
  return self->is_untouched && self->destination == NULL;
}

void
sl_view_state_say (SlViewState *self, const char *message)
{
  g_signal_emit (self, sl_view_state_signals[MESSAGE], 0, message);
}

/* Only a runtime's trace has enough to say of what is wrong. */
static SlPage
choose_first_page (SlViewState *self)
{
  if (!sl_view_state_has_page (self, SL_PAGE_TIMELINE))
    return SL_PAGE_FLAME;
  return sl_store_get_format (sl_document_get_store (self->document))->kinds & SL_KIND_BIT (SL_KIND_GC)
             ? SL_PAGE_OVERVIEW
             : SL_PAGE_TIMELINE;
}

static void
on_document_changed (SlViewState *self)
{
  if (sl_document_peek (self->document)->lod_tree == NULL)
    return;

  self->is_following = TRUE;
  if (!sl_view_state_has_page (self, self->values.page))
    self->values.page = choose_first_page (self);
  sl_view_state_follow_rows (self);
  sl_view_state_follow_time (self);
  sl_view_state_commit (self);
  self->is_following = FALSE;
  sl_view_state_try_destination (self);
}

SlViewState *
sl_view_state_new (SlDocument *document, const SlViewValues *values)
{
  SlViewState *self = g_object_new (SL_TYPE_VIEW_STATE, NULL);

  self->document = sl_hold (self, document);
  self->has_view = self->is_moved = values != NULL;
  self->is_untouched = values == NULL;
  if (values != NULL)
    self->values = *values;
  /* An event's key only holds for one reading of a file, and a comparison is opened anew. */
  self->values.has_event = self->values.is_comparing = FALSE;
  self->values.page = self->values.page != SL_PAGE_COMPARE ? self->values.page : SL_PAGE_TIMELINE;
  self->notified = self->values;
  on_document_changed (self);
  g_signal_connect_object (document, "changed", G_CALLBACK (on_document_changed), self, G_CONNECT_SWAPPED);
  return self;
}

static void
sl_view_state_finalize (GObject *object)
{
  SlViewState *self = SL_VIEW_STATE (object);

  sl_job_cancel (&self->finding_idle);
  g_clear_pointer (&self->idle, g_array_unref);
  g_clear_pointer (&self->matches, sl_search_unref);
  g_clear_pointer (&self->layout, sl_layout_free);
  g_free (self->destination);
  sl_vec_clear (&self->history[0]);
  sl_vec_clear (&self->history[1]);
  G_OBJECT_CLASS (sl_view_state_parent_class)->finalize (object);
}

static void
sl_view_state_class_init (SlViewStateClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->finalize = sl_view_state_finalize;
  object_class->get_property = sl_view_state_get_property;
  object_class->set_property = sl_view_state_set_property;
  for (guint i = 0; i < G_N_ELEMENTS (properties); i++)
    g_object_class_install_property (object_class, i + 1, specs[i] = spec_new (properties[i].name, properties[i].type));
  sl_view_state_signals[LAYOUT_CHANGED] = sl_signal_new (klass, "layout-changed", G_TYPE_NONE);
  sl_view_state_signals[REVEAL] = sl_signal_new (klass, "reveal", G_TYPE_UINT);
  sl_view_state_signals[WENT_TO] = sl_signal_new (klass, "went-to", G_TYPE_NONE);
  sl_view_state_signals[MESSAGE] = sl_signal_new (klass, "message", G_TYPE_STRING);
}

static void
sl_view_state_init (SlViewState *self)
{
  self->idle_time = SL_RANGE_EMPTY;
  self->values = (SlViewValues){ .page = SL_N_PAGES,
                                 .view = { 0, SL_LEAST_VIEW },
                                 .range = SL_RANGE_EMPTY,
                                 .selection = SL_NO_SPAN,
                                 .cursor = SL_NO_CURSOR,
                                 .path_time = SL_NO_CURSOR,
                                 .listed = SL_RANGE_EMPTY,
                                 .top_group = SL_NONE,
                                 .top_row = SL_NONE,
                                 .chosen_row = SL_NONE,
                                 .wake.waker = SL_NONE,
                                 .brush = SL_NO_BRUSH,
                                 .comparing.threshold = SL_DEFAULT_THRESHOLD };
}
