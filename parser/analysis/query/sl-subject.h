/* What people call a kind of span. */

#pragma once

#include "model/sl-callsite.h"
#include "model/sl-span.h"

typedef struct
{
  const char *id;    /* "region", for --kind */
  const char *title; /* "Regions" */
  SlKind kind;
  guint states; /* if not 0, only spans in these states, named by their reasons */
} SlSubject;

/* Ends with one whose ID is NULL. */
extern const SlSubject sl_subjects[];

/* Both return NULL if there is none. */
const SlSubject *sl_subject_find (const char *id);
const SlSubject *sl_subject_parse (const char *text, GError **error);

/* The IDs of those whose spans are among @kinds, with commas between. */
char *sl_subjects_list (guint kinds);

/* For a callsite of its kind. */
static inline gboolean
sl_subject_covers (const SlSubject *self, const SlCallsite *callsite)
{
  return self->states == 0 || (self->states & 1u << callsite->state);
}
