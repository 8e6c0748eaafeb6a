/* What an expanded finding shows: its stacks, the source of its culprit, and how it was concluded. */

#pragma once

#include <gtk/gtk.h>

#include "analysis/findings/sl-finding.h"

static inline gboolean
sl_finding_has_evidence (const SlFinding *self)
{
  return self->stacks.len > 0 || self->caption != NULL;
}

GtkWidget *sl_finding_evidence_new (const SlFinding *finding);
