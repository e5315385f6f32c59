// Precompiled for the files that are built without optimisation.
#include <CLI/CLI.hpp>

#include "util/make/standard.hpp"
