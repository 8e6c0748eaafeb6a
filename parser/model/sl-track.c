#include "model/sl-track.h"

#include <glib/gi18n-lib.h>

char *
sl_track_describe (const SlTrackType *type, guint64 id, const SlNamedTrack *named)
{
  if (named != NULL)
    return g_strdup (named->name);
  if (type->shape == SL_TRACK_SLOTTED || type->is_numbered)
    return g_strdup_printf ("%s %" G_GUINT64_FORMAT, _ (type->title), id);
  return g_strdup (_ (type->title));
}
