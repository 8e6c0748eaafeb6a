#include "widgets/details/sl-event-sections.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"
#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/source/sl-frame-list.h"

#define MAX_FRAMES 128
#define MAX_FIELDS 100

static void
add_title (GtkBox *content, const SlEventRecord *event, SlStore *store)
{
  const char *const *level_titles = sl_store_get_format (store)->texts.level_titles;
  gint64 wall_clock = sl_store_get_status (store).wall_clock;
  const SlEventCallsite *callsite = &event->site->callsite;
  SlSection section = sl_section_new (content, NULL, NULL);
  g_autoptr (GDateTime) second =
      wall_clock != 0 ? g_date_time_new_from_unix_local ((wall_clock + event->key.time) / 1000000000) : NULL;
  g_autofree char *day = second != NULL ? g_date_time_format (second, "%F %T") : NULL;
  g_autofree char *clock =
      day != NULL ? g_strdup_printf ("%s.%03d", day, (int) ((wall_clock + event->key.time) / 1000000 % 1000)) : NULL;

  sl_section_add_line (
      &section, sl_wrapped (sl_text_new (callsite->name[0] != '\0' ? callsite->name : callsite->key, "details-title")),
      NULL, NULL);
  sl_section_add_line (&section, sl_wrapped (sl_text_new (callsite->key, "secondary")), NULL, NULL);

  section = sl_section_new (content, NULL, NULL);
  sl_section_add_value (&section, _ ("Time"), sl_humanize_instant (event->key.time, 1).text);
  if (clock != NULL)
    sl_section_add_value (&section, _ ("Clock"), clock);
  if (event->track[0] != '\0')
    sl_section_add_value (&section, _ ("Track"), event->track);
  for (SlTrait trait = 0; trait < SL_N_TRAITS; trait++)
    {
      if (!(event->traits.present & 1u << trait))
        continue;
      g_autofree char *value = sl_trait_describe (trait, event->traits.values[trait], level_titles);
      g_autofree char *usual = sl_trait_describe (trait, event->traits.usual[trait], level_titles);
      g_autofree char *remark =
          g_strdup_printf (_ ("This event overrides the value of its definition, which is %s."), usual);

      sl_section_add_value (&section, sl_trait_get_title (trait), value);
      if (event->traits.overridden & 1u << trait)
        sl_section_add_line (&section, sl_wrapped (sl_text_new (remark, "partial caption-text")), NULL, NULL);
    }
}

static void
add_fields (GtkBox *content, const char *title, const SlFields *fields)
{
  if (fields->items.len == 0)
    return;

  SlSection section = sl_section_new (content, title, NULL);
  g_autoptr (GString) value = g_string_new (NULL);
  guint n_fields = 0;

  for (guint i = 0; i < fields->items.len; i = sl_fields_skip (fields, i))
    if (n_fields++ < MAX_FIELDS)
      {
        sl_fields_print_value (fields, i, g_string_truncate (value, 0));
        sl_section_add_value (&section, sl_fields_get_text (fields, fields->items.at[i].name), value->str);
      }
  sl_section_add_remainder (&section, MIN (n_fields, MAX_FIELDS), n_fields);
}

GtkWidget *
sl_sections_add_stack (GtkBox *content, const char *title, const GArray *frames)
{
  if (frames->len == 0)
    return NULL;

  SlSection section = sl_section_new (content, title, NULL);
  GtkWidget *list = sl_frame_list_new (frames, 0, MAX_FRAMES, NULL);

  sl_section_add_line (&section, list, NULL, NULL);
  sl_section_add_remainder (&section, MAX_FRAMES, frames->len);
  return list;
}

void
sl_sections_add_event (GtkBox *content, const SlEventRecord *event, SlStore *store)
{
  add_title (content, event, store);
  add_fields (content, _ ("Fields"), &event->fields);
  add_fields (content, _ ("Labels"), &event->labels);
  sl_sections_add_stack (content, _ ("Stack"), event->stack);
}
