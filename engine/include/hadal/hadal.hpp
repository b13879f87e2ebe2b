// All of Hadal's public interface.
#pragma once

#include "hadal/render.hpp"
#include "hadal/scene.hpp"
