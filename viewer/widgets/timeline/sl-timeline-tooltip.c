/* What the timeline says of the thing under the pointer. */

#include <glib/gi18n-lib.h>

#include "paint/timeline/sl-boot-overlay.h"
#include "paint/timeline/sl-ribbon.h"
#include "paint/timeline/sl-series.h"
#include "text/sl-humanize.h"
#include "widgets/timeline/sl-timeline-view-private.h"

static void
append_printable (GString *text, const char *format, const char *from_trace)
{
  g_autofree char *printable = sl_text_brief (from_trace, SL_BRIEF);

  g_string_append_printf (text, format, printable);
}

/* A boot's segments are all in memory, so its spans can be looked up at once. */
static void
append_boot_facts (GString *text, const SlScene *scene, const SlHit *hit)
{
  g_autoptr (SlSegment) segment = NULL;
  const SlSpan *span = NULL;

  if (sl_lane_get_kind (hit->span.lane) != SL_KIND_PHASE)
    g_string_append_printf (text, " · %s", sl_boot_get_category_title (scene->boot.boot, hit->item->category));
  else if (hit->item->category == SL_CATEGORY_FIRMWARE)
    g_string_append_printf (text, "\n%s",
                            sl_boot_view_collapses_firmware (&scene->boot)
                                ? _ ("It is in no figure. Click to show it.")
                                : _ ("Click to fold it, and leave it out of the figures."));

  if (!sl_find_span (scene->boot.boot->store, &hit->span, &segment, &span, NULL, NULL) || span == NULL)
    return;

  const SlNamedTrack *process = sl_boot_get_process (
      scene->boot.boot, sl_lane_get_kind (hit->span.lane) == SL_KIND_PATH ? span->source.row : hit->span.row);
  if (process != NULL)
    g_string_append_printf (text, " · pid %u", process->pid);

  char *labels = segment->labels->pdata[span->labels];
  SL_LABELS_FOREACH (key, labels)
    {
      append_printable (text, key == labels ? "\n%s" : " · %s", key);
      append_printable (text, " %s", sl_label_get_value (key));
    }
}

static char *
describe_hit (const SlScene *scene, const SlHit *hit)
{
  const SlItem *item = hit->item;
  const char *detail = sl_string_pool_get (scene->view_data->names, item->detail),
             *name = sl_string_pool_get (scene->view_data->names, item->name);
  gboolean is_state = sl_lane_get_kind (hit->span.lane) == SL_KIND_STATE;
  GString *text = g_string_new (NULL);

  if (sl_lane_get_kind (hit->span.lane) == SL_KIND_EVENT)
    {
      if (hit->count > 1)
        g_string_append_printf (text, _ ("%s events here. One of them:\n"), sl_humanize_count (hit->count).text);
      append_printable (text, "%s", name);
      if (detail[0] != '\0')
        append_printable (text, "\n%s", detail);
      return g_string_free (text, FALSE);
    }
  if (hit->count > 1)
    g_string_append_printf (text, _ ("%s spans here. The longest:\n"), sl_humanize_count (hit->count).text);
  append_printable (text, "%s", is_state ? sl_state_get_title (item->state) : sl_key_or_none (name));
  if (is_state && detail[0] != '\0')
    append_printable (text, ": %s", detail);
  if (item->state == SL_STATE_OF_WARNING && sl_lane_get_kind (hit->span.lane) == SL_KIND_REGION)
    g_string_append (text, _ (" (failed)"));
  if (item->flags & SL_ITEM_INFERRED)
    g_string_append (text, _ (" (inferred)"));
  if (item->caption != 0)
    append_printable (text, "\n%s", sl_string_pool_get (scene->view_data->names, item->caption));
  g_string_append_printf (text,
                          item->flags & SL_ITEM_INCOMPLETE                            ? _ ("\nAt least %s")
                          : sl_lane_get_kind (hit->span.lane) == SL_KIND_SAMPLED_CALL ? _ ("\nAbout %s, by its samples")
                                                                                      : "\n%s",
                          sl_humanize_duration (item->end - item->start).text);

  if (item->category != SL_CATEGORY_NONE && scene->boot.boot != NULL)
    append_boot_facts (text, scene, hit);
  else if (!is_state && detail[0] != '\0' && !g_str_equal (detail, name))
    append_printable (text, _ (" · workload %s"), detail);
  return g_string_free (text, FALSE);
}

char *
sl_timeline_describe_point (const SlScene *scene, double x, double y)
{
  SlHit hit = sl_scene_hit (scene, x, y);
  const SlCriticalStep *step = sl_ribbon_hit (scene, x, y);

  if (step != NULL)
    {
      GString *text = g_string_new (NULL);

      append_printable (text, "%s\n", step->cause->title);
      return g_string_free (g_string_append (text, sl_humanize_duration (step->end - step->start).text), FALSE);
    }

  if (sl_box_holds (sl_boot_get_marker_box (scene), x, y))
    return g_strdup (_ ("Drag this to end the boot earlier. The figures stop here."));
  if (hit.line == NULL || hit.line->row == SL_NONE)
    return NULL;
  if (hit.item != NULL)
    return describe_hit (scene, &hit);
  if (x >= sl_gutter_width (scene->width))
    return sl_series_describe (scene, hit.line, x);

  const SlRow *row = sl_layout_get_row (scene->layout, hit.line->row);
  if (sl_layout_get_type (scene->layout, hit.line->row)->kind == SL_KIND_PHASE)
    return sl_boot_describe_phases (scene->boot.boot, sl_boot_view_get_time (&scene->boot), "\n");
  if (row->named != NULL && row->group != SL_NO_GROUP)
    return sl_text_printable (row->named->name);
  if (row->title != NULL)
    return sl_text_printable (row->title);
  return row->n_tracks > 1 ? g_strdup (_ ("These tracks lived one after another, so they share this row.")) : NULL;
}
