#include "widgets/common/sl-chips.h"

#include "paint/charts/sl-plot.h"
#include "text/sl-humanize.h"
#include "widgets/common/sl-widget-utils.h"

#include <glib/gi18n-lib.h>

/* A chip that lacks room still shows so much of its text. */
#define LEAST_CHARACTERS 10

typedef void (*Update) (SlViewState *view, GParamSpec *property, GtkWidget *chip);

static GtkWidget *
chip_new (SlSession *session, const char *title, Update update, void (*clear) (SlViewState *view))
{
  GtkWidget *chip = g_object_new (GTK_TYPE_BOX, "spacing", 6, "valign", GTK_ALIGN_CENTER, NULL),
            *heading = sl_label_new (title, "section-title"),
            *label = sl_cell_label_new ("numeric", PANGO_ELLIPSIZE_END);
  g_autofree char *verb = g_strdup_printf (_ ("Clear %s"), title);
  GtkWidget *button = sl_icon_button_new (GTK_TYPE_BUTTON, "window-close-symbolic", verb);

  gtk_widget_add_css_class (chip, "chip");
  gtk_widget_set_margin_start (heading, 12);
  gtk_widget_set_hexpand (label, FALSE);

  sl_box_add (chip, heading, label, button, NULL);
  g_signal_connect_object (button, "clicked", G_CALLBACK (clear), session->view, G_CONNECT_SWAPPED);
  g_signal_connect_object (session->view, "notify", G_CALLBACK (update), chip, 0);
  update (session->view, NULL, chip);
  return chip;
}

/* Takes @text, which is NULL to hide it. */
static void
set_text (GtkWidget *chip, char *text)
{
  GtkWidget *label = gtk_widget_get_next_sibling (gtk_widget_get_first_child (chip));

  gtk_widget_set_visible (chip, text != NULL);
  if (text != NULL)
    {
      sl_label_set (label, text);
      gtk_label_set_width_chars (GTK_LABEL (label), (int) MIN (g_utf8_strlen (text, -1), LEAST_CHARACTERS));
    }
  g_free (text);
}

static void
update_brush (SlViewState *view, GParamSpec *property, GtkWidget *chip)
{
  SlBrush brush = sl_view_state_peek (view)->brush;

  set_text (chip, sl_brush_is_set (brush) ? sl_brush_describe (brush) : NULL);
}

static void
update_named_brush (SlViewState *view, GParamSpec *property, GtkWidget *chip)
{
  const SlViewValues *values = sl_view_state_peek (view);
  g_autofree char *extent = sl_brush_describe (values->brush);

  set_text (chip, sl_brush_is_set (values->brush)
                      ? g_strdup_printf (_ ("%s of %s"), extent, sl_key_or_none (values->row))
                      : NULL);
}

GtkWidget *
sl_brush_chip_new (SlSession *session, gboolean names_row)
{
  return chip_new (session, _ ("Brush"), names_row ? update_named_brush : update_brush, sl_view_state_clear_brush);
}

static void
update_path (SlViewState *view, GParamSpec *property, GtkWidget *chip)
{
  const SlViewValues *values = sl_view_state_peek (view);

  set_text (chip, values->path_time != SL_NO_CURSOR && values->page == SL_PAGE_TIMELINE
                      ? g_strdup (sl_humanize_duration (values->selection.end - values->selection.start).text)
                      : NULL);
}

static void
clear_path (SlViewState *view)
{
  g_object_set (view, "path-time", SL_NO_CURSOR, NULL);
}

GtkWidget *
sl_path_chip_new (SlSession *session)
{
  return chip_new (session, _ ("Critical Path"), update_path, clear_path);
}

static void
update_range (SlViewState *view, GParamSpec *property, GtkWidget *chip)
{
  SlRange range = sl_view_state_peek (view)->range;

  set_text (chip, !sl_range_is_empty (range) ? sl_range_describe (range) : NULL);
}

static void
clear_range (SlViewState *view)
{
  sl_view_state_set_range (view, SL_RANGE_EMPTY);
}

GtkWidget *
sl_range_chip_new (SlSession *session, const char *title)
{
  return chip_new (session, title, update_range, clear_range);
}
