/* Runs spanlight-cli as a user or a script does. */

#include <json-glib/json-glib.h>

#include "support/answers.h"
#include "writers/go-writer.h"
#include "writers/latch-trace.h"
#include "writers/net-simulation.h"

/* Writes a boot's two dumps, k and u. */
#define BLOCK                                                                                                          \
  "printf -- '--- contention:\\ncycles/second=1000000000\\n400 4 @ 0x1\\n#\\t0x1\\twait+0x1\\ta.go:1\\n' >b; "
#define BOOT                                                                                                           \
  "printf '0xa 10 ENTER start_init\\n0xa 20 ENTER a\\033;b\\n0xa 30 EXIT a\\033;b\\n0xa 50 EXIT start_init\\n' >k; "   \
  "echo '5 1 60 90 \"sh\" \"\"' >u; "
/* Folders of runs: twelve of each trace, and five boots of about 1 µs and of about 1.4 µs. */
#define RUNS "mkdir -p olds news; touch olds/.keep; for i in $(seq 12); do cp old olds/$i; cp new news/$i; done; "
#define BOOTS                                                                                                          \
  "rm -rf boots longer; mkdir boots longer; boot () { printf '0xa 10 ENTER start_init\\n0xa %d EXIT start_init\\n' "   \
  "$1; }; for i in 1 2 3 4 5; do boot $((980 + 10 * i)) >boots/$i; boot $((1380 + 10 * i)) >longer/$i; done; "
/* Two snapshots of one recording, which share a generation. */
#define SNAPSHOTS                                                                                                      \
  "kv=$SPANLIGHT_SAMPLES/kv-server.trace.zst; cli slice -o whole $kv; cli slice --to 1.5s -o s1 $kv; cli slice "       \
  "--from 1.5s -o s2 $kv; if cmp -s s1 whole || cmp -s s2 whole; then exit 9; fi; "
#define AWKWARD "a|b \"q\" \\ <b>\033[2J\n"

typedef struct
{
  int status;
  char *out;
  char *err;
} Result;

static void
result_clear (Result *self)
{
  g_free (self->out);
  g_free (self->err);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Result, result_clear)

/* A shell command in the test's folder, where "cli" is the program. */
static Result
run (const char *command)
{
  g_autofree char *script = g_strconcat ("cli () { \"$SPANLIGHT_CLI\" \"$@\"; }; ", command, NULL);
  g_auto (GStrv) environment = g_environ_setenv (
      g_environ_setenv (g_get_environ (), "XDG_CACHE_HOME", g_get_user_cache_dir (), TRUE), "LC_ALL", "C", TRUE);
  const char *argv[] = { "sh", "-c", script, NULL };
  Result result;

  g_assert_true (g_spawn_sync (g_get_user_data_dir (), (char **) argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL,
                               &result.out, &result.err, &result.status, NULL));
  g_assert_true (WIFEXITED (result.status));
  result.status = WEXITSTATUS (result.status);
  return result;
}

static JsonNode *
run_json (const char *command)
{
  g_auto (Result) result = run (command);
  g_autoptr (GError) error = NULL;
  JsonNode *node = json_from_string (result.out, &error);

  g_assert_cmpint (result.status, ==, 0);
  g_assert_no_error (error);
  return node;
}

static JsonObject *
row_of (JsonNode *rows, guint i)
{
  return json_array_get_object_element (json_node_get_array (rows), i);
}

static guint
count_rows (JsonNode *rows)
{
  return json_array_get_length (json_node_get_array (rows));
}

/* Ten requests of 1 to 10 ms under one wrapper, in two workloads by turns, each around a region of 500 µs. */
static void
save_trace (void)
{
  GoWriter *w = go_writer_new (26, NULL);

  RUNNING (w, 0, 1);
  for (guint64 i = 0; i < 10; i++)
    {
      guint64 time = i * 20000000;
      const char *workload = i % 2 == 0 ? "réad" : AWKWARD;
      BEGIN (w, time, "runner");
      BEGIN (w, time, workload);
      BEGIN (w, time + 1000, "io");
      EVENT (w, time + 2000, EV_LOG, 0, go_writer_string (w, "rows"), 0, 0);
      END (w, time + 501000, "io");
      END (w, time + (i + 1) * 1000000, workload);
      END (w, time + (i + 1) * 1000000, "runner");
      if (i == 4)
        {
          go_writer_end_generation (w);
          RUNNING (w, time + 6000000, 1);
        }
    }

  g_autoptr (GBytes) bytes = go_writer_finish (w);
  g_autoptr (GBytes) server =
      net_simulate (&(NetSimulation){ 1, { 6, FALSE, 300 }, 3, 40000, 10000, NET_FLUSH_BOTH, 1000000 }, NULL);

  g_free (save_bytes ("t", bytes));
  g_free (save_bytes ("n", server));
  for (gboolean is_new = FALSE; is_new <= TRUE; is_new++)
    {
      g_autoptr (GBytes) run = write_latch_trace (is_new);

      g_free (save_bytes (is_new ? "new" : "old", run));
    }
}

static void
test_info (void)
{
  save_trace ();
  g_autoptr (JsonNode) whole = run_json ("cli info --json t");
  g_autoptr (JsonNode) cut = run_json ("head -c -9 t | gzip | cli info --json -");
  JsonObject *info = json_node_get_object (whole);

  g_assert_cmpstr (json_object_get_string_member (info, "format"), ==, "go-trace");
  g_assert_cmpstr (json_object_get_string_member (info, "version"), ==, "1.26");
  g_assert_cmpint (json_object_get_int_member (info, "segments"), ==, 2);
  g_assert_cmpint (json_object_get_int_member (info, "duration_ns"), ==, 190000000);
  g_assert_cmpint (json_object_get_int_member (info, "lost_events"), ==, 0);
  g_assert_false (json_object_get_boolean_member (info, "truncated"));

  info = json_node_get_object (cut);
  g_assert_cmpint (json_object_get_int_member (info, "segments"), ==, 1);
  g_assert_true (json_object_get_boolean_member (info, "truncated"));
  g_assert_cmpuint (json_array_get_length (json_object_get_array_member (info, "warnings")), ==, 1);
}

static void
test_stats (void)
{
  static const struct
  {
    const char *member;
    gint64 value;
  } expected[] = {
    { "count", 5 },         { "total_ns", 30000000 }, { "self_ns", 27500000 }, { "min_ns", 2000000 },
    { "max_ns", 10000000 }, { "mean_ns", 6000000 },   { "p50_ns", 6000000 },   { "p90_ns", 10000000 },
    { "p99_ns", 10000000 }, { "incomplete", 0 },
  };

  save_trace ();
  g_autoptr (JsonNode) rows = run_json ("cli stats --by workload --workload under:runner --json t");
  g_assert_cmpuint (count_rows (rows), ==, 2);
  g_assert_cmpstr (json_object_get_string_member (row_of (rows, 0), "key"), ==, AWKWARD);
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    g_assert_cmpint (json_object_get_int_member (row_of (rows, 0), expected[i].member), ==, expected[i].value);

  g_autoptr (JsonNode) window = run_json ("cli stats --by workload,name --name réad --from 40ms --to 0.12s --json t");
  g_assert_cmpstr (json_object_get_string_member (row_of (window, 0), "key"), ==, "runner;réad");
  g_assert_cmpint (json_object_get_int_member (row_of (window, 0), "total_ns"), ==, 8000000);
}

static void
test_spans_hist_and_events (void)
{
  save_trace ();
  g_autoptr (JsonNode) spans = run_json ("cli spans --name réad --limit 2 --json t");
  g_assert_cmpuint (count_rows (spans), ==, 2);
  g_assert_cmpstr (json_object_get_string_member (row_of (spans, 0), "track"), ==, "Goroutine 1");
  g_assert_cmpstr (json_object_get_string_member (row_of (spans, 0), "workload"), ==, "runner");
  g_assert_cmpint (json_object_get_int_member (row_of (spans, 1), "start_ns"), ==, 120000000);
  g_assert_cmpint (json_object_get_int_member (row_of (spans, 1), "duration_ns"), ==, 7000000);

  g_autoptr (JsonNode) hist = run_json ("cli hist --name runner --json t");
  JsonArray *buckets = json_object_get_array_member (row_of (hist, 0), "buckets");
  gint64 n_counted = 0;
  for (guint i = 0; i < json_array_get_length (buckets); i++)
    {
      JsonObject *bucket = json_array_get_object_element (buckets, i);
      gint64 n_inside = 0;
      for (gint64 duration = 1000000; duration <= 10000000; duration += 1000000)
        n_inside += duration >= json_object_get_int_member (bucket, "from_ns")
                    && duration < json_object_get_int_member (bucket, "to_ns");
      g_assert_cmpint (json_object_get_int_member (bucket, "count"), ==, n_inside);
      n_counted += n_inside;
    }
  g_assert_cmpint (n_counted, ==, 10);

  g_autoptr (JsonNode) events = run_json ("cli events --count --to 50ms --json t");
  g_assert_cmpstr (json_object_get_string_member (row_of (events, 2), "key"), ==, "log/rows");
  g_assert_cmpint (json_object_get_int_member (row_of (events, 2), "count"), ==, 3);
}

/* The exit status, a command, and a pattern that its standard output and error together must match. */
static const struct
{
  int status;
  const char *command;
  const char *pattern;
} commands[] = {
  { 0, "cli --help", "stats .*\n.*spans" },
  { 0, "cli stats --help", "--workload=RULE(?s).*Examples" },
  { 0, "cli stats t", "^Name +Count +Total.*\nrunner +10 +55.0 ms" },
  { 0, "cli stats t", "<b>\\\\x1b\\[2J\\\\n +5" },
  { 0, "cli stats --filter 'dur>5ms /^r.ad$/' t", "^Name .*\nréad +2 +16.0 ms .*\n$" },
  { 0, "cli stats --by workload --filter 'latch dur>5ms' new", "\nget +20 " },
  { 0, "cli stats --filter 'kind:wait' new", "^Reason .*\nsync +20 " },
  { 0, "cli stats --filter nothing t", "No span matches" },
  { 0, SNAPSHOTS "cli stats --json s2 s1 s1 >joined; cli stats --json whole | cmp - joined && echo same", "same" },
  { 0, "cli info old new", "\nFile +Begins at +Duration +Recorded\n(old|new) +0 ns " },
  { 0, "cli stats --by file --filter file:ol --name get old new", "^File .*\nold +\\d+ .*\n(\n.*\n)?[^\n]*$" },
  { 0, "cli top --value wall --by file old new", "% +new\n.*% +old\n" },
  { 0, "cli findings --figures old new", "\nold +Requests " },
  { 0,
    "cp new shifted; cli info --offset shifted=+2s old shifted >/dev/null; cli info --json old shifted; cli info "
    "--offset shifted=0 old shifted >/dev/null",
    "\"correction_ns\": 2000000000" },
  { 2, "cli info --offset new old new", "--offset takes a file and a time" },
  { 2, "cli info --offset absent=1s old new", "which is not a file" },
  { 2, "cli stats --filter 'io /(/' t", "At character 4 of the query, “/\\(/”" },
  { 2, "cli stats --kind task --filter kind:wait t", "different kinds" },
  { 0, "cli events --count --filter level=3 new", "\nlog/level +20\n$" },
  { 2, "cli events --filter 'dur>1ms' new", "Only spans have" },
  { 0, "cli explain --by workload --key get --filter 'dur>31ms' new", "20 that match(?s).*Matching.*\nlatch " },
  { 1, "cli explain --by workload --key get --filter 'dur>1s' new", "matches the filter" },
  { 1, BLOCK "cli compare --filter wait b b", "chooses spans" },
  { 0, "cli render -o a.png new; cli render -o b.png --filter latch new; cmp -s a.png b.png || echo differ",
    "^differ" },
  { 2, "cli render -o a.png --view flame --filter 'dur>1s' new", "only text" },
  { 2, "cli export t", "-o spans.csv" },
  { 2, "cli export -o a.txt t", "must end in .csv" },
  { 2, "cp t t.csv; cli export -o t.csv t.csv", "replace the trace" },
  { 1, "cli export -o no/a.csv t", "“no/a.csv” cannot be written" },
  { 0, "cli export -o a.csv --filter 'get dur>=0' --from 9.99s new; tail -n 1 a.csv",
    "1, of which 1 incomplete\n\"get\",9997000000,,,,\"Goroutine 1\",\"get\",,\"end\",\n" },
  { 0,
    "echo old >a.csv; (trap '' XFSZ; ulimit -f 8; cli export -o a.csv n); cat a.csv; ls -A | grep -c spanlight- || "
    "true",
    "^old\n0\n.*cannot be written" },
  { 0, "cli stats --markdown t", "\\| a\\\\\\|b \"q\" \\\\\\\\ \\\\<b\\\\>" },
  { 0, "cli stats --by workload t", "--workload 'under:runner'" },
  { 0, "cli stats --by workload --workload label:none t", "no workload under this rule.*least 10" },
  { 3, "cli compare --by workload --from 500ms --fail-on-regression old new", "\nget +Slower +tail +190 +190 \\+ 1 " },
  { 0, "cli compare --by workload --from 500ms --fail-on-regression new old", "\nget +Faster" },
  { 0, "cli compare --by workload --from 500ms --fail-on-regression --threshold 3000 old new", "\nget +Same" },
  { 0, "cli compare --markdown --to-a 500ms --from-b 500ms old",
    "\\| read \\| Faster \\| mean \\| 10 \\| 190 (?s).*A lasts 500 ms and B 9.50 s" },
  { 0, "cli compare t old", "no key in common" },
  { 1, "cli compare --from-b 20s old new", "B has no such spans.*Try" },
  { 2, "cli compare old", "Name two files" },
  { 2, "cli compare --threshold -1 old new", "takes a percentage" },
  { 1, BLOCK "cli compare b old", "A is a profile and B is a trace" },
  { 1, BLOCK "echo 'a 1' >f; cli compare b f", "A measures “delay” in ns, and B .* in counts.*--value" },
  { 0, BOOT "cat k u >x; sed 's/^5 1 60 90/7 1 60 99/' x >y; cli compare x y",
    "^The boot takes 80 ns in A and 89 ns in B.*With one run on each side(?s).*Path\nUnsure +\\+9 ns +\\+30% +30 ns "
    "+39 ns "
    "+/sbin/init;/etc/rc\n" },
  { 3, BOOT "cat k u >x; sed 's/^5 1 60 90/7 1 60 99/' x >y; cli compare --fail-on-regression --threshold 10 x y",
    "That is slower(?s).*\nSlower +\\+9 ns" },
  { 3, BOOTS "cli compare --fail-on-regression boots longer",
    "takes 1.00 µs in A and 1.40 µs in B.*A has 5 runs and B has 5(?s).*\nSlower +\\+400 ns" },
  { 0, BOOTS "cp longer/1 boots/6; cli compare --fail-on-regression boots/1 boots",
    "within the threshold.*One run of B lies far from the others" },
  { 3, RUNS "cli compare --by workload --from 500ms --fail-on-regression --json olds news",
    "\"get\", \"verdict\": \"slower\", \"reason\": \"tail\".*\"count\": 2280.*\"runs\": 12" },
  { 0, RUNS "cli compare --by workload --from 500ms --markdown olds news",
    "^## B is slower(?s).*olds/1 and news/1.*### get\n\nB has a longer tail: 228 of its 2,280.*\\| compact \\| – "
    "\\| 31.1 ms" },
  { 3,
    "event () { printf '{\"name\":\"%s\",\"ph\":\"%s\",\"ts\":%d,\"dur\":5,\"pid\":1,\"tid\":%d},\\n' $*; }; { echo "
    "'['; for i in $(seq 20); do event get X ${i}00 1; done; } >x; { cat x; for i in $(seq 2 21); do event get B $i "
    "$i; event db B 30 $i; done; } >y; cli compare --markdown --fail-on-regression x y",
    "### get\n\nB leaves more unfinished: 20 of its 40(?s).*\\| 20 \\| db \\|" },
  { 1, "echo '{' >bad; cli compare bad new", "A \\(bad\\): " },
  { 1, "echo '{' >bad; cli compare old bad", "B \\(bad\\): " },
  { 1, "mkdir -p none; cli compare --fail-on-regression old none", "The folder none is empty" },
  { 1, RUNS "cp -r olds mixed; echo 'a 1' >mixed/z; cli compare mixed new",
    "A \\(mixed/z\\): The formats are mixed.*folded.*go-trace" },
  { 1, RUNS "cp -r olds broken; echo '?' >broken/2; cli compare new broken", "B \\(broken/2\\): This is not a trace" },
  { 2, RUNS "cli explain --key get olds news", "one run on each side" },
  { 1, "cli compare --fail-on-regression t old", "Nothing can be judged.*no key in common" },
  { 1, "cli compare --fail-on-regression --name get --from 1s --to 1010ms old new",
    "Nothing can be judged.*two complete spans" },
  { 0, "printf 'm;a 900\\nm;b 50\\n' >x; printf 'm;c 920\\nm;b 50\\n' >y; cli compare --json x y",
    "\"c\", \"verdict\": \"added\", \"may_be\": \"a\"(?s).*“a” was removed and “c” was added" },
  { 0, "printf 'a 4\\nb 900\\n' >x; printf 'a 16\\nb 400\\n' >y; cli compare --fail-on-regression x y",
    "Function\nFaster +−500 .*\nUnsure +\\+12 " },
  { 3,
    "printf 'm;a 400\\nm;b 9\\n' >x; printf 'm;a 900\\nm;b 9\\n' >y; cli compare --markdown --fail-on-regression x y",
    "### m\n(?s).*\\| a \\| 400 \\| 900 \\| \\+500 \\|" },
  { 3, "cli compare --value lock --fail-on-regression old new",
    "^The total is 0 ns in A and 621 ms in B.*That is slower" },
  { 0,
    "cli stats --require 'get: p50<2ms' --require 'get:count=200' --require 'max_ns <= 34000000' --require 'put: "
    "incomplete<1' new",
    "^Name" },
  { 3, "cli stats --require 'get: p99<2ms' --require 'incomplete<1' new",
    "the p99 of “get” is 33.[0-9] ms.\n.*the incomplete of “get” is 1" },
  { 3, "cli stats --require 'a:b: p99<1s' new", "no row has the key “a:b”" },
  { 3, "cli stats --from 9990ms --require 'get: p99<1s' new", "no complete span" },
  { 3, "cli stats --from 20s --require 'p99<1s' new", "there are no rows" },
  { 2, "cli stats --require 'get: p99' new", "“get: p99” cannot be read" },
  { 2, "cli stats --require 'get: p99.9<1s' new", "“p99.9” is not a figure" },
  { 2, "cli stats --require 'get: p99<50' new", "“50” is not a time" },
  { 2, "cli stats --require 'count<1ms' new", "not a whole number" },
  { 0, "cli render -o c.svg --view compare old new && grep -c '<svg' c.svg", "^1\n" },
  { 0, BLOCK "cli render -o c.png --view compare --json b b", "\"height\": [1-9]" },
  { 2, "cli render -o c.png --from-a 1s old", "for --view compare" },
  { 0, "cli explain --key get new", "\ncompact +– +31.9 ms (?s).*\nwaiting: sync .*slow: compaction +0.0% +100.0%" },
  { 0, "cli explain --key get --from 500ms --json old new",
    "\"key\": \"compact\", \"a_ns\": 0, \"b_ns\": 3108800(?s).*compaction\", \"a_share\": 0, \"b_share\": 0.1}" },
  { 1, "cli explain --key none new", "No complete span has the key “none”" },
  { 2, "cli explain new", "Name a row" },
  { 0, "cli explain --key get --json new", "by_cause.*\n.*\"stack\": \"main.compactor;.*\"waiter\": \"main.get;" },
  { 0, "cli critical-path --key get new", "takes 33.4 ms(?s).* 32.0 ms .*Goroutine 2 .*main.compactor" },
  { 0, "cli critical-path --key get --rank 200 --json new", "\"state\": \"running\".*\"start_ns\"" },
  { 1, "cli critical-path --key get --rank 5000 new", "no span of rank 5,000.*that row is 200" },
  { 2, "cli critical-path --key get --rank 0 new", "--rank takes a number" },
  { 2, "cli critical-path new", "Name a row" },
  { 0, "cli top --value blocker new", "main.compactor" },
  { 0, "cli hist --name io t", "10 +█{40}" },
  { 0, "cli render -o a.png t && head -c 4 a.png | tail -c 3", "^PNG$" },
  { 0, "cli render -o a.svg --view histogram --dark t && grep -c '<svg' a.svg", "^1\n" },
  { 0, "cli render -o a.PDF --from 20ms --to 30ms t && head -c 4 a.PDF", "^%PDF" },
  { 0, "XDG_CACHE_HOME=$PWD/fresh; cli info --no-cache t && test ! -e fresh", "go-trace" },
  { 0, "XDG_CACHE_HOME=$PWD/held; cli stats t >out; cli cache; cli cache --json; cli cache --clear; ls held/spanlight",
    "^Trace .*\n/.*/t +[0-9.]+.kB (?s).*\"path\": \"/[^\n]*/t\", \"bytes\": [1-9].*holds 0.bytes of at most "
    "2.0.GB.\n$" },
  { 0,
    "XDG_CACHE_HOME=$PWD/busy; for i in 1 2 3 4 5 6; do { cli stats new; cli cache --clear >out; cli stats new; } "
    ">same$i & done; wait; cksum same? | cut -d' ' -f1 | uniq | wc -l; grep -c '^latch ' same1",
    "^1\n2\n$" },
  { 1, "gzip <t >t.gz; XDG_CACHE_HOME=$PWD/t TMPDIR=$PWD/t cli stats t.gz", "No temporary file can be made.*TMPDIR" },
  { 2, "cli cache t", "cache" },
  { 0,
    "XDG_CACHE_HOME=$PWD/lent; ask () { for c in spans 'stats --filter track:thread' 'stats --by workload' events "
    "'events --count' 'export -o e.csv'; do cli $c --from 1.16s --to 1.18s \"$@\" 2>&1; done; sort e.csv; }; "
    "for f in \"$SPANLIGHT_SAMPLES\"/kv-server.trace.zst \"$SPANLIGHT_SAMPLES\"/shop.nettrace.zst; do ask --no-cache "
    "\"$f\" >cold; "
    "for first in stats index; do cli $first \"$f\" >out 2>&1; ask \"$f\" | cmp - cold && wc -l <cold; done; done",
    "^([0-9]{3,}\n){4}$" },
  { 0, "XDG_CACHE_HOME=$PWD/ahead; cli index t && ls ahead/spanlight | wc -l",
    "from its index in /.*\n([6-9]|1[0-9])\n$" },
  { 0,
    "XDG_CACHE_HOME=$PWD/tongues; cli index t >out; ls -i tongues/spanlight >a; LC_ALL=C.UTF-8 cli index t >out; "
    "ls -i tongues/spanlight | cmp - a && echo same",
    "^same\n$" },
  { 2, "cli index --no-cache t", "only fills the cache" },
  { 1, "cat t | cli index -", "No index is kept" },
  { 0, BOOT "XDG_CACHE_HOME=$PWD/boot; cli index --tsc-freq 1000 k u >out && ls boot/spanlight | wc -l", "^1\n$" },
  { 1, BOOT "XDG_CACHE_HOME=$PWD/k cli index k", "could not be kept" },
  { 1, "XDG_CACHE_HOME=$PWD/t cli index t", "could not be kept" },
  { 0, "cli stats --by workload --workload 'regex:^r\\C' t", "\nr\xef\xbf\xbd +5 " },
  { 2, "cli folded --hide '/ru.*' t", "closing slash" },
  { 0,
    "echo old >real.svg; ln -s real.svg link.svg; cli render -o link.svg t; test -L link.svg && grep -c '<svg' "
    "real.svg",
    "^1\n" },
  { 1, "mkfifo pipe.png; cli render -o pipe.png t", "a device or a pipe" },
  { 0, BOOT "cli folded k u",
    "^BIOS 10\nkernel;start_init 30\nkernel;start_init;a\\\\x1b;b 10\n1 /sbin/init 10\n1 /sbin/init;5 /etc/rc "
    "30\n.*--tsc-freq" },
  { 0, BOOT "cat u k | gzip | cli folded --json --tsc-freq 0.5GHz --from 30ns --to 130ns -",
    "^\\[\n.*start_init\", \"self\": 50},\n.*a\\\\u001b;b\", \"self\": 20},\n.*init\", \"self\": 20},\n.*rc\", "
    "\"self\": 10}\n\\]" },
  { 0, BOOT "cli folded --markdown k", "\\| BIOS \\| 10 ns \\|" },
  { 0, BOOT "cli stats --kind process k u", "\n/etc/rc +1 +30 ns" },
  { 0, BOOT "cli stats --kind phase k u", "\nrc +1 +40 ns" },
  { 0, BOOT "cli info --json k u", "\"boot_ns\": 90,\n  \"duration_ns\": 80," },
  { 0, "printf '[0.000000] Linux version 6\"\\\\\\n[1.000000] calling a @ 1' | cli info --json -",
    "\"version\": \"6\\\\\"\\\\\\\\\"," },
  { 0, BOOT "for e in png svg pdf; do cli render --view boot -o b.$e k u && head -c 4 b.$e | tail -c 3; done",
    "^PNG\\?xmPDF" },
  { 0, "cli render --view boot -o b.svg \"$SPANLIGHT_SAMPLES\"/debian.boot.zst && cat b.svg",
    "(?s)^(?=.*<text[^>]*>slow-keys)(?=.*<title>slow-keys\\.service[^<]*4\\.\\d\\d s)" },
  { 0, "cli save-boot -o again \"$SPANLIGHT_SAMPLES\"/debian.boot.zst && cli stats --kind unit again",
    "\nslow-keys\\.service +1 +4\\.\\d\\d s" },
  { 1, BOOT "cli save-boot -o again k", "systemd" },
  { 0, "cli stats --filter 'source gio/gio.h' \"$SPANLIGHT_SAMPLES\"/library-build", "\nSource +\\d+ " },
  { 0, "cli top --by library \"$SPANLIGHT_SAMPLES\"/spanlight.perf.zst", "Library\n.*\\[kernel\\.kallsyms\\]" },
  { 0, "cli stats --filter 9e3779b97f4a7c15 --by workload \"$SPANLIGHT_SAMPLES\"/shop.otlp.zst", "\nPOST /cart +5 " },
  { 0, "cli stats --by workload \"$SPANLIGHT_SAMPLES\"/shop.otlp.zst", "Failed\nGET /item .* \\d+\n" },
  { 0,
    "echo '[{\"ph\":\"M\",\"name\":\"process_labels\",\"pid\":2,\"args\":{\"labels\":\"GPU "
    "2\"}},{\"ph\":\"X\",\"pid\":2,\"ts\":0,\"dur\":9}]' | cli render -o g.svg - && cat g.svg",
    "Process 2 · GPU 2" },
  { 1, "cli top --by library t", "Only the samples of perf and of V8" },
  { 0, BOOT "cli render --json --view boot --firmware --height 160 --width 320 -o b.png u", "\"height\": 160" },
  { 0, "cli info --json n", "\"nettrace\",\n.*\"version\": \"6\"" },
  { 0, "cli events --json --callsite Shop/9 n | tail -n 1",
    "^{\"time_ns\": \\d+, \"callsite\": \"Shop/9\", \"name\": \"Alarm\", \"track\": \"Thread 1\", \"fields\": "
    "{\"message\": \"memory-is-low\"}, \"labels\": {}, \"opcode\": 0, \"level\": 2, \"keywords\": 8, \"version\": "
    "0}\n$" },
  { 0, "cli events --level 2 n", "Thread 1 +Shop/9 Alarm +message=memory-is-low" },
  { 0, "cli events --count --provider Shop --keywords 0x2 --opcode 1 n", "^[^\n]*\n[^\n]*Shop/3[^\n]*\n$" },
  { 0, "cli events --callsite log/rows t | wc -l", "^1[01]\n" },
  { 0, "cli events t", "<b>\\\\x1b\\[2J" },
  { 0, "cli top n", "100.0% +Shop.Serve\n.*an estimate" },
  { 0, "cli slice -o part --to 10us n && cli top part",
    "Wrote 1 of 4 segments(?s).*0x3010.*Symbols in the other segments stay behind" },
  { 0, "cli slice -o part --from 150ms t && cli stats part", "Wrote 1 of 2 segments(?s).*runner +5 " },
  { 0, "cp n kept; (trap '' XFSZ; ulimit -f 8;  cli slice -o kept n); cmp n kept && ls -A | grep -c kept",
    "^1\n.*too large" },
  { 1, "cli slice -o part --from 100s n", "No segment lies in that time" },
  { 1, BOOT "cli slice -o part k", "Only a trace that comes in segments" },
  { 1, "cli top --value bytes n", "Its values are: samples" },
  { 2, "ln -s n link; cli slice -o link n", "would replace the trace" },
  { 2, "cli events --keywords none n", "0x" },
  { 1, BOOT "cli stats --kind goroutine k", "is for go-trace, and this is tslog.*region, process, boot, phase" },
  { 1, BOOT "cli stats k missing", "missing: .*No such file" },
  { 0, "cli folded --hide '/^a/' --to 40ms t | sort",
    "^runner 1500000\nrunner;io 500000\nrunner;réad 500000\nrunner;réad;io 500000\n.*The value is wall" },
  { 0, "cli top --by workload --workload under:runner --json t", "\"réad\", \"self\": 25000000, \"total\": 25000000}" },
  { 0, "cli folded --value wall n | cli top - | grep Request", "100.0% +Request" },
  { 0, "cli top --value samples --by track n", "Track\n.*Thread \\d" },
  { 0, "cli top --value lock t", "No wait of this kind" },
  { 0, "cli top --value cpu t", "no samples here.*CPU profiler" },
  { 0,
    "for o in '' --bottom-up '--callers io'; do cli render --view flame $o -o f.png t && head -c 4 f.png | tail -c 3; "
    "done",
    "^PNGPNGPNG" },
  { 0, BLOCK "cli top --block-rate 1000 --json b",
    "\"wait\", \"self\": 4000, \"total\": 4000, \"estimate\": true, \"raw_self\": 400, \"raw_total\": 400, "
    "\"self_up_to\": 4400" },
  { 0, BLOCK "cli top --block-rate 1us --value contentions b", "\n +4 +≥ 40 +100.0%" },
  { 0, BLOCK "cli render --json -o f.svg b && cli info b", "\"height\": 1\\d\\d(?s).*Values +contentions, delay" },
  { 1, BLOCK "cli stats b", "a profile.*Use info, top, folded" },
  { 1, BLOCK "cli top --from 1s b", "no timeline" },
  { 1, BLOCK "cli top --by workload --workload root b", "come from labels" },
  { 1, "cli top --block-rate 1ms t", "Only a block profile" },
  { 1, "cli render --view flame --callers nobody -o f.png t", "No stack has that function" },
  { 1, BOOT "cli top --by workload k", "boot path has no workloads" },
  { 2, "cli top --by path t", "takes function, line, workload, track or thread, file, type, library or label" },
  { 3, "cli findings --fail-on-problem \"$SPANLIGHT_SAMPLES\"/http-service.trace.zst", "Problem \\(contention\\)" },
  { 0, "cli findings --fail-on-problem --to 0.5s --from 0.4s --json \"$SPANLIGHT_SAMPLES\"/http-service.trace.zst",
    "^\\[\\s*\\]" },
  { 0, "cli findings --markdown \"$SPANLIGHT_SAMPLES\"/http-service.trace.zst",
    "^## 2 problems\n(.|\n)*- \\*\\*main.*reloadPrices shop.go.:70\\*\\*" },
  { 0, "cli top --by line \"$SPANLIGHT_SAMPLES\"/kv-server-cpu.pb.gz", "6.72 s +69.1% +kvdemo/server.go:174" },
  { 0, "cli top --by workload,function \"$SPANLIGHT_SAMPLES\"/kv-server-cpu.pb.gz",
    "2.41 s +24.8% +RAFT;main.compute" },
  { 0, "cli top --label workload.id=RAFT \"$SPANLIGHT_SAMPLES\"/kv-server-cpu.pb.gz",
    "2.41 s +[0-9.]+% +main.compute" },
  { 2, "cli top --hide '/(/' t", "regular expression" },
  { 2, "cli top --block-rate 0 t", "not a sampling rate" },
  { 1, "cli render --view boot -o b.png t", "is for boots" },
  { 2, BOOT "cli stats k t", "not one trace" },
  { 2, BOOT "cli stats --tsc-freq 2.4 k", "not a tick rate" },
  { 2, BOOT "cp u u.svg; cli render --view boot -o u.svg k u.svg", "would replace the trace" },
  { 1, "cli info missing", "missing: .*No such file.*Check its name" },
  { 1, "mkdir -p none; cli info none", "holds no build, and no trace lies directly in it" },
  { 1, ": >empty; cli info empty", "empty.*Record the trace again" },
  { 1, "printf '\\377\\376[\\0{\\0' | cli stats -", "standard input: This is text in UTF-16.*UTF-8" },
  { 0,
    "for i in $(seq 20); do echo '{\"ph\":\"X\",\"name\":\"a\",\"ts\":'$i'00,\"dur\":'$i',\"args\":{\"id\":'$i'}}'; "
    "done | cli explain --key a -",
    "No log, label or field sets them apart" },
  { 1, "echo Dear reader | cli info -", "^[^\n]{1,130}\n$" },
  { 0, "cat t t | cli info -", "holds several Go traces(?s)(?!.*damaged)" },
  { 0, "zstd -dc \"$SPANLIGHT_SAMPLES\"/kv-server-go1.19.trace.zst >o; cat o o | cli info -",
    "holds several Go traces" },
  { 0, "cli top --value syscall o", "≥(?s).*only a lower bound" },
  { 0, "cli stats --kind state o", "only a lower bound" },
  { 0, "touch p.csv; chmod 600 p.csv; cli export -o p.csv t; stat -c %a p.csv", "(?m)^600$" },
  { 0, "touch p.png; chmod 664 p.png; cli render -o p.png t; stat -c %a p.png", "(?m)^664$" },
  { 0, "echo 'a;b 5' >s; gzip -f s; tar czf s.tgz s.gz; cli folded s.tgz", "^a;b 5\n" },
  { 1, "echo 'a;b 5' >s; tar cf - s t | cli folded -", "tar archive holds more than one file" },
  { 1, "tar czf - s | head -c -4 | cli folded -", "gzip data is cut off" },
  { 0, "echo 'a 0.25' >x; echo 'a 2' >y; cli compare --json x y", "\"self\": 0.25, .*\"self\": 2, " },
  { 0, BOOT "cli top k u", "(?s) /etc/rc\n.*firmware's 10 ns is left out" },
  { 0, BOOT "cli top --firmware k u", " BIOS\n" },
  { 1, "printf 'go 1.40 trace\\0\\0\\0' | cli stats -", "1.40.*Update Spanlight" },
  { 1, "gzip <t | head -c 12 | cli stats -", "gzip data is cut off" },
  { 1, "cli stats --kind process t", "region, task" },
  { 1, "cli render -o nowhere/a.png t", "cannot be written" },
  { 1, "cli stats t >/dev/full", "cannot be written" },
  { 2, "cli", "Usage" },
  { 2, "cli frobnicate t", "not a command" },
  { 2, "cli stats", "Name a trace" },
  { 2, "cli stats --by colour t", "not a grouping" },
  { 2, "cli stats --workload 'regex:(' t", "regular expression" },
  { 2, "cli stats --from 2s --to 1s t", "later than" },
  { 2, "cli stats --memory lots t", "not a size" },
  { 2, "cli spans --limit 0 t", "--limit" },
  { 2, "cli render -o a.gif t", "\\.png, \\.svg or \\.pdf" },
  { 2, "cp t t.png; ln -s t.png link.png; cli render -o link.png t.png", "would replace the trace" },
};

static void
test_commands (void)
{
  save_trace ();
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_auto (Result) result = run (commands[i].command);
      g_autofree char *both = g_strconcat (result.out, result.err, NULL);

      if (result.status != commands[i].status || !g_regex_match_simple (commands[i].pattern, both, 0, 0)
          || strchr (both, '\033') != NULL)
        g_test_fail_printf ("%s: exit status %d: %s", commands[i].command, result.status, both);
    }
}

static void
test_all_json_parses (void)
{
  static const char *const forms[] = {
    "info",
    "stats",
    "stats --by workload,name",
    "spans",
    "hist",
    "events --count",
    "top",
    "top --by workload",
    "folded",
    "export -o j.csv",
    "render -o j.png",
    "slice -o j.trace",
    "index",
    "compare --by workload old",
  };
  static const char *const without_rows[] = { "stats",  "spans",          "hist",           "top",
                                              "folded", "events --count", "export -o j.csv" };
  static const char *const others[] = { "explain --key get new", "explain --key get old new", "cache",
                                        "cache --clear" };

  save_trace ();
  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    {
      g_autofree char *command = g_strdup_printf ("cli %s --json t", forms[i]);
      g_autoptr (JsonNode) answer = run_json (command);

      g_assert_true (JSON_NODE_HOLDS_OBJECT (answer) || count_rows (answer) > 0);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (without_rows); i++)
    {
      g_autofree char *command = g_strdup_printf ("cli %s --json --from 1000s t", without_rows[i]);
      g_autoptr (JsonNode) answer = run_json (command);

      g_assert_true (JSON_NODE_HOLDS_OBJECT (answer) || count_rows (answer) == 0);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    {
      g_autofree char *command = g_strdup_printf ("cli %s --json", others[i]);
      g_autoptr (JsonNode) answer = run_json (command);
      JsonNode *traces = json_object_get_member (json_node_get_object (answer), "traces");

      if (g_str_has_prefix (others[i], "cache"))
        g_assert_cmpint (count_rows (traces) > 1, ==, g_str_equal (others[i], "cache"));
    }

  g_autoptr (JsonNode) events = run_json ("cli events --json t | sed '1s/^/[/; $!s/$/,/; $s/$/]/'");

  g_assert_cmpuint (count_rows (events), >, 60);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/cli/info", test_info);
  g_test_add_func ("/cli/stats", test_stats);
  g_test_add_func ("/cli/spans-hist-and-events", test_spans_hist_and_events);
  g_test_add_func ("/cli/commands", test_commands);
  g_test_add_func ("/cli/all-json-parses", test_all_json_parses);
  return g_test_run ();
}
