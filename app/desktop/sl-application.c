#include "desktop/sl-application.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "analysis/compare/sl-run.h"
#include "config.h"
#include "desktop/sl-compat.h"
#include "desktop/sl-preferences.h"
#include "desktop/sl-window.h"
#include "io/sl-system-boot.h"
#include "session/sl-settings.h"
#include "text/sl-parse-units.h"

#define EXIT_USAGE 2

struct _SlApplication
{
  AdwApplication parent_instance;
  GSettings *settings; /* or NULL */
  SlStoreOptions options;
  SlDocument *document; /* of the files on the command line, until it has a window */
  char *time;           /* to go to in it, or NULL */
  SlPage page;          /* to open it on, or SL_N_PAGES */
  GStrv runs[2];        /* of A and B, or NULL */
};

G_DEFINE_FINAL_TYPE (SlApplication, sl_application, ADW_TYPE_APPLICATION)

static const struct
{
  const char *action;
  const char *keys[4];
} accelerators[] = {
  { "win.open", { "<Control>o" } },
  { "win.record", { "<Control><Shift>r" } },
  { "app.new-window", { "<Control>n" } },
  { "app.shortcuts", { "<Control>question" } },
  { "app.help", { "F1" } },
  { "app.quit", { "<Control>q" } },
  { "app.preferences", { "<Control>comma" } },
  { "win.reload", { "<Control>r" } },
  { "win.export", { "<Control>e" } },
  { "win.export-spans", { "<Control><Shift>e" } },
  { "view.find-track", { "<Control>p" } },
  { "view.marks", { "<Control>m" } },
  { "trace.next-match", { "<Control>g" } },
  { "trace.previous-match", { "<Control><Shift>g" } },
  { "win.details", { "F9" } },
  { "window.close", { "<Control>w" } },
  { "trace.zoom-in", { "<Control>plus", "<Control>equal", "<Control>KP_Add" } },
  { "trace.zoom-out", { "<Control>minus", "<Control>KP_Subtract" } },
  { "trace.zoom-to-all", { "<Control>0", "<Control>KP_0" } },
  { "trace.back", { "<Alt>Left" } },
  { "trace.forward", { "<Alt>Right" } },
  { "trace.show-timeline", { "<Alt>1" } },
  { "trace.show-flame", { "<Alt>2" } },
  { "trace.show-workloads", { "<Alt>3" } },
  { "trace.show-events", { "<Alt>4" } },
  { "trace.show-compare", { "<Alt>5" } },
  { "trace.show-overview", { "<Alt>0", "<Alt>6" } },
  { "win.compare", { "<Control><Shift>o" } },
  { "win.go-to-time", { "<Control>i" } },
  { "win.longest", { "<Control>l" } },
  { "win.save-range", { "<Control>s" } },
};

const SlStoreOptions *
sl_application_get_options (SlApplication *self)
{
  return &self->options;
}

/* A change also overrules --memory, and holds for the traces that are open. */
static void
take_memory (SlApplication *self)
{
  self->options.memory = sl_settings_get_memory (self->settings);
  for (GList *link = gtk_application_get_windows (GTK_APPLICATION (self)); link != NULL; link = link->next)
    {
      SlSession *session = SL_IS_WINDOW (link->data) ? sl_window_get_session (link->data) : NULL;

      if (session != NULL)
        sl_document_set_memory (session->document, self->options.memory);
      if (session != NULL && sl_session_get_other (session) != NULL)
        sl_document_set_memory (sl_session_get_other (session)->document, self->options.memory);
    }
}

static void
show_preferences (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  sl_show_preferences (gtk_application_get_active_window (self),
                       sl_preferences_page_new (SL_APPLICATION (self)->settings));
}

static void
show_shortcuts (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  sl_show_shortcuts (gtk_application_get_active_window (self));
}

/* It lies beside the program, in its build folder or under any prefix. */
static void
show_help (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  GtkWindow *window = gtk_application_get_active_window (self);
  g_autofree char *path =
      sl_find_installed ("../data/spanlight/docs/README.html", "../share/doc/spanlight/docs/README.html");
  g_autofree char *uri = path != NULL ? g_filename_to_uri (path, NULL, NULL) : NULL;
  g_autoptr (GdkAppLaunchContext) context = gdk_display_get_app_launch_context (gdk_display_get_default ());

  if (uri != NULL && g_app_info_launch_default_for_uri (uri, G_APP_LAUNCH_CONTEXT (context), NULL))
    return;

  g_autofree char *name = path != NULL ? g_filename_display_name (path) : NULL;
  g_autofree char *message = name != NULL
                                 ? g_strdup_printf (_ ("No web browser could be started. The manual is %s"), name)
                                 : g_strdup (_ ("The manual is not installed."));

  gtk_widget_activate_action (GTK_WIDGET (window), "win.say", "s", message);
}

static void
show_about (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  sl_show_about (gtk_application_get_active_window (self));
}

static void
open_window (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_window_present (sl_window_new (GTK_APPLICATION (self), sl_application_get_options (self), NULL));
}

/* Each window keeps its view as it closes. */
static void
close_windows (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  for (GList *link = gtk_application_get_windows (self); link != NULL; link = link->next)
    if (SL_IS_WINDOW (link->data) && sl_window_ask_before_closing (link->data))
      return;
  for (GList *windows; (windows = gtk_application_get_windows (self)) != NULL;)
    gtk_window_destroy (windows->data);
}

static gboolean
read_number (GVariantDict *options, const char *name, gboolean (*parse) (const char *, guint64 *, GError **),
             guint64 *number)
{
  g_autoptr (GError) error = NULL;
  const char *text;

  if (g_variant_dict_lookup (options, name, "&s", &text) && !parse (text, number, &error))
    g_printerr ("spanlight: %s\n", error->message);
  return error == NULL;
}

/* Reading begins here, so that it runs while the toolkit starts. */
static int
sl_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  SlApplication *self = SL_APPLICATION (application);
  g_autofree const char **paths = NULL;
  const char *page;
  g_autoptr (GError) error = NULL;

  if (g_variant_dict_contains (options, "version"))
    {
      g_print ("spanlight %s\n", VERSION);
      return EXIT_SUCCESS;
    }
  if (!read_number (options, "memory", sl_parse_size, &self->options.memory)
      || !read_number (options, "segment-size", sl_parse_size, &self->options.segment_size)
      || !read_number (options, "tsc-freq", sl_parse_rate, &self->options.tick_rate))
    return EXIT_USAGE;

  if (g_variant_dict_lookup (options, "at", "s", &self->time)
      && !sl_parse_instant (self->time, 1, &(gint64){ 0 }, &error))
    {
      g_printerr ("spanlight: %s\n", error->message);
      return EXIT_USAGE;
    }
  if (g_variant_dict_lookup (options, "page", "&s", &page)
      && ((self->page = sl_page_from_name (page)) == SL_N_PAGES || self->page == SL_PAGE_COMPARE))
    {
      g_printerr ("spanlight: %s\n", _ ("--page takes overview, timeline, flame, workloads or events."));
      return EXIT_USAGE;
    }

  g_variant_dict_lookup (options, G_OPTION_REMAINING, "^a&ay", &paths);
  if (g_variant_dict_contains (options, "boot") && paths != NULL)
    {
      g_printerr (
          "spanlight: %s\n",
          _ ("--boot takes no file. To compare a saved boot with this one, run: spanlight --compare FILE boot:0"));
      return EXIT_USAGE;
    }
  if (g_variant_dict_contains (options, "boot"))
    paths = g_memdup2 ((const char *[]){ SL_PRESENT_BOOT, NULL }, 2 * sizeof *paths);
  if (g_variant_dict_contains (options, "compare") && (paths == NULL || g_strv_length ((char **) paths) != 2))
    {
      g_printerr ("spanlight: %s\n",
                  _ ("--compare takes two files or folders of runs, A and then B. Join a boot's two dumps with cat."));
      return EXIT_USAGE;
    }
  if (g_variant_dict_contains (options, "follow") && (paths == NULL || paths[1] != NULL))
    {
      g_printerr ("spanlight: %s\n", _ ("--follow takes one file."));
      return EXIT_USAGE;
    }
  for (guint side = 0; side < 2 && paths != NULL && g_variant_dict_contains (options, "compare"); side++)
    if ((self->runs[side] = sl_run_list_files (paths[side], &error)) == NULL)
      {
        g_printerr ("spanlight: %s\n", error->message);
        return EXIT_FAILURE;
      }
  if (paths != NULL)
    {
      g_autoptr (GPtrArray) inputs =
          sl_inputs_new (self->runs[1] != NULL ? (const char *[]){ self->runs[1][0], NULL } : paths);
      if (g_variant_dict_contains (options, "follow"))
        sl_input_follow (inputs->pdata[0]);
      self->document = sl_document_new (inputs, &self->options, NULL);
    }
  return -1;
}

static void
switch_colours (AdwStyleManager *manager, GParamSpec *property, GtkCssProvider *provider)
{
  g_autofree char *path = g_strdup_printf ("/org/spanlight/Spanlight/colours-%s.css", property->name);
  gboolean is_on;

  g_object_get (manager, property->name, &is_on, NULL);
  if (is_on)
    gtk_css_provider_load_from_resource (provider, path);
  else
    gtk_css_provider_load_from_data (provider, "", 0);
}

/* libadwaita 1.2 knows no media queries, and 1.9 warns of its own sheets for these. */
static void
follow_style (const char *property, guint priority)
{
  AdwStyleManager *manager = adw_style_manager_get_default ();
  g_autoptr (GtkCssProvider) provider = gtk_css_provider_new ();
  g_autofree char *signal = g_strconcat ("notify::", property, NULL);

  gtk_style_context_add_provider_for_display (gdk_display_get_default (), GTK_STYLE_PROVIDER (provider), priority);
  g_signal_connect_object (manager, signal, G_CALLBACK (switch_colours), provider, 0);
  switch_colours (manager, g_object_class_find_property (G_OBJECT_GET_CLASS (manager), property), provider);
}

static void
read_icon_theme (GTask *task, gpointer theme, gpointer unused, GCancellable *cancellable)
{
  g_task_return_boolean (task, gtk_icon_theme_has_icon (theme, APP_ID));
}

static void
sl_application_startup (GApplication *application)
{
  G_APPLICATION_CLASS (sl_application_parent_class)->startup (application);
  gtk_window_set_default_icon_name (APP_ID);

  /* Its first lookup reads the theme's index, which can be done while the window is built. */
  g_autoptr (GTask) task = g_task_new (gtk_icon_theme_get_for_display (gdk_display_get_default ()), NULL, NULL, NULL);

  g_task_run_in_thread (task, read_icon_theme);

  sl_guard_widgets ();
  follow_style ("dark", GTK_STYLE_PROVIDER_PRIORITY_APPLICATION + 1);
  follow_style ("high-contrast", GTK_STYLE_PROVIDER_PRIORITY_APPLICATION + 2);
  for (gsize i = 0; i < G_N_ELEMENTS (accelerators); i++)
    gtk_application_set_accels_for_action (GTK_APPLICATION (application), accelerators[i].action, accelerators[i].keys);
}

static void
sl_application_activate (GApplication *application)
{
  SlApplication *self = SL_APPLICATION (application);

  /* The first news is often waiting by now, and then no page need say that the file is being opened. */
  g_main_context_iteration (NULL, FALSE);

  GtkWindow *window = sl_window_new (GTK_APPLICATION (self), &self->options, self->document);

  if (self->document != NULL && self->time != NULL)
    sl_view_state_go_to (sl_window_get_session (SL_WINDOW (window))->view, self->time);
  if (self->document != NULL && self->page != SL_N_PAGES)
    sl_view_state_open_on (sl_window_get_session (SL_WINDOW (window))->view, self->page);
  if (self->document != NULL && self->runs[0] != NULL)
    {
      sl_session_set_further_runs (sl_window_get_session (SL_WINDOW (window)), (const char *const *) self->runs[1] + 1);
      sl_window_compare_with_runs (SL_WINDOW (window), (const char *const *) self->runs[0]);
    }
  gtk_window_present (window);
  g_clear_object (&self->document);
}

/* Each launch is a process of its own, with its own standard input and its own budget of memory. */
SlApplication *
sl_application_new (void)
{
  /* The program has set its locale. A trace is opened while GTK starts, and setting it again would free the name that
   * the opening thread reads. */
  if (!gtk_is_initialized ())
    gtk_disable_setlocale ();
  g_set_application_name ("Spanlight");
  return g_object_new (SL_TYPE_APPLICATION, "application-id", APP_ID, "flags", G_APPLICATION_NON_UNIQUE, NULL);
}

static void
sl_application_finalize (GObject *object)
{
  g_clear_object (&SL_APPLICATION (object)->document);

  g_free (SL_APPLICATION (object)->time);
  g_strfreev (SL_APPLICATION (object)->runs[0]);
  g_strfreev (SL_APPLICATION (object)->runs[1]);
  G_OBJECT_CLASS (sl_application_parent_class)->finalize (object);
}

static void
sl_application_class_init (SlApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = sl_application_finalize;
  application_class->handle_local_options = sl_application_handle_local_options;
  application_class->startup = sl_application_startup;
  application_class->activate = sl_application_activate;
}

static void
sl_application_init (SlApplication *self)
{
  static const GActionEntry actions[] = { { "new-window", open_window },
                                          { "shortcuts", show_shortcuts },
                                          { "help", show_help },
                                          { "about", show_about },
                                          { "quit", close_windows } };
  const GOptionEntry entries[] = {
    { "at", 0, 0, G_OPTION_ARG_STRING, NULL, _ ("Open at this time: 1.5s from the start, or 14:02:35.630"),
      _ ("TIME") },
    { "boot", 0, 0, G_OPTION_ARG_NONE, NULL, _ ("Open this computer's boot"), NULL },
    { "compare", 0, 0, G_OPTION_ARG_NONE, NULL, _ ("Compare two files or folders of runs, A and then B"), NULL },
    { "follow", 0, 0, G_OPTION_ARG_NONE, NULL, _ ("Go on reading a Go or .NET trace as it is written"), NULL },
    { "memory", 0, 0, G_OPTION_ARG_STRING, NULL,
      _ ("The budget for each trace's decoded segments, in place of the preference"), _ ("SIZE") },
    { "page", 0, 0, G_OPTION_ARG_STRING, NULL, _ ("Open on this page: overview, timeline, flame, workloads or events"),
      _ ("PAGE") },
    { "segment-size", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_STRING, NULL, NULL, NULL },
    { "tsc-freq", 0, 0, G_OPTION_ARG_STRING, NULL, _ ("The tick rate of a TSLOG dump that does not state it"),
      _ ("HZ") },
    { "version", 0, 0, G_OPTION_ARG_NONE, NULL, _ ("Print the version"), NULL },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, _ ("[FILE…]") },
    { 0 },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  self->page = SL_N_PAGES;
  if ((self->settings = sl_settings_get_default ()) != NULL)
    {
      g_signal_connect_object (self->settings, "changed::memory", G_CALLBACK (take_memory), self, G_CONNECT_SWAPPED);
      take_memory (self);
      g_action_map_add_action_entries (G_ACTION_MAP (self), &(GActionEntry){ "preferences", show_preferences }, 1,
                                       self);
    }
  g_application_add_main_option_entries (G_APPLICATION (self), entries);
  g_application_set_option_context_summary (
      G_APPLICATION (self),
      _ ("Opens a trace, a profile or a boot log. Several files of one time, or a folder, open as one trace.\n"
         "- is standard input, and an address such as http://localhost:6060 records from a Go server."));
}
