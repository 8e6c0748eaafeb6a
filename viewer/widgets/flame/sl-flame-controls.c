#include "widgets/flame/sl-flame-controls.h"

#include "analysis/query/sl-pattern.h"
#include "analysis/stacks/sl-stack-notes.h"
#include "analysis/stacks/sl-stack-query.h"
#include "widgets/common/sl-widget-utils.h"

#include <glib/gi18n-lib.h>

#define MOST_LABELS 100

typedef struct
{
  GtkWidget *box;
  GtkDropDown *list;
  GPtrArray *ids; /* interned, or NULL for none */
} Choice;

enum
{
  VALUE,
  TRACK,
  SPLIT,
  N_CHOICES
};

struct _SlFlameControls
{
  GtkBox parent_instance;

  SlSession *session;

  gboolean has_graph;
  gboolean is_updating;
  Choice choices[N_CHOICES];
  GHashTable *threads; /* the interned names of the tracks that are always offered */
  GtkToggleButton *modes[SL_FLAME_CALLERS + 1];
  GtkMenuButton *frames_button;
  GtkCheckButton *folding, *idle_hiding;
  GtkEditable *hiding;
  GtkWidget *hint;
};

G_DEFINE_FINAL_TYPE (SlFlameControls, sl_flame_controls, GTK_TYPE_BOX)

/* From the view state */

static void
offer (Choice *choice, const char *id, const char *title)
{
  g_autofree char *printable = sl_text_printable (title);

  if (g_ptr_array_find (choice->ids, g_intern_string (id), NULL) || choice->ids->len > MOST_LABELS)
    return;
  g_ptr_array_add (choice->ids, (gpointer) g_intern_string (id));
  gtk_string_list_append (GTK_STRING_LIST (gtk_drop_down_get_model (choice->list)), printable);
}

static void
offer_label (SlFlameControls *self, const char *key)
{
  g_autofree char *id = g_strconcat ("label:", key, NULL), *title = g_strdup_printf (_ ("Label “%s”"), key);

  if (key[0] != '\0' && !g_str_equal (key, SL_FILE_LABEL))
    offer (&self->choices[SPLIT], id, title);
}

static void
show_choice (Choice *choice, const char *id, gboolean is_visible)
{
  guint position = 0;

  g_ptr_array_find (choice->ids, id, &position);
  gtk_drop_down_set_selected (choice->list, position);
  gtk_widget_set_visible (choice->box, is_visible);
}

/* The threads that have a row to themselves. */
static void
offer_threads (SlFlameControls *self)
{
  const SlLayout *layout = sl_view_state_get_layout (self->session->view);
  Choice *choice = &self->choices[TRACK];
  const SlRow *row;

  for (guint32 number = SL_MINIMAP_ROW + 1;
       layout != NULL && choice->ids->len < MOST_LABELS && (row = sl_layout_get_row (layout, number)) != NULL; number++)
    {
      const SlRowLoad *load = sl_layout_get_load (layout, number);
      const SlTrackType *type = sl_layout_get_type (layout, number);

      if (row->n_tracks != 1 || row->title != NULL
          || !(load->n_sampled_lanes > 0 || (load->n_lanes > 0 && type->work == SL_WORK_OF_THREAD)))
        continue;

      g_autofree char *name = sl_layout_describe_row (layout, number);

      offer (choice, name, name);
      g_hash_table_add (self->threads, (gpointer) g_intern_string (name));
    }
}

/* A trace may have too many tracks and labels to list, so those of each selected span or event join the lists. */
static void
offer_selection (SlFlameControls *self)
{
  const SlDetails *details = sl_selection_get_details (self->session->selection);
  const SlEventRecord *event = sl_selection_get_event (self->session->selection);
  const SlFlameChoice *flame = &sl_view_state_peek (self->session->view)->flame;
  const char *tracks[] = { flame->track, event != NULL ? event->track : details != NULL ? details->track : NULL };
  Choice *choice = &self->choices[TRACK];

  for (guint i = choice->ids->len - 1; i > 0; i--)
    if (choice->ids->pdata[i] != flame->track && !g_hash_table_contains (self->threads, choice->ids->pdata[i])
        && g_strcmp0 (choice->ids->pdata[i], tracks[1]) != 0)
      {
        g_ptr_array_remove_index (choice->ids, i);
        gtk_string_list_remove (GTK_STRING_LIST (gtk_drop_down_get_model (choice->list)), i);
      }
  for (gsize i = 0; i < G_N_ELEMENTS (tracks); i++)
    if (tracks[i] != NULL && tracks[i][0] != '\0')
      offer (choice, tracks[i], tracks[i]);

  if (sl_session_peek (self->session)->state == SL_READ_ALL && g_hash_table_size (self->threads) == 0)
    offer_threads (self);

  if (flame->split != NULL && g_str_has_prefix (flame->split, "label:"))
    offer_label (self, strchr (flame->split, ':') + 1);
  if (details != NULL)
    SL_LABELS_FOREACH (key, details->labels)
      offer_label (self, key);
}

static void
update (SlFlameControls *self)
{
  const SlFlameChoice *flame = &sl_view_state_peek (self->session->view)->flame;
  const SlValue *value =
      flame->value != NULL ? sl_value_find (sl_session_get_store (self->session), flame->value, NULL) : NULL;
  gboolean can_split = value != NULL && value->source != SL_OF_BOOT && self->choices[SPLIT].ids->len > 1;

  self->is_updating = TRUE;

  offer_selection (self);
  show_choice (&self->choices[VALUE], flame->value, value != NULL && self->choices[VALUE].ids->len > 1);
  show_choice (&self->choices[TRACK], flame->track, can_split && value->source != SL_OF_PROFILE);
  show_choice (&self->choices[SPLIT], flame->split, can_split);
  if (self->has_graph)
    {
      gtk_toggle_button_set_active (self->modes[flame->mode], TRUE);
      gtk_check_button_set_active (self->folding, flame->collapses_recursion);
      g_object_set (self->idle_hiding, "active", !flame->shows_idle, "visible",
                    value != NULL && sl_value_has_functions (value)
                        && sl_store_get_format (sl_session_get_store (self->session))->has_idle_threads,
                    NULL);
      gtk_menu_button_set_label (self->frames_button, flame->hidden != NULL        ? _ ("Some Hidden")
                                                      : flame->collapses_recursion ? _ ("Folded")
                                                                                   : _ ("Frames"));
      if (!gtk_widget_get_mapped (GTK_WIDGET (self->hiding)))
        gtk_editable_set_text (self->hiding, flame->hidden != NULL ? flame->hidden : "");
    }
  self->is_updating = FALSE;
}

/* To the view state */

static const char *
get_chosen (const Choice *choice)
{
  guint position = gtk_drop_down_get_selected (choice->list);

  return position < choice->ids->len ? choice->ids->pdata[position] : NULL;
}

/* A focus is a way through the frames, so it goes when they change. That of callers is one function, and stays. */
static void
go (SlFlameControls *self, SlFlameChoice flame, gboolean changes_frames)
{
  if (self->is_updating)
    return;
  flame.focus = changes_frames && flame.mode != SL_FLAME_CALLERS ? NULL : flame.focus;
  sl_view_state_set_flame (self->session->view, flame);
}

static void
on_chosen (SlFlameControls *self)
{
  if (self->is_updating)
    return;
  SlFlameChoice flame = sl_view_state_peek (self->session->view)->flame;
  gboolean changes_frames = flame.split != get_chosen (&self->choices[SPLIT])
                            || (flame.value != get_chosen (&self->choices[VALUE])
                                && sl_store_get_profile (sl_session_get_store (self->session)) == NULL);

  flame.value = get_chosen (&self->choices[VALUE]);
  flame.track = get_chosen (&self->choices[TRACK]);
  flame.split = get_chosen (&self->choices[SPLIT]);
  go (self, flame, changes_frames);
}

static void
on_mode_toggled (SlFlameControls *self, GtkToggleButton *button)
{
  SlFlameChoice flame = sl_view_state_peek (self->session->view)->flame;

  if (self->is_updating || !gtk_toggle_button_get_active (button))
    return;
  for (flame.mode = SL_FLAME_HEAVIEST; self->modes[flame.mode] != button;)
    flame.mode++;
  flame.focus = flame.function;
  sl_view_state_remember (self->session->view);
  go (self, flame, TRUE);
}

static void
on_frames_changed (SlFlameControls *self)
{
  SlFlameChoice flame = sl_view_state_peek (self->session->view)->flame;
  const char *text = gtk_editable_get_text (self->hiding);
  g_autoptr (GError) error = NULL;
  g_autoptr (GRegex) pattern = sl_pattern_parse (text, SL_TEXT_ANYWHERE, &error);

  sl_label_set (self->hint, error != NULL
                                ? error->message
                                : _ ("A part of a name, or a /regular expression/. Their time goes to their callers."));
  sl_widget_set_class (self->hint, "error", error != NULL);
  flame.hidden = pattern == NULL ? flame.hidden : text[0] != '\0' ? text : NULL;
  flame.collapses_recursion = gtk_check_button_get_active (self->folding);
  flame.shows_idle = !gtk_check_button_get_active (self->idle_hiding);
  go (self, flame, TRUE);
}

/* The entry tells of a change some time later, also of one that came from the view state. */
static void
on_hiding_changed (SlFlameControls *self)
{
  const char *hidden = sl_view_state_peek (self->session->view)->flame.hidden;

  if (!g_str_equal (gtk_editable_get_text (self->hiding), hidden != NULL ? hidden : ""))
    on_frames_changed (self);
}

/* Building */

/* Its button can shrink, so that the toolbar fits a small window. */
static void
add_choice (SlFlameControls *self, Choice *choice, const char *title)
{
  g_autoptr (GtkListItemFactory) factory = sl_choice_factory_new (-1, 22);
  GtkWidget *label = sl_label_new (title, "secondary");

  *choice = (Choice){ sl_hbox_new (2, NULL), GTK_DROP_DOWN (gtk_drop_down_new_from_strings ((const char *[]){ NULL })),
                      g_ptr_array_new () };

  gtk_drop_down_set_list_factory (choice->list, gtk_drop_down_get_factory (choice->list));
  gtk_drop_down_set_factory (choice->list, factory);
  gtk_label_set_mnemonic_widget (GTK_LABEL (label), GTK_WIDGET (choice->list));
  sl_box_add (choice->box, label, choice->list, NULL);
  gtk_box_append (GTK_BOX (self), choice->box);
  g_signal_connect_object (choice->list, "notify::selected", G_CALLBACK (on_chosen), self, G_CONNECT_SWAPPED);
}

static void
add_choices (SlFlameControls *self)
{
  SlStore *store = sl_session_get_store (self->session);
  const SlProfile *profile = sl_store_get_profile (store);

  add_choice (self, &self->choices[VALUE], _ ("Value"));
  for (const SlValue *value = sl_store_get_values (store); value->id != NULL; value++)
    offer (&self->choices[VALUE], value->id, sl_value_get_title (value));

  add_choice (self, &self->choices[TRACK], _ ("Tracks"));
  offer (&self->choices[TRACK], NULL, _ ("All Merged"));
  gtk_widget_set_tooltip_text (self->choices[TRACK].box,
                               _ ("To choose a track that is not listed, select one of its spans on the timeline"));

  add_choice (self, &self->choices[SPLIT], self->has_graph ? _ ("Split by") : _ ("Group by"));
  if (self->has_graph)
    offer (&self->choices[SPLIT], NULL, _ ("Nothing"));
  if (profile == NULL || profile->labels->len > 1)
    offer (&self->choices[SPLIT], "workload", _ ("Workload"));
  if (profile == NULL)
    offer (&self->choices[SPLIT], "track", _ ("Track"));
  if (sl_store_get_status (store).n_subtraces > 1 || (profile != NULL && sl_store_get_status (store).n_combined > 0))
    offer (&self->choices[SPLIT], SL_SPLIT_BY_FILE, _ ("File"));
  for (const SlValue *value = sl_store_get_values (store); value->id != NULL; value++)
    if (value->topic != SL_TOPIC_NONE)
      offer (&self->choices[SPLIT], SL_SPLIT_BY_TYPE, _ ("Type Allocated or Thrown"));
    else if (value->has_libraries)
      offer (&self->choices[SPLIT], SL_SPLIT_BY_LIBRARY, _ ("Library or Script"));
  for (guint32 i = 0; profile != NULL && i < sl_string_pool_count (profile->label_keys); i++)
    offer_label (self, sl_string_pool_get (profile->label_keys, i));
}

static void
add_modes (SlFlameControls *self)
{
  const char *const titles[] = { _ ("Heaviest First"), _ ("Bottom-Up"), _ ("Callers and Callees") };
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_widget_add_css_class (GTK_WIDGET (box), "linked");
  for (SlFlameMode mode = 0; mode < G_N_ELEMENTS (titles); mode++)
    {
      self->modes[mode] =
          g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", titles[mode], "group", mode > 0 ? self->modes[0] : NULL, NULL);
      gtk_label_set_ellipsize (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (self->modes[mode]))), PANGO_ELLIPSIZE_END);
      g_signal_connect_object (self->modes[mode], "toggled", G_CALLBACK (on_mode_toggled), self, G_CONNECT_SWAPPED);
      gtk_box_append (box, GTK_WIDGET (self->modes[mode]));
    }
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (box));
}

static void
add_frames (SlFlameControls *self)
{
  GtkBox *box = sl_vbox_new (6, "rules");
  GtkWidget *title = sl_label_new (_ ("Hide Frames"), "section-title");

  self->folding = GTK_CHECK_BUTTON (gtk_check_button_new_with_label (_ ("Fold Recursion")));
  self->idle_hiding = g_object_new (GTK_TYPE_CHECK_BUTTON, "label", _ ("Hide Idle"), "tooltip-text",
                                    _ ("Hide idle threads, and the frames that only carry async methods on"), NULL);
  self->hiding = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("such as /^runtime\\./"), NULL);
  self->hint = sl_label_new ("", "secondary");
  /* Its size must not change: GTK closes a popover that outgrows its surface. */
  g_object_set (self->hint, "ellipsize", PANGO_ELLIPSIZE_START, "width-chars", 62, "max-width-chars", 62,
                "margin-bottom", 6, NULL);
  gtk_label_set_mnemonic_widget (GTK_LABEL (title), GTK_WIDGET (self->hiding));
  sl_box_add (box, title, self->hiding, self->hint, self->folding, NULL);
  self->frames_button = g_object_new (
      GTK_TYPE_MENU_BUTTON, "has-frame", FALSE, "tooltip-text", _ ("Hide Frames, or Fold Recursion"), "popover",
      g_object_new (GTK_TYPE_POPOVER, "child", box, "has-arrow", FALSE, "halign", GTK_ALIGN_END, NULL), NULL);
  sl_box_add (self, self->idle_hiding, self->frames_button, NULL);

  on_frames_changed (self);
  g_signal_connect_object (self->idle_hiding, "toggled", G_CALLBACK (on_frames_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->folding, "toggled", G_CALLBACK (on_frames_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->hiding, "search-changed", G_CALLBACK (on_hiding_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->hiding, "activate", G_CALLBACK (on_frames_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->hiding, "activate", G_CALLBACK (gtk_menu_button_popdown), self->frames_button,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->hiding, "stop-search", G_CALLBACK (gtk_menu_button_popdown), self->frames_button,
                           G_CONNECT_SWAPPED);
}

GtkWidget *
sl_flame_controls_new (SlSession *session, gboolean has_graph)
{
  SlFlameControls *self = g_object_new (SL_TYPE_FLAME_CONTROLS, "spacing", 8, NULL);

  self->session = sl_hold (self, session);
  self->has_graph = has_graph;
  self->threads = g_hash_table_new (NULL, NULL);
  self->is_updating = TRUE;
  if (has_graph)
    add_modes (self);
  add_choices (self);
  if (has_graph)
    add_frames (self);
  sl_view_state_watch (session->view, "flame", G_CALLBACK (update), self, G_CONNECT_DEFAULT);
  g_signal_connect_object (session->selection, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session->document, "changed", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  update (self);
  return GTK_WIDGET (self);
}

static void
sl_flame_controls_dispose (GObject *object)
{
  SlFlameControls *self = SL_FLAME_CONTROLS (object);

  G_OBJECT_CLASS (sl_flame_controls_parent_class)->dispose (object);
  for (gsize i = 0; i < N_CHOICES; i++)
    g_clear_pointer (&self->choices[i].ids, g_ptr_array_unref);
  g_clear_pointer (&self->threads, g_hash_table_unref);
}

static void
sl_flame_controls_class_init (SlFlameControlsClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_flame_controls_dispose;
}

static void
sl_flame_controls_init (SlFlameControls *self)
{
}
