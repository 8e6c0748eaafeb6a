#include "widgets/compare/sl-difference-panel.h"

#include "analysis/compare/sl-difference.h"
#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/flame/sl-flame-chart.h"

#include <glib/gi18n-lib.h>

typedef enum
{
  PER_SPAN,
  PER_SECOND,
  RAW,
  N_BASES
} Basis;

struct _SlDifferencePanel
{
  GtkBox parent_instance;

  SlDifferenceSide sides[2];
  char *remark;
  Basis chosen;      /* where it applies */
  const char *focus; /* as in SlFlameChoice */
  SlJob job;
  SlFlameAnswer *answer;
  double divisors[2];

  SlPanel panel;
  SlFlameChart *chart;
  GtkWidget *bases;
};

G_DEFINE_FINAL_TYPE (SlDifferencePanel, sl_difference_panel, GTK_TYPE_BOX)

/* 0 where it has none. */
static double
find_divisor (const SlDifferenceSide *side, Basis basis)
{
  if (side->stacks == NULL)
    return 1;
  return basis == PER_SPAN ? (double) side->n_spans
                           : side->share * (basis == PER_SECOND ? (double) side->length / 1e9 : 1);
}

static gboolean
applies (SlDifferencePanel *self, Basis basis)
{
  return find_divisor (&self->sides[0], basis) > 0 && find_divisor (&self->sides[1], basis) > 0;
}

static gboolean
is_of_spans (SlDifferencePanel *self)
{
  return self->sides[0].n_spans > 0 || self->sides[1].n_spans > 0;
}

static void
show_answer (SlDifferencePanel *self, SlFlameAnswer *answer, const GError *error)
{
  gboolean is_focused = answer != NULL && self->focus != NULL
                        && (!is_of_spans (self) || strstr (self->focus, SL_FOCUS_SEPARATOR) != NULL);
  g_autofree char *remark = g_strconcat (self->remark, is_focused ? _ (" · Backspace widens") : "", NULL);

  g_clear_pointer (&self->answer, sl_flame_answer_unref);
  self->answer = answer != NULL ? sl_flame_answer_ref (answer) : NULL;
  sl_flame_chart_set_answer (self->chart, answer);
  sl_label_set (self->panel.remark, error != NULL ? error->message : remark);
}

static void on_answered (gpointer owner, gpointer data, const GError *error);

static void
lay_out (SlDifferencePanel *self, SlStacks *both)
{
  sl_flame_answer_start (&self->job, both, &(SlFlameChoice){ .focus = self->focus }, NULL, self->answer, on_answered,
                         self);
}

/* A row's spans mostly have one name, which then needs no root above it. */
static void
on_answered (gpointer owner, gpointer data, const GError *error)
{
  SlDifferencePanel *self = owner;
  SlFlameAnswer *answer = error == NULL ? data : NULL;
  const SlFlame *flame = answer != NULL ? answer->flame : NULL;

  if (flame != NULL && self->focus == NULL && is_of_spans (self) && flame->rows.len > 1 && flame->rows.at[1].end == 2)
    {
      self->focus = g_intern_string (sl_flame_get_name (flame, &flame->nodes.at[1]));
      lay_out (self, answer->gathered);
      return;
    }
  show_answer (self, answer, error);
  if (is_of_spans (self))
    sl_flame_chart_unselect (self->chart);
}

typedef struct
{
  SlDifference difference;
  SlStacks *both;
} Merging;

static void
merging_free (gpointer data)
{
  Merging *merging = data;

  g_clear_pointer (&merging->difference.stacks[0], sl_stacks_unref);
  g_clear_pointer (&merging->difference.stacks[1], sl_stacks_unref);
  g_clear_pointer (&merging->both, sl_stacks_unref);
  g_free (merging);
}

static gboolean
run_merging (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Merging *merging = data;

  return (merging->both = sl_difference_merge (&merging->difference, error)) != NULL;
}

static void
on_merged (gpointer owner, gpointer data, const GError *error)
{
  if (error != NULL)
    show_answer (owner, NULL, error);
  else
    lay_out (owner, ((Merging *) data)->both);
}

static void
merge (SlDifferencePanel *self)
{
  Basis basis = applies (self, self->chosen) ? self->chosen : RAW;
  Merging merging = { 0 };

  sl_job_cancel (&self->job);
  show_answer (self, NULL, NULL);
  if (self->sides[0].stacks == NULL && self->sides[1].stacks == NULL)
    return;

  for (Basis other = 0; other < N_BASES; other++)
    gtk_widget_set_visible (sl_toggles_get_nth (self->bases, other),
                            applies (self, other) && applies (self, PER_SECOND));
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (sl_toggles_get_nth (self->bases, basis)), TRUE);
  for (guint side = 0; side < 2; side++)
    {
      merging.difference.stacks[side] =
          self->sides[side].stacks != NULL ? sl_stacks_ref (self->sides[side].stacks) : NULL;
      merging.difference.divisors[side] = self->divisors[side] = find_divisor (&self->sides[side], basis);
    }
  sl_job_start (&self->job, run_merging, on_merged, self, g_memdup2 (&merging, sizeof merging), merging_free);
}

static void
on_basis_chosen (SlDifferencePanel *self)
{
  self->chosen = sl_toggles_get_active (self->bases);
  merge (self);
}

void
sl_difference_panel_set (SlDifferencePanel *self, const SlDifferenceSide *sides, const char *remark)
{
  for (guint side = 0; side < 2; side++)
    {
      g_autoptr (SlStacks) old = self->sides[side].stacks;

      self->sides[side] = sides != NULL ? sides[side] : (SlDifferenceSide){ 0 };
      if (self->sides[side].stacks != NULL)
        sl_stacks_ref (self->sides[side].stacks);
    }
  sl_set_string (&self->remark, remark);
  self->focus = NULL;
  merge (self);
}

void
sl_difference_panel_point_out (SlDifferencePanel *self, const char *name)
{
  sl_flame_chart_set_function (self->chart, g_intern_string (name));
}

static void
refocus (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SlDifferencePanel *self = SL_DIFFERENCE_PANEL (widget);
  guint32 node = sl_flame_chart_get_scene (self->chart).selected;
  const char *last = self->focus != NULL ? g_strrstr (self->focus, SL_FOCUS_SEPARATOR) : NULL;
  g_autofree char *focus = NULL;

  if (self->answer == NULL)
    return;
  if (g_str_equal (action, "flame.focus")
      && (node == SL_NONE || self->answer->flame->nodes.at[node].type == SL_FLAME_NARROW))
    return;
  if (g_str_equal (action, "flame.focus"))
    focus = sl_flame_answer_dup_focus (self->answer, node);
  else if (g_str_equal (action, "flame.widen") && last != NULL)
    focus = g_strndup (self->focus, (gsize) (last - self->focus));
  self->focus = g_intern_string (focus);
  lay_out (self, self->answer->gathered);
}

static void
paint_legend (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  for (int i = 0; i < 7; i++)
    sl_canvas_fill (canvas, (SlBox){ i * 10, height / 2 - 4, 9, 9 },
                    sl_flame_get_change_colour (canvas->palette, (i - 3) / 4.5), 1);
}

static void
sl_difference_panel_dispose (GObject *object)
{
  SlDifferencePanel *self = SL_DIFFERENCE_PANEL (object);

  sl_job_cancel (&self->job);
  g_clear_pointer (&self->answer, sl_flame_answer_unref);
  g_clear_pointer (&self->remark, g_free);
  for (guint side = 0; side < 2; side++)
    g_clear_pointer (&self->sides[side].stacks, sl_stacks_unref);
  G_OBJECT_CLASS (sl_difference_panel_parent_class)->dispose (object);
}

static void
sl_difference_panel_class_init (SlDifferencePanelClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_difference_panel_dispose;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "flame.focus", NULL, refocus);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "flame.widen", NULL, refocus);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "flame.show-all", NULL, refocus);
}

static void
sl_difference_panel_init (SlDifferencePanel *self)
{
  GtkBox *graph = sl_hbox_new (0, NULL);
  g_autoptr (GMenu) menu = g_menu_new ();

  self->remark = g_strdup ("");
  self->chart = g_object_new (SL_TYPE_FLAME_CHART, "hexpand", TRUE, NULL);
  g_menu_append (menu, _ ("Focus on Frame"), "flame.focus");
  g_menu_append (menu, _ ("Widen"), "flame.widen");
  g_menu_append (menu, _ ("Show Everything"), "flame.show-all");
  sl_flame_chart_set_menu (self->chart, G_MENU_MODEL (menu));
  sl_flame_chart_set_divisors (self->chart, self->divisors);
  sl_box_add (graph, self->chart,
              gtk_scrollbar_new (GTK_ORIENTATION_VERTICAL, sl_flame_chart_get_adjustment (self->chart)), NULL);

  self->panel = sl_panel_fill (self, _ ("Difference"), GTK_WIDGET (graph));
  self->bases = sl_toggles_new ((const char *[]){ _ ("Per Span"), _ ("Per Second"), _ ("Raw"), NULL },
                                G_CALLBACK (on_basis_chosen), self);
  sl_box_add (self->panel.controls,
              sl_scale_legend_new (_ ("less"), sl_chart_new (paint_legend, 70, 10, NULL), _ ("more")), self->bases,
              NULL);
}
