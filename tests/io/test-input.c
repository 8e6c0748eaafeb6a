#include "io/sl-input.h"
#include "support/answers.h"
#include "support/bytes-source.h"
#include "writers/go-simulation.h"
#include "writers/packers.h"

static GBytes *
simulate (void)
{
  return go_simulate (&(GoSimulation){ 1, 26, 20, 2, 900000, 100000, 4000 }, NULL, NULL);
}

static GBytes *
pack_halves (GBytes *plain, GBytes *(*pack) (GBytes *) )
{
  gsize half = g_bytes_get_size (plain) / 2;
  g_autoptr (GBytes) front = g_bytes_new_from_bytes (plain, 0, half);
  g_autoptr (GBytes) back = g_bytes_new_from_bytes (plain, half, g_bytes_get_size (plain) - half);
  g_autoptr (GBytes) second = pack (back);

  return g_byte_array_free_to_bytes (g_byte_array_append (
      g_bytes_unref_to_array (pack (front)), g_bytes_get_data (second, NULL), (guint) g_bytes_get_size (second)));
}

static GBytes *
pack_two_members (GBytes *plain)
{
  return pack_halves (plain, pack_gzip);
}

static GBytes *
pack_two_frames (GBytes *plain)
{
  return pack_halves (plain, pack_zstd);
}

static GBytes *(*const packers[]) (GBytes *) = { pack_gzip, pack_zstd, pack_zip, pack_two_members, pack_two_frames };

static void
test_packed_is_alike (void)
{
  g_autoptr (GBytes) plain = simulate ();
  g_autoptr (SlStore) reference = open_bytes (plain, NULL);
  g_autofree char *expected = tell_stats (reference, "region path");

  for (gsize i = 0; i < G_N_ELEMENTS (packers); i++)
    {
      g_autoptr (GBytes) packed = packers[i](plain);
      g_autoptr (SlStore) store = open_bytes (packed, &(SlStoreOptions){ .segment_size = 30000 });
      g_autofree char *warnings = tell_warnings (store);
      assert_stats (store, "region path", expected);
      g_assert_cmpstr (warnings, ==, "");
    }
}

static void
test_cut_shows_what_is_whole (void)
{
  g_autoptr (GBytes) plain = simulate ();

  for (gsize i = 0; i < G_N_ELEMENTS (packers); i++)
    {
      g_autoptr (GBytes) packed = packers[i](plain);
      g_autoptr (GBytes) cut =
          g_bytes_new_from_bytes (packed, 0, g_bytes_get_size (packed) * (packers[i] == pack_zip ? 3 : 7) / 10);
      g_autoptr (SlStore) store = open_bytes (cut, NULL);
      g_autofree char *warnings = tell_warnings (store);
      SlStoreStatus status = sl_store_get_status (store);

      g_assert_true (status.truncated);
      g_assert_true (status.n_units >= 4 && status.n_units <= 6);
      g_assert_nonnull (strstr (warnings, "data is cut off"));
    }
}

static void
test_wrong_checksum (void)
{
  g_autoptr (GBytes) plain = simulate ();
  GByteArray *array = g_bytes_unref_to_array (pack_gzip (plain));

  /* The middle of the deflated data; the stream may well go on, and only its sum tells. */
  array->data[array->len / 2] ^= 1;
  g_autoptr (GBytes) damaged = g_byte_array_free_to_bytes (array);
  g_autoptr (SlStore) store = open_bytes (damaged, NULL);
  g_autofree char *warnings = tell_warnings (store);
  g_assert_nonnull (strstr (warnings, "gzip data is damaged"));
}

static void
test_zip_of_two (void)
{
  g_autoptr (GBytes) plain = simulate ();
  g_autoptr (GBytes) packed = pack_archive (plain, (const char *const[]){ "a.trace", "b.trace", NULL });
  g_autoptr (SlStore) store = open_bytes (packed, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_false (sl_pass_run (&(SlPass){ 0 }, store, NULL, &error));
  g_assert_nonnull (strstr (error->message, "more than one file"));
}

static void
assert_zip_refused (const guint8 *data, gsize size, const char *words)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (GError) error = NULL;

  g_assert_null (sl_input_unpack (bytes_source_new (bytes), NULL, NULL, &error));
  g_assert_nonnull (strstr (error->message, words));
}

static void
test_zip_headers (void)
{
  enum
  {
    FLAGS = 6,
    NAME = 30
  };
  g_autoptr (GBytes) plain = simulate ();
  g_autoptr (GByteArray) zip = g_bytes_unref_to_array (pack_archive (plain, (const char *const[]){ "ee.trace", NULL }));
  g_autoptr (SlStore) reference = open_bytes (plain, NULL);
  g_autofree char *expected = tell_stats (reference, "region name");

  /* A name in UTF-8, which the tests' locale cannot spell. */
  zip->data[NAME] = 0xc3;
  zip->data[NAME + 1] = 0xa9;
  zip->data[FLAGS + 1] |= 0x08;

  g_autoptr (GBytes) renamed = g_bytes_new (zip->data, zip->len);
  g_autoptr (SlStore) store = open_bytes (renamed, NULL);

  assert_stats (store, "region name", expected);
  assert_zip_refused (zip->data, NAME - 5, "cannot be opened");
  zip->data[FLAGS] |= 0x01;
  assert_zip_refused (zip->data, zip->len, "password");
}

static void
test_spool_reads_anywhere (void)
{
  g_autoptr (GBytes) plain = go_simulate (&(GoSimulation){ 2, 26, 20, 2, 6000000, 1000000 }, NULL, NULL);
  g_autoptr (GBytes) packed = pack_zstd (plain);
  g_autoptr (SlSource) source = sl_input_unpack (bytes_source_new (packed), NULL, NULL, NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree char *buffer = g_malloc (300000);
  gsize size = g_bytes_get_size (plain);

  for (guint i = 0; i < 200; i++)
    {
      gsize offset = (gsize) g_rand_int_range (random, 0, (gint32) size + 1),
            wanted = (gsize) g_rand_int_range (random, 1, 300000);
      gssize got = sl_source_read (source, offset, buffer, wanted, NULL, NULL);
      g_assert_cmpmem (buffer, got, (const char *) g_bytes_get_data (plain, NULL) + offset,
                       MIN (wanted, size - offset));
    }
}

static void
test_lines (void)
{
  g_autoptr (GString) text = g_string_new ("\xef\xbb\xbf"
                                           "first \r\n\n\t\n");
  g_autofree char *longest = g_strnfill (SL_MAX_LINE, 'x'), *nuls = g_malloc0 ((gsize) 3 * SL_MAX_LINE);
  g_autoptr (GString) told = g_string_new (NULL);
  g_auto (SlLines) lines = { 0 };

  g_string_append_printf (text, "%s\n%sy\n%s%s%s\n", longest, longest, longest, longest, longest);
  g_string_append_len (text, nuls, (gssize) 3 * SL_MAX_LINE);
  g_string_append_len (text, "a\0b\xff\nlast", 9);

  g_autoptr (GBytes) bytes = g_bytes_new_static (text->str, text->len);
  g_autoptr (SlSource) source = bytes_source_new (bytes);
  sl_lines_init (&lines, source, NULL, NULL);
  while (sl_lines_next (&lines))
    g_string_append_printf (told, "%u %s, ", (guint) lines.number,
                            g_str_equal (lines.text, longest) ? "longest" : lines.text);

  g_assert_true (sl_lines_check (&lines, NULL));
  g_assert_cmpstr (told->str, ==, "1 first, 4 longest, 7 a\ufffdb\ufffd, 8 last, ");
  g_assert_cmpuint (lines.overlong.count, ==, 2);
  g_assert_cmpuint (lines.overlong.first, ==, 5);
}

/* The frame has a window of 256 MiB, and one block that is not packed. */
static void
test_long_window (void)
{
  static const char frame[] = "\x28\xb5\x2f\xfd\x00\x90\x21\x00\x00"
                              "a 1\n";
  g_autoptr (GBytes) bytes = g_bytes_new_static (frame, sizeof frame - 1);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);

  assert_stacks (store, sl_store_get_values (store)->id, "a 1");
}

/* The bytes make numbers of every length, and some that are too long. */
static void
test_skipping_varints (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint n_failures = 0, n_rounds = 20000;

  for (guint round = 0; round < n_rounds; round++)
    {
      guint8 bytes[200];
      guint count = round % 70;

      for (gsize i = 0; i < sizeof bytes; i++)
        bytes[i] = g_rand_double (random) < round % 9 / 10.0 ? 0x81 : 0x7f;

      SlCursor reading = sl_cursor (bytes, sizeof bytes - round % 11), skipping = reading;

      sl_cursor_skip_varints (&skipping, count);
      while (count-- > 0)
        sl_cursor_varint (&reading);
      g_assert_cmpint (skipping.failed, ==, reading.failed);
      g_assert_true (reading.failed || skipping.at == reading.at);
      n_failures += (guint) reading.failed;
    }
  g_assert_true (n_failures > 0 && n_failures < n_rounds / 2);
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/input/packed-is-alike", test_packed_is_alike);
  g_test_add_func ("/input/cut-shows-what-is-whole", test_cut_shows_what_is_whole);
  g_test_add_func ("/input/wrong-checksum", test_wrong_checksum);
  g_test_add_func ("/input/zip-of-two", test_zip_of_two);
  g_test_add_func ("/input/zip-headers", test_zip_headers);
  g_test_add_func ("/input/spool-reads-anywhere", test_spool_reads_anywhere);
  g_test_add_func ("/input/long-window", test_long_window);
  g_test_add_func ("/input/lines", test_lines);
  g_test_add_func ("/input/skipping-varints", test_skipping_varints);
  return g_test_run ();
}
