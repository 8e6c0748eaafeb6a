#include "widgets/details/sl-task-log-section.h"

#include "analysis/stats/sl-stats.h"
#include "text/sl-humanize.h"
#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"

#include <glib/gi18n-lib.h>

static char *
describe (const SlDetails *details)
{
  const SlTaskLog *task_log = details->task_log;
  gboolean is_whole = (task_log->flags & (SL_SPAN_COUNTED | SL_SPAN_INCOMPLETE)) == SL_SPAN_COUNTED;

  return g_strdup_printf (is_whole ? "%s · %s" : _ ("%s · at least %s"), sl_key_or_none (details->task),
                          sl_humanize_duration (task_log->time.to - task_log->time.from).text);
}

void
sl_sections_add_task_log (GtkBox *content, const SlDetails *details, SlLinkFunc link_new, gpointer data)
{
  const SlTaskLog *task_log = details->task_log;

  if (task_log == NULL)
    return;

  g_autofree char *remark = describe (details);
  SlSection section = sl_section_new (content, _ ("Task"), remark);

  SL_VEC_FOREACH (line, &task_log->lines)
    {
      g_autofree char *offset =
          g_strconcat ("+", sl_humanize_duration (MAX (line->place.start - task_log->time.from, 0)).text, NULL);
      g_autofree char *duration = g_strconcat (line->is_incomplete ? "≥ " : "",
                                               sl_humanize_duration (line->place.end - line->place.start).text, NULL);
      GtkWidget *name = line->is_log ? sl_shortened (sl_text_new (line->text, NULL), PANGO_ELLIPSIZE_END)
                                     : link_new (data, sl_key_or_none (line->text), &line->place);
      GtkWidget *figure = line->is_log ? sl_at_right (sl_label_new (_ ("log"), "secondary")) : sl_duration_label_new ();

      if (line == task_log->lines.at || !g_str_equal (line->track, line[-1].track))
        sl_section_add_line (&section, sl_label_new (line->track, "secondary caption-text"), NULL, NULL);
      gtk_widget_set_margin_start (name, 12);
      if (!line->is_log)
        sl_figure_label_set (figure, duration);
      sl_section_add_line (&section, name, sl_at_right (sl_text_new (offset, "secondary numeric")), figure);
    }
  sl_section_add_remainder (&section, task_log->lines.len, task_log->n_lines);
  if (!(task_log->flags & SL_SPAN_COUNTED))
    sl_section_add_line (&section,
                         sl_wrapped (sl_label_new (
                             _ ("The task goes on for longer, and only its beginning is listed here."), "secondary")),
                         NULL, NULL);
}
