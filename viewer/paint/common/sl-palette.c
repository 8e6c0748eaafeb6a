#include "paint/common/sl-palette.h"

#include <math.h>
#include <string.h>

#define FIRST_HUE 165.0
#define HUE_STEP 14.0
/* Neighbouring hues are told apart by their lightness too. */
#define LIGHTNESS_STEP 0.055
/* In hues. A key that lies so far from the others keeps the hue of its hash, which is the same in every run. */
#define AMPLE_DISTANCE 3

/* OKLCH lightness and chroma, light then dark. All lie inside sRGB at every hue. */
static const double tones[SL_N_TONES][2][2] = {
  [SL_TONE_SPAN] = { { .85, .07 }, { .45, .075 } },   [SL_TONE_NESTED] = { { .92, .036 }, { .355, .045 } },
  [SL_TONE_LABEL] = { { .30, .04 }, { .96, .015 } },  [SL_TONE_DENSE] = { { .80, .08 }, { .52, .08 } },
  [SL_TONE_SWATCH] = { { .76, .09 }, { .58, .085 } }, [SL_TONE_CURVE] = { { .55, .09 }, { .76, .10 } },
};

static const SlPalette light = {
  .canvas = 0xffffff,
  .band = 0xf6f6f7,
  .phase = 0xebebed,
  .grid = 0xf1f1f3,
  .hairline = 0xe6e6e8,
  .tick = 0xb4b9c2,
  .text = 0x333333,
  .dim_text = 0x66666b,
  .selection = 0x1a66c7,
  .pill = 0x1c71d8,
  .warning = 0xaa4d0a,
  .mark = 0x813d9c,
  .more = 0xf0a064,
  .less = 0x82b8f7,
  .states = { 0xe6e6e8, 0x29a288, 0xe8b616, 0xb54016, 0x62a4f7, 0x7c419d, 0xc7cbd1, 0xc7cbd1, 0x1f8fb5 },
};

static const SlPalette dark = {
  .canvas = 0x1e1e1e,
  .band = 0x262626,
  .phase = 0x303030,
  .grid = 0x282828,
  .hairline = 0x363636,
  .tick = 0x666b73,
  .text = 0xf2f2f2,
  .dim_text = 0xa8a8ad,
  .selection = 0x78aeed,
  .pill = 0x1c71d8,
  .warning = 0xf8a052,
  .mark = 0xdc8add,
  .more = 0xa85a1c,
  .less = 0x3569ad,
  .states = { 0x363636, 0x6cc4b1, 0xfdca3a, 0xdf5f32, 0x629cf1, 0x8559b2, 0x4a4d53, 0x4a4d53, 0x58bddf },
};

/* Categories of work borrow a hue. The others have tones of their own, light then dark, in the order of SlTone. */
static const struct
{
  guint hue;
  SlColour tones[2][SL_N_TONES];
} categories[SL_N_CATEGORIES] = {
  [SL_CATEGORY_STEP] = { 10 },
  [SL_CATEGORY_DEVICE] = { 0 },
  [SL_CATEGORY_FUNCTION] = { 7 },
  [SL_CATEGORY_PROCESS] = { 3 },
  [SL_CATEGORY_MANAGER] = { 8 },
  [SL_CATEGORY_SLEEPING] = { .tones = { { 0xf9b4cb, 0xfde3ec, 0x333333, 0xf59ab8, 0xf08cae, 0xad3a66 },
                                        { 0xf0a0bc, 0xb98a9a, 0x262626, 0xf0a0bc, 0xf0a0bc, 0xf0a0bc } } },
  [SL_CATEGORY_NONE] = { .tones = { { 0xe3e5e8, 0xeff0f2, 0x333333, 0xc7cbd1, 0xb4b9c2, 0x66666b },
                                    { 0x36383b, 0x2c2d30, 0xf2f2f2, 0x4a4d53, 0x666b73, 0xa8a8ad } } },
  [SL_CATEGORY_SPINNING] = { .tones = { { 0xfc9a7c, 0xfdd9cd, 0x333333, 0xfc9a7c, 0xfc9a7c, 0xb54016 },
                                        { 0xfc9a7c, 0xc98f7d, 0x262626, 0xfc9a7c, 0xfc9a7c, 0xfc9a7c } } },
  [SL_CATEGORY_CONSOLE] = { .tones = { { 0xfadc7d, 0xfdf1cb, 0x333333, 0xf5cf55, 0xf5cf55, 0x8a6a00 },
                                       { 0xfadc7d, 0xb9a870, 0x262626, 0xfadc7d, 0xfadc7d, 0xfadc7d } } },
  [SL_CATEGORY_WAIT] = { .tones = { { 0xf4f4f6, 0xf8f8f9, 0x333333, 0xc7cbd1, 0xc7cbd1, 0x66666b },
                                    { 0x2a2b2d, 0x242526, 0xf2f2f2, 0x4a4d53, 0x4a4d53, 0xa8a8ad } } },
  [SL_CATEGORY_UNEXPLAINED] = { .tones = { { 0xe6dfd3, 0xf2eee8, 0x333333, 0xd6cbb8, 0xcbbfa9, 0x75674c },
                                           { 0x4a443a, 0x35312b, 0xf2f2f2, 0x665e50, 0x7d7361, 0xcbbfa9 } } },
  [SL_CATEGORY_FIRMWARE] = { .tones = { { 0xf4f4f6, 0xf8f8f9, 0x333333, 0x9aa0aa, 0x9aa0aa, 0x66666b },
                                        { 0x2a2b2d, 0x242526, 0xf2f2f2, 0x80858e, 0x80858e, 0xa8a8ad } } },
};

static guint32
encode_channel (double linear)
{
  linear = CLAMP (linear, 0, 1);
  return (guint32) lround (255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow (linear, 1 / 2.4) - 0.055));
}

/* By the matrices that define OKLab (Björn Ottosson, 2020). */
static SlColour
from_oklch (double lightness, double chroma, double degrees)
{
  double a = chroma * cos (degrees * G_PI / 180), b = chroma * sin (degrees * G_PI / 180);
  double l = pow (lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
  double m = pow (lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
  double s = pow (lightness - 0.0894841775 * a - 1.2914855480 * b, 3);

  return encode_channel (4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s) << 16
         | encode_channel (-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s) << 8
         | encode_channel (-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s);
}

static gpointer
make_palettes (gpointer unused)
{
  static SlPalette palettes[4];

  for (guint i = 0; i < G_N_ELEMENTS (palettes); i++)
    {
      SlPalette *palette = &palettes[i];
      gboolean is_dark = i % 2 == 1, is_high_contrast = i >= 2;

      *palette = is_dark ? dark : light;
      for (SlTone tone = 0; tone < SL_N_TONES; tone++)
        for (guint hue = 0; hue < SL_N_HUES; hue++)
          palette->tones[tone][hue] =
              from_oklch (tones[tone][is_dark][0]
                              - (hue % 2 == 1 && tone != SL_TONE_LABEL && tone != SL_TONE_NESTED ? LIGHTNESS_STEP : 0),
                          tones[tone][is_dark][1], FIRST_HUE + HUE_STEP * hue);
      for (SlTone tone = 0; tone < SL_N_TONES; tone++)
        for (SlCategory category = 0; category < SL_N_CATEGORIES; category++)
          {
            SlColour own = categories[category].tones[is_dark][tone];
            palette->tones[tone][sl_hue_of_category (category)] =
                own != 0 ? own : palette->tones[tone][categories[category].hue];
          }
      if (is_high_contrast)
        {
          palette->grid = palette->hairline;
          palette->hairline = palette->states[SL_STATE_SLEEPING] = palette->states[SL_STATE_WAITING] = palette->tick;
          palette->tick = palette->dim_text;
          palette->dim_text = palette->text;
        }
    }
  return palettes;
}

const SlPalette *
sl_palette_get (gboolean is_dark, gboolean is_high_contrast)
{
  static GOnce once = G_ONCE_INIT;
  const SlPalette *palettes = g_once (&once, make_palettes, NULL);

  return &palettes[(is_dark ? 1 : 0) + (is_high_contrast ? 2 : 0)];
}

/* 32-bit FNV-1a. */
static guint
hue_of (const char *text, gsize length)
{
  guint32 hash = 2166136261u;

  for (gsize i = 0; i < length; i++)
    hash = (hash ^ (guint8) text[i]) * 16777619u;
  return hash % SL_N_HUES;
}

/* By key, plus 1. */
static GHashTable *spread_hues;
G_LOCK_DEFINE_STATIC (spread_hues);

static guint
find_spread_hue (const char *key)
{
  return spread_hues != NULL ? GPOINTER_TO_UINT (g_hash_table_lookup (spread_hues, key)) - 1 : G_MAXUINT;
}

guint
sl_hue_of_key (const char *key)
{
  G_LOCK (spread_hues);

  guint hue = find_spread_hue (key);

  G_UNLOCK (spread_hues);
  return hue != G_MAXUINT ? hue : hue_of (key, strlen (key));
}

/* @taken are bits. */
static guint
measure_distance (guint hue, guint taken)
{
  guint distance = 0;

  while (distance < SL_N_HUES && !(taken & (1u << hue << distance | 1u << hue >> distance)))
    distance++;
  return distance;
}

static guint
choose_hue (const char *key, guint taken)
{
  guint best = hue_of (key, strlen (key));

  if (measure_distance (best, taken) < AMPLE_DISTANCE)
    for (guint hue = 0; hue < SL_N_HUES; hue++)
      best = measure_distance (hue, taken) > measure_distance (best, taken) ? hue : best;
  return best;
}

void
sl_hues_spread (const char *const *keys)
{
  guint n_keys = MIN (g_strv_length ((char **) keys), SL_N_SPREAD_HUES), taken = 0;

  G_LOCK (spread_hues);
  if (spread_hues == NULL)
    spread_hues = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint i = 0; i < n_keys; i++)
    {
      guint hue = find_spread_hue (keys[i]);

      taken |= hue < SL_N_HUES ? 1u << hue : 0;
    }
  for (guint i = 0; i < n_keys; i++)
    if (find_spread_hue (keys[i]) == G_MAXUINT)
      {
        guint hue = choose_hue (keys[i], taken);

        g_hash_table_insert (spread_hues, g_strdup (keys[i]), GUINT_TO_POINTER (hue + 1));
        taken |= 1u << hue;
      }
  G_UNLOCK (spread_hues);
}

guint
sl_hue_of_name (const char *name)
{
  const char *slash = strrchr (name, '/');
  const char *dot = strchr (slash != NULL ? slash : name, '.');

  return hue_of (name, dot != NULL && dot > name ? (gsize) (dot - name) : strlen (name));
}
