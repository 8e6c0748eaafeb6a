#include "paint/common/sl-name-paint.h"

#include "analysis/stacks/sl-stacks.h"

guint
sl_hue_of_frame (const char *name)
{
  return g_str_equal (name, sl_stacks_get_unended_name ()) ? sl_hue_of_category (SL_CATEGORY_UNEXPLAINED)
                                                           : sl_hue_of_name (name);
}

void
sl_hues_spread_rows (const SlStats *stats)
{
  g_auto (GStrv) keys = g_new0 (char *, SL_N_SPREAD_HUES + 1);

  for (guint i = 0; i < MIN (stats->rows->len, SL_N_SPREAD_HUES); i++)
    keys[i] = sl_stats_dup_key (stats, stats->rows->pdata[i]);
  sl_hues_spread ((const char *const *) keys);
}

/* A Go package ends at its first dot, and a .NET class at its last. Arguments and receivers may hold more. */
gsize
sl_name_find_function (const char *name)
{
  gsize head = strcspn (name, "([< "), start = 0;
  const char *slash = g_strrstr_len (name, (gssize) head, "/"), *scope = g_strrstr_len (name, (gssize) head, "::");
  gboolean is_go = slash != NULL || g_ascii_islower (name[0]);

  if (scope != NULL)
    start = (gsize) (scope - name) + 2;
  for (gsize i = slash != NULL ? (gsize) (slash - name) : 1; scope == NULL && i < head && !(is_go && start != 0); i++)
    if (name[i] == '.' && name[i - (i > 0)] != '.')
      start = i + 1;
  return name[start] != '\0' && !g_ascii_isdigit (name[start]) ? start : 0;
}

/* What precedes its arguments, if that is one word. */
static gboolean
is_identifier (const char *name)
{
  return strcspn (name, " '\"") >= strcspn (name, "([<");
}

/* The file at the end of a text, without a quote after it; or NULL. */
static char *
find_file (const char *text)
{
  const char *slash = strrchr (text, '/');

  return slash != NULL && slash[1] != '\0' && strchr (slash, ' ') == NULL
             ? g_strndup (slash + 1, strcspn (slash + 1, "'\""))
             : NULL;
}

/* "storage.read" gives "read", "70/1:/Table/106" gives "70/1", and "rc.d/netif" gives "netif". A sentence keeps its
 * beginning, unless it ends in a file. */
static char *
shorten (const char *name)
{
  const char *dot = strrchr (name, '.'), *colon = strchr (name, ':'), *slash = strrchr (name, '/');
  gboolean is_in_folder = slash != NULL && dot != NULL && (dot < slash || !is_identifier (name));
  char *file = is_in_folder ? find_file (name) : NULL;

  if (file != NULL)
    return file;
  if (colon != NULL && colon > name + 1 && colon[1] != ':' && colon[1] != '.')
    return g_strndup (name, (gsize) (colon - name));
  if (!is_identifier (name))
    return g_strdup (name);

  char *brief = g_strdup (dot != NULL && g_ascii_isalpha (dot[1]) && strpbrk (dot, " ])") == NULL
                              ? dot + 1
                              : name + sl_name_find_function (name));
  char *arguments = strchr (brief, '(');

  /* A .NET method's name says more than the types of its arguments. */
  if (arguments != NULL && arguments > brief)
    *arguments = '\0';
  return brief;
}

/* "github.com/a/storage.(*Engine).Get" gives "storage.(*Engine).Get". */
static const char *
skip_path (const char *name)
{
  const char *slash = g_strrstr_len (name, (gssize) sl_name_find_function (name), "/");

  return slash != NULL ? slash + 1 : name;
}

const char *
sl_name_shorten_path (SlCanvas *canvas, const char *name, double width)
{
  const char *slash = strrchr (name, '/');

  return slash != NULL && slash[1] != '\0' && strpbrk (name, " =<") == NULL
                 && sl_canvas_measure (canvas, name, SL_TEXT_SMALL) > width
             ? slash + 1
             : name;
}

static gboolean
is_fingerprint (const char *name)
{
  return strlen (name) >= 12 && name[strspn (name, "0123456789abcdefABCDEF")] == '\0';
}

static gboolean
paint_if_fits (SlCanvas *canvas, const char *text, SlTextStyle style, SlColour colour, SlBox room)
{
  if (sl_canvas_measure (canvas, text, style) > room.width)
    return FALSE;
  sl_canvas_text (canvas, text, style, colour, room.x, room.y + room.height / 2, 0);
  return TRUE;
}

void
sl_paint_name (SlCanvas *canvas, const char *name, gboolean is_brief, SlTextStyle style, SlColour colour, SlBox room)
{
  if (paint_if_fits (canvas, name, style, colour, room)
      || (!is_brief && paint_if_fits (canvas, skip_path (name), style, colour, room)))
    return;

  g_autofree char *brief = is_brief ? g_strdup (name) : shorten (name);

  if (paint_if_fits (canvas, brief, style, colour, room))
    return;

  glong n_fitting = sl_canvas_count_fitting (canvas, brief, style, room.width);
  g_autofree char *head =
      is_fingerprint (brief) && n_fitting >= 4 ? g_strdup_printf ("%.*s…", n_fitting >= 8 ? 8 : 4, brief) : NULL;

  if (head != NULL)
    sl_canvas_text (canvas, head, style, colour, room.x, room.y + room.height / 2, 0);
  else if (n_fitting >= 5)
    sl_canvas_text_within (canvas, brief, style, colour, room.x, room.y + room.height / 2, room.width);
}
