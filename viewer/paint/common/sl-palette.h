/* Colours. Names take cool, quiet hues; warm means waiting; strong blue means chosen. */

#pragma once

#include "model/sl-callsite.h"

#define SL_N_HUES 12
#define SL_N_SPREAD_HUES 8
/* After the hues of names come those of categories. */
#define SL_N_ALL_HUES (SL_N_HUES + SL_N_CATEGORIES)

/* 0xRRGGBB */
typedef guint32 SlColour;

typedef enum
{
  SL_TONE_SPAN,
  SL_TONE_NESTED,
  SL_TONE_LABEL,
  SL_TONE_DENSE,
  SL_TONE_SWATCH,
  SL_TONE_CURVE,
  SL_N_TONES,
} SlTone;

typedef struct
{
  SlColour canvas, band, phase, grid, hairline, tick;
  SlColour text, dim_text, selection, pill, warning, mark;
  SlColour more, less; /* fills for a change. The first is also side B's */
  SlColour states[SL_N_STATES];
  SlColour tones[SL_N_TONES][SL_N_ALL_HUES];
} SlPalette;

const SlPalette *sl_palette_get (gboolean is_dark, gboolean is_high_contrast);

/* A key has the same hue in every view. */
guint sl_hue_of_key (const char *key);
/* Gives the first few of @keys, up to a NULL, hues that are far from each other. One that has been given a hue keeps
 * it. */
void sl_hues_spread (const char *const *keys);
/* Names from one package share a hue. */
guint sl_hue_of_name (const char *name);

static inline guint
sl_hue_of_category (SlCategory category)
{
  return SL_N_HUES + category;
}

/* Of what has no name. */
#define SL_HUE_NEUTRAL sl_hue_of_category (SL_CATEGORY_NONE)

/* The collector's own spans. */
#define SL_HUE_COLLECTOR 11
