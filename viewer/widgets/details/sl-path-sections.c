#include "widgets/details/sl-path-sections.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"
#include "widgets/common/sl-containers.h"
#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/details/sl-event-sections.h"
#include "widgets/source/sl-frame-list.h"

#define MOST_SHARES 5

/* A link's address is a time in its step. */
static gboolean
on_link (SlSelection *selection, const char *uri)
{
  const SlDetails *details = sl_selection_get_details (selection);

  if (details != NULL && details->path != NULL)
    sl_selection_show_step (selection, sl_critical_path_get_step (details->path, g_ascii_strtoll (uri, NULL, 10)));
  return GDK_EVENT_STOP;
}

static GtkWidget *
cause_new (SlSelection *selection, const SlCriticalStep *step)
{
  g_autofree char *action = sl_text_brief (step->cause->action, SL_BRIEF),
                  *title = sl_text_brief (step->cause->title, (glong) 2 * SL_BRIEF);
  g_autofree char *markup = g_markup_printf_escaped ("<a href=\"%" G_GINT64_FORMAT "\">%s</a>", step->start, action);
  g_autofree char *whose = g_strdup_printf (_ ("on %s"), step->track);
  GtkWidget *link = sl_wrapped (sl_label_new ("", NULL)), *swatch = sl_swatch_new ();
  GtkWidget *lines = sl_box_add (sl_vbox_new (0, NULL), link,
                                 step->cause->is_own ? NULL : sl_label_new (whose, "secondary caption-text"), NULL);

  gtk_label_set_markup (GTK_LABEL (link), markup);
  gtk_widget_set_tooltip_text (link, title);
  g_signal_connect_object (link, "activate-link", G_CALLBACK (on_link), selection, G_CONNECT_SWAPPED);
  sl_swatch_set_state (swatch, step->cause->class);
  g_object_set (swatch, "valign", GTK_ALIGN_START, "margin-top", 4, NULL);
  return sl_pair_new (swatch, lines);
}

static void
add_share (SlSection *section, const SlCriticalPath *path, GtkWidget *name, gint64 ns)
{
  GtkWidget *share = sl_text_new (sl_humanize_share ((double) ns, (double) (path->time.to - path->time.from)).text,
                                  "secondary numeric");
  GtkWidget *duration = sl_duration_new (ns);

  gtk_widget_set_valign (share, GTK_ALIGN_START);
  gtk_widget_set_valign (duration, GTK_ALIGN_START);
  sl_section_add_line (section, name, sl_at_right (share), duration);
}

static void
add_shares (GtkBox *content, SlSelection *selection, const SlCriticalPath *path)
{
  SlSection section = sl_section_new (content, _ ("Where the time went"), NULL);
  guint n_shown = path->shares.len > MOST_SHARES ? MOST_SHARES - 1 : path->shares.len;
  gint64 rest = path->time.to - path->time.from;

  for (guint i = 0; i < n_shown; i++)
    {
      add_share (&section, path, cause_new (selection, &path->steps.at[path->shares.at[i].longest]),
                 path->shares.at[i].ns);
      rest -= path->shares.at[i].ns;
    }

  g_autofree char *others =
      g_strdup_printf (_ ("%s other causes"), sl_humanize_count (path->shares.len - n_shown).text);

  if (n_shown < path->shares.len)
    add_share (&section, path, sl_label_new (others, "secondary"), rest);
}

static GtkWidget *
step_button_new (const char *icon, const char *title, const char *action)
{
  GtkWidget *button = sl_icon_button_new (GTK_TYPE_BUTTON, icon, title);

  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  gtk_widget_set_focus_on_click (button, FALSE);
  return button;
}

static void
add_step (GtkBox *content, const SlCriticalPath *path, const SlCriticalStep *step)
{
  static const char *const stack_titles[] = {
    [SL_STACK_OF_SPAN] = N_ ("Stack of this step"),
    [SL_STACK_OF_SAMPLE] = N_ ("Stack of the last sample in this step"),
    [SL_STACK_OF_NEXT_EVENT] = N_ ("Stack of the event after this step"),
  };
  g_autofree char *title =
      g_strdup_printf (_ ("Step %s of %s"), sl_humanize_count ((guint64) (step - path->steps.at) + 1).text,
                       sl_humanize_count (path->steps.len).text);
  g_autofree char *text = g_strdup_printf (_ ("%s on %s: %s."), sl_humanize_duration (step->end - step->start).text,
                                           step->track, step->cause->title);
  SlSection section = sl_section_new (content, NULL, NULL);
  GtkWidget *buttons = sl_pair_new (step_button_new ("go-previous-symbolic", _ ("Previous Step"), "trace.follow-path"),
                                    step_button_new ("go-next-symbolic", _ ("Next Step"), "trace.next-step"));

  gtk_widget_set_halign (buttons, GTK_ALIGN_END);
  sl_section_add_line (&section, sl_label_new (title, "section-title"), NULL, buttons);
  sl_section_add_line (&section, sl_wrapped (sl_text_new (text, NULL)), NULL, NULL);
  if (!step->cause->is_own)
    sl_section_add_line (&section,
                         sl_wrapped (sl_label_new (_ ("The path follows who woke whom."), "secondary caption-text")),
                         NULL, NULL);
  GtkWidget *frames = sl_sections_add_stack (content, _ (stack_titles[step->cause->source]), step->cause->frames);

  if (frames != NULL)
    sl_frame_list_choose (frames, (guint) sl_frames_find_place (step->cause->frames));
}

void
sl_sections_add_path (GtkBox *content, SlSelection *selection)
{
  const SlCriticalPath *path = sl_selection_get_details (selection)->path;
  const SlCriticalStep *step = sl_selection_get_step (selection);

  if (path != NULL && (path->shares.len > 1 || path->depth > 0 || step != NULL))
    add_shares (content, selection, path);
  if (path != NULL && step != NULL)
    add_step (content, path, step);
}
