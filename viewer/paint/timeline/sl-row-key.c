#include "paint/timeline/sl-row-key.h"

typedef struct
{
  guint64 id;
  const char *type;
  const char *name;
} Identity;

/* The ID of a named track is only its place among the others. */
static Identity
identify (const SlLayout *layout, guint32 row)
{
  const SlRow *info = sl_layout_get_row (layout, row);
  const char *type = sl_layout_get_type (layout, row)->title;

  return (Identity){ info->named != NULL ? 0 : info->first_id, type != NULL ? type : "",
                     info->named != NULL ? info->named->name : "" };
}

static gboolean
is_like (Identity a, Identity b)
{
  return a.id == b.id && g_str_equal (a.type, b.type) && g_str_equal (a.name, b.name);
}

char *
sl_row_key_new (const SlLayout *layout, guint32 row)
{
  if (sl_layout_get_row (layout, row) == NULL)
    return g_strdup ("");

  Identity identity = identify (layout, row);
  guint n_earlier = 0;

  for (guint32 other = SL_MINIMAP_ROW + 1; other < row; other++)
    n_earlier += is_like (identity, identify (layout, other)) ? 1 : 0;
  return g_strdup_printf ("%" G_GUINT64_FORMAT "/%u/%s/%s", identity.id, n_earlier, identity.type, identity.name);
}

guint32
sl_row_key_find (const SlLayout *layout, const char *key)
{
  g_auto (GStrv) parts = g_strsplit (key, "/", 4);

  if (g_strv_length (parts) != 4)
    return SL_NONE;

  Identity identity = { g_ascii_strtoull (parts[0], NULL, 10), parts[2], parts[3] };
  guint64 n_earlier = g_ascii_strtoull (parts[1], NULL, 10);

  for (guint32 row = SL_MINIMAP_ROW + 1; sl_layout_get_row (layout, row) != NULL; row++)
    if (is_like (identity, identify (layout, row)) && n_earlier-- == 0)
      return row;
  return SL_NONE;
}
