/* Writes the batches of one generation in the layout of Go 1.22 and later. */

#pragma once

#include "base/sl-vec.h"
#include "formats/go/sl-go-wire.h"

typedef struct
{
  GString *bytes; /* NULL while it is empty */
  guint64 first_ticks, last_ticks;
} GoDraft;

typedef struct
{
  GString *out; /* the finished batches, which the owner takes away */
  SL_VEC (GoDraft) threads;
  GoDraft strings, stacks, samples;
  guint64 last_ticks;
} GoBatcher;

void go_batcher_clear (GoBatcher *self);

/* @args are as many as the type has. Threads are numbered from 0, without gaps. */
void go_batcher_add_event (GoBatcher *self, guint32 thread, guint8 type, guint64 ticks, const guint64 *args);

/* The ticks of the thread's last event, or 0. */
guint64 go_batcher_get_ticks (const GoBatcher *self, guint32 thread);

/* Each must fit in a batch. A stack's @row is its ID, its count and its frames. */
void go_batcher_add_string (GoBatcher *self, guint64 id, const void *text, gsize size);
void go_batcher_add_stack (GoBatcher *self, const void *row, gsize size);
void go_batcher_add_sample (GoBatcher *self, const GoSample *sample);

void go_batcher_finish (GoBatcher *self, guint64 frequency);
