#include "analysis/query/sl-subject.h"

#include <glib/gi18n-lib.h>

#include "io/sl-error.h"

const SlSubject sl_subjects[] = {
  { "region", N_ ("Spans"), SL_KIND_REGION, 0 },
  { "task", N_ ("Tasks"), SL_KIND_TASK, 0 },
  { "goroutine", N_ ("Goroutines"), SL_KIND_LIFETIME, 0 },
  { "state", N_ ("States"), SL_KIND_STATE, 0 },
  { "wait", N_ ("Waits"), SL_KIND_STATE, SL_STATES_WAITING },
  { "gc", N_ ("Collections"), SL_KIND_GC, 0 },
  { "process", N_ ("Processes"), SL_KIND_PROCESS, 0 },
  { "unit", N_ ("Units"), SL_KIND_UNIT, 0 },
  { "boot", N_ ("Boot Path"), SL_KIND_PATH, 0 },
  { "phase", N_ ("Phases"), SL_KIND_PHASE, 0 },
  { 0 },
};

const SlSubject *
sl_subject_find (const char *id)
{
  for (const SlSubject *subject = sl_subjects; subject->id != NULL; subject++)
    if (g_str_equal (subject->id, id))
      return subject;
  return NULL;
}

char *
sl_subjects_list (guint kinds)
{
  GString *list = g_string_new (NULL);

  for (const SlSubject *subject = sl_subjects; subject->id != NULL; subject++)
    if (kinds & SL_KIND_BIT (subject->kind))
      g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", subject->id);
  return g_string_free (list, FALSE);
}

const SlSubject *
sl_subject_parse (const char *text, GError **error)
{
  const SlSubject *subject = sl_subject_find (text);
  g_autofree char *all = sl_subjects_list (SL_KINDS_ALL);

  if (subject == NULL)
    g_set_error (error, SL_ERROR, SL_ERROR_USAGE, _ ("“%s” is not a kind of span. Use one of these: %s."), text, all);
  return subject;
}
