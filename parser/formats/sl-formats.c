#include "formats/sl-formats.h"

#include "formats/chrome/sl-chrome.h"
#include "formats/cpuprofile/sl-cpuprofile.h"
#include "formats/folded/sl-folded.h"
#include "formats/go/sl-go.h"
#include "formats/linux/sl-initcall.h"
#include "formats/linux/systemd/sl-systemd.h"
#include "formats/nettrace/sl-nettrace.h"
#include "formats/otlp/sl-otlp.h"
#include "formats/perf/sl-perf.h"
#include "formats/perfetto/sl-perfetto.h"
#include "formats/pprof/sl-pprof.h"
#include "formats/tracing/sl-tracing.h"
#include "formats/tslog/sl-tslog.h"

const SlFormat *const sl_formats[] = {
  &sl_go_format,       &sl_nettrace_format, &sl_tslog_format,      &sl_systemd_format,
  &sl_initcall_format, &sl_otlp_format,     &sl_jaeger_format,     &sl_perfetto_format,
  &sl_pprof_format,    &sl_perf_format,     &sl_cpuprofile_format, &sl_ninja_format,
  &sl_clang_format,    &sl_chrome_format,   &sl_tracing_format,    &sl_folded_format,
};
const gsize sl_n_formats = G_N_ELEMENTS (sl_formats);

const SlFormat *
sl_format_join (const SlFormat *a, const SlFormat *b)
{
  return a == b || a->companion == b ? a : b->companion == a ? b : NULL;
}
const SlFormat *
sl_format_find_taker (const char *name)
{
  for (gsize i = 0; i < sl_n_formats; i++)
    if (sl_formats[i]->detector.takes_member != NULL && sl_formats[i]->detector.takes_member (name))
      return sl_formats[i];
  return NULL;
}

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
