#pragma once
#if defined(DARK) && DARK > 1
float tone(float level) { return log(level); }
#else
float tone(float level) { return sqrt(level); }
#endif
