#include "support/net-answers.h"

void
net_define_all (NetWriter *w)
{
  net_writer_define (w, A_START, &(NetType){ "P", 1, "AStart" });
  net_writer_define (w, A_STOP, &(NetType){ "P", 2, "AStop" });
  net_writer_define (w, B_START, &(NetType){ "P", 3, "BStart" });
  net_writer_define (w, B_STOP, &(NetType){ "P", 4, "BStop" });
  net_writer_define (w, LOG, &(NetType){ "P", 5, "Log", NULL, 4, 0x10 });
  for (guint32 thread = 1; thread <= 3; thread++)
    net_writer_add_thread (w, thread, NET_PROCESS, thread);
}

NetWriter *
net_begin (guint version)
{
  NetWriter *w = net_writer_new (&(NetStyle){ version });

  net_define_all (w);
  return w;
}

SlStore *
net_finish (NetWriter *w)
{
  g_autoptr (GBytes) bytes = net_writer_finish (w);

  return open_bytes (bytes, NULL);
}

SlEventRecord *
load_event (SlStore *store, gint64 time)
{
  run_reducer (store, NULL);

  g_autoptr (GPtrArray) page = sl_event_page_load (store, &SL_ALL_EVENTS, sl_event_key_before (time), 1, NULL, NULL);

  g_assert_cmpuint (page->len, ==, 1);
  return sl_event_record_load (store, ((SlEventRecord *) page->pdata[0])->key, NULL, NULL);
}

char *
tell_fields (const SlFields *fields)
{
  GString *text = g_string_new (NULL);

  sl_fields_print_json (fields, text);
  return g_strdelimit (g_string_free (text, FALSE), "\"", '\'');
}

void
assert_warnings_match (SlStore *store, const char *pattern)
{
  g_autofree char *warnings = tell_warnings (store);

  if (!g_regex_match_simple (pattern, warnings, 0, 0))
    g_test_fail_printf ("“%s” does not match %s", warnings, pattern);
}
