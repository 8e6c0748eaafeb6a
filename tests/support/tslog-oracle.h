#pragma once

#include "writers/boot-simulation.h"

/* The boot path as tell_folded() spells it, found the slow way: the stack of each instant is worked out afresh from
 * the rules in the manual. It shares no code with the reader. */
char *reduce_slowly (const SimulatedBoot *boot);
