#include "formats/sl-format.h"

#include <glib/gi18n-lib.h>

#include "formats/go/sl-go.h"

static const SlFormat *const formats[] = {
  &sl_go_format,
};

static void
refuse (SlSource *source, gsize size, GError **error)
{
  g_autoptr (GString) known = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    g_string_append_printf (known, "%s%s: %s", i > 0 ? "; " : "", formats[i]->id, _ (formats[i]->summary));

  if (sl_source_get_damage (source) != NULL)
    g_set_error (error, SL_ERROR, SL_ERROR_READ, _ ("%s No trace can be read from it. Copy or record it again."),
                 sl_source_get_damage (source));
  else if (size == 0)
    g_set_error (error, SL_ERROR, SL_ERROR_UNKNOWN_FORMAT,
                 _ ("The file is empty. Record the trace again, and let the program finish writing it."));
  else
    g_set_error (error, SL_ERROR, SL_ERROR_UNKNOWN_FORMAT,
                 _ ("This is not a trace in a known format. Spanlight reads these, plain or in gzip, zstd or zip (%s). "
                    "Text must be UTF-8."),
                 known->str);
}

const SlFormat *
sl_format_detect (SlSource *source, char **version, GCancellable *cancellable, GError **error)
{
  guint8 head[SL_FORMAT_HEAD_SIZE];
  gssize size = sl_source_read (source, 0, head, sizeof head, cancellable, error);

  if (size < 0)
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      GError *refusal = NULL;
      *version = formats[i]->probe (head, (gsize) size, &refusal);
      if (*version != NULL)
        return formats[i];
      if (refusal != NULL)
        {
          g_propagate_error (error, refusal);
          return NULL;
        }
    }
  refuse (source, (gsize) size, error);
  return NULL;
}
