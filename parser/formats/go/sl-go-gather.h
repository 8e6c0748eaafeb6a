/* Turns a segment's events into the steps and pieces of sl-go-pieces.h.
 *
 * Most events only change a goroutine's state. If nobody will look at states, those become no steps, and a goroutine
 * that comes and goes without any other is left out. */

#pragma once

#include "formats/go/sl-go-clues.h"

/* @clues is NULL if no requests are inferred. */
gboolean go_gather (GoPieces *pieces, const SlDecoderInput *input, const GoClues *clues, SlBuilder *builder,
                    GError **error);
