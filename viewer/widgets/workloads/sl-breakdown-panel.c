#include "widgets/workloads/sl-breakdown-panel.h"

#include "analysis/explain/sl-breakdown.h"
#include "analysis/stats/sl-stats.h"
#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/table/sl-table-menu.h"

#include <glib/gi18n-lib.h>

/* Of a list. The others share one line, so that it still adds up. */
#define MOST_LINES 4

typedef enum
{
  BY_CAUSE,
  BY_NAME,
  BY_STATE,
  MEAN,
  APART,
  N_PARTS
} Part;

static const char *const part_titles[N_PARTS] = { N_ ("By cause"), N_ ("By inner span"), N_ ("By state"), N_ ("Whole"),
                                                  N_ ("What sets them apart") };

typedef struct
{
  char *name;
  double values[2]; /* nanoseconds, or shares */
  Part part;
  SlState state;
  gboolean is_span; /* its name is that of spans */

  /* Of a cause. */
  char *stack;            /* for a tooltip */
  SlCauseExample example; /* its time is empty if it is no link */
} Line;

struct _SlBreakdownPanel
{
  GtkBox parent_instance;

  SlPanel panel;
  GtkScrolledWindow *scroller;
  SL_VEC (Line) lines;
  const char *titles[2];
  double most_ns;
  guint hue;
  gboolean is_of_runs;
};

G_DEFINE_FINAL_TYPE (SlBreakdownPanel, sl_breakdown_panel, GTK_TYPE_BOX)

/* Lines */

static void
clear_lines (SlBreakdownPanel *self)
{
  SL_VEC_FOREACH (line, &self->lines)
    {
      g_free (line->name);
      g_free (line->stack);
    }
  sl_vec_clear (&self->lines);
}

static gboolean
is_among_greatest (const GArray *rows, guint index)
{
  const SlBreakdownRow *all = (const SlBreakdownRow *) rows->data;
  guint n_greater = 0;

  /* The first grew most, however small it is. */
  if (index == 0 && all[0].ns[1] > all[0].ns[0])
    return TRUE;

  for (guint i = 0; i < rows->len && n_greater < MOST_LINES; i++)
    {
      int order = SL_COMPARE (MAX (all[i].ns[0], all[i].ns[1]), MAX (all[index].ns[0], all[index].ns[1]));

      n_greater += order > 0 || (order == 0 && i < index);
    }
  return n_greater < MOST_LINES || rows->len == MOST_LINES + 1;
}

static Line
name_line (const SlBreakdownView *view, Part part, const char *key)
{
  const char *reason = g_str_has_suffix (key, ": sleep") ? NULL : strstr (key, ": "), *own = strrchr (view->key, ';');
  SlState state = part == BY_STATE ? (SlState) MAX (sl_sums_get (&view->sides[0]->states, key),
                                                    sl_sums_get (&view->sides[1]->states, key))
                                   : SL_STATE_NONE;

  if (state != SL_STATE_NONE && (g_str_equal (key, "busy") || g_str_equal (key, "idle")))
    return (Line){ g_strdup (state == SL_STATE_RUNNING ? _ ("≈ Busy") : _ ("≈ Idle")), .state = state };
  if (state != SL_STATE_NONE)
    return (Line){ g_strconcat (sl_state_get_title (state), reason, NULL), .state = state };
  if (part == BY_NAME && (g_str_equal (key, view->key) || (own != NULL && g_str_equal (key, own + 1))))
    return (Line){ g_strdup (_ ("(self)")) };
  return (Line){ g_strdup (sl_key_or_none (key)), .is_span = part == BY_NAME && key[0] != '\0' };
}

#define MOST_TOOLTIP_FRAMES 12

/* In a comparison, the example could be of either trace. */
static Line
cause_line (const SlBreakdownView *view, const SlCause *cause)
{
  GString *stack = g_string_new (NULL);
  gboolean is_link = !view->is_of_runs && cause->example.span.row != SL_NONE;

  for (guint i = 0; i < MIN (cause->frames->len, MOST_TOOLTIP_FRAMES); i++)
    {
      g_autofree char *function = sl_text_brief (g_array_index (cause->frames, SlFrame, i).function, SL_BRIEF);

      g_string_append (g_string_append (stack, i > 0 ? "\n" : ""), function);
    }
  return (Line){ g_strdup (cause->title), .state = cause->class, .stack = g_string_free (stack, FALSE),
                 .example = is_link ? cause->example : (SlCauseExample){ .time = { 0, 0 } } };
}

static void
add_means (SlBreakdownPanel *self, const SlBreakdownView *view, Part part, const GArray *rows)
{
  Line others = { .part = part };
  guint n_others = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      const SlBreakdownRow *row = &g_array_index (rows, SlBreakdownRow, i);
      Line *line = is_among_greatest (rows, i) ? sl_vec_push (&self->lines) : &others;

      if (line != &others)
        *line = row->cause != NULL ? cause_line (view, row->cause) : name_line (view, part, row->key);
      n_others += line == &others;
      line->part = part;
      line->values[0] += (double) row->ns[0];
      line->values[1] += (double) row->ns[1];
    }
  if (n_others == 0)
    return;
  others.name = g_strdup_printf (_ ("%s others"), sl_humanize_count (n_others).text);
  *sl_vec_push (&self->lines) = others;
}

/* The table */

enum
{
  PART = 2,
  NAME,
  UNIT
};

static void
fill_cell (gconstpointer data, guint row, int id, SlCell *cell)
{
  const Line *line = &((const SlBreakdownPanel *) data)->lines.at[row];

  if (id >= PART)
    cell->text = id == NAME            ? line->name
                 : id == PART          ? _ (part_titles[line->part])
                 : line->part == APART ? _ ("share")
                                       : "ns";
  else if (line->part == APART)
    sl_cell_print (cell, line->values[id], "%s", sl_humanize_share (line->values[id], 1).text);
  else if (line->values[id] != 0)
    sl_cell_set_duration (cell, (gint64) line->values[id]);
}

static SlTable
get_table (GtkWidget *widget)
{
  SlBreakdownPanel *self = SL_BREAKDOWN_PANEL (widget);

  return (SlTable){ fill_cell,
                    self,
                    self->lines.len,
                    self->lines.len > 0 ? 5 : 0,
                    { { _ ("Part"), NULL, PART, SL_SHOWS_TEXT },
                      { _ ("Name"), NULL, NAME, SL_SHOWS_TEXT },
                      { self->titles[0], NULL, 0, SL_SHOWS_NUMBER },
                      { self->titles[1], NULL, 1, SL_SHOWS_NUMBER },
                      { _ ("Unit"), NULL, UNIT, SL_SHOWS_TEXT, SL_FOR_PROGRAMS } } };
}

/* Widgets */

typedef struct
{
  double shares[2];
  guint hue;
  SlState state;
  gboolean is_of_runs;
} Bars;

static void
paint_bars (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  const SlPalette *palette = canvas->palette;
  const Bars *bars = sl_chart_get_subject (chart);
  const SlColour colours[] = { bars->is_of_runs ? palette->selection : palette->tick,
                               bars->is_of_runs               ? palette->more
                               : bars->state != SL_STATE_NONE ? palette->states[bars->state]
                                                              : palette->tones[SL_TONE_SWATCH][bars->hue] };

  for (int side = 0; side < 2; side++)
    if (bars->shares[side] > 0)
      sl_canvas_fill_rounded (canvas, (SlBox){ 0, side * 4, MAX (width * bars->shares[side], 2), side == 0 ? 3 : 6 },
                              1.5, colours[side], 1);
}

static GtkWidget *
bars_new (SlBreakdownPanel *self, const Line *line)
{
  GtkWidget *chart = sl_chart_new (paint_bars, 60, 10, NULL);
  Bars bars = {
    { line->values[0] / self->most_ns, line->values[1] / self->most_ns }, self->hue, line->state, self->is_of_runs
  };

  sl_chart_set_subject (SL_CHART (chart), g_memdup2 (&bars, sizeof bars), g_free);
  gtk_widget_set_valign (chart, GTK_ALIGN_CENTER);

  return chart;
}

static gboolean
show_spans (GtkWidget *label, const char *index, SlBreakdownPanel *self)
{
  const Line *line = &self->lines.at[g_ascii_strtoull (index, NULL, 10)];
  const SlSpanRef *span = &line->example.span;

  if (line->is_span)
    gtk_widget_activate_action (label, "trace.show-named", "s", line->name);
  else
    gtk_widget_activate_action (label, "trace.show-path-of", "(uixxx)", span->row, span->lane, span->start, span->end,
                                line->example.time.from);
  return GDK_EVENT_STOP;
}

static void
link_to_spans (SlBreakdownPanel *self, GtkWidget *label, guint index)
{
  g_autofree char *markup =
      g_markup_printf_escaped ("<a href=\"%u\">%s</a>", index, gtk_label_get_text (GTK_LABEL (label)));

  gtk_label_set_markup (GTK_LABEL (label), markup);
  g_signal_connect_object (label, "activate-link", G_CALLBACK (show_spans), self, 0);
}

/* Returns the next free row of the grid. A cause is a sentence, so it has a row of its own above its figures. */
static int
attach_line (SlBreakdownPanel *self, GtkGrid *grid, int top, guint index, gboolean is_first)
{
  const Line *line = &self->lines.at[index];
  gboolean is_bold = line->part == MEAN || (is_first && line->values[1] > line->values[0]);
  const char *classes = is_bold ? "section-title" : NULL;
  GtkWidget *name =
      line->stack != NULL ? sl_wrapped (sl_label_new ("", classes)) : sl_cell_label_new (classes, PANGO_ELLIPSIZE_END);

  sl_label_set (name, line->name);
  g_object_set (name, "max-width-chars", 1, NULL);
  if (line->stack != NULL && line->stack[0] != '\0')
    gtk_widget_set_tooltip_text (name, line->stack);
  if (line->is_span || line->example.time.to > line->example.time.from)
    link_to_spans (self, name, index);
  if (line->part == BY_STATE)
    {
      name = sl_pair_new (sl_swatch_new (), name);
      sl_swatch_set_state (gtk_widget_get_first_child (name), line->state);
    }
  gtk_widget_set_margin_top (name, line->part == BY_CAUSE && !is_first ? 5 : 0);
  if (line->part == BY_CAUSE)
    gtk_grid_attach (grid, name, 0, top++, 4, 1);
  else
    gtk_grid_attach (grid, name, 0, top, line->part >= MEAN ? 2 : 1, 1);
  if (line->part < MEAN)
    gtk_grid_attach (grid, bars_new (self, line), 1, top, 1, 1);
  for (int side = 0; side < 2; side++)
    {
      GtkWidget *figure = sl_duration_label_new ();
      SlCell cell = { .own = "–" };

      fill_cell (self, index, side, &cell);
      sl_figure_label_set (figure, cell.own);
      gtk_widget_set_visible (gtk_widget_get_last_child (figure), line->part != APART);
      if (is_bold && (side == 1 || line->part == MEAN))
        gtk_widget_add_css_class (gtk_widget_get_first_child (figure), "section-title");
      gtk_grid_attach (grid, figure, 2 + side, top, 1, 1);
    }
  return top + 1;
}

static void
attach_heading (SlBreakdownPanel *self, GtkGrid *grid, int top, Part part)
{
  GtkWidget *heading = part == MEAN ? gtk_separator_new (GTK_ORIENTATION_HORIZONTAL)
                                    : sl_label_new (_ (part_titles[part]), "secondary section-title caption-text");

  gtk_widget_set_margin_top (heading, top == 0 ? 0 : part == MEAN ? 2 : 6);
  gtk_grid_attach (grid, heading, 0, top, top == 0 ? 2 : 4, 1);
  for (int side = 0; top == 0 && side < 2; side++)
    gtk_grid_attach (grid, sl_at_right (sl_label_new (self->titles[side], "secondary section-title caption-text")),
                     2 + side, top, 1, 1);
}

static void
show_content (SlBreakdownPanel *self, GtkWidget *content, const char *remark)
{
  gtk_widget_add_css_class (content, "breakdown");
  gtk_scrolled_window_set_child (self->scroller, content);
  sl_label_set (self->panel.remark, remark);
}

static void
show_lines (SlBreakdownPanel *self, const SlBreakdownView *view)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "row-spacing", 4, "column-spacing", 12, NULL);
  gboolean is_sampled = view->sides[0]->is_sampled || view->sides[1]->is_sampled;
  gboolean has_more_features = view->sides[0]->has_more_features || view->sides[1]->has_more_features;
  g_autofree char *remark = g_strconcat (is_sampled ? _ ("estimate from a sample: ") : "", view->remark, NULL);
  int top = 0;

  for (guint i = 0; i < self->lines.len; i++)
    {
      gboolean is_first = i == 0 || self->lines.at[i].part != self->lines.at[i - 1].part;

      if (is_first)
        attach_heading (self, grid, top++, self->lines.at[i].part);
      top = attach_line (self, grid, top, i, is_first);
    }
  for (guint side = 0; side < 2; side++)
    if (view->sides[side]->undercount != NULL && (side == 0 || view->sides[0]->undercount == NULL))
      gtk_grid_attach (grid, sl_wrapped (sl_label_new (view->sides[side]->undercount, "secondary caption-text")), 0,
                       top++, 4, 1);
  if (has_more_features || sl_vec_last (&self->lines)->part != APART)
    gtk_grid_attach (
        grid,
        sl_wrapped (sl_label_new (
            has_more_features ? _ (
                "There are too many different logs, labels and fields. Those that first appear late were not compared.")
                              : _ ("No log, label or field sets them apart."),
            "secondary caption-text")),
        0, top, 4, 1);
  show_content (self, GTK_WIDGET (grid), remark);
}

void
sl_breakdown_panel_show (SlBreakdownPanel *self, const SlBreakdownView *view)
{
  g_auto (SlBreakdown) breakdown = sl_breakdown_new ((SlAttribution[]){ *view->sides[0], *view->sides[1] });

  clear_lines (self);
  memcpy (self->titles, view->titles, sizeof self->titles);
  self->most_ns = (double) MAX (MAX (breakdown.mean_ns[0], breakdown.mean_ns[1]), 1);
  self->hue = sl_hue_of_key (view->key);
  self->is_of_runs = view->is_of_runs;

  add_means (self, view, BY_CAUSE, breakdown.by_cause);
  add_means (self, view, BY_NAME, breakdown.by_name);
  if (view->sides[0]->by_state.sums.len > 0 || view->sides[1]->by_state.sums.len > 0)
    add_means (self, view, BY_STATE, breakdown.by_state);
  *sl_vec_push (&self->lines) =
      (Line){ g_strdup (_ ("Mean duration")), { (double) breakdown.mean_ns[0], (double) breakdown.mean_ns[1] }, MEAN };
  for (guint i = 0; i < breakdown.apart->len; i++)
    {
      const SlFeature *feature = &g_array_index (breakdown.apart, SlFeature, i);

      *sl_vec_push (&self->lines) =
          (Line){ g_strdup (feature->key), { feature->shares[0], feature->shares[1] }, APART };
    }
  show_lines (self, view);
}

void
sl_breakdown_panel_say (SlBreakdownPanel *self, const char *text)
{
  GtkWidget *label = sl_wrapped (sl_label_new (text, "secondary"));

  clear_lines (self);
  gtk_widget_set_valign (label, GTK_ALIGN_START);
  show_content (self, label, "");
}

static void
sl_breakdown_panel_finalize (GObject *object)
{
  clear_lines (SL_BREAKDOWN_PANEL (object));
  G_OBJECT_CLASS (sl_breakdown_panel_parent_class)->finalize (object);
}

static void
sl_breakdown_panel_class_init (SlBreakdownPanelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_breakdown_panel_finalize;
}

static void
sl_breakdown_panel_init (SlBreakdownPanel *self)
{
  self->scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "min-content-height",
                                 110, "focusable", TRUE, NULL);
  sl_name_for_readers (self->scroller, _ ("Breakdown"));
  self->panel = sl_panel_fill (self, _ ("Breakdown"), GTK_WIDGET (self->scroller));
  sl_table_menu_offer (GTK_WIDGET (self), get_table);
}
