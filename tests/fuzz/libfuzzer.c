/* libFuzzer's way in: FUZZ_TARGET=NAME fuzzer CORPUS [FLAGS]. It adds the target's fixtures to the corpus. */

#include "fuzz/fuzz-targets.h"
#include "support/answers.h"
#include "support/fixtures.h"

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

static const FuzzTarget *target = fuzz_targets;

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  while (target->name != NULL && g_strcmp0 (target->name, g_getenv ("FUZZ_TARGET")) != 0)
    target++;
  if (target->name == NULL || *argc < 2)
    g_error ("Set FUZZ_TARGET to a name in fuzz-targets.c, and give a corpus or an input.");
  make_home ();

  g_autoptr (GPtrArray) seeds = list_fixtures (target->name);

  for (guint i = 0; i < seeds->len && g_file_test ((*argv)[1], G_FILE_TEST_IS_DIR); i++)
    {
      g_autofree char *path = g_strdup_printf ("%s/seed-%u", (*argv)[1], i);

      g_file_set_contents (path, g_bytes_get_data (seeds->pdata[i], NULL), (gssize) g_bytes_get_size (seeds->pdata[i]),
                           NULL);
    }
  return 0;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  target->run (data, size);
  return 0;
}
