#include <errno.h>
#include <stdio.h>

#include "cli.h"
#include "config.h"
#include "sl-program.h"

enum
{
  EXIT_DONE,
  EXIT_FAILED,
  EXIT_USAGE,
  EXIT_REGRESSION
};

static const CliCommand *const commands[] = { &cli_info,   &cli_findings, &cli_stats,     &cli_spans,
                                              &cli_hist,   &cli_compare,  &cli_explain,   &cli_critical_path,
                                              &cli_events, &cli_top,      &cli_folded,    &cli_render,
                                              &cli_slice,  &cli_export,   &cli_save_boot, &cli_index,
                                              &cli_cache };

static void
print_help (FILE *out)
{
  fprintf (out, "%s\n\n",
           _ ("Usage: spanlight-cli COMMAND [OPTIONS] FILE...\n\n"
              "Reads a trace of any size in bounded memory. FILE may be compressed with gzip,\n"
              "zstd or zip, and - is standard input. Several files or a folder are read as one\n"
              "trace. An address such as http://localhost:6060 records from a Go server."));
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (out, "  %-13s %s\n", commands[i]->name, _ (commands[i]->summary));
  fprintf (out, "\n%s\n",
           _ ("Start with: spanlight-cli findings app.trace\n"
              "Each command has --help, and prints JSON with --json.\n"
              "Exit status: 0 done, 1 the input or output failed, 2 wrong usage, 3 a regression,\na problem or a "
              "requirement that "
              "does not hold."));
}

static int
run (const CliCommand *command, char **arguments)
{
  g_auto (Cli) cli = { 0 };
  g_autoptr (GError) error = NULL;

  gboolean is_done =
      cli_parse (&cli, command, arguments, &error) && cli_correct_files (&cli, &error) && command->run (&cli, &error);

  cli_tell_recordings (&cli);
  if (is_done)
    return cli.has_regression ? EXIT_REGRESSION : EXIT_DONE;

  if (error->domain == G_OPTION_ERROR || g_error_matches (error, SL_ERROR, SL_ERROR_USAGE))
    {
      cli_say ("%s", error->message);
      cli_say (_ ("See “spanlight-cli %s --help”."), command->name);
      return EXIT_USAGE;
    }
  const char *path = cli.inputs->len == 1 ? sl_input_get_path (cli.inputs->pdata[0]) : NULL;

  if (g_error_matches (error, SL_ERROR, SL_ERROR_WRITE) || path == NULL)
    cli_say ("%s", error->message);
  else
    cli_say ("%s: %s", g_str_equal (path, "-") ? _ ("standard input") : path, error->message);
  return EXIT_FAILED;
}

static int
dispatch (int argc, char **argv)
{
  if (argc < 2)
    {
      print_help (stderr);
      return EXIT_USAGE;
    }
  if (g_str_equal (argv[1], "--help") || g_str_equal (argv[1], "-h") || g_str_equal (argv[1], "help"))
    {
      print_help (stdout);
      return EXIT_DONE;
    }
  if (g_str_equal (argv[1], "--version"))
    {
      cli_print ("spanlight-cli %s\n", VERSION);
      return EXIT_DONE;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (argv[1], commands[i]->name))
      return run (commands[i], argv + 1);
  cli_say (_ ("“%s” is not a command. See “spanlight-cli --help”."), argv[1]);
  return EXIT_USAGE;
}

int
main (int argc, char **argv)
{
  sl_program_init ();

  int status = dispatch (argc, argv);
  if (fflush (stdout) != 0 || ferror (stdout))
    {
      cli_say (_ ("The output cannot be written: %s."), g_strerror (errno));
      return EXIT_FAILED;
    }
  return status;
}
