#include "widgets/timeline/sl-longest-list.h"

#include <glib/gi18n-lib.h>

#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"

static const struct
{
  const char *title;
  const char *absence;
} tabs[SL_N_HIGHLIGHT_TYPES] = {
  [SL_HIGHLIGHT_REGION] = { N_ ("_Spans"), N_ ("No spans") },
  [SL_HIGHLIGHT_PAUSE] = { N_ ("_Pauses"), N_ ("No pauses of the collector") },
  [SL_HIGHLIGHT_GAP] = { N_ ("_Gaps"), N_ ("No time without events") },
};

struct _SlLongestList
{
  GtkPopover parent_instance;

  SlSession *session;
  SlHighlights *shown;
  GtkStack *stack;
  GtkListBox *lists[SL_N_HIGHLIGHT_TYPES];
  GtkWidget *progress;
};

G_DEFINE_FINAL_TYPE (SlLongestList, sl_longest_list, GTK_TYPE_POPOVER)

static const char *
explain_gap (const SlDocumentState *known, const SlListedSpan *gap)
{
  for (guint i = 0; i < known->losses->len; i++)
    {
      SlRange loss = g_array_index (known->losses, SlRange, i);

      if (loss.from < gap->place.end && loss.to > gap->place.start)
        return _ ("Events were lost here");
    }
  return gap->flags != 0 ? _ ("At a flush: segments may be missing") : _ ("No event on any track");
}

static GtkWidget *
row_new (const SlDocumentState *known, const SlListedSpan *highlight)
{
  g_autofree char *name = highlight->callsite == NULL
                              ? g_strdup (explain_gap (known, highlight))
                              : g_strdup_printf (highlight->flags != 0 ? _ ("%s (incomplete: at least so long)") : "%s",
                                                 sl_key_or_none (highlight->callsite->name));
  return sl_listed_span_new (highlight->place.start, highlight->place.end, name);
}

static gboolean
is_the_same (const SlHighlights *a, const SlHighlights *b, SlHighlightType type)
{
  gboolean is_same = a != NULL && a->lists[type]->longest.len == b->lists[type]->longest.len;

  for (guint i = 0; is_same && i < b->lists[type]->longest.len; i++)
    is_same = sl_span_ref_equal (&a->lists[type]->longest.at[i].place, &b->lists[type]->longest.at[i].place);
  return is_same;
}

/* A list is only made anew if it has changed, so that the focus stays while the trace is read. */
static void
update (SlLongestList *self)
{
  const SlDocumentState *known = sl_session_peek (self->session);
  g_autoptr (SlHighlights) old = self->shown;
  g_autofree char *progress = known->fraction >= 0
                                  ? g_strdup_printf (_ ("So far: %d%% read"), (int) MIN (known->fraction * 100, 99))
                                  : g_strdup (_ ("So far"));

  self->shown = sl_highlights_ref (known->highlights);
  gtk_label_set_text (GTK_LABEL (self->progress), progress);
  gtk_widget_set_visible (self->progress, known->state != SL_READ_ALL);
  for (SlHighlightType type = 0; type < SL_N_HIGHLIGHT_TYPES; type++)
    {
      if (self->lists[type] == NULL || (is_the_same (old, self->shown, type) && known->state == SL_READING))
        continue;
      sl_list_box_empty (self->lists[type]);
      for (guint i = 0; i < self->shown->lists[type]->longest.len; i++)
        gtk_list_box_append (self->lists[type], row_new (known, &self->shown->lists[type]->longest.at[i]));
    }
}

/* A gap is no span, so it becomes the range. */
static void
on_activated (SlLongestList *self, GtkListBoxRow *row, GtkListBox *list)
{
  SlHighlightType type = 0;

  while (self->lists[type] != list)
    type++;

  SlSpanRef place = self->shown->lists[type]->longest.at[gtk_list_box_row_get_index (row)].place;

  gtk_popover_popdown (GTK_POPOVER (self));
  if (place.row != SL_NONE)
    sl_selection_show (self->session->selection, &place);
  else
    sl_selection_show_range (self->session->selection, (SlRange){ place.start, place.end });
}

static void
focus_first (SlLongestList *self)
{
  for (SlHighlightType type = 0; type < SL_N_HIGHLIGHT_TYPES; type++)
    if (self->lists[type] != NULL
        && gtk_widget_is_ancestor (GTK_WIDGET (self->lists[type]), gtk_stack_get_visible_child (self->stack))
        && self->shown->lists[type]->longest.len > 0)
      gtk_widget_grab_focus (GTK_WIDGET (gtk_list_box_get_row_at_index (self->lists[type], 0)));
}

static void
add_tab (SlLongestList *self, SlHighlightType type)
{
  GtkWidget *absence = g_object_new (GTK_TYPE_LABEL, "label", _ (tabs[type].absence), "height-request", 80,
                                     "css-classes", (const char *[]){ "secondary", NULL }, NULL);

  self->lists[type] = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  gtk_list_box_set_placeholder (self->lists[type], absence);
  g_signal_connect_object (self->lists[type], "row-activated", G_CALLBACK (on_activated), self, G_CONNECT_SWAPPED);

  GtkWidget *scroller = sl_scroller_new (GTK_WIDGET (self->lists[type]), 294);

  gtk_stack_page_set_use_underline (gtk_stack_add_titled (self->stack, scroller, NULL, _ (tabs[type].title)), TRUE);
}

GtkWidget *
sl_longest_list_new (SlSession *session)
{
  SlLongestList *self = g_object_new (SL_TYPE_LONGEST_LIST, NULL);
  GtkBox *box = sl_vbox_new (6, "longest");
  gboolean has_gaps = sl_store_get_format (sl_session_get_store (session))->tells_gaps;

  self->session = sl_hold (self, session);
  self->stack = GTK_STACK (gtk_stack_new ());
  self->progress = sl_label_new ("", "partial numeric");
  for (SlHighlightType type = 0; type < SL_N_HIGHLIGHT_TYPES; type++)
    if (type != SL_HIGHLIGHT_GAP || has_gaps)
      add_tab (self, type);
  sl_box_add (box, g_object_new (GTK_TYPE_STACK_SWITCHER, "stack", self->stack, NULL), self->stack, self->progress,
              NULL);
  g_object_set (self, "child", box, "halign", GTK_ALIGN_START, "has-arrow", FALSE, NULL);
  g_signal_connect_object (session->document, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_after (self, "show", G_CALLBACK (focus_first), NULL);
  update (self);
  return GTK_WIDGET (self);
}

static void
sl_longest_list_dispose (GObject *object)
{
  g_clear_pointer (&SL_LONGEST_LIST (object)->shown, sl_highlights_unref);
  G_OBJECT_CLASS (sl_longest_list_parent_class)->dispose (object);
}

static void
sl_longest_list_class_init (SlLongestListClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_longest_list_dispose;
}

static void
sl_longest_list_init (SlLongestList *self)
{
}
