/* A trace that is in memory. */

#pragma once

#include "io/sl-source.h"

SlSource *bytes_source_new (GBytes *bytes);
