// Forced into Verilator's run-time, so that all that the RTL prints goes through model_runtime.hpp.
#pragma once

void ringmill_print(const char* format, ...);

#define VL_PRINTF ringmill_print
