/* Checks that none of a goroutine's events are missing, without keeping them or putting them in order.
 *
 * Each piece ends with a status, and the piece with the next number must begin with it. An end adds a hash of its
 * number and status to a sum, and a beginning takes the same away. If nothing is missing, all cancel but the first
 * beginning and the last end. A fault passes unseen once in four billion times. */

#pragma once

#include "formats/go/sl-go-wire.h"

#define GO_CONTINUITY_MAX_SEQ (1u << 27)

/* Its members are made of joints: a number, a status, and a bit that is set for a beginning. */
typedef struct
{
  guint32 sum;
  guint32 first;
  guint32 last;
} GoContinuity;

#define GO_CONTINUITY_INIT ((GoContinuity){ 0, G_MAXUINT32, 0 })

static inline guint32
go_continuity_hash (guint32 joint)
{
  guint64 mixed = (joint | 1) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  return (guint32) (mixed * mixed >> 32);
}

static inline void
go_continuity_add (GoContinuity *self, guint64 seq, GoStatus status, gboolean is_beginning)
{
  guint32 joint = (guint32) seq << 4 | status << 1 | (guint32) is_beginning;

  self->sum += is_beginning ? -go_continuity_hash (joint) : go_continuity_hash (joint);
  self->first = MIN (self->first, joint);
  self->last = MAX (self->last, joint);
}

static inline void
go_continuity_begin_piece (GoContinuity *self, guint64 seq, GoStatus status)
{
  go_continuity_add (self, seq, status, TRUE);
}

static inline void
go_continuity_end_piece (GoContinuity *self, guint64 seq, GoStatus status)
{
  go_continuity_add (self, seq + 1, status, FALSE);
}

static inline gboolean
go_continuity_holds (const GoContinuity *self)
{
  return self->first > self->last
         || self->sum == (self->last & 1 ? 0 : go_continuity_hash (self->last)) - go_continuity_hash (self->first);
}
