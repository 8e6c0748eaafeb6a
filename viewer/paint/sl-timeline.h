#pragma once

#include "paint/sl-scene.h"

void sl_timeline_paint (SlCanvas *canvas, const SlScene *scene);
