/* Marks a variable that the library's files share, so that they reach it with no look-up. A DLL
 * does that anyway. */
#ifndef PLG_HIDDEN_H
#define PLG_HIDDEN_H

#ifdef _WIN32
#define PLG_HIDDEN
#else
#define PLG_HIDDEN __attribute__((visibility("hidden")))
#endif

#endif
