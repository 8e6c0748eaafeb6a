#include "widgets/workloads/sl-rule-chooser.h"

#include <glib/gi18n-lib.h>

#include "session/sl-job.h"
#include "widgets/common/sl-widget-utils.h"

#define N_PREVIEWED_KEYS 5
/* A preview comes from the first segment that has regions, among this many. */
#define N_PREVIEWED_SEGMENTS 4

static const struct
{
  SlRuleType type;
  const char *title;
  const char *placeholder; /* if it takes an argument */
} rules[] = {
  { SL_RULE_AUTO, N_ ("Automatic"), NULL },
  { SL_RULE_ROOT, N_ ("Outermost Span"), NULL },
  { SL_RULE_TASK, N_ ("Task"), NULL },
  { SL_RULE_JOB, N_ ("Automatic, With Workers' Jobs"), NULL },
  { SL_RULE_UNDER, N_ ("Children of"), N_ ("a span's name") },
  { SL_RULE_REGEX, N_ ("Pattern"), N_ ("such as ^w:(\\w+)") },
  { SL_RULE_LABEL, N_ ("Label"), N_ ("a key") },
};

typedef struct
{
  SlRuleChooser *chooser;
  SlRuleType type;
  GtkCheckButton *button;
  GtkEditable *entry; /* or NULL */
  GtkWidget *preview;
  SlJob job;
} Option;

struct _SlRuleChooser
{
  AdwBin parent_instance;
  SlSession *session;
  GtkMenuButton *button;
  Option options[G_N_ELEMENTS (rules)];
  gboolean is_showing; /* the rule in force, which is no choice of the user's */
};

G_DEFINE_FINAL_TYPE (SlRuleChooser, sl_rule_chooser, ADW_TYPE_BIN)

typedef struct
{
  SlStore *store;
  SlQuery *query;
  SlStats *stats;
} Preview;

static void
preview_free (gpointer data)
{
  Preview *preview = data;

  g_clear_pointer (&preview->stats, sl_stats_unref);
  sl_query_unref (preview->query);
  sl_store_unref (preview->store);
  g_free (preview);
}

static gboolean
run_preview (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Preview *preview = data;
  guint n_segments = MIN (sl_store_get_status (preview->store).n_linked, N_PREVIEWED_SEGMENTS);

  for (guint i = 0; i < n_segments && (preview->stats == NULL || preview->stats->rows->len == 0); i++)
    {
      g_autoptr (SlSegment) segment = sl_store_get_segment (preview->store, i, cancellable, error);
      g_clear_pointer (&preview->stats, sl_stats_unref);
      if (segment == NULL || (preview->stats = sl_stats_of_segment (preview->query, segment, error)) == NULL)
        return FALSE;
    }
  return TRUE;
}

static void
on_previewed (gpointer owner, gpointer data, const GError *error)
{
  const SlStats *stats = ((Preview *) data)->stats;
  guint n_keys = stats != NULL ? stats->rows->len : 0;
  g_autoptr (GString) text = g_string_new (error != NULL ? error->message
                                           : n_keys == 0 ? _ ("No workloads near the trace's start")
                                                         : "");

  for (guint i = 0; i < MIN (n_keys, N_PREVIEWED_KEYS); i++)
    g_string_append_printf (text, "%s%s", i > 0 ? ", " : "",
                            sl_key_or_none (((const SlStatsRow *) stats->rows->pdata[i])->keys[0]));
  g_string_append (text, n_keys > N_PREVIEWED_KEYS ? ", …" : "");
  sl_label_set (((Option *) owner)->preview, text->str);
}

/* NULL while the entry is empty or faulty. */
static SlRule *
rule_of (const Option *option, GError **error)
{
  const char *argument = option->entry != NULL ? gtk_editable_get_text (option->entry) : "";
  return option->entry == NULL || argument[0] != '\0' ? sl_rule_new (option->type, argument, error) : NULL;
}

static void
update_preview (Option *option)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlRule) rule = rule_of (option, &error);

  sl_job_cancel (&option->job);
  sl_widget_set_class (option->preview, "error", error != NULL);
  if (rule == NULL)
    {
      sl_label_set (option->preview, error != NULL ? error->message : _ ("Type to see its keys, then press Enter"));
      return;
    }

  if (option->type == SL_RULE_JOB)
    {
      sl_label_set (option->preview, _ ("This also counts each job of a Go worker's loop. The trace is read again."));
      return;
    }

  Preview *preview = g_new (Preview, 1);
  *preview = (Preview){ sl_store_ref (sl_session_get_store (option->chooser->session)), sl_query_new (), NULL };
  preview->query->by[0] = SL_BY_WORKLOAD;
  sl_query_set_workload (preview->query, rule);
  sl_job_start (&option->job, run_preview, on_previewed, option, preview, preview_free);
}

static void
show_rule (SlRuleChooser *self)
{
  const SlRule *rule = sl_document_get_query (self->session->document)->workload;

  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    if (rules[i].type == rule->type)
      {
        g_autofree char *title =
            g_strdup_printf (rule->argument[0] != '\0' ? "%s “%s”" : "%s%s", _ (rules[i].title), rule->argument);
        sl_label_set (gtk_menu_button_get_child (self->button), title);
      }
}

static void
on_opened (SlRuleChooser *self)
{
  const SlRule *rule = sl_document_get_query (self->session->document)->workload;
  const char *dominant_root = sl_session_peek (self->session)->dominant_root;

  self->is_showing = TRUE;
  for (Option *option = self->options; option < self->options + G_N_ELEMENTS (rules); option++)
    {
      gtk_check_button_set_active (option->button, option->type == rule->type);
      if (option->entry != NULL && option->type == rule->type)
        gtk_editable_set_text (option->entry, rule->argument);
      else if (option->type == SL_RULE_UNDER && dominant_root != NULL)
        gtk_editable_set_text (option->entry, dominant_root);
      update_preview (option);
      if (option->type == rule->type)
        gtk_widget_grab_focus (GTK_WIDGET (option->button));
    }
  self->is_showing = FALSE;
}

/* Returns whether the option makes a rule. */
static gboolean
apply (Option *option)
{
  SlDocument *document = option->chooser->session->document;
  g_autoptr (SlRule) rule = rule_of (option, NULL);

  if (rule != NULL)
    sl_document_set_workload (document, rule);
  return rule != NULL;
}

static void
on_toggled (Option *option)
{
  if (!option->chooser->is_showing && gtk_check_button_get_active (option->button) && !apply (option))
    gtk_widget_grab_focus (GTK_WIDGET (option->entry));
}

static void
on_entered (Option *option)
{
  if (apply (option))
    gtk_menu_button_popdown (option->chooser->button);
}

static void
add_option (SlRuleChooser *self, GtkGrid *grid, int i)
{
  Option *option = &self->options[i];

  *option = (Option){ self,
                      rules[i].type,
                      GTK_CHECK_BUTTON (gtk_check_button_new_with_label (_ (rules[i].title))),
                      NULL,
                      sl_label_new ("", "secondary rule-preview"),
                      { NULL } };
  /* Its size must not change: GTK closes a popover that outgrows its surface. */
  g_object_set (option->preview, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "width-chars", 64, "max-width-chars", 64, NULL);
  gtk_check_button_set_group (option->button, i > 0 ? self->options[0].button : NULL);
  g_signal_connect_swapped (option->button, "toggled", G_CALLBACK (on_toggled), option);
  gtk_grid_attach (grid, GTK_WIDGET (option->button), 0, 2 * i, rules[i].placeholder != NULL ? 1 : 2, 1);
  gtk_grid_attach (grid, option->preview, 0, 2 * i + 1, 2, 1);
  if (rules[i].placeholder == NULL)
    return;

  option->entry = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ (rules[i].placeholder), "hexpand", TRUE, NULL);
  sl_name_for_readers (option->entry, _ (rules[i].title));
  g_signal_connect_swapped (option->entry, "changed", G_CALLBACK (update_preview), option);
  g_signal_connect_swapped (option->entry, "activate", G_CALLBACK (on_entered), option);
  gtk_grid_attach (grid, GTK_WIDGET (option->entry), 1, 2 * i, 1, 1);
}

GtkWidget *
sl_rule_chooser_new (SlSession *session)
{
  SlRuleChooser *self = g_object_new (SL_TYPE_RULE_CHOOSER, NULL);

  self->session = sl_hold (self, session);
  g_signal_connect_object (session->document, "stats-changed", G_CALLBACK (show_rule), self, G_CONNECT_SWAPPED);
  show_rule (self);
  return GTK_WIDGET (self);
}

static void
sl_rule_chooser_dispose (GObject *object)
{
  SlRuleChooser *self = SL_RULE_CHOOSER (object);

  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    sl_job_cancel (&self->options[i].job);
  G_OBJECT_CLASS (sl_rule_chooser_parent_class)->dispose (object);
}

static void
sl_rule_chooser_class_init (SlRuleChooserClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_rule_chooser_dispose;
}

static void
sl_rule_chooser_init (SlRuleChooser *self)
{
  GtkGrid *grid =
      g_object_new (GTK_TYPE_GRID, "column-spacing", 12, "css-classes", (const char *[]){ "rules", NULL }, NULL);
  GtkWidget *popover = g_object_new (GTK_TYPE_POPOVER, "child", grid, "has-arrow", FALSE, NULL),
            *label = sl_label_new ("", NULL);

  for (int i = 0; i < (int) G_N_ELEMENTS (rules); i++)
    add_option (self, grid, i);
  g_object_set (label, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 32, NULL);
  g_signal_connect_data (popover, "show", G_CALLBACK (on_opened), self, NULL, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  self->button = g_object_new (GTK_TYPE_MENU_BUTTON, "popover", popover, "child", label, "always-show-arrow", TRUE,
                               "has-frame", FALSE, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->button));
}
