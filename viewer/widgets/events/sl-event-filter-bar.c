#include "widgets/events/sl-event-filter-bar.h"

#include <glib/gi18n-lib.h>

#include "analysis/events/sl-event-counts.h"
#include "base/sl-string-pool.h"
#include "session/sl-object-utils.h"
#include "text/sl-humanize.h"
#include "text/sl-parse-units.h"
#include "widgets/common/sl-widget-utils.h"

/* The most frequent come first, and the rest can be had on the command line. */
#define MOST_CHOICES 2000
#define N_OPCODES 10

enum
{
  PROVIDER,
  CALLSITE,
  LEVEL,
  OPCODE,
  N_CHOOSERS
};

struct _SlEventFilterBar
{
  AdwBin parent_instance;

  GtkDropDown *choosers[N_CHOOSERS]; /* the first item of each stands for all */
  GtkEditable *keywords;
  SlStringPool *keys[CALLSITE + 1]; /* by position */
  int levels[SL_N_LEVELS];          /* likewise */
  gboolean is_changing;
};

G_DEFINE_FINAL_TYPE (SlEventFilterBar, sl_event_filter_bar, ADW_TYPE_BIN)

static guint changed_signal;

static void
append_choice (SlEventFilterBar *self, int chooser, const char *title)
{
  g_autofree char *printable = sl_text_printable (title);

  gtk_string_list_append (GTK_STRING_LIST (gtk_drop_down_get_model (self->choosers[chooser])), printable);
}

static void
offer (SlEventFilterBar *self, int chooser, const char *key, const char *name)
{
  SlStringPool *keys = self->keys[chooser];

  if (key[0] == '\0' || sl_string_pool_count (keys) > MOST_CHOICES || sl_string_pool_find (keys, key) != 0)
    return;

  g_autofree char *title = g_str_has_suffix (key, name) ? g_strdup (key) : g_strdup_printf ("%s · %s", name, key);

  sl_string_pool_add (keys, key);
  append_choice (self, chooser, title);
}

void
sl_event_filter_bar_offer (SlEventFilterBar *self, const GArray *counts)
{
  for (guint i = 0; i < counts->len; i++)
    {
      const SlEventCount *row = &g_array_index (counts, SlEventCount, i);

      offer (self, PROVIDER, row->callsite.provider, "");
      offer (self, CALLSITE, row->is_rest ? "" : row->callsite.key, row->callsite.name);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->choosers[PROVIDER]), sl_string_pool_count (self->keys[PROVIDER]) > 1);
}

/* A search in a drop-down leaves it without a choice for a while. */
static guint
get_choice (SlEventFilterBar *self, int chooser)
{
  guint choice = gtk_drop_down_get_selected (self->choosers[chooser]);

  return choice != GTK_INVALID_LIST_POSITION ? choice : 0;
}

static gboolean
read_keywords (SlEventFilterBar *self, guint64 *mask)
{
  const char *text = gtk_editable_get_text (self->keywords);

  *mask = 0;
  return text[0] == '\0' || sl_parse_mask (text, mask, NULL);
}

SlEventFilter
sl_event_filter_bar_get (SlEventFilterBar *self)
{
  SlEventFilter filter = SL_ALL_EVENTS;

  filter.provider =
      get_choice (self, PROVIDER) > 0 ? sl_string_pool_get (self->keys[PROVIDER], get_choice (self, PROVIDER)) : NULL;
  filter.callsite =
      get_choice (self, CALLSITE) > 0 ? sl_string_pool_get (self->keys[CALLSITE], get_choice (self, CALLSITE)) : NULL;
  filter.level = self->levels[get_choice (self, LEVEL)];
  filter.opcode = get_choice (self, OPCODE) > 0 ? (int) get_choice (self, OPCODE) - 1 : SL_ANY;
  read_keywords (self, &filter.keywords);
  return filter;
}

/* A callsite has one provider, so the later choice of the two replaces the earlier. */
static void
on_changed (SlEventFilterBar *self, GParamSpec *pspec, gpointer source)
{
  if (self->is_changing)
    return;
  self->is_changing = TRUE;
  for (int chooser = PROVIDER; chooser <= CALLSITE; chooser++)
    if (source == self->choosers[chooser] && get_choice (self, chooser) > 0)
      gtk_drop_down_set_selected (self->choosers[CALLSITE - chooser], 0);
  sl_widget_set_class (GTK_WIDGET (self->keywords), "error", !read_keywords (self, &(guint64){ 0 }));
  self->is_changing = FALSE;
  g_signal_emit (self, changed_signal, 0);
}

void
sl_event_filter_bar_clear (SlEventFilterBar *self)
{
  self->is_changing = TRUE;
  for (int chooser = 0; chooser < N_CHOOSERS; chooser++)
    gtk_drop_down_set_selected (self->choosers[chooser], 0);
  gtk_editable_set_text (self->keywords, "");
  self->is_changing = FALSE;
  on_changed (self, NULL, NULL);
}

static void
add_chooser (SlEventFilterBar *self, int chooser, const char *title, const char *all, gboolean is_visible)
{
  GtkExpression *text = gtk_property_expression_new (GTK_TYPE_STRING_OBJECT, NULL, "string");
  GtkWidget *widget = gtk_drop_down_new (G_LIST_MODEL (gtk_string_list_new ((const char *[]){ all, NULL })), text);

  if (chooser <= CALLSITE)
    {
      g_autoptr (GtkListItemFactory) narrow = sl_choice_factory_new (6, 24);
      g_autoptr (GtkListItemFactory) wide = sl_choice_factory_new (44, 70);

      g_object_set (widget, "enable-search", TRUE, "factory", narrow, "list-factory", wide, NULL);
    }
  self->choosers[chooser] = GTK_DROP_DOWN (widget);
  g_object_set (widget, "tooltip-text", title, "visible", is_visible, NULL);
  sl_name_for_readers (widget, title);
  g_signal_connect_object (widget, "notify::selected", G_CALLBACK (on_changed), self, G_CONNECT_SWAPPED);
  gtk_box_append (GTK_BOX (adw_bin_get_child (ADW_BIN (self))), widget);
}

GtkWidget *
sl_event_filter_bar_new (const SlFormat *format)
{
  GtkBox *box = sl_hbox_new (4, "trace-toolbar");
  SlEventFilterBar *self = g_object_new (SL_TYPE_EVENT_FILTER_BAR, "child", box, NULL);

  add_chooser (self, PROVIDER, _ ("Provider"), _ ("All Providers"), TRUE);
  add_chooser (self, CALLSITE, _ ("Callsite"), _ ("All Callsites"), TRUE);
  add_chooser (self, LEVEL, _ ("This level and the more severe"), _ ("All Levels"),
               (format->traits & 1u << SL_TRAIT_LEVEL) != 0);
  add_chooser (self, OPCODE, _ ("Opcode"), _ ("All Opcodes"), (format->traits & 1u << SL_TRAIT_OPCODE) != 0);
  for (guint value = 0; value < N_OPCODES; value++)
    {
      g_autofree char *opcode = sl_trait_describe (SL_TRAIT_OPCODE, value, format->texts.level_titles);

      append_choice (self, OPCODE, opcode);
    }
  self->levels[0] = SL_ANY;
  for (int level = SL_LEVEL_CRITICAL, position = 1; level < SL_N_LEVELS; level++)
    if (format->texts.level_titles[level] != NULL)
      {
        self->levels[position++] = level;
        append_choice (self, LEVEL, _ (format->texts.level_titles[level]));
      }

  self->keywords = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ ("Keywords"), "tooltip-text",
                                 _ ("A mask such as 0x80. Events with any of its bits are listed."), "width-chars", 9,
                                 "max-width-chars", 12, "valign", GTK_ALIGN_CENTER, "visible",
                                 (format->traits & 1u << SL_TRAIT_KEYWORDS) != 0, NULL);
  sl_name_for_readers (self->keywords, _ ("Keywords"));
  g_signal_connect_object (self->keywords, "notify::text", G_CALLBACK (on_changed), self, G_CONNECT_SWAPPED);
  gtk_box_append (box, GTK_WIDGET (self->keywords));
  return GTK_WIDGET (self);
}

static void
sl_event_filter_bar_finalize (GObject *object)
{
  sl_string_pool_free (SL_EVENT_FILTER_BAR (object)->keys[PROVIDER]);
  sl_string_pool_free (SL_EVENT_FILTER_BAR (object)->keys[CALLSITE]);
  G_OBJECT_CLASS (sl_event_filter_bar_parent_class)->finalize (object);
}

static void
sl_event_filter_bar_class_init (SlEventFilterBarClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_event_filter_bar_finalize;
  changed_signal = sl_signal_new (klass, "changed", G_TYPE_NONE);
}

static void
sl_event_filter_bar_init (SlEventFilterBar *self)
{
  self->keys[PROVIDER] = sl_string_pool_new ();
  self->keys[CALLSITE] = sl_string_pool_new ();
}
