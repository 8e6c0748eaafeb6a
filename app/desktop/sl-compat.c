#include "desktop/sl-compat.h"

G_GNUC_BEGIN_IGNORE_DEPRECATIONS

static void
on_response (GtkNativeDialog *dialog, int response, SlFileChosen chosen)
{
  GtkWindow *parent = gtk_native_dialog_get_transient_for (dialog);
  g_autoptr (GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file (GTK_FILE_CHOOSER (dialog)) : NULL;

  if (file != NULL && parent != NULL)
    chosen (parent, file);
  g_object_unref (dialog);
}

void
sl_choose_file (GtkWindow *parent, const char *title, SlFileChosen chosen)
{
  GtkNativeDialog *dialog =
      GTK_NATIVE_DIALOG (gtk_file_chooser_native_new (title, parent, GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL));

  gtk_native_dialog_set_modal (dialog, TRUE);
  g_signal_connect (dialog, "response", G_CALLBACK (on_response), (gpointer) chosen);
  gtk_native_dialog_show (dialog);
}

G_GNUC_END_IGNORE_DEPRECATIONS
