#include "formats/sl-foreign.h"

#include <glib/gi18n-lib.h>

#include "io/sl-error.h"

#define JSON_WITH(members) "\\A(?:\\xef\\xbb\\xbf)?\\s*+[[{](?s:.*?)" members
#define FROM_GPERFTOOLS N_ ("Convert it with: pprof -proto PROGRAM FILE >profile.pb.gz")
#define UNPACK N_ ("Unpack it first, or pack it with gzip, zstd or zip.")

/* Each pattern is sought in the file's first bytes. */
static const struct
{
  const char *pattern;
  const char *kind;
  const char *advice;
} kinds[] = {
  { "\\AFLR\\x00", N_ ("a Java Flight Recorder file (JFR)"),
    N_ ("Convert it to folded stacks with async-profiler's converter: jfrconv -o collapsed FILE stacks.folded") },
  { "\\A(?:PERFILE2|2ELIFREP)", N_ ("a recording of Linux perf"),
    N_ ("perf must read it from a file that is not compressed. Name that file, or convert it: perf script -i FILE "
        ">samples.txt") },
  { "\\A(?:\\x00{8}\\x03\\x00{15}|\\x00{4}\\x03\\x00{7}|\\x00{15}\\x03\\x00{8}|\\x00{7}\\x03\\x00{4})",
    N_ ("a CPU profile of gperftools"), FROM_GPERFTOOLS },
  { "\\A(?:heap profile: [^@\\n]*@ *(?:heapprofile|heap_v2|heapz|growth|fragmentation)|--- (?:contentionz|threadz) )",
    N_ ("a profile of gperftools (tcmalloc)"), FROM_GPERFTOOLS },
  { "\\Aheap_v2/[0-9]", N_ ("a heap profile of jemalloc"),
    N_ ("Convert it with: jeprof --collapsed PROGRAM FILE >stacks.folded") },
  { "\\A\\x17\\x08Dtracing", N_ ("a recording of trace-cmd"),
    N_ ("Spanlight does not read the kernel's trace events. Open it with KernelShark.") },
  { "(?m)^# tracer: \\w+$", N_ ("the text of an ftrace or systrace recording"),
    N_ ("Spanlight does not read the kernel's trace events. Open it with Perfetto.") },
  { "\\A\\x14\\x00{3}!FastSerialization", N_ ("a .NET trace in the old netperf format"),
    N_ ("Record it again with dotnet-trace, on .NET Core 3.0 or later.") },
  { "\\A(?:\\x5e\\x97\\xca\\xfd|\\xfd\\xca\\x97\\x5e)", N_ ("a capture of Sysprof"),
    N_ ("Open it with Sysprof, or record with perf.") },
  { "\\A(?:\\xc1\\x1f\\xfc\\xc1|\\xc1\\xfc\\x1f\\xc1|\\x57\\x1d\\xd1\\x75|/\\* CTF 1\\.8)",
    N_ ("a part of a CTF trace, as LTTng writes it"), N_ ("Open its folder with Babeltrace or Trace Compass.") },
  { "\\AJAVA PROFILE 1\\.0", N_ ("a Java heap dump (HPROF)"),
    N_ ("It holds objects, and no times or samples. Open it with a heap analyser.") },
  { "\\A(?:tlZ\\x04|tZst|tr\\xfdP)", N_ ("a capture of Tracy"),
    N_ ("Open it with Tracy, or list its zones with tracy-csvexport.") },
  { "\\Agmon\\x01", N_ ("a profile of gprof"), N_ ("It holds no whole stacks. Read it with: gprof PROGRAM FILE") },
  { "\\A\\x7fELF", N_ ("a program or a core dump"), N_ ("Open a trace or a profile that was recorded from it.") },
  { "\\A\\xfd7zXZ\\x00", N_ ("compressed with xz"), UNPACK },
  { "\\ABZh[1-9]1AY&SY", N_ ("compressed with bzip2"), UNPACK },
  { "\\A\\x04\\x22\\x4d\\x18", N_ ("compressed with LZ4"), UNPACK },
  { "\\A7z\\xbc\\xaf\\x27\\x1c", N_ ("a 7-Zip archive"), UNPACK },
  { "\\A(?:\\xff\\xfe|\\xfe\\xff)", N_ ("text in UTF-16"),
    N_ ("Text must be UTF-8. Convert it with: iconv -f UTF-16 -t UTF-8 FILE") },

  { JSON_WITH ("speedscope\\.app/file-format-schema"), N_ ("a profile in speedscope's format"),
    N_ ("Have the profiler write folded stacks instead, as “py-spy record --format raw” does. For .NET, open the "
        ".nettrace file itself.") },
  { JSON_WITH ("\"(?:preprocessedProfileVersion|stackTable|frameTable|debugName|breakpadId|geckoVersion)\"\\s*:"),
    N_ ("a profile of the Firefox Profiler (Gecko), as Firefox and samply write it"),
    N_ ("Open it with the Firefox Profiler, or record with perf.") },
  { JSON_WITH ("\"node_fields\"\\s*:"), N_ ("a heap snapshot of V8"),
    N_ ("It holds objects, and no times or samples. Open it with a browser's developer tools.") },
  { JSON_WITH ("\"callFrame\"\\s*:"), N_ ("a heap profile of V8, or a CPU profile in an old form"),
    N_ ("Open it with a browser's developer tools, or record a CPU profile with: node --cpu-prof") },

  { JSON_WITH ("\"localEndpoint\"\\s*:"), N_ ("a trace of Zipkin"),
    N_ ("Spanlight does not read it. Open it with Zipkin.") },
  { JSON_WITH ("\"log\"\\s*:\\s*\\{(?s:.*?)\"creator\"\\s*:"), N_ ("a browser's log of requests (HAR)"),
    N_ ("Save a recording from the browser's performance panel instead.") },

  { "(?m)^goroutine [0-9]+ (?:gp=[^[\\n]*)?\\[[^\\n]*\\]:\\r?$", N_ ("a dump of goroutines' stacks"),
    N_ ("Fetch /debug/pprof/goroutine without debug=2, and open that profile.") },
  { "(?m)^Full thread dump ", N_ ("a Java thread dump"),
    N_ ("Convert it with: stackcollapse-jstack.pl FILE >stacks.folded") },
  { "(?m)\\A(?:(?:strace: .*\\n)*+(?:\\[pid +[0-9]+\\] |[0-9]+ +)?(?: *[0-9:.]+ )?(?:[a-z_0-9]+\\(.*(?:\\) += "
    ".*|<unfinished \\.\\.\\.>)|<\\.\\.\\. .*)\\r?\\n){2}",
    N_ ("a log of strace"),
    N_ ("It holds no stacks. To see where a program waits, record it with perf and convert that to folded stacks.") },

  { "(?m)\\A# callgrind format|^creator: (?:callgrind|xdebug)|^cmd: .*\\n(?:.*\\n){0,12}events: ",
    N_ ("a profile of Callgrind or Cachegrind"), N_ ("It holds no whole stacks. Open it with KCachegrind.") },
  { "(?m)^time_unit: .*\\n#-+\\nsnapshot=0$", N_ ("a profile of Massif"), N_ ("Read it with: ms_print FILE") },
  { "\\A(?:The time when unit became active|Startup finished in |(?: *(?:[0-9]+min )?[0-9.]+m?s "
    "\\S+\\.[a-z]+\\r?\\n){3})|(?s)\\A<\\?xml .*?systemd-analyze",
    N_ ("a summary that systemd-analyze made"),
    N_ ("It lacks most of the boot. On that machine, run: spanlight-cli save-boot -o today.boot") },
  { "\\Av8-version,[0-9]", N_ ("a log of V8's profiler"), N_ ("Read it with: node --prof-process FILE") },
  { "(?s)\\A<\\?xml .*?Flame graph stack visualization", N_ ("a picture of a flame graph"),
    N_ ("Open the folded stacks that it was drawn from.") },
};

gboolean
sl_foreign_refuse (const guint8 *head, gsize size, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autoptr (GRegex) regex = g_regex_new (kinds[i].pattern, G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, NULL);

      if (!g_regex_match_full (regex, (const char *) head, (gssize) size, 0, 0, NULL, NULL))
        continue;
      g_set_error (error, SL_ERROR, SL_ERROR_UNKNOWN_FORMAT, _ ("This is %s. %s"), _ (kinds[i].kind),
                   _ (kinds[i].advice));
      return TRUE;
    }
  return FALSE;
}
