#include "model/sl-track.h"

#include <float.h>
#include <glib/gi18n-lib.h>
#include <math.h>

#include "model/sl-callsite.h"

char *
sl_track_describe (const SlTrackType *type, guint64 id, const SlNamedTrack *named)
{
  if (named != NULL)
    return g_strdup (named->name);
  /* Looking a translation up takes longer than all the rest. */
  static _Thread_local const char *title, *translation;

  if (translation == NULL || title != type->title)
    translation = _ (title = type->title);
  return type->shape == SL_TRACK_SLOTTED || type->is_numbered ? sl_name_with_number (translation, id)
                                                              : g_strdup (translation);
}

char *
sl_track_name_add_file (char *name, const char *file)
{
  if (G_LIKELY (file == NULL))
    return name;

  g_autofree char *own = name;

  return own[0] != '\0' ? g_strdup_printf (_ ("%s in %s"), own, file) : g_strdup (file);
}

guint8
sl_gauge_choose_decimals (double greatest, gboolean has_fractions)
{
  return has_fractions ? (guint8) CLAMP (DBL_DIG - 1 - (int) floor (log10 (greatest)), 0, G_MAXUINT8) : 0;
}
