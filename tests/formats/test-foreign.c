/* A file of another format is named as what it is. */

#include "formats/common/sl-format.h"
#include "formats/sl-detect.h"
#include "support/answers.h"
#include "support/bytes-source.h"

#define HEAD(text, words)                                                                                              \
  {                                                                                                                    \
    text, sizeof (text) - 1, words                                                                                     \
  }

static void
test_kinds (void)
{
  static const struct
  {
    const char *bytes;
    gsize size;
    const char *words;
  } cases[] = {
    HEAD ("FLR\0\0\2\0\1", "Flight Recorder"),
    HEAD ("PERFILE2h\0\0\0", "Linux perf"),
    HEAD ("\0\0\0\0\3\0\0\0\0\0\0\0\x10\x27\0\0\0\0\0\0\nmap 1\nmap 2\n", "CPU profile of gperftools"),
    HEAD ("heap profile:  1:  8 [  1:  8] @ heapprofile\n 1: 8 [ 1: 8] @ 0x1\n", "gperftools"),
    HEAD ("\xfd"
          "7zXZ\0\0\4",
          "xz"),

    HEAD ("{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\"}", "speedscope"),
    HEAD ("{\"meta\":{\"interval\":1,\"preprocessedProfileVersion\":48}}", "Firefox"),
    HEAD ("{\"head\":{\"callFrame\":{},\"selfSize\":0},\"samples\":[]}", "heap profile of V8"),
    HEAD ("panic: oh\n\ngoroutine 1 [running]:\nmain.main()\n", "goroutines"),
    HEAD ("12:00:01 brk(NULL) = 0\n12:00:01 close(3) = 0\nread(0, \"\", 1) = 0\n", "strace"),
    HEAD ("[pid  42] futex(0x1, FUTEX_WAIT <unfinished ...>\n[pid  43] close(3) = 0\n", "strace"),

    HEAD ("# tracer: nop\n#\n <idle>-0 [000] 1.000000: cpu_idle: state 1\n", "ftrace"),
    HEAD ("# callgrind format\nversion: 1\n1 2\n3 4\n5 6\n", "Callgrind"),
    HEAD ("\x0a\x05\x08\x01\x12\x01z", "not a trace in a format"),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GBytes) bytes = g_bytes_new_static (cases[i].bytes, cases[i].size);
      g_autoptr (SlSource) source = bytes_source_new (bytes);
      g_autoptr (GError) error = NULL;
      g_autofree char *version = NULL;

      g_assert_null (sl_format_detect (source, &version, NULL, &error));
      if (strstr (error->message, cases[i].words) == NULL || strlen (error->message) > 250)
        g_test_fail_printf ("Case %zu: %s", i, error->message);
    }
}

static void
test_a_record_wins (void)
{
  static const char log[] =
      "goroutine 1 [running]:\n{\"timestamp\":\"2024-05-06T07:08:09Z\",\"level\":\"INFO\",\"fields\":{}}\n";
  g_autoptr (GBytes) bytes = g_bytes_new_static (log, strlen (log));
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);

  g_assert_cmpstr (sl_store_get_format (store)->id, ==, "rust-tracing");
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/foreign/kinds", test_kinds);
  g_test_add_func ("/foreign/a-record-wins", test_a_record_wins);
  return g_test_run ();
}
