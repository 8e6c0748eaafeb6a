#include "formats/sl-formats.h"

#include "formats/chrome/sl-chrome.h"
#include "formats/folded/sl-folded.h"
#include "formats/go/sl-go.h"
#include "formats/initcall/sl-initcall.h"
#include "formats/nettrace/sl-nettrace.h"
#include "formats/pprof/sl-pprof.h"
#include "formats/tracing/sl-tracing.h"
#include "formats/tslog/sl-tslog.h"

const SlFormat *const sl_formats[] = {
  &sl_go_format,    &sl_nettrace_format, &sl_tslog_format,   &sl_initcall_format,
  &sl_pprof_format, &sl_chrome_format,   &sl_tracing_format, &sl_folded_format,
};
const gsize sl_n_formats = G_N_ELEMENTS (sl_formats);

/* Or if so much has none, and it resembles one. */
#define MAX_RESEMBLING_TEXT ((guint64) 1024 * 1024)
#define N_VOTING_LINES 100
char *
sl_format_list_offering (SlKind kind)
{
  GString *list = g_string_new (NULL);

  for (gsize i = 0; i < sl_n_formats; i++)
    if (sl_formats[i]->kinds & SL_KIND_BIT (kind))
      g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", sl_formats[i]->id);
  return g_string_free (list, FALSE);
}

const SlValue *
sl_format_find_any_value (const char *id)
{
  for (gsize i = 0; i < sl_n_formats; i++)
    for (const SlValue *value = sl_formats[i]->values; value != NULL && value->id != NULL; value++)
      if (g_str_equal (value->id, id))
        return value;
  return NULL;
}
